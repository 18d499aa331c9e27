#include "flag_set.hpp"

namespace cli {
namespace {

void add_classifiers(CLI::App* app, Scopes& scopes, ClassifierOptions& options) {
  app->option_defaults()->group("Classifiers");
  using Method = Scaling::Method;
  scopes.only_with(
      "a classical strategy or model",
      [](const Training& training) { return !training.trains_one_network(); },
      [&] {
        add_choice(app, "--scaling", options.scaling.method,
                   {{"automatic", Method::automatic},
                    {"none", Method::none},
                    {"whole", Method::whole},
                    {"columns", Method::columns},
                    {"unit-rows", Method::unit_rows}},
                   "Default: automatic");
      });
  const auto is = [](const std::vector<std::string>& models) {
    return [=](const Training& training) {
      return std::ranges::contains(models, training.model.name);
    };
  };
  scopes.only_with("--model logistic or linear-svm", is({"logistic", "linear-svm"}), [&] {
    add_shared<float>(app, "--c", "The weight of the loss against the penalty", options.logistic.c,
                      options.svm.c);
    add_shared<float>(app, "--model-tolerance", "For the linear model's solver",
                      options.logistic.tolerance, options.svm.tolerance);
    add_shared<int>(app, "--model-max-steps", "For the linear model's solver",
                    options.logistic.max_steps, options.svm.max_steps);
  });
  scopes.only_with("--model gaussian or multinomial", is({"gaussian", "multinomial"}), [&] {
    add_shared<int>(app, "--components", "For each class", options.gaussian.components,
                    options.multinomial.components);
  });
  const auto has_gaussians = [](const Training& training) {
    return training.model.name == "gaussian" || training.classical.gaussian_clusters;
  };
  scopes.only_with("--model gaussian or --clusterer gaussian", has_gaussians, [&] {
    add_choice(app, "--covariance", options.gaussian.covariance,
               {{"spherical", Covariance::spherical},
                {"diagonal", Covariance::diagonal},
                {"tied", Covariance::tied},
                {"full", Covariance::full}},
               "");
    app->add_option("--shrinkage", options.gaussian.shrinkage,
                    "Added to each variance, as a share of the mean one");
  });
  scopes.only_with("--model multinomial", is({"multinomial"}), [&] {
    app->add_option("--smoothing", options.multinomial.smoothing, "Added to each count");
  });
}

void add_teaching(CLI::App* app, Scopes& scopes, ClassicalOptions& options) {
  app->option_defaults()->group("Self-training and co-training");
  scopes.only_for({"self-training", "co-training"}, [&] {
    add_shared<int>(app, "--per-round", "Rows taken in a round", options.self_training.per_round,
                    options.co_training.per_round);
    app->add_option("--selection", options.selection, "Default: top-per-class")
        ->check(CLI::IsMember({"top-per-class", "top-k", "threshold", "weighted"}));
  });
  scopes.only_for({"co-training"}, [&] {
    app->add_flag("--agreement,!--no-agreement", options.co_training.agreement,
                  "Teach only where the views agree");
  });
}

void add_clustering(CLI::App* app, Scopes& scopes, ClassicalOptions& options) {
  app->option_defaults()->group("Cluster-then-label");
  scopes.only_for({"cluster-then-label"}, [&] {
    app->add_option("--clusters", options.cluster_then_label.clusters);
    app->add_option("--repeats", options.cluster_then_label.repeats, "Clusterings to average");
    add_choice(app, "--clusterer", options.gaussian_clusters,
               {{"k-means", false}, {"gaussian", true}}, "Default: k-means");
  });
}

void add_tsvm(CLI::App* app, Scopes& scopes, Tsvm& tsvm) {
  app->option_defaults()->group("Transductive SVM");
  scopes.only_for({"tsvm"}, [&] {
    add_choice(app, "--kernel", tsvm.kernel,
               {{"linear", Tsvm::Kernel::linear}, {"rbf", Tsvm::Kernel::rbf}}, "Default: linear");
    app->add_option("--stages", tsvm.stages, "Doublings of the unlabeled rows' weight");
    app->add_option("--max-turns", tsvm.max_turns, "In a stage");
    scopes.only_with(
        "--kernel rbf",
        [](const Training& training) {
          return training.classical.tsvm.kernel == Tsvm::Kernel::rbf;
        },
        [&] {
          app->add_option("--rbf-gamma", tsvm.gamma);
          app->add_option("--landmarks", tsvm.landmarks);
        });
  });
}

void add_graphs(CLI::App* app, Scopes& scopes, ClassicalOptions& options) {
  app->option_defaults()->group("Graph strategies");
  scopes.only_with("a graph strategy", &Training::uses_graph, [&] {
    app->add_option("--neighbors", options.graph.neighbors, "Links from each row");
    add_choice(app, "--search", options.graph.search,
               {{"automatic", Search::automatic},
                {"exact", Search::exact},
                {"approximate", Search::approximate}},
               "Default: automatic");
    app->add_option("--probes", options.graph.probes, "Cells that an approximate search visits");
  });
  scopes.only_for({"label-spreading", "harmonic", "poisson"}, [&] {
    const auto plain = [&options] {
      options.spreading.correct_rare_classes = options.harmonic.correct_rare_classes =
          options.poisson.correct_rare_classes = false;
    };
    app->add_flag_callback("--no-correct-rare-classes", plain,
                           "Take the solver's scores as they are");
  });
  scopes.only_for({"poisson"}, [&] {
    app->add_option("--leak", options.poisson.leak, "0 is the paper's equation");
  });
  scopes.only_for({"graph-smoothing"}, [&] {
    app->add_option("--smoothing-steps", options.smoothing.steps);
    app->add_option("--max-entries", options.smoothing.max_entries, "Values kept in a sparse row");
  });
}

}  // namespace

void add_classical_flags(CLI::App* app, Scopes& scopes, Training& training) {
  add_classifiers(app, scopes, training.classifier);
  add_teaching(app, scopes, training.classical);
  add_clustering(app, scopes, training.classical);
  add_tsvm(app, scopes, training.classical.tsvm);
  add_graphs(app, scopes, training.classical);
}

}  // namespace cli
