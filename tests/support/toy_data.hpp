#pragma once

#include <semisup/data/split.hpp>
#include <vector>

namespace semisup::test {

struct ToyOptions {
  Shape shape{1, 1, 6};
  int classes{3};
  int rows{90};
  /// The first rows keep their labels. Classes take turns.
  int labeled{9};
  float noise{0.3F};
  /// Changes the noise, and not the classes.
  std::uint64_t seed{0};
};

/// Each class is a fixed pattern, constant over 4 x 4 patches, plus Gaussian noise.
struct ToyData {
  Shape shape;
  std::vector<float> values;
  std::vector<int> truth;
  std::vector<Label> labels;

  explicit ToyData(const ToyOptions& options = {}) : shape{options.shape} {
    for (int row = 0; row < options.rows; ++row) {
      const int number = row % options.classes;
      truth.push_back(number);
      labels.push_back(row < options.labeled ? Label{number} : unlabeled);
      const RandomKey pattern{.seed = 1, .step = static_cast<std::uint32_t>(number)};
      RandomStream noise{{.seed = options.seed, .purpose = Purpose::noise}, row};
      for (int k = 0; k < shape.size(); ++k) {
        const int pixel = k / shape.channels;
        const int patch = pixel / shape.width / 4 * shape.width + pixel % shape.width / 4;
        values.push_back(pattern.normal(patch * shape.channels + k % shape.channels) +
                         options.noise * noise.normal());
      }
    }
  }

  [[nodiscard]] Samples samples() const { return view(values, shape); }
  [[nodiscard]] Dataset dataset() const { return {samples(), labels}; }

  /// In percent, on the rows that had no label.
  template <class Fit>
  [[nodiscard]] double unlabeled_error(const Fit& fit) const {
    std::vector<int> hidden;
    for (const int row : fit.unlabeled_rows()) hidden.push_back(truth.data()[row]);
    return *error_percent(fit.labels(), hidden);
  }
};

}  // namespace semisup::test
