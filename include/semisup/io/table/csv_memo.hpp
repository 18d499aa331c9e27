#pragma once

#include <deque>
#include <semisup/io/table/csv_batch.hpp>

namespace semisup::detail {

/// The rows of a first reading, which spare a table of mostly numbers any more. The memo gives up
/// once it would be much larger than the matrix.
class CsvMemo {
 public:
  void add(const CsvBatch& rows) {
    number_bytes_ += rows.number_bytes();
    text_bytes_ += rows.text_bytes();
    gave_up_ =
        gave_up_ || text_bytes_ > number_bytes_ / 2 + slack_bytes || number_bytes_ > most_bytes;
    if (gave_up_) return blocks_.clear();
    // A file that outgrows the first block is large, and its others are made whole at once.
    if (blocks_.back().number_bytes() + rows.number_bytes() >
        (blocks_.size() > 1 ? block_bytes : slack_bytes)) {
      blocks_.emplace_back().reserve_numbers(block_bytes);
    }
    blocks_.back().append(rows);
  }

  [[nodiscard]] bool is_whole() const { return !gave_up_; }

  /// As CsvBatch::for_each_row().
  Status for_each_row(const auto& body) const {
    for (const CsvBatch& block : blocks_) SEMISUP_TRY(block.for_each_row(body));
    return {};
  }

  /// The same, but it frees its memory on the way.
  Status drain(const auto& body) {
    for (; !blocks_.empty(); blocks_.pop_front()) SEMISUP_TRY(blocks_.front().for_each_row(body));
    return {};
  }

 private:
  /// Over 32 MiB, so that glibc gives a freed block back to the system.
  static constexpr std::size_t block_bytes = std::size_t{33} << 20U;
  static constexpr std::size_t slack_bytes = std::size_t{1} << 18U;
  /// Larger data must first be checked against the machine's memory.
  static constexpr std::size_t most_bytes = std::size_t{1} << 30U;

  std::deque<CsvBatch> blocks_{1};
  std::size_t number_bytes_{};
  std::size_t text_bytes_{};
  bool gave_up_{};
};

}  // namespace semisup::detail
