#pragma once

#include <fstream>
#include <semisup/io/cifar.hpp>
#include <semisup/io/idx.hpp>
#include <semisup/io/matrix_market.hpp>
#include <semisup/io/row_list.hpp>
#include <semisup/io/svhn.hpp>
#include <semisup/io/table.hpp>

#include "../npy_bytes.hpp"

// A target gives bytes to one parser, aborts if the result breaks a promise, and tells whether the
// bytes were accepted.
namespace semisup::fuzz {

using Path = std::filesystem::path;

inline void require(bool promise) {
  if (!promise) std::abort();
}

inline Path saved(const Path& path, std::string_view bytes) {
  std::ofstream{path, std::ios::binary} << bytes;
  return path;
}

template <class T>
bool accepted(const Result<T>& result) {
  require(result || detail::is_utf8(result.error().message()));
  return static_cast<bool>(result);
}

inline void check_table(const Table& table) {
  const Samples samples = table.samples();
  require(samples.rows == table.rows() && samples.shape.channels == table.schema.features);
  require(table.ids.empty() || std::ssize(table.ids) == table.rows());
  require(table.views.empty() || std::ssize(table.views) == table.schema.features);
  for (const Label& label : table.labels) require(!label || *label < std::ssize(table.class_names));
  for (const std::string& name : table.class_names) require(detail::is_utf8(name));
  for (const std::string& note : table.notes) require(detail::is_utf8(note));
  const auto* sparse = std::get_if<SparseMatrix>(&table.features);
  require(sparse != nullptr ? sparse->coeffs().allFinite()
                            : std::get<Matrix>(table.features).allFinite());
}

inline bool check_table_file(const Path& path, const TableOptions& options) {
  const Result<Table> table = read_table(path, options);
  if (!accepted(table)) return false;
  check_table(*table);
  const Result<Table> again = read_table_like(path, table->schema);
  if (accepted(again)) check_table(*again);
  return true;
}

/// The first byte chooses the options.
inline bool csv(const Path& folder, std::string_view bytes) {
  if (bytes.empty()) return false;
  const auto chosen = [&](unsigned bit) {
    return (static_cast<unsigned>(bytes[0]) >> bit & 1U) != 0;
  };
  TableOptions options;
  if (chosen(0)) options.text = {"t"};
  if (chosen(1)) options.views = {"x", "c"};
  if (chosen(2)) options.categories = {"c"};
  if (chosen(3)) options.target = "column1";
  if (chosen(4)) options.encoding = "windows-1252";
  return check_table_file(saved(folder / "rows.csv", bytes.substr(1)), options);
}

inline bool libsvm(const Path& folder, std::string_view bytes) {
  return check_table_file(saved(folder / "rows.svm", bytes), {});
}

inline bool npy(const Path& folder, std::string_view bytes) {
  return check_table_file(saved(folder / "rows.npy", bytes),
                          {.label_file = saved(folder / "labels", "a\nb\n")});
}

inline bool npy_labels(const Path& folder, std::string_view bytes) {
  return check_table_file(saved(folder / "rows.npy", test::npy_bytes<float>("<f4", "(2,)", {1, 2})),
                          {.label_file = saved(folder / "labels", bytes)});
}

inline bool matrix_market(const Path& folder, std::string_view bytes) {
  const Result<SparseMatrix> matrix = read_matrix_market(saved(folder / "graph.mtx", bytes));
  require(!matrix || matrix->coeffs().allFinite());
  return accepted(matrix);
}

inline bool row_list(const Path& folder, std::string_view bytes) {
  const auto rows = read_row_list(saved(folder / "rows.txt", bytes), 100);
  require(!rows || (std::ranges::min(*rows) >= 0 && std::ranges::max(*rows) < 100));
  return accepted(rows);
}

inline bool check_images(const Result<Images>& images) {
  require(!images || std::ssize(images->pixels) == images->rows() * images->shape.size());
  return accepted(images);
}

/// The first byte is the length of the label file, which comes before the image file.
inline bool idx(const Path& folder, std::string_view bytes) {
  if (bytes.empty()) return false;
  const std::string_view labels = bytes.substr(1, static_cast<unsigned char>(bytes[0]));
  return check_images(read_idx(saved(folder / "images", bytes.substr(1 + labels.size())),
                               saved(folder / "labels", labels)));
}

inline bool cifar(const Path& folder, std::string_view bytes) {
  return check_images(read_cifar10(std::array{saved(folder / "batch.bin", bytes)}));
}

inline bool svhn(const Path& folder, std::string_view bytes) {
  return check_images(read_svhn(saved(folder / "digits.mat", bytes)));
}

/// One image, not compressed.
inline std::string svhn_seed() {
  const auto words = [](const std::vector<std::size_t>& values) {
    std::string bytes;
    for (const std::size_t value : values)
      bytes += {static_cast<char>(value), static_cast<char>(value >> 8U), 0, 0};
    return bytes;
  };
  const auto element = [&](std::size_t type, const std::string& bytes) {
    return words({type, bytes.size()}) + bytes + std::string(-bytes.size() % 8, '\0');
  };
  const auto variable = [&](const char* name, const std::vector<std::size_t>& sizes,
                            std::size_t count) {
    return element(14, element(6, words({9, 0})) + element(5, words(sizes)) + element(1, name) +
                           element(2, std::string(count, '\1')));
  };
  return std::string(125, '\0') + "\1IM" + variable("y", {1, 1}, 1) +
         variable("X", {32, 32, 3}, 3072);
}

struct Target {
  std::string_view name;
  bool (*run)(const Path& folder, std::string_view bytes);
  /// Inputs that it accepts.
  std::vector<std::string> seeds;
};

inline std::vector<Target> targets() {
  using test::npy_bytes;
  return {
      {"csv",
       csv,
       {"\1id,x,c,t,label\n1,2.5,red,\"a, "
        "\"\"b\"\"\n\u732B\",cat\n2,NA,Red,\u00C9,?\n3,1e9,b,,CAT\n",
        " sep=;\r\nTitle;;\r\nx;d;class\r\n1.234,5 kg;2024-01-02;-1\r\n-2 kg;1/2/3;+1\r\n0 "
        "kg;;\r\n",
        "(1\t$2\t3%\n4\t$5\t6%\n"}},
      {"libsvm", libsvm, {"+1 qid:1 3:2.5 1:1 # note\n-1 0:1e3\n2:4\n"}},
      {"npy",
       npy,
       {npy_bytes<float>("<f4", "(2, 2)", {1, NAN, 3, 4}),
        npy_bytes<short>(">i2", "(2, 1)", {1, 2}, "True")}},
      {"npy_labels",
       npy_labels,
       {"label\na\n\"\"\n", "id,class\n1,a\n2,\n", npy_bytes<int>("<U1", "(2,)", {97, 98}),
        npy_bytes<double>("<f8", "(2,)", {1, NAN})}},
      {"matrix_market",
       matrix_market,
       {"%%MatrixMarket matrix coordinate real general\n% note\n2 3 1\n1 3 0.5\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n"}},
      {"row_list", row_list, {"# note\n1\r\n2, 3e1\n"}},
      {"idx", idx, {{9, 0, 0, 8, 1, 0, 0, 0, 1, 7, 0, 0, 8, 3,
                     0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 5, 6}}},
      {"cifar", cifar, {std::string(3073, '\1')}},
      {"svhn", svhn, {svhn_seed()}},
  };
}

}  // namespace semisup::fuzz
