#include "flags.hpp"

#include <regex>

#include "flag_set.hpp"
#include "methods.hpp"

// CLI11 applies flags in the order they are declared, so presets come before the flags that adjust
// them.
namespace cli {
namespace {

/// The numbers that the groups of `form` match in `text`; 0 for a group that matches none.
std::vector<int> parse_sides(const std::string& flag, const std::string& text, const char* form,
                             const char* advice) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex{form})) throw CLI::ValidationError{flag, advice};
  std::vector<int> sides;
  for (std::size_t k = 1; k < parts.size(); ++k)
    sides.push_back(parts[k].matched ? std::stoi(parts[k]) : 0);
  return sides;
}

template <class Target>
CLI::Option* add_shape(CLI::App* app, Target& shape, const std::string& help) {
  const auto parse = [&shape](const std::string& text) {
    const auto sides =
        parse_sides("--shape", text, R"((?:([1-9]\d{0,8})x([1-9]\d{0,8})x)?([1-9]\d{0,8}))",
                    "write it as 32x32x3, or as 784 for flat rows");
    shape = Shape{larger(sides[0], 1), larger(sides[1], 1), sides[2]};
  };
  return app->add_option_function<std::string>("--shape", parse, help);
}

void add_running(CLI::App* app, BackendChoice& backend, int& threads, bool& json) {
  app->option_defaults()->group("Running");
  app->add_option("--backend", backend.name, "For networks")
      ->check(CLI::IsMember({"eigen", "cudnn"}));
  app->add_option("--precision", backend.precision)->check(CLI::IsMember({"float32", "bf16"}));
  app->add_option("--threads", threads, "Default: all cores")->check(CLI::Range{0, 1024});
  app->add_flag("--json", json, "Print one JSON object");
}

CLI::Option* add_list(CLI::App* app, const std::string& flag, std::vector<std::string>& values,
                      const std::string& help) {
  return app->add_option(flag, values, help)->allow_extra_args(false);
}

/// For any file of rows.
void add_decoding(CLI::App* app, TableOptions& table) {
  app->add_option("--id", table.id, "The column that names the rows");
  add_list(app, "--unlabeled-value", table.unlabeled_values,
           "A label that means none; may be repeated");
  add_list(app, "--class-value", table.class_values, "A label that is a class, however it looks");
  app->add_option("--label-file", table.label_file, "The labels of a .npy file's rows");
  app->add_option("--encoding", table.encoding, "Such as latin1. Default: UTF-8 or UTF-16");
  add_choice(app, "--decimal-mark", table.decimal_mark, {{".", '.'}, {",", ','}},
             "Default: as the first rows show");
}

