#pragma once

#include <functional>
#include <semisup/semisup.hpp>
#include <string>

#include "../support/checks.hpp"

// Runs any classical strategy through one trainer type each, which keeps the build short.
namespace semisup::test::classical {

/// What all classical fits have in common.
struct Outcome {
  std::vector<int> rows;
  std::vector<int> labels;
  Matrix posterior;
  std::vector<int> unreached;
  Remarks remarks;
  std::vector<float> losses;
  std::function<Result<Matrix>(const Samples&)> predict_proba;

  [[nodiscard]] bool says(std::string_view words) const {
    return std::ranges::any_of(remarks.notes, [&](const std::string& note) {
      return note.find(words) != std::string::npos;
    });
  }
};

struct Setup {
  Scaling scaling{};
  ClassPrior prior{};
  Graph graph{};
  std::uint64_t seed{0};
  int threads{1};
};

inline constexpr Scaling unscaled{Scaling::Method::none};

struct LossLog {
  using Kind = ObserverKind;
  std::vector<float>* losses;

  void on_epoch(const Progress& progress) const { losses->push_back(progress.loss); }
};

template <class... Policies>
Result<Outcome> run(const Dataset& data, const Setup& setup, const Policies&... policies) {
  std::vector<float> losses;
  auto fitted = Trainer{policies..., setup.scaling, EigenCpu{setup.threads}, LossLog{&losses}}.fit(
      data, {.seed = setup.seed});
  SEMISUP_TRY(fitted);
  const auto fit = std::make_shared<ValueOf<decltype(fitted)>>(std::move(*fitted));
  const auto copy = [](std::span<const int> list) { return std::vector(list.begin(), list.end()); };
  return Outcome{copy(fit->unlabeled_rows()),
                 copy(fit->labels()),
                 fit->posterior(),
                 copy(fit->unreached_rows()),
                 fit->remarks(),
                 losses,
                 [fit](const Samples& samples) { return fit->predict_proba(samples); }};
}

/// A strategy with its default options.
struct Method {
  const char* name;
  std::function<Result<Outcome>(const Dataset&, const Setup&)> run;

  Outcome operator()(const Dataset& data, const Setup& setup = {}) const {
    return required(run(data, setup));
  }
};

template <class Strategy>
Method spreading(const char* name) {
  return {name, [](const Dataset& data, const Setup& setup) {
            return run(data, setup, Strategy{}, setup.graph, setup.prior);
          }};
}

template <class Strategy, class Model>
Method balancing(const char* name, Strategy strategy, Model model) {
  return {name, [=](const Dataset& data, const Setup& setup) {
            return run(data, setup, strategy, model, setup.prior);
          }};
}

inline std::vector<Method> spreading_methods() {
  return {spreading<LabelSpreading>("label spreading"), spreading<Harmonic>("harmonic"),
          spreading<Poisson>("Poisson")};
}

/// Those that take a ClassPrior.
inline std::vector<Method> balancing_methods() {
  std::vector<Method> methods = spreading_methods();
  methods.push_back(balancing("self-training", SelfTraining{}, LogisticRegression{}));
  methods.push_back(balancing("co-training", CoTraining{}, LogisticRegression{}));
  methods.push_back(balancing("EM", Em{}, GaussianMixture{}));
  methods.push_back(balancing("TSVM", Tsvm{}, LinearSvm{}));
  return methods;
}

inline Method smoothing() {
  return {"graph smoothing", [](const Dataset& data, const Setup& setup) {
            return run(data, setup, GraphSmoothing{}, setup.graph);
          }};
}

inline std::vector<Method> graph_methods() {
  std::vector<Method> methods = spreading_methods();
  methods.push_back(smoothing());
  return methods;
}

inline std::vector<Method> all_methods() {
  std::vector<Method> methods = balancing_methods();
  methods.push_back({"cluster-then-label", [](const Dataset& data, const Setup& setup) {
                       return run(data, setup, ClusterThenLabel{}, KMeans{});
                     }});
  methods.push_back(smoothing());
  return methods;
}

/// Calls `check(method)`, and names the method in any failure.
inline void for_each_method(const std::function<void(const Method&)>& check,
                            const std::vector<Method>& methods = all_methods()) {
  for (const Method& method : methods) {
    BOOST_TEST_CONTEXT(method.name) { check(method); }
  }
}

inline Outcome baseline(const Dataset& data, const Setup& setup = {}) {
  return required(run(data, setup, Supervised{}, LogisticRegression{}));
}

inline Values values_of(const Matrix& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

inline double share_alike(std::span<const int> a, std::span<const int> b) {
  return 1 - required(error_percent(a, b)) / 100;
}

}  // namespace semisup::test::classical
