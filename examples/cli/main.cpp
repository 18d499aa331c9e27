#include <cstdio>

#include "flags.hpp"

namespace {

using semisup::Error;
using semisup::ErrorCode;
using semisup::Status;

constexpr int other_failure = 1;
constexpr int bad_usage_or_input = 2;

int exit_status(const Status& status) {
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

Status run_command(int count, char** arguments, cli::Processes processes) {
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
  cli::add_export(app, to_export);
  const CLI::App* bench_flags = cli::add_bench(app, bench);
  fit.job.training.processes = compare.job.training.processes = bench.timing.processes = processes;
  try {
    app.parse(count, arguments);
    if (fit_flags->parsed()) return cli::run(fit);
    if (compare_flags->parsed()) return cli::run(compare);
    if (bench_flags->parsed()) return cli::run(bench);
    if (!processes.is_first()) return {};
    return predict_flags->parsed() ? cli::run(predict) : cli::run(to_export);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0)
      return semisup::invalid_option(error.what(), "\nRun with --help for more information.");
    if (processes.is_first()) app.exit(error);
    return {};
  } catch (const std::bad_alloc&) {
    return Error{ErrorCode::out_of_memory, "out of memory"};
  } catch (const std::system_error& error) {  // As std::print throws when the disk is full.
    return Error{ErrorCode::backend, error.what()};
  }
}

}  // namespace

int main(int count, char** arguments) {
  return cli::run_processes(
      [&](cli::Processes processes) { return run_command(count, arguments, processes); },
      exit_status);
}
