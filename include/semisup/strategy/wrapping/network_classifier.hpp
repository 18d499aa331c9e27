#pragma once

#include <semisup/model/classifier.hpp>
#include <semisup/strategy/supervised.hpp>
#include <semisup/trainer.hpp>

namespace semisup {

template <class Fit>
struct FittedNetwork {
  std::shared_ptr<Fit> network;

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return network->predict_proba(features.samples());
  }
};

/// A network as a classifier. A wrapper strategy makes one of any network that it is given; make
/// it yourself to set the steps: NetworkClassifier{Supervised{.steps = 500}, Mlp{}}.
template <class... Policies>
class NetworkClassifier {
 public:
  using Kind = ModelKind;
  static constexpr bool wants_raw_values = true;
  static constexpr bool is_slow() { return true; }

  constexpr explicit NetworkClassifier(Supervised training, Policies... policies)
      : training_{training}, policies_{std::move(policies)...} {}

  using Fit = ValueOf<decltype(std::declval<Trainer<Supervised, Policies...>>().fit({}))>;
  using Fitted = FittedNetwork<Fit>;

  /// It learns from a data set's labeled rows, and leaves the others alone.
  [[nodiscard]] constexpr auto trainer(std::span<const float> row_weights = {}) const {
    Supervised training = training_;
    training.row_weights = row_weights;
    training.labels_pool = false;
    return policies_.all.apply(
        [&](const Policies&... all) { return Trainer<Supervised, Policies...>{training, all...}; });
  }

  [[nodiscard]] Result<Fitted> fit(const Examples& examples) const {
    const std::vector<Label> labels{examples.classes.begin(), examples.classes.end()};
    std::vector<float> weights{examples.weights.begin(), examples.weights.end()};
    const double mean =
        std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
    for (float& weight : weights) weight /= static_cast<float>(mean);
    const RandomBits bits = examples.context.next_key().bits(0);
    auto network = trainer(weights).fit({examples.rows.samples(), labels}, {.seed = bits.word[0]});
    SEMISUP_TRY(network);
    return Fitted{std::make_shared<Fit>(std::move(*network))};
  }

 private:
  Supervised training_;
  PolicySet<Policies...> policies_;
};

}  // namespace semisup
