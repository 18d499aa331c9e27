#include <cstdio>

#include "flags.hpp"

namespace {

constexpr int other_failure = 1;
constexpr int bad_usage_or_input = 2;

int exit_status(const semisup::Status& status) {
  using semisup::ErrorCode;
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    std::perror("semisup: cannot write the result");
    return other_failure;
  }
  if (status) return 0;
  std::fprintf(stderr, "semisup: %s\n", status.error().message());
  const ErrorCode code = status.error().code();
  const bool users = code == ErrorCode::invalid_option || code == ErrorCode::invalid_data ||
                     code == ErrorCode::bad_file;
  return users ? bad_usage_or_input : other_failure;
}

}  // namespace

int main(int count, char** arguments) {
  CLI::App app{"Trains a classifier from a few labels and much unlabeled data.", "semisup"};
  app.set_version_flag("--version", SEMISUP_VERSION);
  app.require_subcommand(1);
  cli::FitCommand fit;
  cli::CompareCommand compare;
  cli::PredictCommand predict;
  cli::ExportCommand to_export;
  cli::BenchCommand bench;
  const CLI::App* fit_flags = cli::add_fit(app, fit);
  const CLI::App* compare_flags = cli::add_compare(app, compare);
  const CLI::App* predict_flags = cli::add_predict(app, predict);
  const CLI::App* export_flags = cli::add_export(app, to_export);
  cli::add_bench(app, bench);
  try {
    app.parse(count, arguments);
    if (fit_flags->parsed()) return exit_status(cli::run(fit));
    if (compare_flags->parsed()) return exit_status(cli::run(compare));
    if (export_flags->parsed()) return exit_status(cli::run(to_export));
    return exit_status(predict_flags->parsed() ? cli::run(predict) : cli::run(bench));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage_or_input;
  } catch (const std::bad_alloc&) {
    std::fputs("semisup: out of memory\n", stderr);
    return other_failure;
  } catch (const std::system_error& error) {  // As std::print throws when the disk is full.
    std::fprintf(stderr, "semisup: %s\n", error.what());
    return other_failure;
  }
}
