#include "flag_set.hpp"

namespace cli {
namespace {

void apply_preset(const PaperPreset& preset, Training& training) {
  const bool conv_large = training.model.name == "conv-large";
  if (training.model.name.empty()) training.model.name = "resnet18";
  training.strategy = "saas";
  NetworkOptions& options = training.network;
  options.saas = preset.strategy;
  options.optimizer = {AnyOptimizer::Type::sgld, preset.optimizer};
  options.schedule.type = AnySchedule::Type::constant;
  options.final_optimizer = preset.final_optimizer;
  options.final_schedule = {.type = AnySchedule::Type::plateau, .plateau = preset.final_schedule};
  options.projection = {.type = AnyProjection::Type::thresholded, .alpha = preset.projection.alpha};
  options.augmentation = conv_large ? preset.shifts() : preset.augmentation;
  options.whitening.enabled = conv_large;
}

void apply_preset(const FastPreset& preset, Training& training) {
  if (training.model.name.empty()) training.model.name = "deep-cnn";
  training.strategy = "fixmatch";
  NetworkOptions& options = training.network;
  options.fast = true;
  options.methods.fix_match = preset.strategy;
  options.budget = preset.budget;
  const Sgd& sgd = preset.optimizer;
  options.optimizer.sgld = {.learning_rate = sgd.learning_rate,
                            .momentum = sgd.momentum,
                            .weight_decay = sgd.weight_decay,
                            .nesterov = sgd.nesterov};
}

void add_saas(CLI::App* app, Scopes& scopes, NetworkOptions& options) {
  app->option_defaults()->group("SaaS");
  Saas& saas = options.saas;
  app->add_option("--epochs-per-round", saas.epochs_per_round, "The paper's T");
  app->add_option("--final-epochs", saas.final_epochs, "Of phase II");
  app->add_option("--labeled-weight", saas.labeled_weight);
  app->add_option("--posterior-rate", saas.posterior_rate, "The paper's eta_P");
  add_choice(app, "--start", saas.start,
             {{"labels", Saas::Start::labels}, {"random", Saas::Start::random}}, "Where P starts");
  app->add_option("--start-steps", saas.start_steps, "Steps on the labels alone");
  add_choice(app, "--evidence", saas.evidence,
             {{"clean", Saas::Evidence::clean}, {"training", Saas::Evidence::training}},
             "Where dP is read");
  app->add_flag("--alternate,!--joint", saas.alternate,
                "Separate steps on unlabeled and labeled rows");
  app->add_option("--entropy-weight", options.loss.entropy_weight, "The paper's beta");

  using Type = AnyProjection::Type;
  AnyProjection& projection = options.projection;
  const PriorMatched exact{};
  add_choice(app, "--projection", projection,
             {{"simplex", {Type::simplex}},
              {"thresholded", {Type::thresholded}},
              {"prior-matched", {.matching = exact}},
              {"cautious", {}}},
             "Default: cautious");
  const auto matches = [](const Training& training) {
    return training.network.projection.type == Type::prior_matched;
  };
  scopes.only_with("--projection cautious or prior-matched", matches, [&] {
    app->add_option("--max-offset", projection.matching.max_offset,
                    "Limits the pull toward the prior");
    app->add_option("--max-ratio", projection.matching.max_ratio,
                    "Ignore a prior that is off by more than this");
  });
}

template <class Optimizer, class... Others>
void add_descent(CLI::App* app, Scopes& scopes, const std::string& prefix, NetworkOptions& options,
                 AnySchedule NetworkOptions::* member, Optimizer& optimizer, Others&... others) {
  AnySchedule& schedule = options.*member;
  using Type = AnySchedule::Type;
  const std::string flag = "--" + prefix;
  add_shared<float>(app, flag + "learning-rate", "", optimizer.learning_rate,
                    others.learning_rate...);
  add_shared<float>(app, flag + "momentum", "", optimizer.momentum, others.momentum...);
  add_shared<float>(app, flag + "weight-decay", "", optimizer.weight_decay, others.weight_decay...);
  const auto has_velocity = [](const Training& training) {
    return sizeof...(Others) == 0 || training.network.optimizer.type != AnyOptimizer::Type::adam;
  };
  scopes.only_with("--optimizer sgd or sgld", has_velocity, [&] {
    app->add_flag(flag + "nesterov,!--no-" + prefix + "nesterov", optimizer.nesterov);
  });
  add_choice(app, flag + "schedule", schedule.type,
             {{"constant", Type::constant}, {"cosine", Type::cosine}, {"plateau", Type::plateau}},
             "Default: cosine");
  const auto is = [member](Type type) {
    return [=](const Training& training) { return (training.network.*member).type == type; };
  };
  scopes.only_with(flag + "schedule cosine", is(Type::cosine), [&] {
    app->add_option(flag + "warm-up", schedule.cosine.warm_up, "For cosine: a share of the steps");
  });
  scopes.only_with(flag + "schedule plateau", is(Type::plateau), [&] {
    app->add_option(flag + "patience", schedule.plateau.patience,
                    "For plateau: epochs before halving");
    app->add_option(flag + "stop-factor", schedule.plateau.final_factor,
                    "For plateau: stop below this share of the rate");
  });
}

void add_optimizer(CLI::App* app, Scopes& scopes, NetworkOptions& options) {
  app->option_defaults()->group("Network training (for saas, of phase I)");
  add_shared<int>(app, "--batch", "Unlabeled rows in a step; for supervised, labeled ones",
                  options.saas.batch, options.supervised.batch, options.budget.batch);
  scopes.only_with("saas or a consistency strategy", &Training::needs_network, [&] {
    add_shared<int>(app, "--labeled-batch", "Labeled rows in a step", options.saas.labeled_batch,
                    options.budget.labeled_batch);
  });
  using Type = AnyOptimizer::Type;
  AnyOptimizer& optimizer = options.optimizer;
  add_choice(app, "--optimizer", optimizer.type,
             {{"sgd", Type::sgd}, {"sgld", Type::sgld}, {"adam", Type::adam}}, "Default: sgd");
  scopes.only_with(
      "--optimizer sgld",
      [](const Training& training) { return training.network.optimizer.type == Type::sgld; },
      [&] {
        app->add_option("--temperature", optimizer.sgld.temperature,
                        "For sgld: noise variance over the rate");
      });
  add_descent(app, scopes, "", options, &NetworkOptions::schedule, optimizer.sgld, optimizer.adam);
}

void add_augmentation(CLI::App* app, Scopes& scopes, NetworkOptions& options) {
  app->option_defaults()->group("Network inputs");
  using Limits = StrongAugmentation;
  const auto adjust = [&options](const std::function<void(Limits&)>& change) {
    options.augmentation_flags.emplace_back(change)(options.augmentation);
  };
  const auto setter = [adjust]<class T>(T Limits::* member) {
    return [=](const T& value) { adjust([=](Limits& limits) { limits.*member = value; }); };
  };
  const std::map<std::string, Limits> kinds{
      {"strong", {}},
      {"weak", WeakAugmentation{}.as_strong()},
      {"none", WeakAugmentation{.shift = 0, .noise = 0}.as_strong()}};
  const auto choose = [=](const std::string& name) {
    adjust([chosen = kinds.at(name)](Limits& limits) { limits = chosen; });
  };
  app->add_option_function<std::string>("--augment", choose, "Default: strong")
      ->check(CLI::IsMember(kinds));
  const auto add_switch = [&](const std::string& flag, bool Limits::* member, const char* help) {
    app->add_flag_function(
        flag, [set = setter(member)](std::int64_t count) { set(count > 0); }, help);
  };
  add_switch("--flip,!--no-flip", &Limits::flip, "Mirror half of the images");
  add_switch("--one-distortion", &Limits::one_distortion, "Rotate, shear or zoom, not all three");
  const std::map<std::string, float Limits::*> amounts{
      {"--shift", &Limits::shift},
      {"--warp-share", &Limits::warp_share},
      {"--rotation-degrees", &Limits::rotation_degrees},
      {"--shear-degrees", &Limits::shear_degrees},
      {"--zoom", &Limits::zoom},
      {"--aspect", &Limits::aspect},
      {"--wave", &Limits::wave},
      {"--gamma", &Limits::gamma},
      {"--contrast", &Limits::contrast},
      {"--brightness", &Limits::brightness},
      {"--color", &Limits::color},
      {"--cutout", &Limits::cutout},
      {"--fill", &Limits::fill},
      {"--noise", &Limits::noise},
      {"--masking", &Limits::masking},
      {"--amplitude", &Limits::amplitude}};
  for (const auto& [flag, amount] : amounts) app->add_option_function<float>(flag, setter(amount));
  app->add_flag("--zca,!--no-zca", options.whitening.enabled, "Whiten the samples");
  scopes.only_with(
      "--zca", [](const Training& training) { return training.network.whitening.enabled; },
      [&] { app->add_option("--zca-epsilon", options.whitening.zca.epsilon); });
}

}  // namespace

void add_network_shape(CLI::App* app, AnyNetwork& model) {
  app->add_option("--width", model.width,
                  "Units of a hidden layer, or channels of the first layer");
  app->add_option("--depth", model.depth, "Hidden layers of mlp");
  app->add_option("--dropout", model.dropout, "For mlp and conv-large");
}

void add_preset(CLI::App* app, Scopes& scopes, Training& training) {
  const auto preset = [&training](const std::string& name) {
    if (name == "fast") return apply_preset(FastPreset{}, training);
    apply_preset(name == "paper-svhn" ? PaperPreset::svhn() : PaperPreset::cifar10(), training);
  };
  const auto keeps_its_strategy = [](const Training& one) {
    return one.is({one.network.fast ? "fixmatch" : "saas"});
  };
  scopes.only_with("the preset's own strategy", keeps_its_strategy, [&] {
    app->add_option_function<std::string>(
           "--preset", preset,
           "A timed recipe for images, or the SaaS paper's; other flags adjust it")
        ->check(CLI::IsMember({"fast", "paper-cifar10", "paper-svhn"}));
  });
  scopes.only_with(
      "--preset fast", [](const Training& one) { return one.network.fast; },
      [&] {
        app->add_option("--minutes", training.network.minutes, "For --preset fast. Default: 5");
      });
}

void add_network_flags(CLI::App* app, Scopes& scopes, Training& training) {
  NetworkOptions& options = training.network;
  scopes.only_with("a network as the model", &Training::has_network, [&] {
    app->option_defaults()->group("Network shape");
    add_network_shape(app, training.model);
    add_optimizer(app, scopes, options);
    add_augmentation(app, scopes, options);
  });
  scopes.only_for({"saas"}, [&] {
    add_saas(app, scopes, options);
    app->option_defaults()->group("SaaS phase II");
    add_descent(app, scopes, "final-", options, &NetworkOptions::final_schedule,
                options.final_optimizer);
  });
  add_consistency_flags(app, scopes, options);
}

}  // namespace cli
