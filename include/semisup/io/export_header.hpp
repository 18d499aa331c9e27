#pragma once

#include <semisup/exported.hpp>
#include <semisup/io/cpp_text.hpp>
#include <semisup/io/load_model.hpp>

namespace semisup {

namespace saved {

/// Writes the constants of a sound file's model, and then `model`, which refers to them.
class Exporter {
 public:
  Exporter(const Contents& contents, const std::filesystem::path& path) : reader_{contents, path} {}

  Result<std::string> operator()() {
    if (type_at("fit") == Format<LayerList>::type) return network(read<LayerList>("fit"));
    const auto scaler = read<Scaler>("fit.scaler");
    if (std::ssize(scaler.feature_views()) != scaler.shape.size()) {
      return refusal("scales its rows to unit length; train it with --scaling whole");
    }
    std::string at = "fit.model";
    for (;;) {
      const std::string type = type_at(at);
      if (type == Format<KernelSvmModel>::type) {
        if (read<std::optional<NystromMap>>(at + ".map")) return refusal("has an RBF kernel");
        at += ".svm";
      } else if (type == Format<Learned<LinearModel>>::type) {
        const auto present = read<std::vector<int>>(at + ".present");
        if (std::ssize(present) != read<int>(at + ".class_count")) return refusal("lacks a class");
        at += ".fitted";
      } else if (type == Format<LayerList>::type) {
        if (!is_identity(scaler)) return refusal("scales its network's input twice");
        return network(read<LayerList>(at));
      } else if (type == Format<LinearModel>::type) {
        auto model = read<LinearModel>(at);
        model.scores.weights *= model.sharpness;
        return scores(scaler, model.scores, {});
      } else if (type == Format<MixtureModel<GaussianComponents>>::type) {
        return mixture(scaler, at);
      } else {
        return refusal("is of the kind '" + type + "'");
      }
    }
  }

 private:
  template <class T>
  T read(const std::string& name) {
    T value{};
    reader_(name, value);
    return value;
  }

  std::string type_at(const std::string& name) { return read<std::string>(name + ".type"); }

  static Error refusal(const std::string& reason) {
    return invalid_option("this model ", reason,
                          ". Export takes a network, a linear model, or one diagonal Gaussian or "
                          "multinomial for each class");
  }

  static bool is_identity(const Scaler& scaler) {
    return std::ranges::all_of(scaler.columns, [&](const ColumnRule& column) {
      return column.offset == 0 && column.factor * scaler.views[column.view].factor == 1 &&
             std::isinf(column.low) && std::isinf(column.high);
    });
  }

  static Result<std::string> floats(std::string_view name, const std::vector<float>& values) {
    if (!std::ranges::all_of(values, is_finite)) return refusal("has a weight that is not finite");
    return cpp_text::array("float", name, values);
  }

  static Result<std::string> network(const LayerList& list) {
    auto [steps, layout] = place(list, false);
    auto weights = filled(layout.weights() + ExportedNetwork<1>::spare_weights, 0.F);
    for (std::size_t at = 0; at < steps.size(); ++at) {
      for_each_array(list.layers[at], steps[at],
                     [&](const float* values, Index count, Index offset) {
                       std::copy_n(values, count, weights.begin() + offset);
                     });
    }
    const Result<std::string> values = floats("weights", weights);
    SEMISUP_TRY(values);
    return detail::sentence(
        cpp_text::array("semisup::ChannelStatistics", "channels", list.channels),
        cpp_text::array("semisup::Operation", "layers", steps), *values,
        "inline constexpr semisup::ExportedNetwork<", steps.size(), "> model{",
        cpp_text::of(list.shape), ", classes, channels, layers, weights};\n");
  }

