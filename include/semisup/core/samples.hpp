#pragma once

#include <cstdint>
#include <ranges>
#include <semisup/core/eigen.hpp>
#include <semisup/core/result.hpp>

namespace semisup {

enum class Element : std::uint8_t { uint8, float32, float64 };

template <class T>
concept SampleElement =
    std::same_as<T, std::uint8_t> || std::same_as<T, float> || std::same_as<T, double>;

/// Steps between neighbors, in elements.
struct Strides {
  Index row{};
  Index y{};
  Index x{};
  Index channel{};
};

/// Where the values of sparse rows lie, in the compressed sparse row (CSR) form.
struct SparseLayout {
  /// Null for dense rows.
  const int* row_starts{};
  /// Null when each row ends where the next one starts.
  const int* row_sizes{};
  const int* columns{};

  [[nodiscard]] int row_end(Index row) const {
    return row_sizes != nullptr ? row_starts[row] + row_sizes[row] : row_starts[row + 1];
  }
};

/// A view of samples in the caller's memory, which must outlive it. Make one with view().
struct Samples {
  const void* data{};
  Element element{};
  Index rows{};
  Shape shape{};
  Strides strides{};
  /// Why the array cannot be read as samples, if it cannot. It is reported when the view is used.
  const char* defect{};
  SparseLayout sparse{};

  [[nodiscard]] bool is_sparse() const { return sparse.row_starts != nullptr; }

  /// Whether the rows are dense, and each one's values lie together, in order.
  [[nodiscard]] bool has_packed_rows() const {
    return !is_sparse() && (shape.channels == 1 || strides.channel == 1) &&
           (shape.width == 1 || strides.x == shape.channels) &&
           (shape.height == 1 || strides.y == Index{shape.width} * shape.channels);
  }

  /// Calls `body` with `data` as a pointer to its real type.
  template <class Body>
  void visit(const Body& body) const {
    switch (element) {
      case Element::uint8:
        return body(static_cast<const std::uint8_t*>(data));
      case Element::float32:
        return body(static_cast<const float*>(data));
      case Element::float64:
        return body(static_cast<const double*>(data));
    }
  }

  /// Some of the rows.
  [[nodiscard]] Samples rows_from(Index first, Index count) const {
    Samples part = is_sparse() ? *this : moved_by(first * strides.row);
    if (is_sparse()) part.sparse.row_starts += first;
    if (sparse.row_sizes != nullptr) part.sparse.row_sizes += first;
    part.rows = count;
    return part;
  }

  /// Some of an image's channels or of a table's columns, if the rows are dense.
  [[nodiscard]] Samples channels_from(int first, int count) const {
    Samples part = moved_by(first * strides.channel);
    part.shape.channels = count;
    return part;
  }

  /// Calls `body(column, value)` for a row's stored values. An image's columns run pixel by pixel.
  template <class Body>
  void for_each_entry(Index row, const Body& body) const {
    if (!is_sparse()) {
      int column = 0;
      return for_each_value(row, [&](int /*channel*/, auto value) { body(column++, value); });
    }
    visit([&](const auto* values) {
      for (int at = sparse.row_starts[row]; at < sparse.row_end(row); ++at) {
        body(sparse.columns[at], values[at]);
      }
    });
  }

  /// Calls `body(channel, value)` for a dense row's values, pixel by pixel.
  template <class Body>
  void for_each_value(Index row, const Body& body) const {
    visit([&](const auto* values) {
      for (Index y = 0; y < shape.height; ++y) {
        for (Index x = 0; x < shape.width; ++x) {
          const auto* pixel = values + row * strides.row + y * strides.y + x * strides.x;
          for (int c = 0; c < shape.channels; ++c) body(c, pixel[c * strides.channel]);
        }
      }
    });
  }

