#pragma once

#include <semisup/classical/nystrom.hpp>
#include <semisup/classical/scaler.hpp>
#include <semisup/core/sample_checks.hpp>
#include <semisup/graph/neighbor_search.hpp>
#include <semisup/io/saved/archive.hpp>

// The parts that classical models are made of. Padding and search indexes depend on the processor,
// so they are left out and made again.
namespace semisup::saved {

/// The first `columns` of a padded matrix. Reading sets `columns`.
template <class Archive>
void unpadded(Archive& archive, std::string_view name, Matrix& matrix, int& columns) {
  Matrix plain;
  if constexpr (Archive::reads) {
    archive(name, plain);
    if (!archive.require(plain.cols() <= INT32_MAX / 2, "is too wide")) return;
    columns = static_cast<int>(plain.cols());
    matrix = padded(plain.rows(), columns);
  } else {
    plain.resize(matrix.rows(), columns);
  }
  const Matrix& from = Archive::reads ? plain : matrix;
  Matrix& to = Archive::reads ? matrix : plain;
  for (Index row = 0; row < from.rows(); ++row) {
    std::copy_n(row_of(from, row), columns, row_of(to, row));
  }
  if constexpr (!Archive::reads) archive(name, plain);
}

template <>
struct Format<Eigen::RowVectorXf> {
  template <class Archive>
  static void fields(Archive& archive, Eigen::RowVectorXf& row) {
    std::vector<float> values(row.data(), row.data() + row.size());
    if constexpr (Archive::reads) {
      archive.get(values);
      row = Eigen::RowVectorXf::Map(values.data(), std::ssize(values));
    } else {
      archive.put(values);
    }
  }
};

template <>
struct Format<AffineMap> {
  static void fields(auto& archive, AffineMap& map) {
    unpadded(archive, "weights", map.weights, map.outputs);
  }
  static bool fits(const AffineMap& map, Signature wanted) {
    return map.inputs() == wanted.inputs && map.outputs == wanted.outputs;
  }
};

template <>
struct Format<Centers> {
  static constexpr std::string_view type = "centers";

  template <class Archive>
  static void fields(Archive& archive, Centers& centers) {
    AffineMap& map = centers.closeness;
    archive("closeness", map);
    if (Archive::reads && map.outputs > 0) {
      std::fill(map.bias() + map.outputs, map.bias() + map.weights.cols(), -largest_float);
    }
  }
  static bool fits(const Centers& centers, Signature wanted) {
    return saved::fits(centers.closeness, wanted);
  }
};

template <>
struct Format<NystromMap> {
  static void fields(auto& archive, NystromMap& map) {
    archive("landmarks", map.landmarks);
    archive("gamma", map.gamma);
    archive("whitening", map.whitening);
  }
  static bool fits(const NystromMap& map, Signature wanted) {
    const int count = map.landmarks.count();
    return saved::fits(map.landmarks, {wanted.inputs, wanted.sparse, count}) &&
           saved::fits(map.whitening, {count, false, wanted.outputs});
  }
};

/// Dense rows are one matrix, and sparse ones the three arrays of CSR.
template <>
struct Format<Features> {
  static void fields(ModelWriter& writer, const Features& features) {
    if (!features.is_sparse()) return writer("dense", features.dense());
    const SparseMatrix& rows = features.sparse();
    const Index count = rows.nonZeros();
    Csr csr{static_cast<int>(rows.cols()),
            {rows.outerIndexPtr(), rows.outerIndexPtr() + rows.rows() + 1},
            {rows.innerIndexPtr(), rows.innerIndexPtr() + count},
            {rows.valuePtr(), rows.valuePtr() + count}};
    csr.fields(writer);
  }

  static void fields(Reader& reader, Features& features) {
    Matrix dense;
    reader("dense", dense);
    features = Features{std::move(dense)};
    if (features.rows() > 0) {
      reader.require(static_cast<bool>(check_samples(features.samples(), "")), "is not finite");
      return;
    }
    Csr csr;
    csr.fields(reader);
    const Samples rows = view_csr(csr.row_starts, csr.columns, csr.values, csr.width);
    if (!reader.require(static_cast<bool>(check_samples(rows, "")), "is not a sparse matrix") ||
        !reader.claim(static_cast<std::uint64_t>(csr.width))) {
      return;
    }
    SparseBuilder built{rows.rows, csr.width};
    built.reserve(std::ssize(csr.values));
    for (Index row = 0; row < rows.rows; ++row) {
      built.start_row();
      rows.for_each_entry(
          row, [&](int column, auto value) { built.add(column, static_cast<float>(value)); });
    }
    features = Features{built.finish()};
  }

  static bool fits(const Features& features, Signature wanted) {
    return features.columns() == wanted.inputs && features.is_sparse() == wanted.sparse;
  }

 private:
  struct Csr {
    int width{};
    std::vector<int> row_starts{};
    std::vector<int> columns{};
    std::vector<float> values{};

    void fields(auto& archive) {
      archive("width", width);
      archive("row_starts", row_starts);
      archive("columns", columns);
      archive("values", values);
    }
  };
};

template <>
struct Format<NeighborSearch> {
  template <class Archive>
  static void fields(Archive& archive, NeighborSearch& index) {
    auto [points, neighbors, search, probes] = index.arguments();
    archive("points", points);
    archive("neighbors", neighbors);
    archive("search", search);
    archive("probes", probes);
    if constexpr (Archive::reads) {
      const bool usable = archive.status() && points.rows() >= 2 && neighbors >= 1 &&
                          probes.value_or(1) >= 1 && search <= Search::approximate;
      if (archive.require(usable, "is not a neighbor search")) {
        index = NeighborSearch{points, neighbors, search, probes};
      }
    }
  }

  /// Its outputs are the points.
  static bool fits(const NeighborSearch& index, Signature wanted) {
    const Features& points = index.arguments().points;
    return saved::fits(points, wanted) && points.rows() == wanted.outputs;
  }
};

template <>
struct Format<Scaler::View> {
  static void fields(auto& archive, Scaler::View& view) {
    archive("factor", view.factor);
    archive("empty_column", view.empty_column);
  }
};

template <>
struct Format<Scaler> {
  template <class Archive>
  static void fields(Archive& archive, Scaler& scaler) {
    using Column = Scaler::Column;
    archive("shape", scaler.shape);
    archive("sparse", scaler.sparse);
    member_array(archive, "low", scaler.columns, &Column::low);
    member_array(archive, "high", scaler.columns, &Column::high);
    member_array(archive, "offset", scaler.columns, &Column::offset);
    member_array(archive, "factor", scaler.columns, &Column::factor);
    member_array(archive, "view", scaler.columns, &Column::view);
    archive("views", scaler.views);
    if constexpr (Archive::reads) {
      archive.require(archive.status() && is_sound(scaler), "does not match its shape or views");
    }
  }

 private:
  static bool is_sound(const Scaler& scaler) {
    Index next = std::ssize(scaler.columns);
    for (const Scaler::View& view : scaler.views) {
      if (view.empty_column && *view.empty_column != next++) return false;
    }
    return std::ssize(scaler.columns) == scaler.shape.size() &&
           std::ranges::all_of(scaler.columns, [&](const Scaler::Column& column) {
             return column.view >= 0 && column.view < std::ssize(scaler.views);
           });
  }
};

}  // namespace semisup::saved
