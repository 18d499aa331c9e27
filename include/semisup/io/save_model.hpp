#pragma once

#include <semisup/io/model_info.hpp>
#include <semisup/io/saved/models.hpp>
#include <semisup/io/saved/safetensors.hpp>

namespace semisup {

/// Writes a fit or a fitted model, with its type. If `model` has a member
/// `write_to(ModelWriter&) const`, that is called instead; so it is for the models inside it.
template <class Model>
void write_model(ModelWriter& writer, const Model& model) {
  writer.put(model);
}

namespace detail {

inline Status save_written(const std::filesystem::path& path, ModelWriter& writer,
                           const ModelInfo& info) {
  SEMISUP_TRY(writer.status());
  std::vector<int> classes;
  saved::Reader{writer.contents(), path}("fit.classes", classes);
  if (classes.empty())
    return invalid_option("save_model takes a whole fit, not a model inside one");
  if (!info.names(classes)) {
    return invalid_option("class_names is indexed by class number, but has no entry for class ",
                          classes.back());
  }
  if (info.schema && !saved::Format<TableSchema>::is_sound(*info.schema)) {
    return invalid_option("the schema is not that of a table that was read");
  }
  writer.put(info);
  return saved::write_contents(path, "model", writer.contents());
}

}  // namespace detail

/// Writes what prediction needs as one safetensors file, which appears whole or not at all. `fit`
/// comes from a trainer, or has a write_to() that writes such a fit.
template <class Fit>
Status save_model(const std::filesystem::path& path, const Fit& fit, const ModelInfo& info = {}) {
  ModelWriter writer;
  writer("fit", fit);
  return detail::save_written(path, writer, info);
}

}  // namespace semisup
