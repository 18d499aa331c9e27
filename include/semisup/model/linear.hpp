#pragma once

#include <semisup/core/counts.hpp>
#include <semisup/core/host_block.hpp>
#include <semisup/model/classifier.hpp>
#include <semisup/numeric/affine_map.hpp>
#include <semisup/numeric/lbfgs.hpp>
#include <semisup/numeric/row_runs.hpp>

// What logistic regression and the linear SVM share.
namespace semisup {

struct LinearModel {
  AffineMap scores;
  /// Probabilities are the softmax of the scores times this.
  float sharpness{1};

  [[nodiscard]] Matrix predict_proba(const Features& features) const {
    return softmax(sharpness * scores(features));
  }
};

/// Minimizes the weighted sum of the rows' losses, plus |W|^2 / (2 c). The bias is free.
///
/// `Loss` is called as `loss(scores, outputs, classes, weights)` on a padded block of rows. It
/// gives their weighted loss, and turns the scores into its gradient.
template <class Loss>
class LinearProblem {
 public:
  LinearProblem(const Examples& examples, double c, const ColumnMoments& moments)
      : examples_{examples},
        moments_{moments},
        total_{std::accumulate(examples.weights.begin(), examples.weights.end(), 0.0)},
        penalty_{1 / (c * total_)} {}

  /// `tolerance` is for the gradient's length, relative to that at zero.
  Result<AffineMap> solve(float tolerance, int max_steps, const AffineMap* start) const {
    SEMISUP_TRY(check_count("max_steps", max_steps, semisup::max_steps));
    if (!within(tolerance, 0, 1)) return invalid_option("tolerance must be from 0 to 1");
    if (!(penalty_ > 0 && penalty_ < 1e30)) return invalid_option("c must be above 0");
    const Index size = (inputs() + 1) * outputs();
    SEMISUP_TRY(HostBlock::check_fits(sizeof(float) * size * (2 * Lbfgs::history + 16)));
    Lbfgs solver{preconditioner(), 0, max_steps};
    Lbfgs::Vector x = Lbfgs::Vector::Zero(size);
    Lbfgs::Vector gradient(size);
    (*this)(x, gradient);
    // The floor is for data that says nothing, where the first gradient is only rounding.
    solver.tolerance = tolerance * larger(solver.size_of(gradient), 0.1);
    if (start != nullptr) as_matrix(x) = start->weights.leftCols(outputs());
    if (!solver.minimize(*this, x))
      examples_.context.not_converged("the linear model's solver", "max_steps");
    return as_affine(x);
  }

  /// The objective over the rows' total weight, and its gradient.
  double operator()(const Lbfgs::Vector& x, Lbfgs::Vector& gradient) const {
    const AffineMap map = as_affine(x);
    const Features& rows = examples_.rows;
    const Ranks ranks = examples_.context.ranks.for_rows(rows.rows());
    const Range own = own_run(ranks, rows.rows());
    Sum sum = sum_blocks(
        own.size(), Sum{{inputs(), outputs()}},
        [&, this](Range block, Sum& into) {
          const Range part{own.begin + block.begin, own.begin + block.end};
          Matrix scores = map.block(rows, part);
          into.loss += Loss{}(scores, outputs(), &examples_.classes[part.begin],
                              &examples_.weights[part.begin]);
          into.gradient.add_transposed(rows, part, scores);
        },
        rows.block());
    sum.gradient.add_across(ranks);
    sum.loss = ranks.total(sum.loss);
    as_matrix(gradient) = sum.gradient.weights.leftCols(outputs()) / static_cast<float>(total_);
    const Index penalized = inputs() * outputs();
    add_scaled(gradient.data(), x.data(), penalized, static_cast<float>(penalty_));
    return sum.loss / total_ + penalty_ / 2 * static_cast<double>(x.head(penalized).squaredNorm());
  }

 private:
  struct Sum {
    AffineMap gradient;
    double loss{};

    void operator+=(const Sum& other) {
      gradient += other.gradient;
      loss += other.loss;
    }
  };

  [[nodiscard]] Index inputs() const { return examples_.rows.columns(); }
  [[nodiscard]] int outputs() const { return examples_.class_count; }

  [[nodiscard]] Eigen::Map<Matrix> as_matrix(Lbfgs::Vector& x) const {
    return {x.data(), inputs() + 1, outputs()};
  }

  [[nodiscard]] AffineMap as_affine(const Lbfgs::Vector& x) const {
    AffineMap map{inputs(), outputs()};
    for (Index row = 0; row <= inputs(); ++row) {
      std::copy_n(x.data() + row * outputs(), outputs(), row_of(map.weights, row));
    }
    return map;
  }

  [[nodiscard]] Lbfgs::Vector preconditioner() const {
    // About the loss's mean curvature near a solution, where most rows are fitted well.
    constexpr double curvature = 0.03;
    Lbfgs::Vector inverse = Lbfgs::Vector::Ones((inputs() + 1) * outputs());
    for (Index column = 0; column < inputs(); ++column) {
      const double square =
          moments_.variance[column] + moments_.mean[column] * moments_.mean[column];
      std::fill_n(&inverse[column * outputs()], outputs(),
                  static_cast<float>(1 / (square + penalty_ / curvature)));
    }
    return inverse;
  }

  const Examples& examples_;
  const ColumnMoments& moments_;
  double total_;
  double penalty_;
};

}  // namespace semisup
