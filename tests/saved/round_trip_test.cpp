#include <semisup/model/zca.hpp>

#include "fixtures.hpp"

namespace semisup::test::saving {

/// A classifier chosen at run time, as a program's own might be. It also lets each wrapper strategy
/// be compiled once.
struct Chosen {
  using Kind = ModelKind;
  static constexpr bool wants_raw_values = true;

  struct Fitted {
    std::function<Result<Matrix>(const Features&)> predict_proba;
    std::function<void(ModelWriter&)> write_to;
  };

  std::function<Result<Fitted>(const Examples&)> fit;

  template <class Model>
  static Chosen of(const Model& model) {
    return {[model](const Examples& examples) -> Result<Fitted> {
      const auto fitted = model.fit(examples);
      SEMISUP_TRY(fitted);
      return Fitted{[held = *fitted](const Features& rows) { return held.predict_proba(rows); },
                    [held = *fitted](ModelWriter& writer) { write_model(writer, held); }};
    }};
  }
};

/// Fits, saves and reloads one model of each kind, on data of some size.
class EveryModel {
 public:
  EveryModel(std::filesystem::path folder, int rows, int columns)
      : folder_{std::move(folder)},
        table_{counts({.shape = {1, 1, columns}, .rows = rows, .labeled = 9, .noise = 0.8F})},
        images_{counts({.shape = {6, 6, 1}, .rows = 12})} {
    for (Label& label : table_.labels) label = label ? Label{*label * 2} : label;
    sparse_ = Eigen::Map<const Matrix>{table_.values.data(), rows, columns}.sparseView();
    networks();
    wrappers();
    others();
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  void networks() {
    const Supervised brief{.steps = 3, .batch = 4};
    check("saas", ShortRun{}.fit(), {1, 1, 4});
    constexpr AnyNetwork every_layer{[](Plan& plan) {
      plan.add(Convolution{2}, BatchNorm{}, LeakyRelu{}, MaxPool{}, Residual{3, 2}, AveragePool{},
               Classify{});
    }};
    check("residual", NetworkTrainer{brief, every_layer, {}}.fit(images_.dataset()), images_.shape);
    on_dense("zca", Trainer{brief, small_mlp, NoAugmentation{}, Zca{}});
    on_dense("self-training-network",
             Trainer{SelfTraining{.rounds = 1},
                     Chosen::of(NetworkClassifier{brief, small_mlp, NoAugmentation{}})});
  }

  void wrappers() {
    const Chosen linear = Chosen::of(LogisticRegression{});
    on_dense("labels-only", Trainer{Supervised{}, linear});
    on_sparse("co-training", Trainer{CoTraining{.rounds = 1}, linear,
                                     SecondView{Chosen::of(MultinomialMixture{})}});
    on_dense("k-means", Trainer{ClusterThenLabel{4, 1}, linear});
    on_dense("gaussian-clusters", Trainer{ClusterThenLabel{2, 1}, linear, GaussianClusters{}});
    on_dense("smoothing", Trainer{GraphSmoothing{.steps = 2}, linear});
    on_sparse("smoothing-sparse", Trainer{GraphSmoothing{.steps = 2, .max_entries = 3}, linear});
  }

  void others() {
    on_dense("em-full", Trainer{Em{}, GaussianMixture{}});
    on_dense("em-tied", Trainer{Em{}, GaussianMixture{2, Covariance::tied}});
    on_sparse("em-diagonal", Trainer{Em{}, GaussianMixture{}});
    on_dense("tsvm", Trainer{Tsvm{.stages = 1}});
    on_dense("tsvm-rbf", Trainer{Tsvm{.kernel = Tsvm::Kernel::rbf, .stages = 1, .landmarks = 5}});
    on_dense("spreading", Trainer{LabelSpreading{}, Graph{3, Search::approximate, 1}});
    on_sparse("spreading-sparse", Trainer{LabelSpreading{}, Graph{}});
  }

  void on_dense(const std::string& name, const auto& trainer) {
    check(name, trainer.fit(table_.dataset()), table_.shape);
  }

  void on_sparse(const std::string& name, const auto& trainer) {
    check(name, trainer.fit({view(sparse_), table_.labels}), table_.shape);
  }

  template <class Fit>
  void check(const std::string& name, Result<Fit> fit, Shape shape) {
    BOOST_TEST_INFO_SCOPE(name);
    names_.push_back(name);
    BOOST_TEST_REQUIRE(succeeds(fit));
    const ToyData rows = new_rows(shape, 40);
    BOOST_TEST_REQUIRE(succeeds(save_model(path_of(name), *fit, {name})));
    compare(name, fit->classes(), rows, required(fit->predict_proba(rows.samples())),
            required(fit->predict(rows.samples())));
  }

  void compare(const std::string& name, std::span<const int> classes, const ToyData& rows,
               const Matrix& probabilities, const std::vector<int>& labels) const {
    const LoadedModel loaded = required(load_model(path_of(name), EigenCpu{2}));
    BOOST_TEST(loaded.info().strategy == name);
    BOOST_TEST((loaded.shape() == rows.shape));
    BOOST_TEST(std::ranges::equal(loaded.classes(), classes));
    BOOST_TEST(
        same_bits(flat(required(loaded.predict_proba(rows.samples()))), flat(probabilities)));
    BOOST_TEST(required(loaded.predict(rows.samples())) == labels);
  }

  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const {
    return folder_ / (name + ".safetensors");
  }

  using NetworkTrainer = Trainer<Supervised, AnyNetwork, NoAugmentation>;

  std::filesystem::path folder_;
  ToyData table_;
  ToyData images_;
  SparseMatrix sparse_;
  std::vector<std::string> names_;
};

// More columns than a register has lanes, and more rows than a cell of the neighbor search.
BOOST_FIXTURE_TEST_CASE(every_model_predicts_the_same_bits_after_loading, TemporaryFolder) {
  const EveryModel all{folder, 530, 17};
  for (const std::string& name : all.names()) BOOST_TEST(exists(fixture(name)), name);
}

// For a new kind of model: name this test, and copy that model's file and line from ./new-fixtures.
BOOST_AUTO_TEST_CASE(write_fixtures, *boost::unit_test::disabled()) {
  const std::filesystem::path folder = "new-fixtures";
  create_directory(folder);
  std::ofstream lines{folder / "expected.txt"};
  const EveryModel all{folder, 15, 4};
  for (const std::string& name : all.names()) {
    const LoadedModel model = required(load_model(folder / (name + ".safetensors")));
    const ToyData rows = new_rows(model.shape(), 4);
    lines << name;
    for (const float p : flat(required(model.predict_proba(rows.samples())))) lines << ' ' << p;
    lines << '\n';
  }

  std::atomic<bool> stop;
  ShortRun run;
  run.checkpoints.path = folder / "checkpoint.safetensors";
  run.checkpoints.stop = &stop;
  run.on_epoch = [&](const Progress& progress) { stop = progress.round == 1; };
  BOOST_TEST(fails(run.fit(), ErrorCode::stopped, ""));
}

}  // namespace semisup::test::saving
