#pragma once

#include <semisup/data/dataset.hpp>
#include <string>
#include <vector>

// Which strategies suit a data set, by its form alone.
namespace semisup {

/// A strategy and a model, by their names on the command line. The model may be empty.
struct Method {
  std::string strategy;
  std::string model{};

  bool operator==(const Method&) const = default;
};

struct Advice {
  /// The form of the data, such as "these are images".
  std::string reason;
  /// The most promising first.
  std::vector<Method> methods;
  /// How many of the first are quick and different enough to try before a fit.
  int worth_trying;
  Method baseline;
};

namespace detail {

/// No value is negative, and nine in ten are zero.
inline bool looks_like_counts(const Samples& samples) {
  Index nonzero = 0;
  bool negative = false;
  for (Index row = 0; row < samples.rows && !negative; ++row) {
    samples.for_each_entry(row, [&](int /*column*/, double value) {
      nonzero += value != 0 ? 1 : 0;
      negative |= value < 0;
    });
  }
  return !negative && 10 * nonzero < samples.rows * samples.shape.size();
}

inline Advice advise_on_form(const Dataset& data) {
  const Samples& samples = data.samples;
  const Method linear{"supervised", "logistic"};
  const Method self_training{"self-training", "logistic"};
  const Method tsvm{"tsvm", "linear-svm"};
  const Method smoothing{"graph-smoothing", "logistic"};
  const Method clusters{"cluster-then-label", "logistic"};
  // A small network pools three times.
  if (samples.shape.height >= 8 && samples.shape.width >= 8) {
    return {"these are images",
            {{"saas", "small-cnn"}, {"poisson"}, self_training},
            0,
            {"supervised", "small-cnn"}};
  }
  // Counts beside measurements are no multinomial's draws.
  if (data.views.empty() && looks_like_counts(samples)) {
    return {
        "the rows are sparse counts, as of words",
        {self_training, {"em", "multinomial"}, {"poisson"}, tsvm, smoothing, {"label-spreading"}},
        3,
        linear};
  }
  if (samples.is_sparse()) {
    return {"the rows are sparse",
            {self_training, {"poisson"}, tsvm, smoothing, {"label-spreading"}},
            2,
            linear};
  }
  // A step of EM takes time in proportion to the square of the columns.
  return {"the rows are dense numbers",
          {{"poisson"},
           self_training,
           {"em", "gaussian"},
           {"label-spreading"},
           {"harmonic"},
           smoothing,
           tsvm,
           clusters},
          samples.shape.size() <= 128 ? 3 : 2,
          linear};
}

}  // namespace detail

inline Advice advise(const Dataset& data, bool has_graph = false) {
  Advice advice = detail::advise_on_form(data);
  if (!data.views.empty()) advice.methods.push_back({"co-training", "logistic"});
  if (has_graph) {
    const std::vector<Method> first{{"graph-smoothing", "logistic"}, {"label-spreading"}};
    for (const Method& method : first) std::erase(advice.methods, method);
    advice.methods.insert(advice.methods.begin(), first.begin(), first.end());
    advice.reason = "a graph is given";
    advice.worth_trying = 2;
    advice.baseline = {"supervised", "logistic"};
  }
  return advice;
}

}  // namespace semisup
