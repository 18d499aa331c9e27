#include <semisup/data/augmentation.hpp>
#include <set>

#include "contract.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(augmentation_tests)

constexpr StrongAugmentation idle = WeakAugmentation{.shift = 0, .noise = 0}.as_strong();

/// Many copies of one square image, so that a batch shows the range of a policy's choices.
struct Copies {
  static constexpr int rows = 300;
  static constexpr int side = 21;
  static constexpr int size = side * side;

  std::vector<float> values;

  /// `pixel(y, x)` is from 0 to 1, and reaches both.
  template <class Pixel>
  explicit Copies(const Pixel& pixel) {
    for (int k = 0; k < rows * size; ++k) values.push_back(pixel(k % size / side, k % side));
  }

  [[nodiscard]] Samples samples() const { return view(values, {side, side, 1}); }

  /// In the pixels' own units again.
  [[nodiscard]] std::vector<Values> after(const StrongAugmentation& policy) const {
    ChannelStatistics channel;
    measure_channels(samples(), &channel);
    Values batch = augmented(policy, samples());
    for (double& value : batch) value = value / channel.scale + channel.mean;
    std::vector<Values> images;
    images.reserve(rows);
    for (Index row = 0; row < rows; ++row) images.push_back(batch.part(row * size, size));
    return images;
  }
};

/// One white pixel, 6 to the right of the center.
Copies dots() {
  return Copies{[](int y, int x) { return y == 10 && x == 16 ? 1.F : 0.F; }};
}

/// Down and right from the center.
std::pair<double, double> center_of_mass(const Values& image) {
  double mass = 0;
  double down = 0;
  double right = 0;
  for (int k = 0; k < Copies::size; ++k) {
    const int y = k / Copies::side;
    mass += image[k];
    down += image[k] * (y - 10);
    right += image[k] * (k % Copies::side - 10);
  }
  return {down / mass, right / mass};
}

std::set<std::pair<long, long>> dot_places(const StrongAugmentation& policy) {
  std::set<std::pair<long, long>> places;
  for (const Values& image : dots().after(policy)) {
    const auto [down, right] = center_of_mass(image);
    places.emplace(std::lround(down), std::lround(right));
  }
  return places;
}

BOOST_AUTO_TEST_CASE(each_policy_keeps_the_contract) {
  check_augmentation_contract(NoAugmentation{});
  check_augmentation_contract(WeakAugmentation{});
  check_augmentation_contract(StrongAugmentation{});
  check_augmentation_contract(
      StrongAugmentation{true, 1, 1, 180, 60, 1, 1, 1, false, 3, 3, 1, 3, 1, 10, 1});
}

BOOST_AUTO_TEST_CASE(without_augmentation_each_channel_is_standardized) {
  const std::vector<float> values{1, 500, 3, 100, 3, 500, 1, 100};
  for (const Shape shape : {Shape{1, 1, 2}, Shape{2, 1, 2}}) {
    const Values expected{-1, 1, 1, -1, 1, 1, -1, -1};
    BOOST_TEST(near(augmented(NoAugmentation{}, view(values, shape)), expected, 1e-6));
    BOOST_TEST(near(augmented(idle, view(values, shape)), expected, 1e-6));
  }
}

BOOST_AUTO_TEST_CASE(each_step_and_view_draws_anew) {
  const Copies data = dots();
  const StrongAugmentation policy;
  const Values first = augmented(policy, data.samples());
  BOOST_TEST(relative_error(augmented(policy, data.samples(), {.step = 1}), first) > 0.1);
  BOOST_TEST(relative_error(augmented(policy, data.samples(), {}, 1), first) > 0.1);
}

BOOST_AUTO_TEST_CASE(shifts_reach_every_whole_pixel_up_to_the_limit) {
  const auto places = dot_places(WeakAugmentation{.shift = 0.1F}.as_strong());
  BOOST_TEST(places.size() == 25U);
  BOOST_TEST((*places.begin() == std::pair{-2L, 4L} && *places.rbegin() == std::pair{2L, 8L}));
}

BOOST_AUTO_TEST_CASE(images_are_flipped_only_when_asked) {
  const std::set<std::pair<long, long>> mirrored{{0, -6}, {0, 6}};
  BOOST_TEST((dot_places(WeakAugmentation{.flip = true, .shift = 0}.as_strong()) == mirrored));
  for (const bool flip : {false, true}) {
    const auto places = dot_places({.flip = flip, .warp_share = 1, .brightness = 0, .cutout = 0});
    BOOST_TEST(std::ranges::any_of(places, [](auto place) { return place.second < 0; }) == flip);
  }
  static_assert(!StrongAugmentation{}.flip && !WeakAugmentation{}.flip);
}

BOOST_AUTO_TEST_CASE(a_rotation_turns_about_the_center_up_to_the_limit) {
  StrongAugmentation policy = idle;
  policy.warp_share = 1;
  policy.rotation_degrees = 90;
  policy.shear_degrees = policy.zoom = policy.aspect = policy.wave = 0;
  Values downs;
  for (const Values& image : dots().after(policy)) {
    const auto [down, right] = center_of_mass(image);
    // A warp also moves the image by up to a pixel each way.
    BOOST_TEST(near(std::hypot(down, right), 6, 1.5));
    BOOST_TEST(right > -1.5);
    downs.push_back(down);
  }
  BOOST_TEST((std::ranges::min(downs) < -5 && std::ranges::max(downs) > 5));
}

