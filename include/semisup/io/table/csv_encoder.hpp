#pragma once

#include <semisup/io/table/csv_memo.hpp>
#include <semisup/io/table/csv_numbers.hpp>
#include <semisup/io/table/csv_roles.hpp>
#include <semisup/io/table/sparse_rows.hpp>
#include <semisup/numeric/dense.hpp>

namespace semisup::detail {

inline bool is_bare_number(const ColumnSchema& column) {
  return column.kind == ColumnKind::number && column.unit.empty();
}

/// Turns rows into features as a schema says. Training and prediction both go through it.
class CsvEncoder {
 public:
  /// `sources` gives the position in the file of each of the schema's columns.
  CsvEncoder(const CsvFile& file, const TableSchema& schema, std::span<const std::size_t> sources,
             NumberStyle style)
      : file_{&file}, style_{style} {
    Index feature = 0;
    for (const ColumnSchema& column : schema.columns) {
      Column& state = columns_.emplace_back(Column{&column, sources[columns_.size()], feature});
      for (Index next = feature; const std::string& value : column.values) {
        state.features.emplace(value, next++);
      }
      feature += column.features();
    }
  }

  /// Calls `put(feature, value)` in rising order; the features that it skips are zero.
  template <class Put>
  Status encode(Cells cells, ParsedCells parsed, std::int64_t line, const Put& put) {
    for (Column& column : columns_) {
      const std::string_view& cell = cells[column.source];
      if (!std::isnan(parsed[column.source])) {
        put(column.first_feature, parsed[column.source]);
      } else if (column.schema->kind == ColumnKind::number) {
        double value = style_.plain(cell);
        if (!is_usable(value) || !column.schema->unit.empty()) {
          const Result<double> read = read_number(column, cell, line);
          SEMISUP_TRY(read);
          value = *read;
        }
        put(column.first_feature, static_cast<float>(value - column.schema->origin));
      } else if (column.schema->kind == ColumnKind::category) {
        const std::string level = label_key(cell);
        if (const auto found = column.features.find(level); found != column.features.end()) {
          put(found->second, 1.0F);
        } else if (!level.empty()) {
          column.replaced(line);
        }
      } else {
        encode_words(column, cell, put);
      }
    }
    return {};
  }

  void add_notes(std::vector<std::string>& notes) const {
    note_replaced(ColumnKind::number, "missing number", "the training mean", notes);
    note_replaced(ColumnKind::category, "unseen category value", "zeros", notes);
  }

 private:
  struct Column {
    const ColumnSchema* schema;
    std::size_t source;
    Index first_feature;
    std::unordered_map<std::string_view, Index> features{};
    std::int64_t replaced_cells{};
    std::int64_t first_replaced_line{};

    void replaced(std::int64_t line) {
      if (replaced_cells++ == 0) first_replaced_line = line;
    }
  };

  Result<double> read_number(Column& column, std::string_view cell, std::int64_t line) const {
    const auto refuse = [&](std::string_view cause) {
      return file_->error(line, in_quotes(cell), " in column ", in_quotes(column.schema->name),
                          cause);
    };
    const auto [kind, quantity] = style_.read(cell);
    if (kind == CellValue::Kind::missing) {
      column.replaced(line);
      return column.schema->fill;
    }
    if (kind == CellValue::Kind::text) {
      return refuse(
          " is not a number like the others; correct it or leave it empty, or give the "
          "column to --categories or --ignore");
    }
    if (kind == CellValue::Kind::other_decimal_mark) {
      return refuse(sentence(" does not go with the decimal mark '", std::string{style_.mark},
                             "'; correct it, or give --decimal-mark"));
    }
    if (!is_usable(quantity.value)) return refuse(" is infinite or beyond 1e30");
    if (quantity.unit != column.schema->unit && quantity.value != 0) {
      return refuse(
          " is not in the same unit as the others; correct it, or give the column to "
          "--categories or --ignore");
    }
    return quantity.value;
  }

  template <class Put>
  void encode_words(const Column& column, std::string_view cell, const Put& put) {
    words_.clear();
    for_each_word(cell, [&](const std::string& word) {
      const auto found = column.features.find(word);
      if (found != column.features.end()) words_.push_back(found->second);
    });
    std::ranges::sort(words_);
    for (auto word = words_.begin(); word != words_.end();) {
      const auto next = std::upper_bound(word, words_.end(), *word);
      put(*word, static_cast<float>(next - word));
      word = next;
    }
  }

