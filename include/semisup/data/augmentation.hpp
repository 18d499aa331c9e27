#pragma once

#include <semisup/data/augmentation_rule.hpp>

namespace semisup {

/// Images are moved, recolored and partly covered; flat rows get noise and lose some features;
/// sensor windows, which are one pixel high, are shifted and get noise and a gain.
/// Each option is a limit, and each sample draws evenly up to it in both directions. Lengths are
/// shares of the image's side, so the defaults suit any size.
struct StrongAugmentation {
  using Kind = AugmentationKind;

  /// Mirrors half of the images. It harms digits and text, so it is off unless asked for.
  bool flip{false};
  /// By whole pixels.
  float shift{0.04F};
  /// The share of images that also get the next five. Resampling blurs, so some stay sharp.
  float warp_share{0.4F};
  float rotation_degrees{15};
  float shear_degrees{10};
  /// As a logarithm, like `aspect`, `gamma`, `contrast` and `color`.
  float zoom{0.2F};
  float aspect{0.1F};
  /// The height of a sine wave that bends the image.
  float wave{0.05F};
  /// Pick one of rotation, shear and zoom for each image, not all three.
  bool one_distortion{false};
  /// Bends the tone curve, keeping black and white.
  float gamma{1.5F};
  float contrast{0.5F};
  /// As a share of the range from black to white.
  float brightness{0.25F};
  /// A gain for each channel, when there are several.
  float color{0.1F};
  /// The side of a square that is covered.
  float cutout{0.43F};
  /// For flat rows and windows: Gaussian noise, in deviations of each column or channel.
  float noise{0.3F};
  /// For flat rows: the share of features set to their mean.
  float masking{0.2F};
  /// The shade of that square and of what lies outside the image, from black (0) to white (1).
  float fill{0};
  /// For windows: the logarithm of a gain for each channel, about its mean.
  float amplitude{0.2F};

  using Rule = AugmentationRule<StrongAugmentation>;
  [[nodiscard]] constexpr Result<Rule> resolve(const Problem& problem) const;
};

constexpr auto StrongAugmentation::resolve(const Problem& problem) const -> Result<Rule> {
  struct Limit {
    const char* name;
    float value;
    int most;
  };
  for (const Limit limit : std::initializer_list<Limit>{{"shift", shift, 1},
                                                        {"warp_share", warp_share, 1},
                                                        {"rotation_degrees", rotation_degrees, 180},
                                                        {"shear_degrees", shear_degrees, 60},
                                                        {"zoom", zoom, 1},
                                                        {"aspect", aspect, 1},
                                                        {"wave", wave, 1},
                                                        {"gamma", gamma, 3},
                                                        {"contrast", contrast, 3},
                                                        {"brightness", brightness, 1},
                                                        {"color", color, 3},
                                                        {"cutout", cutout, 1},
                                                        {"noise", noise, 10},
                                                        {"masking", masking, 1},
                                                        {"fill", fill, 1},
                                                        {"amplitude", amplitude, 3}}) {
    if (!within(limit.value, 0, static_cast<float>(limit.most))) {
      return invalid_option("the augmentation's ", limit.name, " must be from 0 to ", limit.most);
    }
  }
  return Rule{*this, problem.shape};
}

/// Shifts for images and windows, and a little noise for flat rows and windows.
struct WeakAugmentation {
  using Kind = AugmentationKind;

  bool flip{false};
  float shift{0.07F};
  float noise{0.1F};

  /// The same, as options to build on.
  [[nodiscard]] constexpr StrongAugmentation as_strong() const {
    return {.flip = flip,
            .shift = shift,
            .warp_share = 0,
            .gamma = 0,
            .contrast = 0,
            .brightness = 0,
            .color = 0,
            .cutout = 0,
            .noise = noise,
            .masking = 0,
            .amplitude = 0};
  }

  [[nodiscard]] constexpr auto resolve(const Problem& problem) const {
    return as_strong().resolve(problem);
  }
};

}  // namespace semisup
