#include "backend.hpp"
#include "watcher.hpp"

// The table of classical trainers.
namespace cli {
namespace {

/// The classifier that the flags name.
struct AnyClassifier {
  using Kind = ModelKind;

  const Training* training;
  const Backend* backend;

  [[nodiscard]] Result<AnyFitted> fit(const Examples& examples) const {
    const ClassifierOptions& options = training->classifier;
    const std::string& name = training->model.name;
    if (name == "logistic") return AnyFitted::of(options.logistic.fit(examples));
    if (name == "linear-svm") return AnyFitted::of(options.svm.fit(examples));
    if (name == "gaussian") return AnyFitted::of(options.gaussian.fit(examples));
    if (name == "multinomial") return AnyFitted::of(options.multinomial.fit(examples));
    return backend->fit_classifier(*training, examples);
  }

  [[nodiscard]] Result<AnyFitted> fit(const Examples& examples, const AnyFitted& earlier) const {
    if (!earlier.linear) return fit(examples);
    const ClassifierOptions& options = training->classifier;
    return AnyFitted::of(training->model.name == "logistic"
                             ? options.logistic.fit(examples, *earlier.linear)
                             : options.svm.fit(examples, *earlier.linear));
  }

  [[nodiscard]] bool is_slow() const { return training->has_network(); }
};

class Table {
 public:
  Table(const Training& training, const Dataset& data, const Backend& backend)
      : training_{training},
        options_{training.classical},
        data_{data},
        classifier_{&training, &backend} {}

  [[nodiscard]] Result<AnyFit> fit() const {
    const ClassifierOptions& models = training_.classifier;
    const std::string& strategy = training_.strategy;
    if (strategy == "supervised") return run(Supervised{}, classifier_);
    if (strategy == "self-training") return with_selection(options_.self_training);
    if (strategy == "co-training") return with_selection(options_.co_training);
    if (strategy == "em") {
      if (training_.model.name == "gaussian")
        return run(options_.em, models.gaussian, options_.prior);
      return run(options_.em, models.multinomial, options_.prior);
    }
    if (strategy == "cluster-then-label") {
      if (!options_.gaussian_clusters)
        return run(options_.cluster_then_label, classifier_, options_.k_means);
      return run(options_.cluster_then_label, classifier_,
                 GaussianClusters{models.gaussian.covariance, models.gaussian.shrinkage});
    }
    if (strategy == "tsvm") return run(options_.tsvm, models.svm, options_.prior);
    if (strategy == "label-spreading")
      return run(options_.spreading, options_.graph, options_.prior);
    if (strategy == "harmonic") return run(options_.harmonic, options_.graph, options_.prior);
    if (strategy == "poisson") return run(options_.poisson, options_.graph, options_.prior);
    return run(options_.smoothing, options_.graph, classifier_);
  }

 private:
  template <class... Policies>
  [[nodiscard]] Result<AnyFit> run(const Policies&... policies) const {
    Scaling scaling = training_.classifier.scaling;
    // AnyClassifier cannot say this in its type.
    const bool raw = training_.has_network() || training_.model.name == "multinomial";
    if (raw && scaling.method == Scaling::Method::automatic) scaling.method = Scaling::Method::none;
    std::conditional_t<(can_distribute<Policies> || ...), Processes, SingleProcess> communicator;
    if constexpr (requires { communicator.place; }) communicator = training_.processes;
    const Trainer trainer{policies..., scaling, EigenCpu{training_.threads}, communicator,
                          Watcher{training_.quiet, training_.history}};
    return AnyFit::of(trainer.fit(data_, {.seed = training_.seed}));
  }

  template <class Strategy>
  [[nodiscard]] Result<AnyFit> with_selection(const Strategy& strategy) const {
    const auto with = [&, this](const auto& selection) {
      return run(strategy, selection, classifier_, options_.prior);
    };
    if (options_.selection == "top-k") return with(TopK{});
    if (options_.selection == "threshold") return with(options_.threshold);
    if (options_.selection == "weighted") return with(ConfidenceWeighted{});
    return with(TopPerClass{});
  }

  const Training& training_;
  const ClassicalOptions& options_;
  const Dataset& data_;
  AnyClassifier classifier_;
};

}  // namespace

Result<AnyFit> fit_classical(const Training& training, const Dataset& data,
                             const Backend& backend) {
  return Table{training, data, backend}.fit();
}

}  // namespace cli
