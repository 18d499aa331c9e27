#include <cstdio>
#include <semisup/strategy/em.hpp>
#include <semisup/trainer.hpp>

int main() {
  using namespace semisup;
  const std::array points{0.F, 9.F, 1.F, 8.F};
  const std::array<Label, 4> labels{3, 7, unlabeled, unlabeled};
  static std::array<std::byte, 4096> arena;
  const auto fit = Trainer{Em{}}.fit_in(arena, {view(points, Shape{}), labels});
  if (fit) std::printf("%d %d\n", fit->labels()[0], fit->labels()[1]);
}