  void note_replaced(ColumnKind kind, std::string_view what, std::string_view stand_in,
                     std::vector<std::string>& notes) const {
    std::vector<std::string> names;
    std::int64_t cells = 0;
    std::int64_t line = INT64_MAX;
    for (const Column& column : columns_) {
      if (column.schema->kind != kind || column.replaced_cells == 0) continue;
      names.push_back(column.schema->name);
      cells += column.replaced_cells;
      line = smaller(line, column.first_replaced_line);
    }
    if (cells == 0) return;
    notes.push_back(sentence("Used ", stand_in, " for ", counted(cells, what), " in ",
                             listed(names), ", first on line ", line, "."));
  }

  const CsvFile* file_;
  NumberStyle style_;
  std::vector<Column> columns_;
  std::vector<Index> words_;
};

/// Reads the file as CsvBatch::for_each_row() gives rows. Plain numbers are parsed on all threads.
Status for_each_parsed_row(const CsvFile& file, const TableSchema& schema, const ColumnRoles& roles,
                           NumberStyle style, const auto& body) {
  // NaN for a column whose text is needed.
  std::vector<double> origins(file.names().size(), NAN);
  std::vector<bool> is_used(origins.size());
  for (const auto& role : {roles.target, roles.id, roles.group}) {
    if (role) is_used[*role] = true;
  }
  for (std::size_t at = 0; const ColumnSchema& column : schema.columns) {
    const std::size_t source = roles.features[at++];
    origins[source] = is_bare_number(column) && !is_used[source] ? column.origin : NAN;
    is_used[source] = true;
  }
  const auto parse = [&](std::size_t column, std::string_view cell) {
    const double value = std::isnan(origins[column]) ? NAN : style.plain(cell);
    return is_usable(value) ? static_cast<float>(value - origins[column]) : NAN;
  };
  return file.for_each_batch<CsvBatch>(
      [&](CsvBatch& batch, Cells cells, std::int64_t line) {
        batch.add(cells, line, parse);
        return Status{};
      },
      [&](CsvBatch& batch) {
        const Status status = batch.for_each_row(body);
        batch.clear();
        return status;
      });
}

/// Reads `rows` rows into a table that has its schema, from the memo if there is one.
inline Status encode_csv(const CsvFile& file, std::optional<CsvMemo> memo, const ColumnRoles& roles,
                         NumberStyle style, Index rows, const TableOptions& options, Table& table) {
  const TableSchema& schema = table.schema;
  Matrix dense;
  SparseRows sparse;
  if (!schema.is_sparse) {
    SEMISUP_TRY(check_fits_in_memory(
        file.path(), static_cast<std::uint64_t>(rows * schema.features) * sizeof(float)));
    dense = large_matrix(rows, schema.features);
  }
  CsvEncoder encoder{file, schema, roles.features, style};
  LabelColumn labels{file.path()};
  const Error changed = file.error(0, "the file changed while it was being read");
  if (roles.id) table.ids.reserve(static_cast<std::size_t>(rows));
  const auto add_row = [&](Cells cells, ParsedCells parsed, std::int64_t line) -> Status {
    const Index row = labels.rows();
    if (row == rows) return changed;
    SEMISUP_TRY(roles.collect(cells, line, labels, table));
    if (schema.is_sparse) {
      SEMISUP_TRY(encoder.encode(cells, parsed, line,
                                 [&](Index at, float value) { sparse.add(at, value); }));
      return sparse.end_row(file.path(), line);
    }
    float* values = dense.row(row).setZero().data();
    return encoder.encode(cells, parsed, line,
                          [values](Index at, float value) { values[at] = value; });
  };
  SEMISUP_TRY(memo ? memo->drain(add_row)
                   : for_each_parsed_row(file, schema, roles, style, add_row));
  if (labels.rows() != rows) return changed;
  if (schema.is_sparse) {
    sparse.copy_to(table.features.emplace<SparseMatrix>(), schema.features);
  } else {
    table.features = std::move(dense);
  }
  if (schema.columns.back().block > 0) {
    for (const ColumnSchema& column : schema.columns) {
      table.views.insert(table.views.end(), static_cast<std::size_t>(column.features()),
                         column.block);
    }
  }
  encoder.add_notes(table.notes);
  return labels.finish(options, table);
}

}  // namespace semisup::detail
