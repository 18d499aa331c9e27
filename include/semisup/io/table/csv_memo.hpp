#pragma once

#include <deque>
#include <semisup/io/table/csv_roles.hpp>

namespace semisup::detail {

/// For each cell, its number, or NaN if its text must be read. Empty: NaN for all.
using ParsedCells = std::span<const float>;

/// The rows of a first reading, which spare a table of mostly numbers its second. A cell is kept as
/// a float or as text, never both. The memo gives up once it would be much larger than the matrix.
class CsvMemo {
 public:
  explicit CsvMemo(std::size_t columns) : lost_text_(columns) {}

  void add(Cells cells, ParsedCells parsed, std::int64_t line) {
    if (gave_up_) return;
    if (blocks_.empty() || blocks_.back().numbers.size() >= block_floats) start_block();
    Block& block = blocks_.back();
    block.lines.push_back(line);
    block.numbers.insert(block.numbers.end(), parsed.begin(), parsed.end());
    number_bytes_ += parsed.size_bytes();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (!std::isnan(parsed[column])) {
        lost_text_[column] = 1;
        continue;
      }
      block.text += cells[column];
      block.lengths.push_back(static_cast<std::uint32_t>(cells[column].size()));
      text_bytes_ += cells[column].size() + 2 * sizeof(float);
    }
    gave_up_ = text_bytes_ > number_bytes_ / 2 + slack_bytes || number_bytes_ > most_bytes;
    if (gave_up_) blocks_.clear();
  }

  /// Whether it holds all that the schema and the roles read.
  [[nodiscard]] bool serves(const TableSchema& schema, const ColumnRoles& roles) const {
    for (std::size_t at = 0; const ColumnSchema& column : schema.columns) {
      const bool takes_floats =
          column.kind == ColumnKind::number && column.origin == 0 && column.unit.empty();
      if (lost_text_[roles.features[at++]] != 0 && !takes_floats) return false;
    }
    return !gave_up_ && std::ranges::none_of(std::array{roles.target, roles.id, roles.group},
                                             [&](auto at) { return at && lost_text_[*at] != 0; });
  }

  /// Calls `Status body(cells, parsed, line)` for each row, and frees its memory on the way.
  template <class Body>
  Status drain(const Body& body) {
    std::vector<std::string_view> cells(lost_text_.size());
    for (; !blocks_.empty(); blocks_.pop_front()) {
      const Block& block = blocks_.front();
      std::string_view text = block.text;
      auto length = block.lengths.begin();
      for (ParsedCells rest = block.numbers; const std::int64_t line : block.lines) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
          if (!std::isnan(rest[column])) continue;
          cells[column] = text.substr(0, *length);
          text.remove_prefix(*length++);
        }
        SEMISUP_TRY(body(Cells{cells}, rest.first(cells.size()), line));
        rest = rest.subspan(cells.size());
      }
    }
    return {};
  }

 private:
  /// Over 32 MiB, so that glibc gives a freed block back to the system.
  static constexpr std::size_t block_floats = std::size_t{8} << 20U;
  static constexpr std::size_t slack_bytes = std::size_t{1} << 16U;
  /// Larger data must first be checked against the machine's memory.
  static constexpr std::size_t most_bytes = std::size_t{1} << 30U;

  struct Block {
    std::vector<float> numbers;
    std::vector<std::int64_t> lines;
    std::vector<std::uint32_t> lengths;
    std::string text;
  };

  void start_block() {
    const bool is_large_file = !blocks_.empty();
    Block& block = blocks_.emplace_back();
    if (is_large_file) block.numbers.reserve(block_floats + lost_text_.size());
  }

  std::deque<Block> blocks_;
  /// Nonzero for a column in which a float has replaced some text.
  std::vector<std::uint8_t> lost_text_;
  std::size_t number_bytes_{};
  std::size_t text_bytes_{};
  bool gave_up_{};
};

}  // namespace semisup::detail
