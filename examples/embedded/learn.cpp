// Learns on the device from 20 labeled and 512 unlabeled readings, with no heap.
#include <semisup/strategy/co_training.hpp>
#include <semisup/strategy/em.hpp>
#include <semisup/strategy/saas.hpp>
#include <semisup/strategy/self_training.hpp>

#include "readings.hpp"
#include "score.hpp"

namespace learn {

using namespace semisup;

constexpr int labeled = 20;
constexpr int pool = 512;
constexpr Shape shape{1, 1, sensor::window};
constinit Readings<labeled, pool> readings;

/// Sgd's momentum would take as much RAM again as the weights.
struct PlainSgd {
  using Kind = OptimizerKind;
  static constexpr int state_slots = 0;

  void operator()(const Parameter& weight, const UpdateContext& context) const {
    weight.value -= 0.2F * context.rate_factor * (weight.gradient + 1e-3F * weight.value);
  }

  [[nodiscard]] constexpr Result<PlainSgd> resolve(const Problem& /*problem*/) const {
    return *this;
  }
};

// Small batches, since activations take RAM too.
constexpr Sequential network{Dense{32}, Relu{}, Classify{}};
constexpr Supervised training{.steps = 600, .batch = 8};

constexpr Trainer baseline{training, network, PlainSgd{}};
constexpr Trainer by_speed{
    Saas{.rounds = 3, .epochs_per_round = 4, .batch = 6, .labeled_batch = 2, .start_steps = 600},
    network, PlainSgd{}, FinalPhase{PlainSgd{}}};
constexpr Trainer self_training{SelfTraining{}, NetworkClassifier{training, network, PlainSgd{}}};
constexpr Trainer em{Em{}, GaussianMixture{.covariance = Covariance::diagonal}};
constexpr Trainer co_training{CoTraining{},
                              NetworkClassifier{training, Sequential{Classify{}}, PlainSgd{}}};

template <const auto& Train, int Unlabeled = pool>
constexpr std::uint64_t bytes =
    *Train.workspace_bytes({shape, sensor::classes, labeled, Unlabeled});

// Co-training keeps two models and their guesses, so it has room for only half of the pool.
constinit std::array<std::byte, std::max({bytes<baseline>, bytes<by_speed>, bytes<self_training>,
                                          bytes<em>, bytes<co_training, pool / 2>})>
    arena{};

/// Not inlined, so that the trainers take turns on the stack.
template <const auto& Train, int Unlabeled = pool>
[[gnu::noinline]] Status show(const char* name, const Dataset& all) {
  const Dataset data{all.samples.rows_from(0, labeled + Unlabeled),
                     all.labels.first(labeled + Unlabeled)};
  board::print(name, ": ", bytes<Train, Unlabeled>, " bytes of arena");
  return print_error(name, Train.fit_in(arena, data), shape, sensor::in_the_lab);
}

[[gnu::noinline]] void show_small_arena(const Dataset& data) {
  const auto fit = by_speed.fit_in(std::span{arena}.first(1024), data);
  if (!fit) board::print("too small: ", fit.error().message());
}

}  // namespace learn

semisup::Status board::run() {
  using namespace learn;
  const Dataset data = readings.gather(sensor::in_the_lab, shape);
  SEMISUP_TRY(show<baseline>("baseline", data));
  SEMISUP_TRY(show<by_speed>("saas", data));
  SEMISUP_TRY(show<self_training>("self-training", data));
  SEMISUP_TRY(show<em>("em", data));
  SEMISUP_TRY(show<co_training, pool / 2>("co-training", data));
  show_small_arena(data);
  return {};
}
