#pragma once

#include <semisup/core/counts.hpp>
#include <semisup/core/host_block.hpp>
#include <semisup/model/classifier.hpp>
#include <semisup/numeric/k_means.hpp>

// Expectation maximization for any mixture. It serves as a classifier, a clusterer and the Em
// strategy, which differ only in the classes that each row may belong to.
namespace semisup {

/// `estimator(features)` gives a Result with an object whose `estimate(weights)` fits one
/// component to each column of row weights. Components have `log_density(features)` and
/// `log_prior`. If the estimator has members `features` and `ranks`, EM gives each rank a run of
/// the rows, and estimate() sums over the ranks.
template <class P>
concept Mixture =
    OfKind<P, ModelKind> && requires(const P model, const Features features, const Matrix weights) {
      { model.components } -> std::convertible_to<int>;
      {
        model.estimator(features)->estimate(weights)->log_density(features)
      } -> std::convertible_to<Result<Matrix>>;
    };

template <class Components>
struct MixtureModel {
  /// Those of class 0 first.
  Components components;
  Eigen::RowVectorXf log_shares;
  int per_class{1};

  [[nodiscard]] std::vector<float> class_shares() const {
    std::vector<float> shares = filled(log_shares.size() / per_class, 0.F);
    for (Index at = 0; at < log_shares.size(); ++at)
      shares[at / per_class] += std::exp(log_shares[at]);
    return shares;
  }

  /// log p(row, component)
  [[nodiscard]] Result<Matrix> log_joint(const Features& features) const {
    Result<Matrix> joint = components.log_density(features);
    if (joint) joint->rowwise() += log_shares;
    return joint;
  }

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    Result<Matrix> joint = log_joint(features);
    SEMISUP_TRY(joint);
    const Matrix parts = softmax(std::move(*joint));
    Matrix sums = Matrix::Zero(parts.rows(), parts.cols() / per_class);
    for (Index at = 0; at < parts.size(); ++at) sums.data()[at / per_class] += parts.data()[at];
    return sums;
  }
};

struct EmSettings {
  /// Stop when a step raises the objective by less than this for each unit of row weight.
  float tolerance{1e-3F};
  int max_steps{300};
  /// Fixed class shares. Empty: they are estimated.
  std::span<const float> prior{};
  /// Whether the observers hear of each step.
  bool reports{false};

  [[nodiscard]] constexpr Status check() const {
    if (!within(tolerance, 0)) return invalid_option("tolerance must be 0 or more");
    return check_count("max_steps", max_steps, semisup::max_steps);
  }

  /// Calls `step(number)`, which gives the objective, and tells whether that came to rest.
  template <class Step>
  Result<bool> iterate(const Step& step) const {
    double before = -std::numeric_limits<double>::infinity();
    for (int number = 0; number < max_steps; ++number) {
      const Result<double> objective = step(number);
      SEMISUP_TRY(objective);
      if (std::abs(*objective - before) < static_cast<double>(tolerance)) return true;
      before = *objective;
    }
    return false;
  }
};

template <class Policy>
class EmSolver {
 public:
  using Estimator = ValueOf<decltype(std::declval<Policy>().estimator(Features{}))>;
  using Model = MixtureModel<ValueOf<decltype(std::declval<Estimator>().estimate(Matrix{}))>>;

  static constexpr bool splits_rows = requires(Estimator estimator) { estimator.ranks; };

  struct Rows {
    Features features;
    /// A row's class, if it is known.
    std::span<const std::optional<int>> known;
    std::span<const float> weights;
    int classes;
  };

  static Result<Model> solve(const Policy& policy, const Rows& rows, const EmSettings& settings,
                             Context& context) {
    SEMISUP_TRY(
        first_error(check_count("components", policy.components, 1 << 16), settings.check()));
    // Responsibilities and parameters, each of which is held a few times.
    const auto numbers = static_cast<double>(rows.features.rows() + rows.features.columns()) *
                         policy.components * rows.classes;
    SEMISUP_TRY(HostBlock::check_fits(static_cast<std::uint64_t>(smaller(16 * numbers, 1e18))));
    Result<Estimator> estimator = policy.estimator(rows.features);
    SEMISUP_TRY(estimator);
    const Ranks ranks = splits_rows ? context.ranks.for_rows(rows.features.rows()) : Ranks{};
    const EmSolver solver{*estimator, rows, settings, context, ranks};
    if constexpr (splits_rows) {
      estimator->features = solver.own_features_;
      estimator->ranks = ranks;
    }
    return solver.run(policy.components);
  }

  /// A classifier's fit: every row's class is known.
  static Result<Model> fit(const Policy& policy, const Examples& examples) {
    const std::vector<std::optional<int>> known{examples.classes.begin(), examples.classes.end()};
    return solve(policy, {examples.rows, known, examples.weights, examples.class_count}, {},
                 examples.context);
  }

 private:
  EmSolver(const Estimator& estimator, const Rows& rows, const EmSettings& settings,
           Context& context, Ranks ranks)
      : estimator_{estimator},
        rows_{rows},
        settings_{settings},
        context_{context},
        ranks_{ranks},
        own_{own_run(ranks, rows.features.rows())},
        own_features_{own_run(ranks, rows.features)} {}

