#include "flags.hpp"

#include <map>
#include <regex>

// CLI11 applies flags in the order they are declared here, so presets come before the flags that
// adjust them.
namespace cli {
namespace {

/// A flag that takes one of some names.
template <class T>
CLI::Option* add_choice(CLI::App* app, const std::string& flag, T& target,
                        const std::map<std::string, std::type_identity_t<T>>& choices,
                        const std::string& help) {
  const auto choose = [&target, choices](const std::string& name) { target = choices.at(name); };
  return app->add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(choices));
}

/// Refuses flags that would have no effect.
void only_with(bool applies, const std::string& condition, const CLI::App& app,
               const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    if (!applies && app.count(flag) > 0)
      throw CLI::ValidationError{flag, "applies only with " + condition};
  }
}

void add_model(CLI::App* app, AnyNetwork& model) {
  app->option_defaults()->group("Model");
  app->add_option("--model", model.name, "Default: small-cnn for images, mlp for flat rows")
      ->check(CLI::IsMember({"mlp", "small-cnn", "conv-large", "resnet18"}));
  app->add_option("--width", model.width,
                  "Units of a hidden layer, or channels of the first layer");
  app->add_option("--depth", model.depth, "Hidden layers of mlp");
  app->add_option("--dropout", model.dropout, "For mlp and conv-large");
}

void add_running(CLI::App* app, BackendChoice& backend, int& threads, bool& json) {
  app->option_defaults()->group("Running");
  app->add_option("--backend", backend.name)->check(CLI::IsMember({"eigen", "cudnn"}));
  app->add_option("--precision", backend.precision)->check(CLI::IsMember({"float32", "bf16"}));
  app->add_option("--threads", threads, "Default: all cores");
  app->add_flag("--json", json, "Print one JSON object");
}

void add_data(CLI::App* app, DataChoice& data) {
  const CLI::Range count{0, INT32_MAX};
  app->add_option("DATA", data.path, "A folder of IDX files or CIFAR-10 batches, or one such file")
      ->required();
  app->option_defaults()->group("Data");
  app->add_option("--labels", data.labels,
                  "Keep this many labels, evenly over the classes; hide the rest")
      ->check(count);
  app->add_option("--unlabeled", data.unlabeled, "Use only this many of the other rows")
      ->check(count);
  app->add_option("--validation", data.validation, "Hold out this many more labeled rows")
      ->check(count);
  app->add_option("--test", data.test, "Test images. Default: the folder's own");
}

void apply_preset(const PaperPreset& preset, Training& training) {
  const bool conv_large = training.model.name == "conv-large";
  if (training.model.name.empty()) training.model.name = "resnet18";
  training.saas = preset.strategy;
  training.langevin = true;
  training.optimizer = preset.optimizer;
  training.schedule.type = AnySchedule::Type::constant;
  training.final_optimizer = preset.final_optimizer;
  training.final_schedule = {.type = AnySchedule::Type::plateau, .plateau = preset.final_schedule};
  training.projection = {.type = AnyProjection::Type::thresholded,
                         .alpha = preset.projection.alpha};
  training.augmentation = conv_large ? preset.shifts() : preset.augmentation;
  training.whitening.enabled = conv_large;
}

void add_strategy(CLI::App* app, Training& training) {
  app->option_defaults()->group("Strategy");
  const auto preset = [&training](const std::string& name) {
    apply_preset(name == "paper-svhn" ? PaperPreset::svhn() : PaperPreset::cifar10(), training);
  };
  app->add_option_function<std::string>("--preset", preset,
                                        "The SaaS paper's settings; other flags adjust them")
      ->check(CLI::IsMember({"paper-cifar10", "paper-svhn"}));
  add_choice(app, "--strategy", training.semi_supervised, {{"saas", true}, {"supervised", false}},
             "Default: saas");
  const auto batch = [&training](int rows) {
    training.saas.batch = training.supervised.batch = rows;
  };
  app->add_option_function<int>("--batch", batch, "Rows in a step; for saas, unlabeled rows");
  app->add_option("--steps", training.supervised.steps, "For supervised");
}

