// A classifier written outside the library, inside self-training.
#include <cstdio>
#include <semisup/semisup.hpp>

/// Gives a row to the class whose mean is nearest.
struct NearestMean {
  using Kind = semisup::ModelKind;

  struct Fitted {
    /// A row for each class.
    semisup::Matrix means;

    [[nodiscard]] semisup::Matrix predict_proba(const semisup::Features& rows) const {
      // -|x - mean|^2 / 2, without the part that all classes share.
      semisup::Matrix scores(rows.rows(), means.rows());
      for (int k = 0; k < means.rows(); ++k) {
        scores.col(k).setConstant(-means.row(k).squaredNorm() / 2);
        for (int row = 0; row < rows.rows(); ++row) {
          rows.for_each_entry(
              row, [&](int column, float value) { scores(row, k) += value * means(k, column); });
        }
      }
      return semisup::softmax(std::move(scores));
    }
  };

  [[nodiscard]] semisup::Result<Fitted> fit(const semisup::Examples& examples) const {
    semisup::Matrix means = semisup::Matrix::Zero(examples.class_count, examples.rows.columns());
    Eigen::VectorXf sizes = Eigen::VectorXf::Zero(examples.class_count);
    for (int row = 0; row < examples.rows.rows(); ++row) {
      const int k = examples.classes[row];
      const float weight = examples.weights[row];
      sizes[k] += weight;
      examples.rows.for_each_entry(
          row, [&](int column, float value) { means(k, column) += weight * value; });
    }
    for (int k = 0; k < examples.class_count; ++k) means.row(k) /= sizes[k];
    return Fitted{std::move(means)};
  }
};

int main() {
  using namespace semisup;

  // Two clouds of 500 points each; only the first four points have labels.
  Eigen::MatrixXf points = Eigen::MatrixXf::Random(1000, 8);
  for (int row = 1; row < 1000; row += 2) points.row(row).array() += 1.5F;
  std::vector<Label> labels{0, 1, 0, 1};
  labels.resize(1000, unlabeled);

  const Trainer trainer{SelfTraining{.per_round = 50}, TopK{}, NearestMean{}};
  auto fit = trainer.fit({view(points), labels});
  if (!fit) {
    std::puts(fit.error().message());
    return 1;
  }
  int wrong = 0;
  for (std::size_t at = 0; const int row : fit->unlabeled_rows()) {
    wrong += fit->labels()[at++] != row % 2 ? 1 : 0;
  }
  std::printf("%d of %zu labels are wrong\n", wrong, fit->labels().size());
  return wrong < 10 ? 0 : 1;
}