void add_data(CLI::App* app, Scopes& scopes, DataChoice& data) {
  app->add_option(
         "DATA", data.path,
         "A table (CSV, TSV, LIBSVM, .npy), a folder of pictures, or IDX, CIFAR-10 or SVHN files")
      ->required();
  app->option_defaults()->group("Data");
  TableOptions& table = data.reading.table;
  app->add_option("--target", table.target, "The label column; an empty cell is unlabeled");
  add_list(app, "--ignore", table.ignore, "Columns to leave out")->delimiter(',');
  add_list(app, "--text", table.text, "Columns to read as bags of words")->delimiter(',');
  add_list(app, "--categories", table.categories, "Columns to read as categories")->delimiter(',');
  add_list(app, "--views", table.views, "The prefix of each view's columns, as fou,kar")
      ->delimiter(',');
  app->add_option("--group", table.group, "Rows with one value in this column share a fold");
  add_decoding(app, table);
  const auto size = [&data](const std::string& text) {
    const auto sides = parse_sides("--image-size", text, R"(([1-9]\d{0,8})(?:x([1-9]\d{0,8}))?)",
                                   "write it as 32, or as HEIGHTxWIDTH");
    data.reading.image_height = sides[0];
    data.reading.image_width = sides[1] > 0 ? sides[1] : sides[0];
  };
  app->add_option_function<std::string>("--image-size", size, "As 32, or HEIGHTxWIDTH");
  add_shape(app, data.reading.row_shape,
            "Read a table's rows as images (8x8x1) or sensor windows (1xSTEPSxCHANNELS)");
  scopes.only_with("a graph strategy", &Training::uses_graph, [&] {
    app->add_option("--graph", data.graph, "Edges among the rows, in Matrix Market format");
  });

  app->option_defaults()->group("Experiment");
  const CLI::Range count{0, INT32_MAX};
  CLI::Option* labels =
      app->add_option("--labels", data.labels,
                      "Keep this many labels, evenly over the classes; hide the rest")
          ->check(count);
  app->add_option("--labeled-rows", data.labeled_rows,
                  "Keep the labels of the rows in this file; hide the rest")
      ->excludes(labels);
  app->add_option("--unlabeled", data.unlabeled, "Train on only this many unlabeled rows")
      ->check(count);
  scopes.only_with("a strategy that trains one network", &Training::trains_one_network, [&] {
    app->add_option("--validation", data.validation, "Hold out this many more labeled rows")
        ->check(count);
  });
  CLI::Option* test =
      app->add_option("--test", data.test, "Rows to test on. Default: the folder's own");
  app->add_option("--test-rows", data.test_rows,
                  "Train on the rows in this file as unlabeled, and test on them")
      ->excludes(test);
}

void add_job(CLI::App* app, Scopes& scopes, Job& job) {
  add_data(app, scopes, job.data);
  add_running(app, job.backend, job.training.threads, job.json);
  app->add_option("--seed", job.training.seed, "For the label draw and for training");
  app->add_flag("--quiet", job.training.quiet, "Show no progress");
  app->option_defaults()->group("Method");
  std::vector<std::string> models = AnyNetwork::names();
  models.insert(models.begin(), classifier_names.begin(), classifier_names.end());
  app->add_option("--model", job.training.model.name,
                  "Default: one that suits the strategy and the data")
      ->check(CLI::IsMember(models));
  app->add_option("--folds", job.folds, "For cross-validation. Default: 5")
      ->check(CLI::Range{2, 1000});
}

/// Call it last. It also completes the job once the flags are read.
void add_policies(CLI::App* app, Scopes& scopes, Job& job) {
  const std::size_t first_policy_flag = app->get_options().size();
  add_network_flags(app, scopes, job.training);
  add_classical_flags(app, scopes, job.training);
  add_shared_flags(app, scopes, job.training);
  app->callback([app, scopes, first_policy_flag, &job] {
    job.requirements = scopes.requirements();
    if (job.backend.name != "eigen")
      job.requirements.push_back(
          {"--backend " + job.backend.name, "a network as the model", &Training::has_network});
    const std::vector<CLI::Option*> options = app->get_options();
    for (std::size_t at = 0; at < options.size(); ++at) {
      const CLI::Option& option = *options[at];
      const std::string name = option.get_name();
      // --minutes may set these two, so fit adds them later.
      if (option.count() == 0 || name == "--width" || name == "--steps") continue;
      if (at < first_policy_flag && name != "--preset") continue;
      job.training.checkpoints.options += name + " " + CLI::detail::join(option.results()) + "\n";
    }
  });
}

void add_label_output(CLI::App* app, LabelOutput& labels, bool& overwrite) {
  app->option_defaults()->group("Output");
  app->add_option("--write-labels", labels.path, "CSV with a label for each row");
  const auto is_share = [](const std::string& text) {
    float value = -1;
    return CLI::detail::lexical_cast(text, value) && within(value, 0, 1) ? ""
                                                                         : "must be from 0 to 1";
  };
  app->add_option("--min-confidence", labels.min_confidence, "Leave rows below this unlabeled")
      ->check(is_share);
  app->add_flag("--overwrite", overwrite, "Replace existing outputs");
}

}  // namespace

