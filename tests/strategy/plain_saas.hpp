#pragma once

#include <numbers>
#include <semisup/data/batch.hpp>
#include <semisup/strategy/saas.hpp>

#include "../support/toy_data.hpp"
#include "../support/values.hpp"

namespace semisup::test {

/// SaaS for a linear model, transcribed from its description in doubles. It shares only the random
/// draws with the library. Every option of `strategy` must be set, and labeled rows come first.
class PlainSaas {
 public:
  struct Options {
    Saas strategy;
    Sgd search;
    Sgd final;
    double alpha;
    double beta;
    std::uint64_t seed;
    Values first_weights;
  };

  /// What a training ends with. `posterior` is what it trained against.
  struct Outcome {
    Values weights;
    Values posterior;
    Values posterior_gradient;
  };

  std::vector<Outcome> rounds;
  Outcome final;

  PlainSaas(const ToyData& data, const Problem& problem, const Options& options)
      : problem_{problem}, options_{options}, truth_{data.truth} {
    standardize(data);
    const Saas& saas = options_.strategy;
    const int epoch = ceil_div(problem.unlabeled, saas.batch);
    start();
    for (int round = 0; round < saas.rounds; ++round) {
      gradient_ = Values::zeros(posterior_.count());
      train(stage(1, round), epochs() * epoch, options_.search, false);
      rounds.push_back({weights_, posterior_, gradient_});
      if (saas.evidence == Saas::Evidence::clean) read_clean_gradient();
      step_posterior();
    }
    train(stage(2, 0), saas.final_epochs.value_or(0) * epoch, options_.final, true);
    final = {weights_, posterior_, {}};
  }

 private:
  static std::uint32_t stage(std::uint32_t phase, int round) {
    return phase << 24U | static_cast<std::uint32_t>(round);
  }

  [[nodiscard]] int epochs() const { return options_.strategy.epochs_per_round.value_or(0); }
  [[nodiscard]] Index features() const { return problem_.shape.channels; }
  [[nodiscard]] Index classes() const { return problem_.classes; }

  void standardize(const ToyData& data) {
    inputs_.assign(data.values.begin(), data.values.end());
    const auto rows = static_cast<double>(data.truth.size());
    for (Index c = 0; c < features(); ++c) {
      double mean = 0;
      double squares = 0;
      for (Index k = c; k < inputs_.count(); k += features()) {
        mean += inputs_[k] / rows;
        squares += inputs_[k] * inputs_[k] / rows;
      }
      for (Index k = c; k < inputs_.count(); k += features()) {
        inputs_[k] = (inputs_[k] - mean) / std::sqrt(squares - mean * mean);
      }
    }
  }

  /// The last feature is the bias's 1.
  [[nodiscard]] double input(Index row, Index c) const {
    return c < features() ? inputs_[row * features() + c] : 1;
  }

  [[nodiscard]] Values log_f(Index row) const {
    Values logits = Values::zeros(classes());
    double sum = 0;
    for (Index k = 0; k < classes(); ++k) {
      for (Index c = 0; c <= features(); ++c)
        logits[k] += input(row, c) * weights_[c * classes() + k];
      sum += std::exp(logits[k]);
    }
    return plus(logits, {-std::log(sum)});
  }

  /// Adds the gradient of weight * (-<target, log f> + beta * entropy of f).
  void add_gradient(Values& sum, Index row, const Values& target, double beta,
                    double weight) const {
    const Values logs = log_f(row);
    double entropy = 0;
    for (const double value : logs) entropy -= std::exp(value) * value;
    for (Index k = 0; k < classes(); ++k) {
      const double f = std::exp(logs[k]);
      const double slope = f - target[k] - beta * f * (logs[k] + entropy);
      for (Index c = 0; c <= features(); ++c)
        sum[c * classes() + k] += weight * slope * input(row, c);
    }
  }

  [[nodiscard]] Values one_hot(Index label) const {
    Values target = Values::zeros(classes());
    target[label] = 1;
    return target;
  }

  template <class Pick = PickShuffled>
  static std::vector<int> pick(const Clock& clock, int view, int batch, int count) {
    std::vector<int> members(static_cast<std::size_t>(batch));
    for (int slot = 0; slot < batch; ++slot) {
      Pick{members.data(), batch, count, &clock, view}(slot);
    }
    return members;
  }