  Result<Model> run(int per_class) const {
    Matrix responsibilities = Matrix::Zero(own_.size(), rows_.classes);
    auto labeled = filled(rows_.classes, std::vector<int>{});
    for (int row = 0; row < rows_.features.rows(); ++row) {
      if (const auto& known = rows_.known[row]) {
        give_whole_row(responsibilities, row, *known);
        labeled[*known].push_back(row);
      }
    }
    // One component may misplace the whole pool of a class that needs several, so its guesses
    // place the components only if the labels are too few to do it.
    const bool has_enough = std::ranges::all_of(
        labeled, [&](const std::vector<int>& own) { return std::ssize(own) >= per_class; });
    if (per_class > 1 && has_enough) responsibilities = split(labeled, per_class);
    Result<Model> model = maximize(responsibilities);
    SEMISUP_TRY(model);
    if (per_class == 1 && std::ranges::count(rows_.known, std::optional<int>{}) == 0) return model;
    SEMISUP_TRY(expect(*model, responsibilities));
    if (!has_enough) {
      std::vector<int> guesses = filled(rows_.features.rows(), 0);
      std::ranges::copy(best_columns(responsibilities), guesses.begin() + own_.begin);
      join_runs(ranks_, guesses.data(), std::ssize(guesses));
      SEMISUP_TRY(ranks_.status());
      responsibilities = split(members_by_group(guesses, rows_.classes), per_class);
    }

    const Result<bool> converged = settings_.iterate([&, this](int step) -> Result<double> {
      model = maximize(responsibilities);
      SEMISUP_TRY(model);
      const Result<double> objective = expect(*model, responsibilities);
      SEMISUP_TRY(objective);
      if (settings_.reports)
        SEMISUP_TRY(
            context_.report("em", step, settings_.max_steps, -*objective, model->class_shares()));
      return objective;
    });
    SEMISUP_TRY(converged);
    if (!*converged) context_.not_converged("EM", "max_steps");
    return model;
  }

  /// The M step.
  Result<Model> maximize(const Matrix& responsibilities) const {
    auto components = estimator_.estimate(responsibilities);
    SEMISUP_TRY(components);
    const auto per_class = static_cast<int>(responsibilities.cols() / rows_.classes);
    Eigen::RowVectorXd shares =
        Eigen::RowVectorXd::Constant(responsibilities.cols(), ranks_.is_first() ? 1e-10 : 0);
    for (Index row = 0; row < responsibilities.rows(); ++row)
      shares += responsibilities.row(row).cast<double>();
    ranks_.sum(shares.data(), shares.size());
    SEMISUP_TRY(ranks_.status());
    for (Index k = 0; k < std::ssize(settings_.prior); ++k) {
      auto own = shares.segment(k * per_class, per_class);
      own *= static_cast<double>(settings_.prior[k]) / own.sum();
    }
    return Model{std::move(*components), (shares / shares.sum()).array().log().cast<float>(),
                 per_class};
  }

  /// The E step. Responsibilities come out times their row's weight. Gives the objective: the log
  /// likelihood and the log prior, over the total weight.
  Result<double> expect(const Model& model, Matrix& responsibilities) const {
    Result<Matrix> joint = model.log_joint(own_features_);
    SEMISUP_TRY(joint);
    responsibilities = std::move(*joint);
    const Index count = responsibilities.cols();
    const auto known_classes = rows_.known.subspan(own_.begin);
    const auto weights = rows_.weights.subspan(own_.begin);
    const double own_likelihood =
        sum_blocks(responsibilities.rows(), 0.0, [&](Range part, double& sum) {
          const auto rule_out = [&](Index row, float value) {
            const auto& known = known_classes[row];
            for (Index at = 0; known && at < count; ++at) {
              if (at / model.per_class != *known) responsibilities(row, at) = value;
            }
          };
          float log_sums[block_rows];
          for (Index row = part.begin; row < part.end; ++row) rule_out(row, -largest_float);
          softmax_block(responsibilities, part, log_sums);
          for (Index row = part.begin; row < part.end; ++row) {
            rule_out(row, 0);
            responsibilities.row(row) *= weights[row];
            sum += static_cast<double>(weights[row] * log_sums[row - part.begin]);
          }
        });
    const double likelihood = ranks_.total(own_likelihood);
    if (!std::isfinite(likelihood))
      return Error{ErrorCode::diverged, "EM's objective is not finite"};
    return (likelihood + model.components.log_prior) /
           std::accumulate(rows_.weights.begin(), rows_.weights.end(), 0.0);
  }

  /// Shares each class's rows out among its components, by k-means.
  [[nodiscard]] Matrix split(const std::vector<std::vector<int>>& by_class, int per_class) const {
    Matrix parts = Matrix::Zero(own_.size(), Index{rows_.classes} * per_class);
    for (Index first = 0; const auto& members : by_class) {
      const Features own = rows_.features.select(members);
      Centers centers = spread_centers(own, per_class, context_.next_key());
      refine_centers(own, centers, 10, 0, ranks_);
      for (std::size_t at = 0; const int center : centers.assign(own))
        give_whole_row(parts, members[at++], first + center);
      first += per_class;
    }
    return parts;
  }

  /// Responsibilities have only this rank's run of the rows.
  void give_whole_row(Matrix& responsibilities, int row, Index component) const {
    if (row >= own_.begin && row < own_.end)
      responsibilities(row - own_.begin, component) = rows_.weights[row];
  }

  const Estimator& estimator_;
  const Rows& rows_;
  const EmSettings& settings_;
  Context& context_;
  Ranks ranks_;
  Range own_;
  Features own_features_;
};

}  // namespace semisup
