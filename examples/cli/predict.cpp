#include <semisup/workflow/confusion.hpp>
#include <semisup/workflow/labeled_data.hpp>
#include <semisup/workflow/predictions.hpp>

#include "outputs.hpp"
#include "printing.hpp"

namespace cli {

Status run(const PredictCommand& command) {
  const auto& [output, min_confidence] = command.labels;
  const Result<Backend> backend = command.backend.find();
  SEMISUP_TRY(backend);
  SEMISUP_TRY(check_outputs({output}, command.overwrite,
                            {command.model, command.data, command.reading.table.label_file}));
  const Result<LoadedModel> model = backend->load(command.model, command.threads);
  SEMISUP_TRY(model);
  DataForm form{model->shape(), model->info().class_names, model->info().schema};
  // A program may have saved it without names.
  constexpr int most_numbered = 1 << 20;
  if (form.class_names.empty() && model->classes().back() >= most_numbered) {
    return invalid_data("the model has no class names, and class numbers of 2^20 or more");
  }
  while (std::ssize(form.class_names) <= model->classes().back())
    form.class_names.push_back(std::to_string(form.class_names.size()));

  const Result<LabeledData> data = read_data_like(command.data, form, command.reading);
  SEMISUP_TRY(data);
  tell(data->notes);
  const Result<Matrix> probabilities = model->predict_proba(data->samples.view);
  SEMISUP_TRY(probabilities);
  const std::vector<Guess> guesses = guesses_of(*probabilities, model->classes());
  std::vector<RowLabel> rows;
  rows.reserve(guesses.size());
  for (const Guess& guess : guesses) rows.push_back(row_label(guess, min_confidence));

  if (output) {
    SEMISUP_TRY(write_label_file(*output, rows, form.class_names, data->ids));
  } else if (!command.json) {
    const auto print = [](std::string_view text) {
      std::fwrite(text.data(), 1, text.size(), stdout);
    };
    SEMISUP_TRY(write_label_csv(print, rows, form.class_names, data->ids));
  }
  const Confusion known{data->labels, labels_of(guesses)};
  const Index abstained = std::ranges::count(rows, LabelSource::abstained, &RowLabel::source);
  if (command.json) {
    print_json({{"rows", rows.size()},
                {"abstained", abstained},
                {"test", known.rows()},
                {"test_error", or_null(known.error())}});
    return {};
  }
  tell(std::format("Labeled {} of {} rows.", std::ssize(rows) - abstained, rows.size()));
  if (const auto error = known.error()) {
    tell(std::format(
        "The best guess differs from the data's own label in {:.2f}% of the {} rows that "
        "have one.",
        *error, known.rows()));
  }
  return {};
}

}  // namespace cli
