#pragma once

#include <semisup/io/saved/archive.hpp>
#include <semisup/io/table/types.hpp>

namespace semisup {

/// What a model's file holds beside the fit. Text may be any bytes.
struct ModelInfo {
  std::string strategy{};
  /// Indexed by class number; may be empty.
  std::vector<std::string> class_names{};
  /// For read_table_like(), if the model was trained on a table.
  std::optional<TableSchema> schema{};

  /// Whether each of these rising class numbers has a name, or none has.
  [[nodiscard]] bool names(std::span<const int> classes) const {
    return class_names.empty() || saved::rise_below(classes, std::ssize(class_names));
  }

  bool operator==(const ModelInfo&) const = default;
};

namespace saved {

template <>
struct Format<TableSchema> {
  template <class Archive>
  static void fields(Archive& archive, TableSchema& schema) {
    archive("format", schema.format);
    archive("features", schema.features);
    member_array(archive, "names", schema.columns, &ColumnSchema::name);
    member_array(archive, "kinds", schema.columns, &ColumnSchema::kind);
    member_array(archive, "blocks", schema.columns, &ColumnSchema::block);
    member_array(archive, "origins", schema.columns, &ColumnSchema::origin);
    member_array(archive, "fills", schema.columns, &ColumnSchema::fill);
    member_array(archive, "units", schema.columns, &ColumnSchema::unit);
    for (int at = 0; ColumnSchema& column : schema.columns) {
      archive("values." + std::to_string(at++), column.values);
    }
    archive("target", schema.target);
    archive("id", schema.id);
    archive("class_names", schema.class_names);
    archive("unlabeled_values", schema.unlabeled_values);
    archive("first_index", schema.first_index);
    archive("is_sparse", schema.is_sparse);
    if constexpr (Archive::reads) archive.require(is_sound(schema), "does not describe a table");
  }

  static bool is_sound(const TableSchema& schema) {
    Index features = 0;
    for (const ColumnSchema& column : schema.columns) {
      if (column.kind > ColumnKind::text || column.block < 0) return false;
      features += column.features();
    }
    return schema.format <= TableFormat::npy &&
           (schema.format == TableFormat::libsvm || features == schema.features);
  }
};

template <>
struct Format<ModelInfo> {
  static void fields(auto& archive, ModelInfo& info) {
    archive("strategy", info.strategy);
    archive("class_names", info.class_names);
    archive("schema", info.schema);
  }
};

}  // namespace saved

}  // namespace semisup
