#include <cstdio>
#include <semisup/semisup.hpp>

int main() {
  using namespace semisup;

  // Two clouds of 500 points each; only the first four points have labels.
  Eigen::MatrixXf points = Eigen::MatrixXf::Random(1000, 8);
  for (int row = 1; row < 1000; row += 2) points.row(row).array() += 1.5F;
  std::vector<Label> labels{0, 1, 0, 1};
  labels.resize(1000, unlabeled);

  const Trainer trainer{Saas{.rounds = 2}, Mlp{.width = 32}, Sgld{}, Thresholded{}, EigenCpu{}};
  auto fit = trainer.fit({view(points), labels});
  if (!fit) {
    std::puts(fit.error().message());
    return 1;
  }
  std::printf("row %d is of class %d\n", fit->unlabeled_rows().back(), fit->labels().back());
}