void add_saas(CLI::App* app, Training& training) {
  app->option_defaults()->group("SaaS");
  Saas& saas = training.saas;
  app->add_option("--rounds", saas.rounds, "The most rounds of phase I");
  app->add_option("--epochs-per-round", saas.epochs_per_round, "The paper's T");
  app->add_option("--final-epochs", saas.final_epochs, "Of phase II");
  app->add_option("--labeled-batch", saas.labeled_batch);
  app->add_option("--labeled-weight", saas.labeled_weight);
  app->add_option("--posterior-rate", saas.posterior_rate, "The paper's eta_P");
  app->add_option("--tolerance", saas.tolerance,
                  "End phase I when a round moves less of P than this");
  add_choice(app, "--start", saas.start,
             {{"labels", Saas::Start::labels}, {"random", Saas::Start::random}}, "Where P starts");
  app->add_option("--start-steps", saas.start_steps, "Steps on the labels alone");
  add_choice(app, "--evidence", saas.evidence,
             {{"clean", Saas::Evidence::clean}, {"training", Saas::Evidence::training}},
             "Where dP is read");
  app->add_flag("--alternate,!--joint", saas.alternate,
                "Separate steps on unlabeled and labeled rows");
  app->add_option("--entropy-weight", training.loss.entropy_weight, "The paper's beta");

  using Type = AnyProjection::Type;
  AnyProjection& projection = training.projection;
  const PriorMatched exact{};
  add_choice(app, "--projection", projection,
             {{"simplex", {Type::simplex}},
              {"thresholded", {Type::thresholded}},
              {"prior-matched", {.matching = exact}},
              {"cautious", {}}},
             "Default: cautious");
  app->add_option("--alpha", projection.alpha, "The floor under each probability in P");
  app->add_option("--class-prior", projection.prior, "A weight for each class, as 3,1,1")
      ->delimiter(',')
      ->allow_extra_args(false);
  app->add_option("--max-offset", projection.matching.max_offset,
                  "Limits the pull toward the prior");
  app->add_option("--max-ratio", projection.matching.max_ratio,
                  "Ignore a prior that is off by more than this");
}

template <class Optimizer>
void add_descent(CLI::App* app, const std::string& prefix, Optimizer& optimizer,
                 AnySchedule& schedule) {
  using Type = AnySchedule::Type;
  const std::string flag = "--" + prefix;
  app->add_option(flag + "learning-rate", optimizer.learning_rate);
  app->add_option(flag + "momentum", optimizer.momentum);
  app->add_option(flag + "weight-decay", optimizer.weight_decay);
  app->add_flag(flag + "nesterov,!--no-" + prefix + "nesterov", optimizer.nesterov);
  add_choice(app, flag + "schedule", schedule.type,
             {{"constant", Type::constant}, {"cosine", Type::cosine}, {"plateau", Type::plateau}},
             "Default: cosine");
  app->add_option(flag + "warm-up", schedule.cosine.warm_up, "For cosine: a share of the steps");
  app->add_option(flag + "patience", schedule.plateau.patience,
                  "For plateau: epochs before halving");
  app->add_option(flag + "stop-factor", schedule.plateau.final_factor,
                  "For plateau: stop below this share of the rate");
}

void add_optimizers(CLI::App* app, Training& training) {
  app->option_defaults()->group("Optimizer (for saas, of phase I)");
  add_choice(app, "--optimizer", training.langevin, {{"sgd", false}, {"sgld", true}},
             "Default: sgd");
  app->add_option("--temperature", training.optimizer.temperature,
                  "For sgld: noise variance over the rate");
  add_descent(app, "", training.optimizer, training.schedule);
  app->option_defaults()->group("SaaS phase II");
  add_descent(app, "final-", training.final_optimizer, training.final_schedule);
}