  [[nodiscard]] Values labeled_gradient(const Clock& clock, int view, int batch,
                                        double weight) const {
    Values sum = Values::zeros(weights_.count());
    for (const int row : pick(clock, view, batch, problem_.labeled)) {
      add_gradient(sum, row, one_hot(truth_.data()[row]), 0, weight / batch);
    }
    return sum;
  }

  Values unlabeled_gradient(const Clock& clock, bool hard, double weight) {
    const int batch = options_.strategy.batch;
    Values sum = Values::zeros(weights_.count());
    for (const Index member : pick<PickFromLanes>(clock, 0, batch, problem_.unlabeled)) {
      const Index row = problem_.labeled + member;
      const Values soft = posterior_.part(member * classes(), classes());
      const Index best = std::ranges::max_element(soft) - soft.begin();
      add_gradient(sum, row, hard ? one_hot(best) : soft, hard ? 0 : options_.beta, weight / batch);
      if (options_.strategy.evidence != Saas::Evidence::training) continue;
      for (Index k = 0; k < classes(); ++k)
        gradient_[member * classes() + k] -= log_f(row)[k] / batch;
    }
    return sum;
  }

  void reset() {
    weights_ = options_.first_weights;
    velocity_ = Values::zeros(weights_.count());
  }

  void descend(const Sgd& sgd, const Values& gradient, int step, int steps) {
    const double rate = sgd.learning_rate * (1 + std::cos(std::numbers::pi * step / steps)) / 2;
    for (Index k = 0; k < weights_.count(); ++k) {
      const double decayed = gradient[k] + sgd.weight_decay * weights_[k];
      velocity_[k] = sgd.momentum * velocity_[k] + decayed;
      weights_[k] -= rate * (sgd.nesterov ? decayed + sgd.momentum * velocity_[k] : velocity_[k]);
    }
  }

  void train(std::uint32_t stage, int steps, const Sgd& sgd, bool hard) {
    const int batch = options_.strategy.labeled_batch.value_or(0);
    const double weight = options_.strategy.labeled_weight.value_or(0);
    reset();
    for (int step = 0; step < steps; ++step) {
      const Clock clock{options_.seed, stage, step};
      if (options_.strategy.alternate) {
        descend(sgd, unlabeled_gradient(clock, hard, 1), step, steps);
        descend(sgd, labeled_gradient(clock, 1, batch, weight), step, steps);
      } else {
        descend(sgd,
                plus(unlabeled_gradient(clock, hard, 1 / (1 + weight)),
                     labeled_gradient(clock, 1, batch, weight / (1 + weight))),
                step, steps);
      }
    }
  }

  void start() {
    const Saas& saas = options_.strategy;
    posterior_ = gradient_ = Values::zeros(problem_.unlabeled * classes());
    if (saas.start == Saas::Start::random) {
      const RandomKey key{options_.seed, Purpose::posterior};
      for (Index k = 0; k < posterior_.count(); ++k) posterior_[k] = key.normal(k);
    } else {
      const int steps = saas.start_steps.value_or(0);
      reset();
      for (int step = 0; step < steps; ++step) {
        descend(options_.final, labeled_gradient({options_.seed, 0, step}, 0, saas.batch, 1), step,
                steps);
      }
      read_clean_gradient();
    }
    step_posterior();
  }

  void read_clean_gradient() {
    for (Index k = 0; k < gradient_.count(); ++k) {
      gradient_[k] = -epochs() * log_f(problem_.labeled + k / classes())[k % classes()] /
                     options_.strategy.batch;
    }
  }

  /// P = project(P - eta_P * dP), finding each row's threshold by bisection.
  void step_posterior() {
    const double rate = options_.strategy.posterior_rate.value_or(0);
    for (Index k = 0; k < posterior_.count(); ++k) posterior_[k] -= rate * gradient_[k];
    for (Index first = 0; first < posterior_.count(); first += classes()) {
      const Values row = posterior_.part(first, classes());
      double threshold = 0;
      for (int halvings = 0; halvings < 60; ++halvings) {
        double mass = 0;
        for (Index k = 0; k < classes(); ++k) {
          mass += posterior_[first + k] = std::max(row[k] - threshold, options_.alpha);
        }
        threshold += std::ldexp(mass > 1 ? 1e3 : -1e3, -halvings);
      }
    }
  }

  Problem problem_;
  const Options& options_;
  std::vector<int> truth_;
  Values inputs_;
  Values weights_;
  Values velocity_;
  Values posterior_;
  Values gradient_;
};

}  // namespace semisup::test
