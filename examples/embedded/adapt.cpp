// Runs models that were trained on a PC, and adapts the network to a sensor in the field.
#include <semisup/strategy/saas.hpp>
#include <semisup/trainer.hpp>

#include "linear.hpp"
#include "network.hpp"
#include "readings.hpp"
#include "score.hpp"

namespace adapt {

using namespace semisup;

constinit Readings<20, 240> readings;
constexpr Shape shape = network::model.shape;

constexpr Sgd optimizer{.learning_rate = 0.01F};
constexpr Trainer trainer{
    Saas{.rounds = 3, .epochs_per_round = 4, .batch = 4, .labeled_batch = 2, .start_steps = 300},
    network::model.frozen(1), optimizer, FinalPhase{optimizer}};

constinit std::array<std::byte, *trainer.workspace_bytes(readings.problem(shape))> arena{};
static_assert(*network::model.workspace_bytes() <= arena.size());
static_assert(*linear::model.workspace_bytes() <= arena.size());

[[gnu::noinline]] Status print_labels(const char* name, const auto& model) {
  auto fit = model.load(arena);
  SEMISUP_TRY(fit);
  board::print(name, ": ", *model.workspace_bytes(), " bytes of arena");
  board::write(name);
  board::write(" labels: ");
  SEMISUP_TRY(
      predict_tests(*fit, model.shape, sensor::in_the_field,
                    [](int /*reading*/, int label) { board::write(network::class_names[label]); }));
  board::write("\n");
  return {};
}

}  // namespace adapt

semisup::Status board::run() {
  using namespace adapt;
  SEMISUP_TRY(print_labels("network", network::model));
  SEMISUP_TRY(print_labels("linear", linear::model));
  SEMISUP_TRY(print_error("in the lab", network::model.load(arena), shape, sensor::in_the_lab));
  SEMISUP_TRY(print_error("in the field", network::model.load(arena), shape, sensor::in_the_field));
  const Dataset data = readings.gather(sensor::in_the_field, shape);
  return print_error("adapted", trainer.fit_in(arena, data), shape, sensor::in_the_field);
}
