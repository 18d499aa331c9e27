#pragma once

#include <semisup/numeric/centers.hpp>
#include <semisup/numeric/whitening.hpp>

namespace semisup {

/// Features whose dot products approach the kernel exp(-gamma |x - y|^2) (Williams and Seeger
/// 2001).
struct NystromMap {
  Centers landmarks;
  float gamma{};
  AffineMap whitening{};

  /// A template, so that only programs that call it compile it.
  template <class Square = Eigen::MatrixXd>
  static Result<NystromMap> fit(const Features& features, int count, float gamma, RandomKey key) {
    const Features points = features.select(sample_rows(features.rows(), count, key));
    NystromMap map{Centers{points}, gamma};
    Square kernel = map.kernel(points).cast<double>();
    // Near landmarks make the kernel singular, and float's rounding may make it worse than that.
    kernel.diagonal().array() += 1e-5 * static_cast<double>(points.rows());
    Result<Whitening> found = whitening_of(kernel);
    SEMISUP_TRY(found);
    map.whitening = std::move(found->map);
    return map;
  }

  SEMISUP_ON_DEMAND
  [[nodiscard]] Features operator()(const Features& features) const {
    return Features{whitening(Features{kernel(features)})};
  }

 private:
  SEMISUP_ON_DEMAND
  [[nodiscard]] Matrix kernel(const Features& features) const {
    Matrix values = landmarks.squared_distances(features);
    values = (-gamma * values.array()).max(-30.F).exp();
    return values;
  }
};

}  // namespace semisup