 private:
  [[nodiscard]] Samples moved_by(Index elements) const {
    Samples part = *this;
    visit([&](const auto* values) { part.data = values + elements; });
    return part;
  }
};

namespace detail {

template <class T>
Samples strided_view(const T* data, Index rows, Shape shape, Strides strides) {
  static_assert(SampleElement<T>, "semisup: samples must hold std::uint8_t, float or double.");
  constexpr Element element = std::same_as<T, std::uint8_t> ? Element::uint8
                              : std::same_as<T, float>      ? Element::float32
                                                            : Element::float64;
  return {data, element, rows, shape, strides};
}

/// Saturates, so that a side past the limit is refused, not wrapped.
template <class Count>
int side(Count count) {
  return static_cast<int>(smaller<std::uint64_t>(static_cast<std::uint64_t>(count), INT32_MAX));
}

template <class A>
concept NdArray = requires(const A array) {
  array.dimension();
  array.strides()[0];
  array.data() + array.data_offset();
};

}  // namespace detail

/// Reads each row's values as an image: line by line, with a pixel's channels together.
inline Samples reshaped(Samples flat, Shape shape) {
  if (flat.is_sparse()) {
    flat.defect = "sparse rows cannot be read as images";
    return flat;
  }
  if (!flat.shape.is_flat() || !is_supported(shape) || flat.shape.size() != shape.size()) {
    flat.defect = "the shape given does not match the length of a row";
    return flat;
  }
  const Index step = flat.strides.channel;
  flat.shape = shape;
  flat.strides.x = step * shape.channels;
  flat.strides.y = flat.strides.x * shape.width;
  return flat;
}

/// An Eigen matrix, array, map or block with one row per sample, in either storage order.
template <class Derived>
Samples view(const Eigen::DenseBase<Derived>& matrix) {
  constexpr bool in_memory = (Derived::Flags & Eigen::DirectAccessBit) != 0;
  static_assert(in_memory,
                "semisup: view() needs values in memory; store the expression in a matrix first.");
  if constexpr (in_memory) {
    const Derived& stored = matrix.derived();
    return detail::strided_view(stored.data(), stored.rows(), {1, 1, detail::side(stored.cols())},
                                {.row = stored.rowStride(), .channel = stored.colStride()});
  } else {
    return {};
  }
}

/// The view would outlive the matrix.
template <class Derived>
Samples view(const Eigen::PlainObjectBase<Derived>&& matrix) = delete;

template <class Derived>
Samples view(const Eigen::DenseBase<Derived>& matrix, Shape shape) {
  return reshaped(view(matrix), shape);
}

template <class Derived>
Samples view(const Eigen::PlainObjectBase<Derived>&& matrix, Shape shape) = delete;

/// An xtensor array, adaptor or strided view: rows x features, rows x height x width, or
/// rows x height x width x channels. It is matched by its members, so xtensor is not included.
/// Any other kind of reference would lose to xt::view in an unqualified call.
template <detail::NdArray Array>
Samples view(Array&& array) {
  const auto* data = array.data() + array.data_offset();
  const auto extent = [&](std::size_t axis) { return detail::side(array.shape()[axis]); };
  const auto step = [&](std::size_t axis) { return static_cast<Index>(array.strides()[axis]); };
  switch (array.dimension()) {
    case 2:
      return detail::strided_view(data, extent(0), {1, 1, extent(1)}, {step(0), 0, 0, step(1)});
    case 3:
      return detail::strided_view(data, extent(0), {extent(1), extent(2), 1},
                                  {step(0), step(1), step(2), 0});
    case 4:
      return detail::strided_view(data, extent(0), {extent(1), extent(2), extent(3)},
                                  {step(0), step(1), step(2), step(3)});
    default:
      return {.defect = "an array of samples needs 2, 3 or 4 dimensions"};
  }
}

/// The view would outlive the array. Adaptors and strided views cannot be made empty, and pass.
template <detail::NdArray Array>
  requires std::default_initializable<Array>
Samples view(Array&& array) = delete;

/// Samples of `shape` that lie one after another in a vector, array or span.
template <std::ranges::contiguous_range Values>
  requires(std::ranges::borrowed_range<Values> &&
           !requires { typename std::remove_cvref_t<Values>::PlainObject; })
Samples view(Values&& values, Shape shape) {
  const auto count = std::ranges::ssize(values);
  if (!is_supported(shape) || count % shape.size() != 0) {
    return {.defect = "the number of values is not a multiple of the shape's size"};
  }
  return reshaped(
      detail::strided_view(std::ranges::data(values), count / shape.size(),
                           {1, 1, detail::side(shape.size())}, {.row = shape.size(), .channel = 1}),
      shape);
}

}  // namespace semisup
