#include "flag_set.hpp"

// The flags that mean the same to several strategies.
namespace cli {

void add_shared_flags(CLI::App* app, Scopes& scopes, Training& training) {
  app->option_defaults()->group("Several strategies");
  NetworkOptions& network = training.network;
  ClassicalOptions& classical = training.classical;
  scopes.only_for({"saas", "self-training", "co-training"}, [&] {
    add_shared<int>(app, "--rounds", "The most rounds", network.saas.rounds,
                    classical.self_training.rounds, classical.co_training.rounds);
  });
  scopes.only_with(
      "a network, and a strategy other than saas",
      [](const Training& one) { return one.has_network() && !one.is({"saas"}); },
      [&] {
        add_shared<int>(app, "--steps", "Of each training of a network", network.supervised.steps,
                        network.budget.steps);
      });
  const auto has_threshold = [](const Training& one) {
    return one.method_name() == "fixmatch" ||
           (one.is({"self-training", "co-training"}) && one.classical.selection == "threshold");
  };
  scopes.only_with("fixmatch or --selection threshold", has_threshold, [&] {
    add_shared<float>(app, "--threshold", "Default: 0.75; for fixmatch, adaptive",
                      classical.threshold.confidence, network.methods.fix_match.threshold);
  });
  const auto iterates = [](const Training& one) {
    return one.spreads_labels() || one.is({"em"}) ||
           (one.is({"cluster-then-label"}) && !one.classical.gaussian_clusters);
  };
  scopes.only_with("em, k-means, or a strategy that spreads labels", iterates, [&] {
    add_shared<int>(app, "--max-steps", "Of the strategy's solver", classical.em.max_steps,
                    classical.k_means.max_steps, classical.spreading.max_steps,
                    classical.harmonic.max_steps, classical.poisson.max_steps);
  });
  scopes.only_with(
      "a strategy that runs to a tolerance",
      [=](const Training& one) { return iterates(one) || one.is({"saas", "tsvm"}); },
      [&] {
        add_shared<float>(app, "--tolerance", "When the strategy's solver stops",
                          network.saas.tolerance, classical.tsvm.tolerance, classical.em.tolerance,
                          classical.k_means.tolerance, classical.spreading.tolerance,
                          classical.harmonic.tolerance, classical.poisson.tolerance);
      });
  scopes.only_for({"em", "tsvm"}, [&] {
    add_shared<float>(app, "--unlabeled-weight", "For em, of a row; for tsvm, of the pool",
                      classical.em.unlabeled_weight, classical.tsvm.unlabeled_weight);
  });
  using Type = AnyProjection::Type;
  const auto has_alpha = [](const Training& one) {
    return one.is({"label-spreading", "graph-smoothing"}) ||
           (one.is({"saas"}) && one.network.projection.type != Type::simplex);
  };
  scopes.only_with(
      "label-spreading, graph-smoothing, or saas and a projection other than simplex", has_alpha,
      [&] {
        add_shared<float>(
            app, "--alpha", "For saas, the floor under P; for graphs, the neighbors' share",
            network.projection.alpha, classical.spreading.alpha, classical.smoothing.alpha);
      });
  const auto balances = [](const Training& one) {
    return one.spreads_labels() || one.is({"self-training", "co-training", "em", "tsvm"}) ||
           (one.is({"saas"}) && one.network.projection.type == Type::prior_matched);
  };
  scopes.only_with("a strategy or projection that balances classes", balances, [&] {
    add_shared<std::vector<float>>(app, "--class-prior",
                                   "A weight for each class in the order listed, as 3,1,1",
                                   network.projection.prior, classical.prior.weights)
        ->delimiter(',')
        ->allow_extra_args(false);
  });
}

}  // namespace cli
