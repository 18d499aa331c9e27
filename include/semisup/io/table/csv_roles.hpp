#pragma once

#include <semisup/io/table/csv_file.hpp>
#include <semisup/io/table/label_column.hpp>

// Which column of a CSV file plays which part.
namespace semisup::detail {

/// The folded names that the label column may have.
inline std::set<std::string> target_names(const TableOptions& options) {
  if (options.target) return {folded(*options.target)};
  return {"label", "labels", "class", "target"};
}

/// Finds columns by name: as written if possible, or else folded.
class ColumnFinder {
 public:
  explicit ColumnFinder(const CsvFile& file) : file_{&file} {
    for (const std::string& name : file.names()) columns_.emplace(folded(name), columns_.size());
  }

  [[nodiscard]] bool has(std::string_view name) const { return columns_.contains(folded(name)); }

  [[nodiscard]] Result<std::size_t> find(std::string_view name) const {
    std::vector<std::size_t> close;
    std::vector<std::size_t> exact;
    for (auto [entry, end] = columns_.equal_range(folded(name)); entry != end; ++entry) {
      (file_->names()[entry->second] == name ? exact : close).push_back(entry->second);
    }
    const std::vector<std::size_t>& matches = exact.empty() ? close : exact;
    if (matches.size() == 1) return matches[0];
    if (matches.empty())
      return error_with_columns(sentence("no column is named ", in_quotes(name)));
    return file_->error(file_->header_line(), "columns ", matches[0] + 1, " and ", matches[1] + 1,
                        " are both named ", in_quotes(name));
  }

  [[nodiscard]] Result<std::string> usual_target() const {
    std::vector<std::string> present;
    for (const std::string& name : target_names({})) {
      if (has(name)) present.emplace_back(name);
    }
    if (present.size() == 1) return present[0];
    return error_with_columns("name the label column with --target");
  }

 private:
  [[nodiscard]] Error error_with_columns(std::string_view cause) const {
    return file_->error(file_->header_line(), cause, "; the columns are ", listed(file_->names()));
  }

  const CsvFile* file_;
  std::multimap<std::string, std::size_t> columns_;
};

/// Positions in the file.
struct ColumnRoles {
  std::optional<std::size_t> target{};
  std::optional<std::size_t> id{};
  std::optional<std::size_t> group{};
  /// The source of each of the schema's columns.
  std::vector<std::size_t> features{};

  /// Adds a row's label, id and group.
  Status collect(Cells cells, std::int64_t line, LabelColumn& labels, Table& table) const {
    if (id) table.ids.emplace_back(cells[*id]);
    if (group) table.groups.emplace_back(cells[*group]);
    return labels.add(target ? cells[*target] : "", line);
  }
};

/// Finds the columns that are not features.
inline Result<ColumnRoles> find_roles(const ColumnFinder& finder, const TableOptions& options) {
  ColumnRoles roles;
  for (const auto& [name, role] : {std::pair{&options.target, &roles.target},
                                   {&options.id, &roles.id},
                                   {&options.group, &roles.group}}) {
    if (!*name) continue;
    const Result<std::size_t> column = finder.find(**name);
    SEMISUP_TRY(column);
    *role = *column;
  }
  return roles;
}

/// The same where there must be a label column, whose name goes into the table's schema.
inline Result<ColumnRoles> find_training_roles(const CsvFile& file, const ColumnFinder& finder,
                                               TableOptions options, Table& table) {
  const bool is_named = options.target.has_value();
  if (!is_named) {
    const Result<std::string> target = finder.usual_target();
    SEMISUP_TRY(target);
    options.target = *target;
  }
  Result<ColumnRoles> roles = find_roles(finder, options);
  SEMISUP_TRY(roles);
  table.schema.target = file.names()[roles->target.value_or(0)];
  if (!is_named)
    table.notes.push_back(
        sentence("The labels are in column ", in_quotes(table.schema.target), "."));
  return roles;
}

/// A column that may become features.
struct Candidate {
  std::size_t source{};
  /// Set if the user chose it.
  std::optional<ColumnKind> kind{};
  /// Its position in `TableOptions::views`.
  std::optional<int> view{};
};

/// The longest prefix wins.
inline std::optional<int> view_of(std::string_view name, std::span<const std::string> prefixes) {
  std::optional<int> best;
  std::size_t longest = 0;
  for (std::size_t view = 0; view < prefixes.size(); ++view) {
    const std::string prefix = folded(prefixes[view]);
    if (prefix.size() <= longest || !folded(name).starts_with(prefix)) continue;
    best = static_cast<int>(view);
    longest = prefix.size();
  }
  return best;
}

inline Result<std::vector<Candidate>> find_candidates(const CsvFile& file,
                                                      const ColumnFinder& finder,
                                                      const ColumnRoles& roles,
                                                      const TableOptions& options,
                                                      std::vector<std::string>& notes) {
  const std::vector<std::string>& names = file.names();
  std::vector<bool> is_taken(names.size());
  for (const auto& role : {roles.target, roles.id, roles.group}) {
    if (role) is_taken[*role] = true;
  }
  for (const std::string& name : options.ignore) {
    const Result<std::size_t> column = finder.find(name);
    SEMISUP_TRY(column);
    is_taken[*column] = true;
  }
  std::vector<std::optional<ColumnKind>> kinds(names.size());
  for (const auto& [chosen, kind] :
       {std::pair{&options.text, ColumnKind::text}, {&options.categories, ColumnKind::category}}) {
    for (const std::string& name : *chosen) {
      const Result<std::size_t> column = finder.find(name);
      SEMISUP_TRY(column);
      if (is_taken[*column] || kinds[*column].value_or(kind) != kind) {
        return file.error(0, "the options give column ", in_quotes(name), " two different uses");
      }
      kinds[*column] = kind;
    }
  }
  std::vector<Candidate> candidates;
  std::vector<std::string> in_no_view;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (is_taken[column]) continue;
    const std::optional<int> view = view_of(names[column], options.views);
    if (view || options.views.empty()) {
      candidates.push_back({column, kinds[column], view});
    } else {
      in_no_view.push_back(names[column]);
    }
  }
  if (!in_no_view.empty())
    notes.push_back(sentence("Left out ", listed(in_no_view), ": in no view."));
  return candidates;
}

}  // namespace semisup::detail
