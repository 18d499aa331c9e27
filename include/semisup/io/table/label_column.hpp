#pragma once

#include <map>
#include <semisup/io/limits.hpp>
#include <semisup/io/table/types.hpp>
#include <semisup/io/text/numbers.hpp>
#include <unordered_map>

namespace semisup::detail {

inline bool contains(const auto& values, const auto& value) {
  return std::ranges::find(values, value) != std::ranges::end(values);
}

/// The same for spellings of one label, such as "Cat" and "cat.", or 1 and 1.0.
inline std::string label_key(std::string_view label) {
  std::string key = folded(label);
  if (const auto number = whole_number(key)) return std::to_string(*number);
  if (key.size() > 1 && key.ends_with('.') && !means_missing(key)) key.pop_back();
  return key;
}

inline bool means_unlabeled(std::string_view folded_text) {
  return folded_text == "unlabeled" || folded_text == "unlabelled";
}

inline bool class_name_less(const std::string& left, const std::string& right) {
  const auto rank = [](const std::string& name) {
    const double value = plain_number(name).value_or(HUGE_VAL);
    return std::pair<double, std::string_view>{is_usable(value) ? value : HUGE_VAL, name};
  };
  return rank(left) < rank(right);
}

/// Collects each row's label as text, then decides which of the texts are classes.
class LabelColumn {
 public:
  explicit LabelColumn(std::filesystem::path path) : path_{std::move(path)} {}

  /// Empty text is no label. `line` is for messages.
  Status add(std::string_view text, std::int64_t line) {
    const auto [entry, is_new] =
        positions_.try_emplace(std::string{text}, static_cast<int>(spellings_.size()));
    if (is_new) spellings_.push_back({entry->first, line});
    if (spellings_.size() > max_file_classes) {
      return file_error(path_, line, "there are more than ", max_file_classes,
                        " different labels; is this the label column?");
    }
    add_spelling(entry->second);
    return {};
  }

  /// Adds a row with the label of an earlier one.
  void repeat(Index row) { add_spelling(rows_[static_cast<std::size_t>(row)]); }

  [[nodiscard]] Index rows() const { return std::ssize(rows_); }

  /// Sets the table's labels and class names. Classes in its schema keep their numbers.
  Status finish(const TableOptions& options, Table& table) {
    std::vector<std::string>& names = table.schema.class_names;
    for (const std::string& value : options.unlabeled_values) {
      table.schema.unlabeled_values.push_back(value);
    }
    std::vector<std::string> fresh = name_classes(options, table);
    SEMISUP_TRY(check_new_classes(fresh, options, table));
    if (!names.empty() && !fresh.empty()) {
      table.notes.push_back(sentence("Classes that training did not have: ", listed(fresh), "."));
    }
    names.insert(names.end(), fresh.begin(), fresh.end());
    std::map<std::string_view, int> numbers;
    for (const std::string& name : names) numbers.emplace(name, static_cast<int>(numbers.size()));
    std::vector<Label> labels;
    labels.reserve(spellings_.size());
    for (const Spelling& spelling : spellings_) {
      labels.push_back(spelling.name.empty() ? Label{} : numbers[spelling.name]);
    }
    table.labels.reserve(rows_.size());
    for (const int row : rows_) table.labels.push_back(labels[static_cast<std::size_t>(row)]);
    table.class_names = names;
    const auto labeled = rows() - std::ranges::count(table.labels, Label{});
    if (fresh.size() > 20 && 2 * std::ssize(fresh) > labeled) {
      table.notes.push_back(
          sentence("There are ", fresh.size(), " classes among ", labeled,
                   " labels; check that these are classes, not ids or measurements."));
    }
    return {};
  }

 private:
  struct Spelling {
    std::string text;
    std::int64_t first_line{};
    std::int64_t rows{};
    /// Its class; empty for none.
    std::string name{};
  };

  void add_spelling(int position) {
    ++spellings_[static_cast<std::size_t>(position)].rows;
    rows_.push_back(position);
  }

