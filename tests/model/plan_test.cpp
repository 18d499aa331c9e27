#include <semisup/model/layout.hpp>

#include "../support/any_network.hpp"
#include "../support/checks.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(plan_tests)

constexpr Shape cifar{32, 32, 3};

template <class Model>
auto planned(const Model& model, Shape shape = cifar) {
  return make_blueprint({shape, 10}, true, model);
}

template <class Model>
Index parameter_count(const Model& model, Shape shape = cifar) {
  const auto blueprint = required(planned(model, shape));
  Index count = 0;
  for (const Placed& step : blueprint.steps()) count += step.weight_count();
  return count;
}

constexpr Index normalized(Index taps, Index inputs, Index outputs) {
  return taps * inputs * outputs + 2 * outputs;
}

BOOST_AUTO_TEST_CASE(stock_networks_have_their_published_sizes) {
  BOOST_TEST(parameter_count(Mlp{256, 2}, {28, 28, 1}) == 785 * 256 + 257 * 256 + 257 * 10);
  BOOST_TEST(parameter_count(SmallCnn{16}) == normalized(9, 3, 16) + normalized(9, 16, 32) +
                                                  normalized(9, 32, 64) + (16 * 64 + 1) * 10);
  BOOST_TEST(parameter_count(ConvLarge{}) ==
             normalized(9, 3, 128) + 2 * normalized(9, 128, 128) + normalized(9, 128, 256) +
                 2 * normalized(9, 256, 256) + normalized(9, 256, 512) + normalized(1, 512, 256) +
                 normalized(1, 256, 128) + 129 * 10);
  BOOST_TEST(parameter_count(ResNet18{}) == 11'171'274);
}

BOOST_AUTO_TEST_CASE(the_default_network_suits_the_shape) {
  BOOST_TEST(parameter_count(DefaultNetwork{}) == parameter_count(SmallCnn{}));
  BOOST_TEST(parameter_count(DefaultNetwork{}, {1, 1, 9}) == parameter_count(Mlp{}, {1, 1, 9}));
}

BOOST_AUTO_TEST_CASE(the_largest_models_fit_their_max_operations) {
  BOOST_TEST(succeeds(planned(Mlp{.depth = Mlp::max_depth, .dropout = 0.5F})));
  BOOST_TEST(succeeds(planned(Sequential{Residual{4, 2}, Residual{5, 2}, Classify{}})));
}

BOOST_AUTO_TEST_CASE(norm_relu_and_pool_fuse_into_one_pass) {
  const auto blueprint =
      required(planned(Sequential{Convolution{4}, BatchNorm{}, Relu{}, MaxPool{}, Classify{}}));
  BOOST_TEST_REQUIRE(blueprint.count == 3U);
  BOOST_TEST(!blueprint.steps()[0].has_bias);
  BOOST_TEST((blueprint.steps()[1].activation == ActivationSpec{{32, 32, 4}, true, 0, 2, 2}));
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
  const auto with = [](auto layer) { return planned(Sequential{layer, Classify{}}); };
  BOOST_TEST(refuses_option(planned(Sequential{Dense{7}}), "end it with Classify{}"));
  BOOST_TEST(refuses_option(with(Dense{0}), "1 to 2^20 channels"));
  BOOST_TEST(refuses_option(with(Convolution{4, 0}), "a size from 1 to 255"));
  BOOST_TEST(refuses_option(with(Convolution{4, 3, 0}), "a stride of 1 or more"));
  BOOST_TEST(refuses_option(with(Convolution{1 << 20}), "too large"));
  BOOST_TEST(refuses_option(with(Residual{4, 0}), "a stride of 1 or more"));
  BOOST_TEST(refuses_option(with(LeakyRelu{2}), "slope"));
  BOOST_TEST(refuses_option(with(MaxPool{0}), "pooling window"));
  BOOST_TEST(refuses_option(with(Dropout{1}), "dropout rate"));
  BOOST_TEST(refuses_option(planned(Mlp{.depth = 7}), "depth"));
  BOOST_TEST(refuses_option(planned(SmallCnn{}, {1, 1, 64}), "needs images"));
  BOOST_TEST(refuses_option(planned(ConvLarge{}, {11, 12, 1}), "too small"));
  BOOST_TEST(succeeds(planned(ConvLarge{}, {12, 12, 1})));
  const AnyNetwork endless{[](Plan& plan) {
    for (int layer = 0; layer < 99; ++layer) plan.add(Dense{10});
  }};
  BOOST_TEST(refuses_option(planned(endless), "max_operations"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
