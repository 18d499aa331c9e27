#pragma once

#include <map>
#include <semisup/io/pipeline.hpp>
#include <semisup/io/table/csv_records.hpp>
#include <semisup/io/text/numbers.hpp>
#include <set>

namespace semisup::detail {

using Cells = std::span<const std::string_view>;

/// A CSV file whose separator and header are known, so that its rows can be read, many times over.
class CsvFile {
 public:
  struct Record {
    std::int64_t line{};
    std::vector<std::string> cells{};
  };

  /// `expected` holds folded names that the header may have; they help to find it.
  static Result<CsvFile> open(const std::filesystem::path& path, const std::string& encoding,
                              const std::set<std::string>& expected) {
    CsvFile file;
    file.path_ = path;
    file.encoding_ = encoding;
    SEMISUP_TRY(file.find_separator());
    file.find_header(expected);
    return file;
  }

  /// Calls `Status body(cells, line)` for each data row, which has a cell for every column.
  template <class Body>
  Status for_each_row(const Body& body) const {
    Result<TextFile> text = TextFile::open(path_, encoding_);
    SEMISUP_TRY(text);
    for (TextFile part; cut_records(*text, separator_, part);)
      SEMISUP_TRY(for_each_row_in(part, body));
    return {};
  }

  /// The same on all threads. `Status add(batch, cells, line)` gathers some rows in a thread's own
  /// `Batch`; then `Status keep(batch)` is called in the file's order, and must empty it.
  template <class Batch, class Add, class Keep>
  Status for_each_batch(const Add& add, const Keep& keep) const {
    struct Block {
      TextFile part{};
      Batch batch{};
      Status status{};
    };
    Result<TextFile> text = TextFile::open(path_, encoding_);
    SEMISUP_TRY(text);
    return run_pipeline<Block>(
        text->file_bytes(),
        [&, this](Block& block) { return cut_records(*text, separator_, block.part); },
        [&, this](Block& block) {
          block.status = for_each_row_in(block.part, [&](Cells cells, std::int64_t line) {
            return add(block.batch, cells, line);
          });
        },
        [&](Block& block) { return first_error(keep(block.batch), block.status); });
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The first data rows, whose widths are not checked.
  [[nodiscard]] std::span<const Record> head() const { return head_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::int64_t header_line() const { return header_line_; }
  [[nodiscard]] char separator() const { return separator_; }

  template <class... Parts>
  [[nodiscard]] Error error(std::int64_t line, const Parts&... cause) const {
    return file_error(path_, line, cause...);
  }

  /// What a column is called when the file gives it no name.
  static std::string default_name(std::size_t column) { return sentence("column", column + 1); }

 private:
  template <class Body>
  Status for_each_row_in(TextFile& part, const Body& body) const {
    for (CsvRecords records{part, separator_}; records.next();) {
      if (records.line() < first_line_) continue;
      const Cells cells = records.cells();
      if (cells.size() < names_.size() ||
          !std::ranges::all_of(cells.subspan(names_.size()), &std::string_view::empty)) {
        return error(records.line(), "the row has ", counted(cells.size(), "cell"), ", but line ",
                     header_line_, " has ", names_.size());
      }
      SEMISUP_TRY(body(cells.first(names_.size()), records.line()));
    }
    return part.status();
  }

  /// Reads up to the first error, and returns it.
  Status read_head(char separator, std::vector<Record>& head) const {
    constexpr std::size_t most_records = 1000;
    constexpr std::size_t most_bytes = std::size_t{1} << 20U;
    Result<TextFile> text = TextFile::open(path_, encoding_);
    SEMISUP_TRY(text);
    std::size_t bytes = 0;
    for (TextFile part; cut_records(*text, separator, part);) {
      for (CsvRecords records{part, separator}; records.next();) {
        const Cells cells = records.cells();
        for (const std::string_view cell : cells) bytes += cell.size() + 8;
        head.push_back({records.line(), {cells.begin(), cells.end()}});
        if (head.size() == most_records || (bytes >= most_bytes && head.size() >= 8)) return {};
      }
      SEMISUP_TRY(part.status());
    }
    return {};
  }

  /// The most frequent number of cells, and the share of the records that have it if it is not one.
  static std::pair<std::size_t, double> usual_width(std::span<const Record> head) {
    std::map<std::size_t, int> records;
    for (const Record& record : head) ++records[record.cells.size()];
    std::pair<std::size_t, double> best{1, 0};
    for (const auto& [width, count] : records) {
      const double share = count / static_cast<double>(head.size());
      if (share >= best.second) best = {width, share};
    }
    return {best.first, best.first > 1 ? best.second : 0};
  }

  /// The separator is the one that gives most records the same width. The comma loses a tie,
  /// because it may be a decimal mark.
  Status find_separator() {
    Status status;
    double best_share = 0;
    for (const char separator : {',', '|', ';', '\t'}) {
      std::vector<Record> head;
      const Status read = read_head(separator, head);
      const double share = usual_width(head).second;
      if (separator != ',' && (share <= 0.5 || share < best_share)) continue;
      best_share = share;
      separator_ = separator;
      head_ = std::move(head);
      status = read;
    }
    SEMISUP_TRY(status);
    if (head_.empty()) return error(0, "the file is empty");
    return {};
  }

  static std::size_t filled(const Record& record) {
    return record.cells.size() -
           static_cast<std::size_t>(std::ranges::count_if(record.cells, &std::string::empty));
  }

  static bool is_number(const std::string& cell) {
    return formatted_number(cell, '.') || formatted_number(cell, ',');
  }

  /// A number could match by chance, so numbers count only if most of the cells match.
  static bool has_expected_name(const Record& record, const std::set<std::string>& expected) {
    std::set<std::string_view> matches;
    for (const std::string& cell : record.cells) {
      if (!expected.contains(folded(cell))) continue;
      if (!is_number(cell)) return true;
      matches.insert(cell);
    }
    return 2 * matches.size() > record.cells.size();
  }

  /// pandas names columns 0, 1, 2 by default; other numbers are taken for data.
  static bool looks_like_data(const Record& record) {
    std::size_t numbers = 0;
    bool counts_up = true;
    for (const std::string& cell : record.cells) {
      if (is_number(cell)) counts_up = cell == std::to_string(numbers++) && counts_up;
    }
    return 2 * numbers >= filled(record) && !(counts_up && numbers > 2);
  }

  /// Titles and comments are narrower than the table, or mostly empty.
  [[nodiscard]] std::size_t first_full_record() const {
    const std::size_t width = usual_width(head_).first;
    std::size_t most_filled = 0;
    for (const Record& record : head_) {
      if (record.cells.size() == width) most_filled = larger(most_filled, filled(record));
    }
    for (std::size_t at = 0; at < head_.size(); ++at) {
      const Record& record = head_[at];
      const bool is_separator_hint = record.cells[0].starts_with("sep=");
      if (!is_separator_hint && 2 * filled(record) > most_filled) return at;
    }
    return 0;
  }

  void find_header(const std::set<std::string>& expected) {
    std::size_t at = first_full_record();
    bool has_header = has_expected_name(head_[at], expected);
    if (!has_header && looks_like_data(head_[at])) {
      // Rows with many empty cells are data too.
      while (at > 0 && head_[at - 1].cells.size() == head_[at].cells.size() && !has_header) {
        has_header = !looks_like_data(head_[--at]);
      }
    } else {
      if (!has_header && at + 1 < head_.size() && has_expected_name(head_[at + 1], expected)) ++at;
      has_header = true;
    }
    header_line_ = head_[at].line;
    first_line_ = header_line_ + (has_header ? 1 : 0);
    names_ = head_[at].cells;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (!has_header || names_[column].empty()) names_[column] = default_name(column);
    }
    if (at > 0) notes_.push_back(sentence("Skipped the text above line ", header_line_, "."));
    if (!has_header)
      notes_.emplace_back("There is no header, so columns are named column1 and on.");
    head_.erase(head_.begin(),
                head_.begin() + static_cast<std::ptrdiff_t>(at) + (has_header ? 1 : 0));
    if (has_header) skip_dashes();
  }

  /// A rule under the header, or a row of units with none given, would become a class named '-'.
  void skip_dashes() {
    const auto is_dashes = [](const std::string& cell) {
      return cell.find_first_not_of('-') == std::string::npos;
    };
    if (head_.empty() || !std::ranges::all_of(head_[0].cells, is_dashes)) return;
    notes_.push_back(sentence("Skipped the dashes on line ", head_[0].line, "."));
    first_line_ = head_[0].line + 1;
    head_.erase(head_.begin());
  }

  std::filesystem::path path_;
  std::string encoding_;
  char separator_{};
  std::int64_t header_line_{};
  std::int64_t first_line_{};
  std::vector<std::string> names_;
  std::vector<Record> head_;
  std::vector<std::string> notes_;
};

}  // namespace semisup::detail
