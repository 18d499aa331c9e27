#pragma once

#include <semisup/io/load_model.hpp>
#include <semisup/io/save_model.hpp>

#include "training.hpp"

namespace cli {

/// A fitted classifier of any type.
struct AnyFitted {
  std::function<Result<Matrix>(const Features&)> predict_proba;
  std::function<void(ModelWriter&)> write_to;
  /// Set for a linear model, which can start from an earlier fit.
  std::shared_ptr<const LinearModel> linear{};

  template <class Fitted>
  static Result<AnyFitted> of(Result<Fitted> made) {
    SEMISUP_TRY(made);
    const auto fitted = std::make_shared<const Fitted>(std::move(*made));
    AnyFitted any{[fitted](const Features& features) { return fitted->predict_proba(features); },
                  [fitted](ModelWriter& writer) { write_model(writer, *fitted); }};
    if constexpr (std::same_as<Fitted, LinearModel>) any.linear = fitted;
    return any;
  }
};

/// A fit of any strategy.
struct AnyFit {
  std::function<Result<Matrix>(const Samples&)> predict_proba;
  std::function<void(ModelWriter&)> write_to;
  std::vector<int> classes;
  Matrix posterior;
  std::vector<int> unreached_rows{};
  Remarks remarks{};

  [[nodiscard]] std::vector<int> most_likely(const Matrix& probabilities) const {
    return picked(classes, best_columns(probabilities));
  }

  template <class Fit>
  static Result<AnyFit> of(Result<Fit> made) {
    SEMISUP_TRY(made);
    const auto fit = std::make_shared<Fit>(std::move(*made));
    AnyFit any{[fit](const Samples& samples) { return fit->predict_proba(samples); },
               [fit](ModelWriter& writer) { write_model(writer, *fit); },
               {fit->classes().begin(), fit->classes().end()},
               fit->posterior()};
    if constexpr (requires { fit->remarks(); }) {
      any.unreached_rows.assign(fit->unreached_rows().begin(), fit->unreached_rows().end());
      any.remarks = fit->remarks();
    }
    return any;
  }
};

struct Timing {
  AnyNetwork model{};
  Shape shape{};
  int batch{100};
  int classes{10};
  int threads{0};
  double seconds{3};
  Processes processes{};
};

/// What runs networks, as compiled for one backend; run_on.hpp fills it.
struct Backend {
  Result<AnyFit> (*fit)(const Training&, const Dataset&);
  Result<Share> (*share)(const Training&, const Dataset&);
  Result<AnyFitted> (*fit_classifier)(const Training&, const Examples&);
  Result<LoadedModel> (*load)(const std::filesystem::path&, int threads);
  /// The median time of a step, in seconds.
  Result<double> (*time_step)(const Timing&);
};

Backend eigen_backend();
/// Defined only if SEMISUP_CLI_CUDNN is.
Backend cudnn_backend(bool bf16);

Result<AnyFit> fit_classical(const Training& training, const Dataset& data, const Backend& backend);

inline Result<AnyFit> train(const Training& training, const Dataset& data, const Backend& backend) {
  return training.trains_one_network() ? backend.fit(training, data)
                                       : fit_classical(training, data, backend);
}

}  // namespace cli
