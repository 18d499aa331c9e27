#pragma once

#include <semisup/io/pipeline.hpp>
#include <semisup/io/sparse_entries.hpp>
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

/// The entries in one part of the file.
struct MatrixMarketPart {
  TextFile text{};
  Triplets triplets{};
  /// The line of each entry, and of the one that `status` refuses.
  std::vector<std::int64_t> lines{};
  Status status{};

  Status parse(const MatrixMarketHeader& header) {
    triplets.clear();
    lines.clear();
    for (std::string_view line; next_matrix_market_line(text, line);) {
      lines.push_back(text.line());
      const double row = take_whole_number(line);
      const double column = take_whole_number(line);
      const double value = header.is_pattern ? 1 : number_or_nan(trimmed(std::exchange(line, {})));
      if (std::isnan(row) || std::isnan(column) || std::isnan(value) || !line.empty()) {
        return text.error("expected a row, a column and ", header.is_pattern ? "no" : "a",
                          " value");
      }
      const auto from = static_cast<Index>(row) - 1;
      const auto to = static_cast<Index>(column) - 1;
      if (from < 0 || from >= header.rows || to < 0 || to >= header.columns) {
        return text.error("row ", from + 1, ", column ", to + 1, " is outside the ", header.rows,
                          " x ", header.columns, " matrix, which counts from 1");
      }
      if (!is_usable(value)) return text.error("the value is infinite or beyond 1e30");
      triplets.emplace_back(from, to, value);
      if (header.is_symmetric && from != to) triplets.emplace_back(to, from, value);
    }
    return text.status();
  }
};

}  // namespace detail

/// Reads a Matrix Market coordinate file, gzipped or not. A symmetric matrix gets both triangles.
/// Repeated entries are added up, except in a pattern, whose entries are all 1.
inline Result<SparseMatrix> read_matrix_market(const std::filesystem::path& path) {
  using namespace detail;
  Result<TextFile> file = TextFile::open(path);
  SEMISUP_TRY(file);
  const Result<MatrixMarketHeader> header = read_matrix_market_header(*file);
  SEMISUP_TRY(header);
  Triplets triplets;
  // An entry takes at least four bytes of the file.
  triplets.reserve(smaller<std::uint64_t>(header->entries, file->file_bytes() / 4) *
                   (header->is_symmetric ? 2 : 1));
  std::int64_t entries = 0;
  SEMISUP_TRY(run_pipeline<MatrixMarketPart>(
      file->file_bytes(), [&](MatrixMarketPart& part) { return file->cut_part(part.text); },
      [&](MatrixMarketPart& part) { part.status = part.parse(*header); },
      [&](const MatrixMarketPart& part) -> Status {
        if (const auto room = static_cast<std::size_t>(header->entries - entries);
            part.lines.size() > room) {
          return file_error(path, part.lines[room], "there are more entries than the header's ",
                            header->entries);
        }
        entries += std::ssize(part.lines);
        triplets.insert(triplets.end(), part.triplets.begin(), part.triplets.end());
        return part.status;
      }));
  if (entries < header->entries) {
    return file->error("the file is cut off after ", entries, " of ", header->entries, " entries");
  }
  Result<SparseMatrix> matrix;
  matrix->resize(header->rows, header->columns);
  fill_from_triplets(triplets, *matrix);
  if (header->is_pattern) matrix->coeffs().setOnes();
  return matrix;
}

}  // namespace semisup
