// Runs one classical method on the arrays that classical_runner.py left in a folder, prints its
// time and peak memory, and leaves its labels there. With `warm` it does so twice.
// Usage: semisup-classical CASE FOLDER [warm]
#include <filesystem>
#include <fstream>
#include <print>
#include <semisup/core/stopwatch.hpp>
#include <semisup/semisup.hpp>

#include "freed_memory.hpp"

namespace {

using namespace semisup;

/// A folder of raw arrays of 4-byte numbers.
struct Folder {
  std::filesystem::path path;

  /// Empty if there is no such array.
  template <class T>
  [[nodiscard]] std::vector<T> read(const std::string& name) const {
    if (!std::filesystem::exists(path / name)) return {};
    std::vector<T> values(std::filesystem::file_size(path / name) / sizeof(T));
    std::ifstream{path / name, std::ios::binary}.read(reinterpret_cast<char*>(values.data()),
                                                      std::ssize(values) * Index{sizeof(T)});
    return values;
  }

  void write(const std::string& name, std::span<const int> values) const {
    std::ofstream{path / name, std::ios::binary}.write(reinterpret_cast<const char*>(values.data()),
                                                       static_cast<Index>(values.size_bytes()));
  }
};

/// Dense or sparse.
struct StoredMatrix {
  std::vector<int> shape;
  std::vector<float> values;
  std::vector<int> starts;
  std::vector<int> columns;

  StoredMatrix(const Folder& folder, const std::string& name)
      : shape{folder.read<int>(name + ".shape")},
        values{folder.read<float>(name + ".values")},
        starts{folder.read<int>(name + ".starts")},
        columns{folder.read<int>(name + ".columns")} {}

  [[nodiscard]] Samples samples() const {
    return starts.empty() ? view(values, {1, 1, shape[1]})
                          : view_csr(starts, columns, values, shape[1]);
  }

  /// The rows whose prediction is timed.
  [[nodiscard]] Samples queries() const {
    Samples first = samples();
    first.rows = smaller<Index>(first.rows, 2000);
    return first;
  }

  [[nodiscard]] Features first_rows(Index count) const {
    return Features{Matrix::Map(values.data(), count, shape[1])};
  }
};

class Case {
 public:
  explicit Case(const char* path) : folder_{path}, rows_{folder_, "rows"} {
    for (const int label : folder_.read<int>("labels")) {
      labels_.push_back(label < 0 ? unlabeled : Label{label});
    }
  }

  Status run(std::string_view name) {
    const StoredMatrix edges{folder_, "graph"};
    Graph graph{.search = Search::exact};
    if (!edges.shape.empty()) graph.edges = edges.samples();
    watch_ = {};
    if (name == "k-means") return k_means();
    if (name == "self-training") return self_train(5e-4F);
    if (name == "precise-self-training") return self_train(1e-6F);
    if (name == "logistic") return fit(Trainer{Supervised{}, logistic, raw});
    if (name == "linear-svm") return fit(Trainer{Supervised{}, LinearSvm{.c = 0.01F}, raw});
    if (name == "co-training")
      return fit(Trainer{CoTraining{.rounds = 10}, AboveThreshold{0.75F}, logistic, raw});
    if (name == "cluster-then-label")
      return fit(Trainer{ClusterThenLabel{.clusters = 20, .repeats = 3}, logistic, raw});
    if (name == "tsvm") return fit(Trainer{Tsvm{}, raw});
    constexpr Em em{.tolerance = 0, .max_steps = 20};
    if (name == "em") return fit(Trainer{em, GaussianMixture{}, raw});
    if (name == "diagonal-em")
      return fit(Trainer{em, GaussianMixture{1, Covariance::diagonal, 0.01F}, raw});
    if (name == "multinomial-em") return fit(Trainer{em, MultinomialMixture{}, raw});
    if (name == "graph-smoothing") return fit(Trainer{GraphSmoothing{}, graph, logistic, raw});
    if (name == "poisson") return fit(Trainer{Poisson{.correct_rare_classes = false}, graph, raw});
    if (name == "label-spreading") {
      return fit(Trainer{LabelSpreading{.alpha = 0.2F, .correct_rare_classes = false}, graph, raw});
    }
    if (name == "harmonic") {
      return fit(Trainer{Harmonic{.correct_rare_classes = false}, graph, raw});
    }
    if (name == "default-poisson") return poisson();
    return invalid_option("there is no case named ", name);
  }

 private:
  static constexpr Scaling raw{Scaling::Method::none};
  static constexpr LogisticRegression logistic{.c = 1.F, .tolerance = 5e-4F};

  [[nodiscard]] Status self_train(float tolerance) const {
    return fit(Trainer{SelfTraining{.rounds = 10}, AboveThreshold{0.75F},
                       LogisticRegression{.c = 1.F, .tolerance = tolerance}, raw});
  }

  /// The first 100 rows are the starting centers.
  [[nodiscard]] Status k_means() {
    const Features queries = rows_.first_rows(rows_.queries().rows);
    watch_ = {};
    const Features rows = rows_.first_rows(rows_.shape[0]);
    Centers centers{rows_.first_rows(100)};
    refine_centers(rows, centers, 50, 0);
    report(centers.assign(rows), true, [&] { return centers.assign(queries); });
    return {};
  }

  /// With default options. It also leaves the neighbors that it finds for the first 1,000 rows.
  [[nodiscard]] Status poisson() const {
    const auto fitted = Trainer{Poisson{}}.fit({rows_.samples(), labels_});
    SEMISUP_TRY(fitted);
    report(fitted->labels(), fitted->remarks().converged, [] { return 0; });
    const Features queries = fitted->scaler()(rows_.samples(), counting(1000));
    Neighbors found = fitted->model().search.find(queries, true);
    std::vector<int> rows;
    for (Index query = 0; query < queries.rows(); ++query) {
      for (const Neighbor& neighbor : found.of(query)) rows.push_back(neighbor.row);
    }
    folder_.write("neighbors", rows);
    return {};
  }

  [[nodiscard]] Status fit(const auto& trainer) const {
    const auto fitted = trainer.fit({rows_.samples(), labels_});
    SEMISUP_TRY(fitted);
    report(fitted->labels(), fitted->remarks().converged,
           [&, this] { return fitted->predict(rows_.queries()); });
    return {};
  }

  void report(std::span<const int> guesses, bool converged, const auto& predict) const {
    const double seconds = watch_.seconds();
    const Stopwatch predicting;
    [[maybe_unused]] const auto predicted = predict();
    const double predict_seconds = predicting.seconds();
    std::ifstream status{"/proc/self/status"};
    long peak_kib = 0;
    for (std::string word; status >> word;) {
      if (word == "VmHWM:") status >> peak_kib;
    }
    std::println("{} {} {} {}", seconds, predict_seconds, peak_kib, converged ? 1 : 0);
    folder_.write("guesses", guesses);
  }

  Folder folder_;
  StoredMatrix rows_;
  std::vector<Label> labels_;
  Stopwatch watch_;
};

}  // namespace

int main(int count, char** arguments) {
  Status status = invalid_option("usage: semisup-classical CASE FOLDER [warm]");
  if (count > 2) {
    Case own{arguments[2]};
    if (count > 3) {
      keep_freed_memory();
      status = own.run(arguments[1]);
    }
    status = own.run(arguments[1]);
  }
  if (!status) std::println(stderr, "{}", status.error().message());
  return status ? 0 : 1;
}