void add_augmentation(CLI::App* app, Training& training) {
  app->option_defaults()->group("Augmentation");
  StrongAugmentation& limits = training.augmentation;
  add_choice(app, "--augment", limits,
             {{"strong", {}},
              {"weak", WeakAugmentation{}.as_strong()},
              {"none", WeakAugmentation{.shift = 0, .noise = 0}.as_strong()}},
             "Default: strong");
  app->add_flag("--flip,!--no-flip", limits.flip, "Mirror half of the images");
  app->add_flag("--one-distortion", limits.one_distortion, "Rotate, shear or zoom, not all three");
  const std::map<std::string, float*> amounts{{"--shift", &limits.shift},
                                              {"--warp-share", &limits.warp_share},
                                              {"--rotation-degrees", &limits.rotation_degrees},
                                              {"--shear-degrees", &limits.shear_degrees},
                                              {"--zoom", &limits.zoom},
                                              {"--aspect", &limits.aspect},
                                              {"--wave", &limits.wave},
                                              {"--gamma", &limits.gamma},
                                              {"--contrast", &limits.contrast},
                                              {"--brightness", &limits.brightness},
                                              {"--color", &limits.color},
                                              {"--cutout", &limits.cutout},
                                              {"--noise", &limits.noise},
                                              {"--masking", &limits.masking}};
  for (const auto& [flag, amount] : amounts) app->add_option(flag, *amount);
  app->add_flag("--zca,!--no-zca", training.whitening.enabled, "Whiten the samples");
  app->add_option("--zca-epsilon", training.whitening.zca.epsilon);
}

void refuse_unused_flags(const CLI::App& app, const Training& training) {
  std::vector<std::string> saas_flags{"--preset"};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().starts_with("SaaS")) saas_flags.push_back(option->get_name());
  }
  only_with(training.semi_supervised, "--strategy saas", app, saas_flags);
  only_with(!training.semi_supervised, "--strategy supervised", app, {"--steps"});
  only_with(training.langevin, "--optimizer sgld", app, {"--temperature"});
  only_with(training.whitening.enabled, "--zca", app, {"--zca-epsilon"});
  const AnyProjection::Type projection = training.projection.type;
  only_with(projection != AnyProjection::Type::simplex, "a projection other than simplex", app,
            {"--alpha"});
  only_with(projection == AnyProjection::Type::prior_matched,
            "--projection cautious or prior-matched", app,
            {"--class-prior", "--max-offset", "--max-ratio"});
  for (const auto& [flag, type] :
       {std::pair{std::string{"--"}, training.schedule.type},
        std::pair{std::string{"--final-"}, training.final_schedule.type}}) {
    only_with(type == AnySchedule::Type::cosine, flag + "schedule cosine", app, {flag + "warm-up"});
    only_with(type == AnySchedule::Type::plateau, flag + "schedule plateau", app,
              {flag + "patience", flag + "stop-factor"});
  }
}

Shape parse_shape(const std::string& text) {
  static const std::regex form{R"((?:(\d{1,9})x(\d{1,9})x)?(\d{1,9}))"};
  std::smatch sides;
  if (!std::regex_match(text, sides, form)) {
    throw CLI::ValidationError{"--shape", "write it as 32x32x3, or as 784 for flat rows"};
  }
  const auto side = [&](std::size_t k) { return sides[k].matched ? std::stoi(sides[k]) : 1; };
  return {side(1), side(2), side(3)};
}

}  // namespace

CLI::App* add_fit(CLI::App& app, FitCommand& command) {
  CLI::App* fit =
      app.add_subcommand("fit", "Train, and score the result beside the supervised baseline");
  Training& training = command.training;
  add_data(fit, command.data);
  add_running(fit, command.backend, training.threads, command.json);
  fit->add_option("--seed", training.seed, "For the label draw and for training");
  fit->add_flag("!--no-baseline", command.baseline, "Skip the baseline");
  fit->add_flag("--quiet", training.quiet, "Show no progress");
  add_model(fit, training.model);
  add_strategy(fit, training);
  add_saas(fit, training);
  add_optimizers(fit, training);
  add_augmentation(fit, training);
  return fit->callback([fit, &training] { refuse_unused_flags(*fit, training); });
}

CLI::App* add_bench(CLI::App& app, BenchCommand& command) {
  CLI::App* bench = app.add_subcommand("bench", "Time whole training steps on random data");
  Timing& timing = command.timing;
  const auto shape = [&timing](const std::string& text) { timing.shape = parse_shape(text); };
  bench->add_option_function<std::string>("--shape", shape, "As 32x32x3, or 784 for flat rows")
      ->required();
  bench->add_option("--batch", timing.batch, "Default: 100");
  bench->add_option("--seconds", timing.seconds, "How long to time. Default: 3")
      ->check(CLI::Range{0.0, 3600.0});
  add_model(bench, timing.model);
  add_running(bench, command.backend, timing.threads, command.json);
  return bench;
}

}  // namespace cli
