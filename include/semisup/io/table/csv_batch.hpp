#pragma once

#include <semisup/io/table/csv_file.hpp>

namespace semisup::detail {

/// For each cell, its number, or NaN if its text must be read.
using ParsedCells = std::span<const float>;

/// Rows that outlast the file's text. A cell is kept as a float or as text, never both.
class CsvBatch {
 public:
  /// `float parse(column, cell)` gives NaN for a cell whose text is to be kept.
  template <class Parse>
  void add(Cells cells, std::int64_t line, const Parse& parse) {
    numbers_.resize(numbers_.size() + cells.size());
    const std::span parsed = std::span{numbers_}.last(cells.size());
    const std::size_t texts_before = texts_.size();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      parsed[column] = parse(column, cells[column]);
      if (!std::isnan(parsed[column]) || cells[column].empty()) continue;
      letters_ += cells[column];
      texts_.push_back(
          {static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(cells[column].size())});
    }
    rows_.push_back({line, texts_.size() - texts_before});
  }

  void append(const CsvBatch& more) {
    rows_.insert(rows_.end(), more.rows_.begin(), more.rows_.end());
    numbers_.insert(numbers_.end(), more.numbers_.begin(), more.numbers_.end());
    texts_.insert(texts_.end(), more.texts_.begin(), more.texts_.end());
    letters_ += more.letters_;
  }

  void reserve_numbers(std::size_t bytes) { numbers_.reserve(bytes / sizeof(float)); }

  void clear() {
    rows_.clear();
    numbers_.clear();
    texts_.clear();
    letters_.clear();
  }

  /// Calls `Status body(cells, parsed, line)` for each row. A cell kept as a float has no text.
  template <class Body>
  Status for_each_row(const Body& body) const {
    if (rows_.empty()) return {};
    std::vector<std::string_view> cells(numbers_.size() / rows_.size());
    std::string_view letters = letters_;
    std::span<const Text> texts = texts_;
    for (ParsedCells numbers = numbers_; const Row& row : rows_) {
      for (const auto [column, length] : texts.first(row.texts)) {
        cells[column] = letters.substr(0, length);
        letters.remove_prefix(length);
      }
      SEMISUP_TRY(body(Cells{cells}, numbers.first(cells.size()), row.line));
      for (const Text& text : texts.first(row.texts)) cells[text.column] = {};
      texts = texts.subspan(row.texts);
      numbers = numbers.subspan(cells.size());
    }
    return {};
  }

  [[nodiscard]] std::size_t number_bytes() const { return numbers_.size() * sizeof(float); }
  [[nodiscard]] std::size_t text_bytes() const {
    return letters_.size() + texts_.size() * sizeof(Text);
  }

 private:
  struct Row {
    std::int64_t line;
    std::size_t texts;
  };
  struct Text {
    std::uint32_t column;
    std::uint32_t length;
  };

  std::vector<Row> rows_;
  std::vector<float> numbers_;
  std::vector<Text> texts_;
  std::string letters_;
};

}  // namespace semisup::detail
