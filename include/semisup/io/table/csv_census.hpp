#pragma once

#include <semisup/io/table/csv_file.hpp>
#include <semisup/io/table/label_column.hpp>

namespace semisup::detail {

/// Counts the rows, and refuses those that are plainly not data.
class RowCensus {
 public:
  /// Call it for each row of one batch.
  Status add(const CsvFile& file, Cells cells, std::int64_t line) {
    static constexpr std::array<std::string_view, 5> total_names{"total", "totals",
                                                                 "total:", "grand total", "sum"};
    if (std::ranges::equal(cells, file.names()) && !plain_number(cells.back())) {
      return file.error(line, "the header is repeated here; remove this line");
    }
    lines_.push_back(line);
    if (first_total_line_ == 0 && contains(total_names, folded(cells[0]))) first_total_line_ = line;
    return {};
  }

  /// Empties the census of the next batch into this one.
  Status take(const CsvFile& file, RowCensus& batch) {
    if (const auto room = static_cast<std::size_t>(max_file_rows - rows_);
        batch.lines_.size() > room) {
      return file.error(batch.lines_[room], "there are more than 2^30 rows");
    }
    rows_ += std::ssize(batch.lines_);
    if (!batch.lines_.empty()) last_line_ = batch.lines_.back();
    if (first_total_line_ == 0) first_total_line_ = batch.first_total_line_;
    batch.lines_.clear();
    return {};
  }

  [[nodiscard]] Result<Index> finish(const CsvFile& file) const {
    if (rows_ == 0) return file.error(file.header_line(), "there are no rows below the header");
    if (first_total_line_ == last_line_ && rows_ > 2) {
      return file.error(last_line_, "the last row looks like a total, not a sample; remove it");
    }
    return rows_;
  }

 private:
  std::vector<std::int64_t> lines_;
  Index rows_{};
  std::int64_t first_total_line_{};
  std::int64_t last_line_{};
};

inline Result<Index> count_rows(const CsvFile& file) {
  RowCensus census;
  SEMISUP_TRY(file.for_each_batch<RowCensus>(
      [&](RowCensus& batch, Cells cells, std::int64_t line) {
        return batch.add(file, cells, line);
      },
      [&](RowCensus& batch) { return census.take(file, batch); }));
  return census.finish(file);
}

}  // namespace semisup::detail
