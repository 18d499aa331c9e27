#pragma once

#include <semisup/core/counts.hpp>
#include <semisup/core/host_block.hpp>
#include <semisup/model/classifier.hpp>
#include <semisup/numeric/affine_map.hpp>
#include <semisup/numeric/column_moments.hpp>
#include <semisup/numeric/lbfgs.hpp>
#include <semisup/numeric/row_runs.hpp>

// What logistic regression and the linear SVM share.
namespace semisup {

struct LinearModel {
  AffineMap scores{};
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
///
/// The solver's variables are the weights of centered and scaled columns, which takes it far fewer
/// steps. The rows themselves stay as they are, so sparse ones stay sparse.
template <class Loss>
class LinearProblem {
 public:
  /// Checks what the constructor and solve() take.
  static Status check(const Examples& examples, double c, float tolerance, int max_steps) {
    SEMISUP_TRY(check_count("max_steps", max_steps, semisup::max_steps));
    if (!within(tolerance, 0, 1)) return invalid_option("tolerance must be from 0 to 1");
    const double penalty = 1 / (c * total_weight(examples));
    if (!(penalty > 0 && penalty < 1e30)) return invalid_option("c must be above 0");
    const Index numbers = (2 * Index{Lbfgs::history} + 8) * examples.class_count +
                          (ThreadScope::threads() + 2) * eigen::whole_lanes(examples.class_count);
    return HostBlock::check_fits(sizeof(float) * (examples.rows.columns() + 1) * numbers);
  }

  LinearProblem(const Examples& examples, double c, const ColumnMoments& moments)
      : examples_{examples},
        total_{total_weight(examples)},
        penalty_{1 / (c * total_)},
        ranks_{examples.context.ranks.for_rows(examples.rows.rows())},
        own_{own_run(ranks_, examples.rows.rows())},
        means_{moments.mean.begin(), moments.mean.end()},
        map_{inputs(), outputs()},
        parts_{filled(share_count(own_.size(), examples.rows.block()), Part{map_})} {
    // About the loss's mean curvature near a solution, where most rows are fitted well.
    constexpr double curvature = 0.03;
    for (const double variance : moments.variance)
      scales_.push_back(static_cast<float>(1 / std::sqrt(variance + penalty_ / curvature)));
  }

  /// `tolerance` is for the gradient's length, relative to that at zero. `start` may be empty.
  AffineMap solve(float tolerance, int max_steps, const AffineMap& start) && {
    Lbfgs::Vector x = Lbfgs::Vector::Zero((inputs() + 1) * outputs());
    Lbfgs::Vector gradient(x.size());
    (*this)(x, gradient);
    // The floor is for data that says nothing, where the first gradient is only rounding.
    const Lbfgs solver{tolerance * larger(gradient.norm(), 0.1F), max_steps};
    if (start.outputs > 0) write_variables(start, x);
    if (!solver.minimize(*this, x))
      examples_.context.not_converged("the linear model's solver", "max_steps");
    read_variables(x);
    return std::move(map_);
  }

  /// The objective over the rows' total weight, and its gradient.
  double operator()(const Lbfgs::Vector& x, Lbfgs::Vector& gradient) {
    const double squared_weights = read_variables(x);
    const Features& rows = examples_.rows;
    for_each_share(own_.size(), rows.block(), [&, this](int number, Range share) {
      AffineMap& sums = parts_[number].gradient;
      sums.weights.setZero();
      double loss = 0;
      in_blocks({own_.begin + share.begin, own_.begin + share.end}, rows.block(),
                [&, this](Range some) {
                  Matrix scores = map_.block(rows, some);
                  loss += Loss{}(scores, outputs(), &examples_.classes[some.begin],
                                 &examples_.weights[some.begin]);
                  sums.add_transposed(rows, some, scores);
                });
      parts_[number].loss = loss;
    });
    Part& all = parts_[0];
    for (const Part& part : std::span{parts_}.subspan(1)) {
      all.gradient += part.gradient;
      all.loss += part.loss;
    }
    all.gradient.add_across(ranks_);
    write_gradient(all.gradient, gradient);
    return ranks_.total(all.loss) / total_ + penalty_ / 2 * squared_weights;
  }

 private:
  /// One thread's sums.
  struct Part {
    AffineMap gradient;
    double loss{};
  };

  /// Rows of weights that a thread takes at a time.
  static constexpr Index input_block = 1024;

  static double total_weight(const Examples& examples) {
    return std::accumulate(examples.weights.begin(), examples.weights.end(), 0.0);
  }

  [[nodiscard]] Index inputs() const { return examples_.rows.columns(); }
  [[nodiscard]] int outputs() const { return examples_.class_count; }

  /// Sets the map, and gives |W|^2.
  double read_variables(const Lbfgs::Vector& x) {
    const Index count = outputs();
    // The scores of the mean row, then the squares of each output's weights.
    const auto add = [&, this](Range some, Eigen::ArrayXd& sums) {
      Eigen::ArrayXf own = Eigen::ArrayXf::Zero(2 * count);
      for (Index input = some.begin; input < some.end; ++input) {
        const float* from = &x[input * count];
        float* to = row_of(map_.weights, input);
        const float scale = scales_[input];
        const float mean = means_[input];
        SEMISUP_OMP(simd)
        for (Index k = 0; k < count; ++k) {
          to[k] = scale * from[k];
          own[k] += mean * to[k];
          own[count + k] += to[k] * to[k];
        }
      }
      sums += own.cast<double>();
    };
    const auto sums =
        sum_blocks<Eigen::ArrayXd>(inputs(), Eigen::ArrayXd::Zero(2 * count), add, input_block);
    for (Index k = 0; k < count; ++k)
      map_.bias()[k] = static_cast<float>(x[inputs() * count + k] - sums[k]);
    return sums.tail(count).sum();
  }

  void write_variables(const AffineMap& map, Lbfgs::Vector& x) const {
    float* bias = &x[inputs() * outputs()];
    std::copy_n(map.bias(), outputs(), bias);
    for (Index input = 0; input < inputs(); ++input) {
      const float* weights = row_of(map.weights, input);
      add_scaled(&x[input * outputs()], weights, outputs(), 1 / scales_[input]);
      add_scaled(bias, weights, outputs(), means_[input]);
    }
  }

  void write_gradient(const AffineMap& sums, Lbfgs::Vector& gradient) const {
    const Index count = outputs();
    const auto share = static_cast<float>(1 / total_);
    const auto penalty = static_cast<float>(penalty_);
    const float* bias = sums.bias();
    for (Index k = 0; k < count; ++k) gradient[inputs() * count + k] = share * bias[k];
    for_each_share(inputs(), input_block, [&, this](int /*part*/, Range some) {
      for (Index input = some.begin; input < some.end; ++input) {
        const float* sum = row_of(sums.weights, input);
        const float* weights = row_of(map_.weights, input);
        float* to = &gradient[input * count];
        const float scale = scales_[input];
        const float mean = means_[input];
        SEMISUP_OMP(simd)
        for (Index k = 0; k < count; ++k)
          to[k] = scale * (share * (sum[k] - mean * bias[k]) + penalty * weights[k]);
      }
    });
  }

  const Examples& examples_;
  double total_;
  double penalty_;
  Ranks ranks_;
  Range own_;
  std::vector<float> means_;
  std::vector<float> scales_;
  AffineMap map_;
  std::vector<Part> parts_;
};

}  // namespace semisup
