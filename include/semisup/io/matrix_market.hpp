#pragma once

#include <semisup/core/sparse.hpp>
#include <semisup/io/text/numbers.hpp>
#include <semisup/io/text/text_file.hpp>

namespace semisup {

namespace detail {

struct MatrixMarketHeader {
  bool is_pattern{};
  bool is_symmetric{};
  std::int64_t rows{};
  std::int64_t columns{};
  std::int64_t entries{};
};

/// Skips comments and empty lines.
inline bool next_matrix_market_line(TextFile& file, std::string_view& line) {
  while (file.next(line)) {
    line = trimmed(line);
    if (!line.empty() && !line.starts_with('%')) return true;
  }
  return false;
}

inline Result<MatrixMarketHeader> read_matrix_market_header(TextFile& file) {
  std::string_view line;
  const std::string banner = file.next(line) ? folded(line) : "";
  SEMISUP_TRY(file.status());
  line = banner;
  if (!take_prefix(line, "%%matrixmarket matrix coordinate ")) {
    return file.error("expected a first line that starts with '%%MatrixMarket matrix coordinate'");
  }
  const std::string_view field = take_token(line);
  const std::string_view symmetry = take_token(line);
  if ((field != "real" && field != "integer" && field != "pattern") ||
      (symmetry != "general" && symmetry != "symmetric")) {
    return file.error("the matrix must be real, integer or pattern, and general or symmetric");
  }
  MatrixMarketHeader header{field == "pattern", symmetry == "symmetric"};
  if (!next_matrix_market_line(file, line)) line = {};
  SEMISUP_TRY(file.status());
  for (std::int64_t* size : {&header.rows, &header.columns, &header.entries}) {
    *size = whole_number(take_token(line)).value_or(-1);
  }
  if (header.rows < 1 || header.columns < 1 || header.entries < 0 || !line.empty()) {
    return file.error("expected the numbers of rows, columns and entries");
  }
  if (header.is_symmetric && header.rows != header.columns) {
    return file.error("a symmetric matrix must be square");
  }
  const std::int64_t side = larger(header.rows, header.columns);
  if (larger(side, header.entries) > max_file_rows) {
    return file.error("over the limit of 2^30 rows, columns or entries");
  }
  // Empty rows take memory but no room in the file, so only the entries can vouch for them.
  if (side > (1 << 22) + 64 * header.entries) {
    return file.error("the size, ", side, ", is too large for only ", header.entries, " entries");
  }
  return header;
}

}  // namespace detail

/// Reads a Matrix Market coordinate file, gzipped or not. A symmetric matrix gets both triangles.
/// Repeated entries are added up, except in a pattern, whose entries are all 1.
inline Result<SparseMatrix> read_matrix_market(const std::filesystem::path& path) {
  using namespace detail;
  Result<TextFile> file = TextFile::open(path);
  SEMISUP_TRY(file);
  const Result<MatrixMarketHeader> header = read_matrix_market_header(*file);
  SEMISUP_TRY(header);
  std::vector<Eigen::Triplet<float>> triplets;
  std::int64_t entries = 0;
  for (std::string_view line; next_matrix_market_line(*file, line); ++entries) {
    if (entries == header->entries)
      return file->error("there are more entries than the header's ", entries);
    const auto row = whole_number(take_token(line));
    const auto column = whole_number(take_token(line));
    const auto value = header->is_pattern ? 1.0 : plain_number(take_token(line));
    if (!row || !column || !value || !line.empty()) {
      return file->error("expected a row, a column and ", header->is_pattern ? "no" : "a",
                         " value");
    }
    if (*row < 1 || *row > header->rows || *column < 1 || *column > header->columns) {
      return file->error("row ", *row, ", column ", *column, " is outside the ", header->rows,
                         " x ", header->columns, " matrix, which counts from 1");
    }
    if (!is_usable(*value)) return file->error("the value is infinite or beyond 1e30");
    const auto from = static_cast<int>(*row - 1);
    const auto to = static_cast<int>(*column - 1);
    triplets.emplace_back(from, to, static_cast<float>(*value));
    if (header->is_symmetric && from != to)
      triplets.emplace_back(to, from, static_cast<float>(*value));
  }
  SEMISUP_TRY(file->status());
  if (entries < header->entries) {
    return file->error("the file is cut off after ", entries, " of ", header->entries, " entries");
  }
  Result<SparseMatrix> matrix;
  matrix->resize(header->rows, header->columns);
  matrix->setFromTriplets(triplets.begin(), triplets.end());
  if (header->is_pattern) matrix->coeffs().setOnes();
  return matrix;
}

}  // namespace semisup
