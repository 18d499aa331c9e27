#pragma once

#include <semisup/io/table/csv_file.hpp>

namespace semisup::detail {

/// Copies of some rows, so that threads can work on them while the file has moved on.
class CsvBatch {
 public:
  explicit CsvBatch(std::size_t columns) : columns_{columns} {}

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  [[nodiscard]] bool is_full() const { return text_.size() + 16 * cells_.size() > 1U << 19U; }
  [[nodiscard]] std::int64_t line(std::size_t row) const { return lines_[row]; }
  [[nodiscard]] Cells cells(std::size_t row) const {
    return Cells{cells_}.subspan(row * columns_, columns_);
  }

  /// A record's cells lie in order in one run of text.
  [[nodiscard]] bool has_room_for(Cells cells) const {
    return rows() == 0 || (!is_full() && text_.size() + length_of(cells) <= text_.capacity());
  }

  void add(Cells cells, std::int64_t line) {
    if (rows() == 0) text_.reserve(larger<std::size_t>(length_of(cells), 1U << 19U));
    const char* from = cells.front().data();
    const char* to = text_.data() + text_.size();
    text_.append(from, length_of(cells));
    cells_.resize(cells_.size() + columns_);
    std::ranges::transform(cells, cells_.end() - std::ssize(cells), [=](std::string_view cell) {
      return std::string_view{to + (cell.data() - from), cell.size()};
    });
    lines_.push_back(line);
  }

  void clear() {
    text_.clear();
    cells_.clear();
    lines_.clear();
  }

 private:
  static std::size_t length_of(Cells cells) {
    return static_cast<std::size_t>(cells.back().data() - cells.front().data()) +
           cells.back().size();
  }

  std::size_t columns_;
  std::string text_;
  std::vector<std::string_view> cells_;
  std::vector<std::int64_t> lines_;
};

}  // namespace semisup::detail