CLI::App* add_fit(CLI::App& app, FitCommand& command) {
  CLI::App* fit = app.add_subcommand(
      "fit", "Train, label the unlabeled rows, and score the result beside the baseline");
  Training& training = command.job.training;
  Scopes scopes{fit};
  add_job(fit, scopes, command.job);
  add_preset(fit, scopes, training);
  fit->add_option("--strategy", training.strategy, "Default: one that suits the data")
      ->check(CLI::IsMember(strategy_names));
  fit->add_flag("!--no-baseline", command.baseline, "Skip the baseline");
  add_label_output(fit, command.labels, command.overwrite);
  fit->get_option("--min-confidence")->needs("--write-labels");
  fit->add_option("--out", command.model, "The model, for `semisup predict`");
  fit->add_option("--report", command.report, "An HTML page about the result");
  fit->add_flag("--history", command.history, "Add the learning curves to the JSON")
      ->needs("--json");
  scopes.only_with("a strategy that trains one network", &Training::trains_one_network, [&] {
    fit->add_option("--checkpoint", training.checkpoints.path,
                    "Default: the first output's name and .checkpoint");
    fit->add_option("--checkpoint-seconds", training.checkpoints.every_seconds, "Default: 60");
    fit->add_flag("--resume", training.checkpoints.resume, "Go on from the checkpoint");
  });
  add_policies(fit, scopes, command.job);
  return fit;
}

CLI::App* add_compare(CLI::App& app, CompareCommand& command) {
  CLI::App* compare = app.add_subcommand(
      "compare", "Rank strategies and the baseline by cross-validation on the labels");
  Scopes scopes{compare};
  add_job(compare, scopes, command.job);
  add_list(compare, "--strategy", command.strategies,
           "Those to compare. Default: all that suit the data")
      ->delimiter(',')
      ->check(CLI::IsMember(strategy_names));
  add_policies(compare, scopes, command.job);
  return compare;
}

CLI::App* add_predict(CLI::App& app, PredictCommand& command) {
  CLI::App* predict =
      app.add_subcommand("predict", "Label rows with a saved model; CSV goes to stdout by default");
  predict->add_option("MODEL", command.model, "From `semisup fit --out`")->required();
  predict->add_option("DATA", command.data, "In the format that the model was trained on")
      ->required();
  predict->option_defaults()->group("Data");
  add_decoding(predict, command.reading.table);
  add_label_output(predict, command.labels, command.overwrite);
  add_running(predict, command.backend, command.threads, command.json);
  return predict;
}

CLI::App* add_export(CLI::App& app, ExportCommand& command) {
  CLI::App* flags = app.add_subcommand("export", "Write a saved model as C++ constant data");
  flags->add_option("MODEL", command.model, "From `semisup fit --out`")->required();
  flags->add_option("--header", command.header, "The file to write")->required();
  flags->add_option("--namespace", command.name, "Default: exported");
  flags->add_flag("--overwrite", command.overwrite, "Replace a file that exists");
  return flags;
}

CLI::App* add_bench(CLI::App& app, BenchCommand& command) {
  CLI::App* bench = app.add_subcommand("bench", "Time whole training steps on random data");
  Timing& timing = command.timing;
  add_shape(bench, timing.shape, "As 32x32x3, or 784 for flat rows")->required();
  bench->add_option("--batch", timing.batch, "Default: 100");
  bench->add_option("--seconds", timing.seconds, "How long to time. Default: 3")
      ->check(CLI::Range{0.0, 3600.0});
  bench
      ->add_option("--model", timing.model.name, "Default: small-cnn for images, mlp for flat rows")
      ->check(CLI::IsMember(AnyNetwork::names()));
  add_network_shape(bench, timing.model);
  bench->add_option("--classes", timing.classes)->check(CLI::Range{2, 1 << 20});
  add_running(bench, command.backend, timing.threads, command.json);
  return bench;
}

}  // namespace cli
