// Does one job on files, and prints the seconds that it took.
// Usage: semisup-files read DATA [LABELS] | graph FILE | load MODEL | save MODEL | predict MODEL
// DATA
#include <print>
#include <semisup/core/stopwatch.hpp>
#include <semisup/io/load_model.hpp>
#include <semisup/io/matrix_market.hpp>
#include <semisup/io/save_model.hpp>
#include <semisup/semisup.hpp>
#include <semisup/workflow/labeled_data.hpp>

#include "freed_memory.hpp"

namespace {

using namespace semisup;

Status timed(const auto& work) {
  keep_freed_memory();
  SEMISUP_TRY(work());
  const Stopwatch watch;
  const auto result = work();
  std::println("{}", watch.seconds());
  return first_error(result);
}

Status save_resnet(const char* path) {
  const std::vector<std::uint8_t> pixels = filled<std::uint8_t>(Index{2} * 32 * 32 * 3, 0);
  const std::vector<Label> labels{0, 1};
  const auto fit = Trainer{Supervised{.steps = 1, .batch = 2}, ResNet18{}}.fit(
      {view(pixels, {32, 32, 3}), labels});
  SEMISUP_TRY(fit);
  return timed([&] { return save_model(path, *fit); });
}

Status run(std::string_view job, const char* path, const char* other) {
  ReadOptions options;
  if (other != nullptr) options.table.label_file = other;
  if (job == "read") return timed([&] { return read_data(path, options); });
  if (job == "graph") return timed([&] { return read_matrix_market(path); });
  if (job == "save") return save_resnet(path);
  if (job == "load") return timed([&] { return load_model(path); });
  if (job != "predict" || other == nullptr) return invalid_option("there is no such job");
  auto model = load_model(path);
  const Result<DataFiles> data = read_data(other);
  SEMISUP_TRY(first_error(model, data));
  return timed([&] { return model->predict_proba(data->train.samples.view); });
}

}  // namespace

int main(int count, char** arguments) {
  const Status status = count > 2 ? run(arguments[1], arguments[2], arguments[3])
                                  : invalid_option("name a job and a file");
  if (!status) std::println(stderr, "{}", status.error().message());
  return status ? 0 : 1;
}
