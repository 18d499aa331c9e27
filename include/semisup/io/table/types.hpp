#pragma once

#include <filesystem>
#include <semisup/core/sparse.hpp>
#include <semisup/data/dataset.hpp>
#include <string>
#include <variant>
#include <vector>

namespace semisup {

/// Column names are matched without regard to case or stray spaces.
struct TableOptions {
  /// The label column. Unset: the one named label, class or target.
  std::optional<std::string> target{};
  std::optional<std::string> id{};
  std::optional<std::string> group{};
  std::vector<std::string> ignore{};
  /// Columns to read as bags of words.
  std::vector<std::string> text{};
  /// Prefixes of column names, one for each block of features. Other columns are left out.
  std::vector<std::string> views{};
  /// Labels that mean "no label", as an empty cell does.
  std::vector<std::string> unlabeled_values{};
  /// Labels that are classes exactly as written, even if they look like a placeholder or like
  /// another class in a different case.
  std::vector<std::string> class_values{};
  /// Columns to read as categories, even if they hold numbers.
  std::vector<std::string> categories{};
  /// '.' or ','. Unset: the one that the first rows show.
  std::optional<char> decimal_mark{};
  /// A name that iconv knows. Empty: UTF-8, or UTF-16 with a byte-order mark.
  std::string encoding{};
  /// The labels of a .npy file's rows.
  std::optional<std::filesystem::path> label_file{};
};

enum class TableFormat : std::uint8_t { csv, libsvm, npy };
enum class ColumnKind : std::uint8_t { number, category, text };

/// How one column becomes features.
struct ColumnSchema {
  std::string name{};
  ColumnKind kind{};
  int block{};
  /// Subtracted from a number before it becomes a float; 0 unless float would blur the column.
  double origin{};
  /// Stands in for a missing number.
  double fill{};
  /// What is written beside each number, such as "%".
  std::string unit{};
  /// The folded levels or words, one for each feature.
  std::vector<std::string> values{};

  [[nodiscard]] Index features() const {
    return kind == ColumnKind::number ? 1 : std::ssize(values);
  }
  bool operator==(const ColumnSchema&) const = default;
};

/// All that is needed to read more rows in the same way.
struct TableSchema {
  TableFormat format{};
  int features{};
  /// In the order of the features. LIBSVM has none, and those of .npy have no names.
  std::vector<ColumnSchema> columns{};
  /// Column names; empty where there is none.
  std::string target{};
  std::string id{};
  std::vector<std::string> class_names{};
  std::vector<std::string> unlabeled_values{};
  /// The index of a LIBSVM file's first feature.
  int first_index{1};
  bool is_sparse{};

  bool operator==(const TableSchema&) const = default;
};

/// A file's rows in memory.
struct Table {
  std::variant<Matrix, SparseMatrix> features{};
  /// Positions in `class_names`.
  std::vector<Label> labels{};
  /// As the file gave them. Numbers come first, by value, then other names bytewise.
  std::vector<std::string> class_names{};
  /// One for each row, or empty.
  std::vector<std::string> ids{};
  std::vector<std::string> groups{};
  /// Each feature's block, from 0; empty if there is only one.
  std::vector<int> views{};
  TableSchema schema{};
  /// Sentences for the user about what was left out, filled in or assumed.
  std::vector<std::string> notes{};

  [[nodiscard]] int rows() const { return static_cast<int>(labels.size()); }

  [[nodiscard]] Samples samples() const& {
    return std::visit([](const auto& matrix) { return view(matrix); }, features);
  }
  /// The view would outlive the table.
  Samples samples() const&& = delete;
};

}  // namespace semisup
