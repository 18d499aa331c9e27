#pragma once

#include <semisup/io/model_info.hpp>
#include <semisup/io/saved/any_model.hpp>
#include <semisup/io/saved/safetensors.hpp>

namespace semisup {

/// A saved fit of any strategy. Copies share one model. Several threads may predict at once,
/// unless it holds a network.
class LoadedModel {
 public:
  LoadedModel(ModelInfo info, saved::AnyFit fit) : info_{std::move(info)}, fit_{std::move(fit)} {}

  [[nodiscard]] const ModelInfo& info() const { return info_; }
  /// The class numbers that had labels, in rising order. Columns of probabilities follow it.
  [[nodiscard]] std::span<const int> classes() const { return fit_.classes; }
  /// Of one sample.
  [[nodiscard]] Shape shape() const { return fit_.shape; }

  [[nodiscard]] Result<Matrix> predict_proba(const Samples& samples) const {
    return fit_.predict_proba(samples);
  }

  [[nodiscard]] Result<std::vector<int>> predict(const Samples& samples) const {
    const Result<Matrix> probabilities = predict_proba(samples);
    SEMISUP_TRY(probabilities);
    return picked(fit_.classes, best_columns(*probabilities));
  }

 private:
  ModelInfo info_;
  saved::AnyFit fit_;
};

namespace saved {

inline Result<LoadedModel> model_in(const Contents& contents, const std::filesystem::path& path,
                                    const NetworkBuilder& backend) {
  Reader reader{contents, path};
  reader.networks = &backend;
  ModelInfo info;
  AnyFit fit;
  reader.get(info);
  reader("fit", fit);
  reader.require(info.names(fit.classes), "has a class without a name");
  SEMISUP_TRY(reader.status());
  return LoadedModel{std::move(info), std::move(fit)};
}

}  // namespace saved

/// `backend` is any backend policy, such as Cudnn{}; the model's networks run there.
inline Result<LoadedModel> load_model(const std::filesystem::path& path,
                                      const saved::NetworkBuilder& backend = EigenCpu{}) {
  const ThreadScope threads{backend.threads};
  const Result<saved::Contents> contents = saved::ContentsReader::read(path, "model");
  SEMISUP_TRY(contents);
  return saved::model_in(*contents, path, backend);
}

}  // namespace semisup
