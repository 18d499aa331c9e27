#pragma once

#include <semisup/backend/eigen_cpu.hpp>
#include <semisup/data/batch.hpp>

#include "../support/checks.hpp"

namespace semisup::test {

/// A batch of every row in order, as a network would see it.
template <Augmentation P>
Values augmented(const P& policy, const Samples& samples, const Clock& clock = {}, int view = 0) {
  using Rule = RuleOf<P>;
  const Rule rule = required(policy.resolve({samples.shape, 2}));
  const auto rows = static_cast<int>(samples.rows);
  std::vector<ChannelStatistics> statistics(static_cast<std::size_t>(samples.shape.channels));
  measure_channels(samples, statistics.data());
  std::vector<int> members(static_cast<std::size_t>(rows));
  std::vector<DrawOf<Rule>> draws(members.size());
  std::vector<float> batch(static_cast<std::size_t>(rows * samples.shape.size()), not_a_number);

  EigenCpu::Engine engine{1};
  engine.for_each_row(rows, 1, PickInOrder{members.data(), 0});
  engine.for_each_row(rows, 1, DrawAugmentation<Rule>{rule, draws.data(), &clock, view});
  write_batch(engine, {samples, statistics.data(), {nullptr, rows}}, members.data(), rows, rule,
              draws.data(), batch.data());
  return widened(batch);
}

/// What every augmentation must do, on any shape: write every value, keep it finite, and depend
/// only on the clock and the sample, not on how the sample is stored.
template <Augmentation P>
void check_augmentation_contract(const P& policy) {
  constexpr int rows = 20;
  for (const Shape shape : {Shape{1, 1, 1}, Shape{1, 1, 9}, Shape{1, 70, 2}, Shape{7, 1, 1},
                            Shape{2, 2, 4}, Shape{5, 33, 3}}) {
    BOOST_TEST_CONTEXT("shape " << shape.height << "x" << shape.width << "x" << shape.channels) {
      std::vector<std::uint8_t> bytes;
      for (const double value : random_values(rows * shape.size(), 1, 100)) {
        bytes.push_back(static_cast<std::uint8_t>(120 + 100 * value));
      }
      using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
      const Eigen::MatrixXd columns = Bytes::Map(bytes.data(), rows, shape.size()).cast<double>();
      const Values first = augmented(policy, view(bytes, shape));
      BOOST_TEST(std::isfinite(dot(first, first)));
      BOOST_TEST(near(augmented(policy, view(bytes, shape)), first, 0));
      BOOST_TEST(near(augmented(policy, view(columns, shape)), first, 1e-4));

      std::ranges::fill(bytes, 7);
      const Values of_constant = augmented(policy, view(bytes, shape));
      BOOST_TEST(std::isfinite(dot(of_constant, of_constant)));
    }
  }
}

}  // namespace semisup::test