  /// Gives each spelling its class, and returns the classes that the schema lacks, in order.
  std::vector<std::string> name_classes(const TableOptions& options, Table& table) {
    std::vector<std::string> known = table.schema.class_names;
    std::ranges::sort(known);
    std::map<std::string, std::string> name_by_key;
    for (const std::string& name : known) name_by_key.emplace(label_key(name), name);
    std::vector<std::string> unlabeled_keys{""};
    for (const std::string& value : table.schema.unlabeled_values) {
      unlabeled_keys.push_back(label_key(value));
    }
    // A class is named by its most frequent spelling.
    std::multimap<std::int64_t, Spelling*, std::greater<>> by_rows;
    for (Spelling& spelling : spellings_) by_rows.emplace(spelling.rows, &spelling);
    std::vector<std::string> fresh;
    std::vector<std::string> merged;
    for (const auto& [rows, spelling] : by_rows) {
      const std::string& text = spelling->text;
      const std::string key = label_key(text);
      if (contains(unlabeled_keys, key)) continue;
      const bool is_known = std::ranges::binary_search(known, text);
      if (is_known || contains(options.class_values, text)) {
        spelling->name = text;
      } else if (!name_by_key.contains(key) && (means_missing(key) || means_unlabeled(key))) {
        table.notes.push_back(sentence("The label ", in_quotes(text), " is read as no label, in ",
                                       counted(rows, "row"),
                                       "; if it is a class, name it with --class-value."));
      } else {
        spelling->name = name_by_key.try_emplace(key, text).first->second;
        if (spelling->name != text) merged.push_back(text);
      }
      if (!is_known && spelling->name == text) fresh.push_back(text);
    }
    if (!merged.empty()) {
      table.notes.push_back(sentence("Read as other spellings of a class: ", listed(merged),
                                     "; --class-value keeps a label apart."));
    }
    std::ranges::sort(fresh, class_name_less);
    return fresh;
  }

  /// -1 is a class beside 1 alone, and on a scale that goes lower.
  static bool is_placeholder_number(std::string_view key, std::span<const std::string> keys) {
    if (key != "-1") return key == "-99" || key == "-999" || key == "-9999";
    return !contains(keys, "-2") && std::ranges::any_of(keys, [](const std::string& other) {
      return other != "-1" && other != "1";
    });
  }

  Status check_new_classes(std::span<const std::string> fresh, const TableOptions& options,
                           Table& table) {
    static constexpr std::array<std::string_view, 9> doubtful_words{
        "-", "--", ".", "??", "none", "unknown", "missing", "tbd", "todo"};
    std::vector<std::string> keys = table.schema.class_names;
    keys.insert(keys.end(), fresh.begin(), fresh.end());
    std::ranges::transform(keys, keys.begin(), label_key);
    for (const std::string& name : fresh) {
      const std::string key = label_key(name);
      if (contains(options.class_values, name) || contains(options.class_values, key)) continue;
      const bool is_placeholder = is_placeholder_number(key, keys);
      // LIBSVM has no way to leave a label out, and -1 is its usual name for a class.
      if (is_placeholder && table.schema.format != TableFormat::libsvm) {
        const Spelling& spelling = spellings_[static_cast<std::size_t>(positions_[name])];
        return file_error(path_, spelling.first_line, "the label ", in_quotes(name),
                          " may mean that a row has none; say which with --unlabeled-value=", key,
                          " or --class-value=", excerpt(name, 40));
      }
      if (is_placeholder || contains(doubtful_words, key)) {
        table.notes.push_back(sentence("The label ", in_quotes(name),
                                       " is learned as a class; if a label means that a row has "
                                       "none, name it with --unlabeled-value."));
      }
    }
    return {};
  }

  std::filesystem::path path_;
  std::unordered_map<std::string, int> positions_;
  std::vector<Spelling> spellings_;
  /// Positions in `spellings_`.
  std::vector<int> rows_;
};

}  // namespace semisup::detail