  Result<std::string> mixture(const Scaler& scaler, const std::string& at) {
    if (read<int>(at + ".per_class") > 1) return refusal("has several components for a class");
    GaussianComponents parts;
    if (type_at(at + ".components") == Format<GaussianComponents>::type) {
      parts = read<GaussianComponents>(at + ".components");
    } else {
      parts.of_values = read<MultinomialMixture::Components>(at + ".components").log_likelihood;
    }
    if (!parts.whitenings.empty()) {
      return refusal("has full or tied covariances; train it with --covariance diagonal");
    }
    const auto log_shares = read<Eigen::RowVectorXf>(at + ".log_shares");
    add_scaled(parts.of_values.bias(), log_shares.data(), log_shares.size(), 1);
    if (parts.of_squares.outputs > 0) {
      add_scaled(parts.of_values.bias(), parts.of_squares.bias(), log_shares.size(), 1);
    }
    return scores(scaler, parts.of_values, parts.of_squares);
  }

  static std::vector<float> first_rows(const AffineMap& map, Index rows) {
    std::vector<float> values;
    for (Index row = 0; row < rows; ++row)
      values.insert(values.end(), row_of(map.weights, row), row_of(map.weights, row) + map.outputs);
    return values;
  }

  static Result<std::string> scores(Scaler scaler, const AffineMap& linear,
                                    const AffineMap& squares) {
    for (ColumnRule& column : scaler.columns) column.factor *= scaler.views[column.view].factor;
    const Result<std::string> of_values =
        floats("of_values", first_rows(linear, linear.inputs() + 1));
    const Result<std::string> of_squares =
        floats("of_squares", first_rows(squares, squares.inputs()));
    SEMISUP_TRY(first_error(of_values, of_squares));
    const auto matrix = [&](std::string_view name, Index rows) {
      return detail::sentence(", {", name, ", ", rows, ", ", linear.outputs, "}");
    };
    return detail::sentence(
        cpp_text::array("semisup::ColumnRule", "columns", scaler.columns), *of_values, *of_squares,
        "inline constexpr semisup::ExportedScores model{\n    ", cpp_text::of(scaler.shape),
        ", classes, {columns", matrix("of_values", linear.inputs() + 1),
        of_squares->empty() ? "" : matrix("of_squares", squares.inputs()), "}};\n");
  }

  Reader reader_;
};

/// What each of a row's values must be, for a model that was trained on a table.
inline std::vector<std::string> feature_names(const TableSchema& schema) {
  std::vector<std::string> names;
  for (const ColumnSchema& column : schema.columns) {
    for (const std::string& value : column.values)
      names.push_back(column.name + (column.kind == ColumnKind::text ? " has " : " = ") + value);
    if (column.kind != ColumnKind::number) continue;
    names.push_back(column.name + (column.origin != 0 ? " - " + cpp_text::of(column.origin) : ""));
  }
  return names;
}

}  // namespace saved

/// Gives a C++ header that holds a saved model as constant data, in the namespace `name`.
inline Result<std::string> export_header(const std::filesystem::path& path,
                                         const std::string& name) {
  const auto is_word = [](char letter) {
    return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
  };
  if (name.empty() || (name[0] >= '0' && name[0] <= '9') || !std::ranges::all_of(name, is_word)) {
    return invalid_option("the namespace must be letters, digits and _, and start with no digit");
  }
  const Result<saved::Contents> contents = saved::ContentsReader::read(path, "model");
  SEMISUP_TRY(contents);
  const Result<LoadedModel> model = saved::model_in(*contents, path, EigenCpu{});
  SEMISUP_TRY(model);
  const Result<std::string> constants = saved::Exporter{*contents, path}();
  SEMISUP_TRY(constants);
  const ModelInfo& info = model->info();
  return detail::sentence(
      "// Written by `semisup export`.\n#pragma once\n\n#include "
      "<semisup/exported.hpp>\n\nnamespace ",
      name, " {\n\n", cpp_text::array("const char*", "class_names", info.class_names),
      info.schema
          ? cpp_text::array("const char*", "feature_names", saved::feature_names(*info.schema))
          : "",
      cpp_text::array("int", "classes", model->classes()), *constants, "\n}  // namespace ", name,
      "\n");
}

}  // namespace semisup
