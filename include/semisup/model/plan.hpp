#pragma once

#include <array>
#include <semisup/backend/operations.hpp>
#include <semisup/core/result.hpp>
#include <span>

namespace semisup {

/// One pass over memory; several layers may fuse into it. Tensor 0 is the network's input, and
/// operation i writes tensor i + 1.
struct Operation {
  enum class Type : std::uint8_t { convolution, activation, dropout, average_pool };
  static constexpr int none = -1;

  Type type{};
  bool has_bias{};
  /// Its weights are set before training and never learned.
  bool fixed{};
  int input{};
  /// A tensor added to a convolution's output.
  int addend{none};
  Shape input_shape{};
  Shape output_shape{};
  ConvolutionSpec convolution{};
  ActivationSpec activation{};
  float dropout_rate{};
  /// The variance of a convolution's first weights, times its fan-in.
  float gain{};

  [[nodiscard]] constexpr bool normalizes() const {
    return type == Type::activation && activation.normalizes;
  }

  /// A convolution's weights, then its bias; or batch norm's scales, then its shifts.
  [[nodiscard]] constexpr Index weight_count() const {
    if (type == Type::convolution) {
      return convolution.weight_count() + (has_bias ? convolution.channels : 0);
    }
    return normalizes() ? 2 * input_shape.channels : 0;
  }
};

/// Turns layers into operations, and keeps the first mistake it meets.
class Plan {
 public:
  constexpr Plan(std::span<Operation> storage, Shape input, int classes)
      : storage_{storage}, shape_{input}, classes_{classes} {}

  /// A layer is any type with `add_to(Plan&)`.
  template <class... Layers>
  constexpr void add(const Layers&... layers) {
    ((status_ ? layers.add_to(*this) : void()), ...);
  }

  /// A tensor that later layers can go back to.
  struct Mark {
    int tensor{};
    Shape shape{};
  };

  [[nodiscard]] constexpr Mark mark() {
    sealed_ = count_;
    return {tensor_, shape_};
  }

  /// The next layer reads `mark`.
  constexpr void go_back(Mark mark) {
    tensor_ = mark.tensor;
    shape_ = mark.shape;
  }

  constexpr void push(Operation operation) {
    if (!is_supported(operation.output_shape)) {
      fail("layer ", count_ + 1, " would give an output of ", operation.output_shape,
           ", which is empty or too large");
    }
    if (count_ == static_cast<int>(storage_.size())) {
      fail("the network has more than ", count_, " operations; raise its max_operations");
    }
    if (!status_) return;
    operation.input = tensor_;
    operation.input_shape = shape_;
    storage_[static_cast<std::size_t>(count_)] = operation;
    tensor_ = ++count_;
    shape_ = operation.output_shape;
  }

  /// The operation that wrote the current tensor, if it is of `type` and may still be changed.
  [[nodiscard]] constexpr Operation* open(Operation::Type type) {
    if (count_ == sealed_ || tensor_ != count_) return nullptr;
    Operation& last = storage_[static_cast<std::size_t>(count_ - 1)];
    return last.type == type ? &last : nullptr;
  }

  /// Reads the current tensor with another shape of the same size.
  constexpr void reshape(Shape shape) { shape_ = shape; }

  template <class... Parts>
  constexpr void fail(const Parts&... parts) {
    if (status_) status_ = invalid_option(parts...);
  }

  [[nodiscard]] constexpr Shape shape() const { return shape_; }
  [[nodiscard]] constexpr int classes() const { return classes_; }

  [[nodiscard]] constexpr Result<std::span<const Operation>> finish() {
    if (count_ == 0 || shape_ != Shape{1, 1, classes_}) {
      fail("the network gives ", shape_, " values for ", classes_,
           " classes; end it with Classify{}");
    }
    SEMISUP_TRY(status_);
    return std::span<const Operation>{storage_.first(static_cast<std::size_t>(count_))};
  }

 private:
  std::span<Operation> storage_;
  Shape shape_;
  int classes_;
  int count_{};
  int tensor_{};
  int sealed_{};
  Status status_;
};

/// Room for a model's operations, and one for preprocessing.
template <class Model>
using PlanStorage = std::array<Operation, std::size_t{Model::max_operations} + 1>;

}  // namespace semisup
