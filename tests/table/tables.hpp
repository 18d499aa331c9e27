#pragma once

#include <semisup/io/table.hpp>
#include <sstream>

#include "../support/files.hpp"

namespace semisup::test {

/// A fixture that reads text as a file.
struct TableFiles : TemporaryFolder {
  [[nodiscard]] Result<Table> read(const std::string& bytes,
                                   const TableOptions& options = {}) const {
    return read_table(write("data.csv", bytes), options);
  }

  [[nodiscard]] Result<Table> read_like(const std::string& bytes, const Table& earlier) const {
    return read_table_like(write("more.csv", bytes), earlier.schema);
  }
};

inline Matrix dense(const Table& table) {
  return std::visit([](const auto& features) { return Matrix{features}; }, table.features);
}

/// As "1 2 | 3 4".
inline std::string shown(const Matrix& values) {
  std::ostringstream text;
  text << values.format({8, Eigen::DontAlignCols, " ", " | "});
  return text.str();
}

/// As "cat _ dog", where _ is no label.
template <class Labeled>
std::string labels_of(const Labeled& data) {
  std::string text;
  for (const Label& label : data.labels) {
    text += (text.empty() ? "" : " ") +
            (label ? data.class_names.at(static_cast<std::size_t>(*label)) : "_");
  }
  return text;
}

/// The values and labels, or the error.
inline std::string shown(const Result<Table>& table) {
  return table ? shown(dense(*table)) + " -> " + labels_of(*table) : table.error().message();
}

inline std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += part + ";";
  return text;
}

template <class Noted>
Verdict notes(const Noted& data, std::string_view part) {
  Verdict verdict{joined(data.notes).find(part) != std::string::npos};
  verdict.message() << joined(data.notes);
  return verdict;
}

}  // namespace semisup::test
