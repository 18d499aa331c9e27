#pragma once

#include <semisup/backend/operations.hpp>

// Batch norm's arithmetic for one channel. A backend adds the sums over the batch.
namespace semisup {

/// x * scale + shift
struct Affine {
  float scale{};
  float shift{};
};

/// Forward: sums of d and d * d, where d = x - origin. Backward: of g and g * (x - mean).
struct NormSums {
  float plain{};
  float weighted{};
};

SEMISUP_HOST_DEVICE inline void save_norm_statistics(const NormBuffers& norm, NormMode mode,
                                                     int channels, int channel, float origin,
                                                     NormSums sums, Index pixels) {
  float& running_mean = norm.running[channel];
  float& running_variance = norm.running[channels + channel];
  float mean = running_mean;
  float variance = running_variance;
  if (mode != NormMode::evaluate) {
    const auto count = static_cast<float>(pixels);
    const float offset = sums.plain / count;
    mean = origin + offset;
    variance = larger(sums.weighted / count - offset * offset, 0.F);
    if (mode == NormMode::update) {
      const float unbiased = variance * count / larger(count - 1, 1.F);
      running_mean += norm_momentum * (mean - running_mean);
      running_variance += norm_momentum * (unbiased - running_variance);
    }
  }
  norm.saved[channel] = mean;
  norm.saved[channels + channel] = 1 / sqrtf(variance + norm_epsilon);
}

SEMISUP_HOST_DEVICE inline Affine norm_affine(const NormBuffers& norm, int channels, int channel) {
  const float scale = norm.parameters[channel] * norm.saved[channels + channel];
  return {scale, norm.parameters[channels + channel] - scale * norm.saved[channel]};
}

/// The part of the input's gradient that flows through the batch's mean and variance, as a map of
/// the input.
SEMISUP_HOST_DEVICE inline Affine norm_drift(const NormBuffers& norm, NormMode mode, int channels,
                                             int channel, NormSums sums, Index pixels) {
  if (mode == NormMode::evaluate) return {};
  const float inverse_deviation = norm.saved[channels + channel];
  const float share = -norm_affine(norm, channels, channel).scale / static_cast<float>(pixels);
  const float scale = share * sums.weighted * inverse_deviation * inverse_deviation;
  return {scale, share * sums.plain - scale * norm.saved[channel]};
}

SEMISUP_HOST_DEVICE inline void store_norm_gradient(const NormBuffers& norm, int channels,
                                                    int channel, NormSums sums,
                                                    GradientTarget<float> to) {
  if (to.data == nullptr) return;
  float& scale = to.data[channel];
  float& shift = to.data[channels + channel];
  scale = (to.accumulate ? scale : 0) + sums.weighted * norm.saved[channels + channel];
  shift = (to.accumulate ? shift : 0) + sums.plain;
}

}  // namespace semisup