BOOST_AUTO_TEST_CASE(recoloring_keeps_the_order_and_range_of_tones) {
  const Copies ramp{[](int y, int x) { return static_cast<float>(y * Copies::side + x) / 440; }};
  Values middles;
  for (const Values& image : ramp.after({.shift = 0, .warp_share = 0, .cutout = 0})) {
    const auto falls = [](double before, double next) { return next < before - 1e-5; };
    BOOST_TEST((std::ranges::adjacent_find(image, falls) == image.end()));
    BOOST_TEST((image.front() > -1e-5 && image.back() < 1 + 1e-5));
    middles.push_back(image[220]);
  }
  BOOST_TEST(moments(middles).variance > 0.02);
}

BOOST_AUTO_TEST_CASE(cutout_blackens_a_square_that_may_overhang) {
  const Copies white{[](int y, int x) { return y + x > 0 ? 1.F : 0.F; }};
  StrongAugmentation policy = idle;
  policy.cutout = 1.F / 3;
  std::set<Index> areas;
  for (const Values& image : white.after(policy)) {
    areas.insert(std::count_if(image.begin() + 1, image.end(), [](double v) { return v < 0.5; }));
  }
  BOOST_TEST(*areas.rbegin() == 7 * 7);
  BOOST_TEST((*areas.begin() >= 4 * 4 - 1 && *areas.begin() < 7 * 4));
}

BOOST_AUTO_TEST_CASE(the_cut_square_and_the_outside_take_the_fill) {
  for (auto option : {&StrongAugmentation::cutout, &StrongAugmentation::shift}) {
    StrongAugmentation policy = idle;
    policy.*option = 0.2F;
    policy.fill = 0.5F;
    int filled = 0;
    for (const Values& image : dots().after(policy)) {
      const auto is_gray = [](double value) { return std::abs(value - 0.5) < 1e-4; };
      filled += std::ranges::any_of(image, is_gray) ? 1 : 0;
    }
    BOOST_TEST(filled > 0.9 * Copies::rows);
  }
}

BOOST_AUTO_TEST_CASE(flat_rows_get_noise_in_their_own_unit_and_lose_a_share_of_features) {
  std::vector<float> values(40'000);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = k % 8 < 4 ? 100 : 700;
  const Samples samples = view(values, {1, 1, 4});
  const Values clean = augmented(NoAugmentation{}, samples);
  const Values batch = augmented(StrongAugmentation{.noise = 0.5F, .masking = 0.25F}, samples);
  Values noise;
  for (Index k = 0; k < batch.count(); ++k) {
    if (batch[k] != 0) noise.push_back(batch[k] - clean[k]);
  }
  BOOST_TEST(near(static_cast<double>(noise.size()) / 40'000, 0.75, 0.01));
  BOOST_TEST(near(moments(noise).mean, 0, 0.01));
  BOOST_TEST(near(moments(noise).variance, 0.25, 0.01));
}

BOOST_AUTO_TEST_CASE(sensor_windows_get_jitter_a_gain_and_a_shift) {
  constexpr int steps = 20;
  std::vector<float> values(400 * steps);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = 50 * static_cast<float>(k % steps);
  const Samples samples = view(values, {1, steps, 1});
  const Values clean = augmented(NoAugmentation{}, samples);

  Values jitter = augmented(StrongAugmentation{.shift = 0, .noise = 0.5F, .amplitude = 0}, samples);
  for (Index k = 0; k < jitter.count(); ++k) jitter[k] -= clean[k];
  BOOST_TEST(near(moments(jitter).variance, 0.25, 0.02));

  const Values scaled =
      augmented(StrongAugmentation{.shift = 0, .noise = 0, .amplitude = 0.3F}, samples);
  const Values moved =
      augmented(StrongAugmentation{.shift = 0.1F, .noise = 0, .amplitude = 0}, samples);
  Values gains;
  std::set<long> shifts;
  for (Index first = 0; first < clean.count(); first += steps) {
    gains.push_back(std::log(scaled[first] / clean[first]));
    BOOST_TEST(near(std::log(scaled[first + 15] / clean[first + 15]), gains.back(), 1e-5));
    shifts.insert(std::lround((moved[first + 10] - clean[10]) / (clean[1] - clean[0])));
  }
  BOOST_TEST(near(std::ranges::min(gains), -0.3, 0.01));
  BOOST_TEST(near(std::ranges::max(gains), 0.3, 0.01));
  BOOST_TEST(equal(shifts, {-2, -1, 0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(bad_options_are_named) {
  BOOST_TEST(
      refuses_option(StrongAugmentation{.zoom = -1}.resolve({}), "zoom must be from 0 to 1"));
  BOOST_TEST(refuses_option(StrongAugmentation{.shear_degrees = 90}.resolve({}), "shear_degrees"));
  BOOST_TEST(refuses_option(WeakAugmentation{.noise = not_a_number}.resolve({}), "noise"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
