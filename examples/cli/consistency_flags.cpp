#include "flag_set.hpp"

namespace cli {
namespace {

template <class Declare>
void only_for_methods(Scopes& scopes, const std::vector<std::string>& names,
                      const Declare& declare) {
  const auto holds = [names](const Training& training) {
    return std::ranges::contains(names, training.method_name());
  };
  scopes.only_with("--strategy or --consistency " + CLI::detail::join(names, " or "), holds,
                   declare);
}

void add_gan(CLI::App* app, Gan& gan) {
  app->add_option("--noise-width", gan.noise_width, "The generator's inputs");
  app->add_option("--generator-width", gan.generator_width);
  app->add_option("--generator-learning-rate", gan.generator_optimizer.learning_rate);
  app->add_option("--gan-entropy-weight", gan.entropy_weight);
}

}  // namespace

void add_consistency_flags(CLI::App* app, Scopes& scopes, NetworkOptions& options) {
  app->option_defaults()->group("Consistency strategies");
  scopes.only_for({"saas"}, [&] {
    app->add_option("--consistency", options.saas_consistency, "Add this strategy's loss to SaaS's")
        ->check(CLI::IsMember(AnyMethod::names()));
  });
  AnyMethod& all = options.methods;
  std::vector<std::string> with_gan = AnyMethod::names();
  with_gan.emplace_back("gan");
  only_for_methods(scopes, with_gan, [&] {
    add_shared<float>(app, "--consistency-weight", "Beside the labeled loss", all.pi.weight,
                      all.ensembling.weight, all.teacher.weight, all.vat.weight,
                      all.fix_match.weight, options.gan.weight);
  });
  only_for_methods(scopes, AnyMethod::names(), [&] {
    add_shared<float>(app, "--ramp-up", "The share of the steps over which that weight rises",
                      all.pi.ramp_up, all.ensembling.ramp_up, all.teacher.ramp_up, all.vat.ramp_up,
                      all.fix_match.ramp_up);
  });
  only_for_methods(scopes, {"pi-model", "mean-teacher", "vat", "fixmatch"}, [&] {
    const auto choose = [&all](const std::string& name) {
      all.pi.target_view = all.teacher.target_view = all.vat.target_view =
          all.fix_match.target_view =
              name == "weak" ? std::optional{WeakAugmentation{}} : std::nullopt;
    };
    app->add_option_function<std::string>("--target-view", choose, "What targets are read from")
        ->check(CLI::IsMember({"weak", "augmented"}));
  });
  only_for_methods(scopes, {"temporal-ensembling", "mean-teacher", "fixmatch"}, [&] {
    add_shared<float>(app, "--decay", "What the moving average keeps", all.ensembling.decay,
                      all.teacher.decay, all.fix_match.decay);
  });
  only_for_methods(scopes, {"vat"}, [&] {
    app->add_option("--radius", all.vat.radius, "In deviations of the input");
    app->add_option("--probe", all.vat.probe, "The random step that finds the direction");
    app->add_option("--vat-entropy-weight", all.vat.entropy_weight);
  });
  only_for_methods(scopes, {"fixmatch"}, [&] {
    app->add_option("--alignment", all.fix_match.alignment, "1 leaves class shares alone");
  });
  scopes.only_for({"gan"}, [&] { add_gan(app, options.gan); });
}

}  // namespace cli
