#pragma once

#include <memory>
#include <semisup/core/sparse.hpp>
#include <semisup/numeric/dense.hpp>

namespace semisup {

/// Builds a sparse matrix row by row, with rising columns in each row.
class SparseBuilder {
 public:
  SparseBuilder(Index rows, Index columns)
      : matrix_{std::make_shared<SparseMatrix>(rows, columns)} {}

  void start_row() { matrix_->startVec(++row_); }
  void add(int column, float value) { matrix_->insertBack(row_, column) = value; }
  void reserve(Index entries) { matrix_->reserve(entries); }

  /// Shared, since Eigen 3.4 cannot move a sparse matrix.
  std::shared_ptr<const SparseMatrix> finish() {
    matrix_->finalize();
    return std::move(matrix_);
  }

 private:
  std::shared_ptr<SparseMatrix> matrix_;
  Index row_{-1};
};

/// A copy of these rows of sparse samples, in this order.
inline std::shared_ptr<const SparseMatrix> picked_rows(const Samples& samples,
                                                       std::span<const int> rows) {
  const SparseLayout from = samples.sparse;
  const auto part = std::make_shared<SparseMatrix>(std::ssize(rows), samples.shape.size());
  int* starts = part->outerIndexPtr();
  for (std::size_t at = 0; at < rows.size(); ++at)
    starts[at + 1] = starts[at] + from.row_end(rows[at]) - from.row_starts[rows[at]];
  part->resizeNonZeros(starts[rows.size()]);
  samples.visit([&](const auto* values) {
    for (std::size_t at = 0; const int row : rows) {
      const int first = from.row_starts[row];
      std::copy(from.columns + first, from.columns + from.row_end(row),
                part->innerIndexPtr() + starts[at]);
      std::copy(values + first, values + from.row_end(row), part->valuePtr() + starts[at++]);
    }
  });
  return part;
}

/// Calls `body(column, value)` for the stored entries of a row of a compressed matrix.
template <class Body>
void for_each_entry(const SparseMatrix& matrix, Index row, const Body& body) {
  const int* columns = matrix.innerIndexPtr();
  const float* values = matrix.valuePtr();
  const int end = matrix.outerIndexPtr()[row + 1];
  for (int at = matrix.outerIndexPtr()[row]; at < end; ++at) body(columns[at], values[at]);
}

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

struct ColumnMoments {
  std::vector<double> mean;
  std::vector<double> variance;

  explicit ColumnMoments(const Features& features) {
    const Index width = features.columns();
    const auto add = [&](Range rows, Eigen::ArrayXd& sums) {
      for (Index row = rows.begin; row < rows.end; ++row) {
        features.for_each_entry(
            row, [plain = sums.data(), squares = sums.data() + width](int column, double value) {
              plain[column] += value;
              squares[column] += value * value;
            });
      }
    };
    const auto sums =
        sum_blocks<Eigen::ArrayXd>(features.rows(), Eigen::ArrayXd::Zero(2 * width), add);
    const auto count = static_cast<double>(features.rows());
    for (Index column = 0; column < width; ++column) {
      mean.push_back(sums[column] / count);
      variance.push_back(larger(sums[width + column] / count - mean.back() * mean.back(), 0.0));
    }
  }

  /// The mean squared distance to the center, or 1 if all rows are alike. Defaults are relative
  /// to it, so they do not depend on the unit.
  [[nodiscard]] double spread() const {
    const double total = std::accumulate(variance.begin(), variance.end(), 0.0);
    return total > 0 ? total : 1;
  }
};

}  // namespace semisup
