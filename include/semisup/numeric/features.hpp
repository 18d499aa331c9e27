#pragma once

#include <memory>
#include <semisup/numeric/dense.hpp>
#include <semisup/numeric/sparse_rows.hpp>

namespace semisup {

/// Rows of floats, dense or sparse, as classifiers get them. They never change, and copies share
/// their memory.
class Features {
 public:
  Features() = default;
  /// `image` is a row's shape, if it is not flat.
  explicit Features(Matrix dense, Shape image = {})
      : dense_{std::make_shared<const Matrix>(std::move(dense))}, image_{image} {}
  explicit Features(std::shared_ptr<const SparseMatrix> sparse) : sparse_{std::move(sparse)} {}

  [[nodiscard]] bool is_sparse() const { return sparse_ != nullptr; }
  /// Only if not is_sparse().
  [[nodiscard]] const Matrix& dense() const { return *dense_; }
  /// Only if is_sparse().
  [[nodiscard]] const SparseMatrix& sparse() const { return *sparse_; }

  [[nodiscard]] Index rows() const { return is_sparse() ? sparse_->rows() : dense_->rows(); }
  [[nodiscard]] Index columns() const { return is_sparse() ? sparse_->cols() : dense_->cols(); }

  [[nodiscard]] Samples samples() const {
    if (is_sparse()) return view(*sparse_);
    return image_.is_flat() ? view(*dense_) : view(*dense_, image_);
  }

  /// Calls `body(column, value)` for a row's stored values.
  template <class Body>
  void for_each_entry(Index row, const Body& body) const {
    if (is_sparse()) return semisup::for_each_entry(*sparse_, row, body);
    const float* values = row_of(*dense_, row);
    const auto end = static_cast<int>(dense_->cols());
    for (int column = 0; column < end; ++column) body(column, values[column]);
  }

  [[nodiscard]] Features select(std::span<const int> chosen) const {
    if (!is_sparse()) return Features{picked_rows(*dense_, chosen), image_};
    return Features{picked_rows(samples(), chosen)};
  }

  /// `chosen` must rise.
  [[nodiscard]] Features select_columns(std::span<const int> chosen) const {
    if (!is_sparse()) {
      Matrix part(rows(), std::ssize(chosen));
      float* to = part.data();
      for (Index row = 0; row < rows(); ++row) {
        for (const int column : chosen) *to++ = row_of(*dense_, row)[column];
      }
      return Features{std::move(part)};
    }
    std::vector<int> place = filled(columns(), -1);
    for (int at = 0; const int column : chosen) place[column] = at++;
    SparseBuilder part{rows(), std::ssize(chosen)};
    for (Index row = 0; row < rows(); ++row) {
      part.start_row();
      for_each_entry(row, [&](int column, float value) {
        if (place[column] >= 0) part.add(place[column], value);
      });
    }
    return Features{part.finish()};
  }

  /// Some of the rows, with each value squared.
  [[nodiscard]] Features squared(Range part) const {
    if (!is_sparse()) return Features{dense_->middleRows(part.begin, part.size()).cwiseAbs2()};
    SparseBuilder squares{part.size(), columns()};
    for (Index row = part.begin; row < part.end; ++row) {
      squares.start_row();
      for_each_entry(row, [&](int column, float value) { squares.add(column, value * value); });
    }
    return Features{squares.finish()};
  }

  /// How many rows a thread copies at a time.
  [[nodiscard]] Index block() const { return is_sparse() ? block_rows : rows_per_block(columns()); }

  /// How many rows meet a wide factor at a time: enough to pay for reading it.
  [[nodiscard]] Index product_block() const { return larger<Index>(block(), 96); }

  /// Each row times its factor.
  [[nodiscard]] Features scaled(std::span<const float> factors) const {
    const auto scale = [&, this](float* values, const auto& end_of) {
      for (Index row = 0, at = 0; row < rows(); ++row) {
        for (; at < end_of(row); ++at) values[at] *= factors[row];
      }
    };
    if (!is_sparse()) {
      Matrix copy = *dense_;
      scale(copy.data(), [&, this](Index row) { return (row + 1) * columns(); });
      return Features{std::move(copy), image_};
    }
    auto copy = std::make_shared<SparseMatrix>(*sparse_);
    scale(copy->valuePtr(), [&](Index row) { return copy->outerIndexPtr()[row + 1]; });
    return Features{std::move(copy)};
  }

  [[nodiscard]] float squared_norm(Index row) const {
    const Index first = is_sparse() ? sparse_->outerIndexPtr()[row] : row * columns();
    const Index end = is_sparse() ? sparse_->outerIndexPtr()[row + 1] : first + columns();
    const float* values = is_sparse() ? sparse_->valuePtr() : dense_->data();
    return Eigen::Map<const Eigen::VectorXf>{values + first, end - first}.squaredNorm();
  }

 private:
  std::shared_ptr<const Matrix> dense_;
  std::shared_ptr<const SparseMatrix> sparse_;
  Shape image_{};
};

}  // namespace semisup
