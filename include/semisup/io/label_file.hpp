#pragma once

#include <semisup/data/dataset.hpp>
#include <semisup/io/output_file.hpp>
#include <semisup/io/text/numbers.hpp>

namespace semisup {

enum class LabelSource : std::uint8_t { given, inferred, unreached, abstained };

/// What became of one input row.
struct RowLabel {
  /// A position in the class names; unlabeled leaves the cell empty.
  Label label{};
  /// NaN leaves the cell empty.
  float confidence{};
  LabelSource source{};
};

namespace detail {

/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
inline std::string csv_cell(std::string_view text) {
  const std::string_view content = trimmed(text);
  const std::optional<double> number = plain_number(content);
  const bool is_formula = content.size() > 1 && content.find_first_of("=+-@") == 0 &&
                          !(number && std::isfinite(*number));
  std::string cell = sentence(is_formula ? "'" : "", text);
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

inline std::string confidence_cell(float confidence) {
  if (std::isnan(confidence)) return {};
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), &digits.back(), confidence, std::chars_format::general, 6);
  return digits.data();
}

}  // namespace detail

/// Gives `write(text)` CSV with the columns row, id, label, confidence and source. `ids` may be
/// empty.
template <class Write>
Status write_label_csv(const Write& write, std::span<const RowLabel> rows,
                       std::span<const std::string> class_names,
                       std::span<const std::string> ids = {}) {
  using namespace detail;
  static constexpr std::array<std::string_view, 4> sources{"given", "inferred", "unreached",
                                                           "abstained"};
  if (!ids.empty() && ids.size() != rows.size()) {
    return invalid_data("there are ", rows.size(), " rows to write but ", ids.size(), " ids");
  }
  write("row,id,label,confidence,source\n");
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Label label = rows[row].label;
    if (label && (*label < 0 || *label >= std::ssize(class_names))) {
      return invalid_data("row ", row, " has class ", *label, ", which has no name");
    }
    write(sentence(row, ",", ids.empty() ? "" : csv_cell(ids[row]), ",",
                   label ? csv_cell(class_names[static_cast<std::size_t>(*label)]) : "", ",",
                   confidence_cell(rows[row].confidence), ",",
                   sources[static_cast<std::size_t>(rows[row].source)], "\n"));
  }
  return {};
}

inline Status write_label_file(const std::filesystem::path& path, std::span<const RowLabel> rows,
                               std::span<const std::string> class_names,
                               std::span<const std::string> ids = {}) {
  Result<OutputFile> file = OutputFile::create(path);
  SEMISUP_TRY(file);
  SEMISUP_TRY(
      write_label_csv([&](std::string_view text) { file->write(text); }, rows, class_names, ids));
  return std::move(*file).commit();
}

}  // namespace semisup
