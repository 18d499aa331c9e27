#pragma once

#include <semisup/classical/propagation.hpp>
#include <semisup/io/saved/arrays.hpp>
#include <semisup/io/saved/network.hpp>
#include <semisup/model/multinomial_mixture.hpp>
#include <semisup/strategy/cluster_then_label.hpp>
#include <semisup/strategy/co_training.hpp>
#include <semisup/strategy/graph_smoothing.hpp>
#include <semisup/strategy/tsvm.hpp>

// The fields of each classical model, and what its prediction relies on.
namespace semisup::saved {

template <class Fitted>
struct Format<Learned<Fitted>> {
  static constexpr std::string_view type = "learned";

  static void fields(auto& archive, Learned<Fitted>& model) {
    archive("class_count", model.class_count);
    archive("present", model.present);
    archive("fitted", model.fitted);
  }
  static bool fits(const Learned<Fitted>& model, Signature wanted) {
    const Signature inner{wanted.inputs, wanted.sparse, std::ssize(model.present)};
    return model.class_count == wanted.outputs && rise_below(model.present, model.class_count) &&
           (model.fitted ? saved::fits(*model.fitted, inner) : inner.outputs == 1);
  }
};

template <>
struct Format<LinearModel> {
  static constexpr std::string_view type = "linear";

  static void fields(auto& archive, LinearModel& model) {
    archive("scores", model.scores);
    archive("sharpness", model.sharpness);
  }
  static bool fits(const LinearModel& model, Signature wanted) {
    return saved::fits(model.scores, wanted);
  }
};

template <>
struct Format<GaussianComponents> {
  static constexpr std::string_view type = "gaussian";

  template <class Archive>
  static void fields(Archive& archive, GaussianComponents& parts) {
    archive("whitenings", parts.whitenings);
    const int width = parts.whitenings.empty() ? 0 : parts.whitenings.front().outputs;
    int columns = width;
    unpadded(archive, "centers", parts.centers, columns);
    if constexpr (Archive::reads) archive.require(columns == width, "has centers of another width");
    archive("constants", parts.constants);
    archive("of_values", parts.of_values);
    archive("of_squares", parts.of_squares);
  }
  static bool fits(const GaussianComponents& parts, Signature wanted) {
    if (parts.whitenings.empty()) {
      return saved::fits(parts.of_values, wanted) && saved::fits(parts.of_squares, wanted);
    }
    return parts.centers.rows() == wanted.outputs &&
           std::ssize(parts.constants) == wanted.outputs &&
           std::ranges::all_of(parts.whitenings, [&](const AffineMap& map) {
             return saved::fits(map, {wanted.inputs, wanted.sparse, wanted.inputs});
           });
  }
};

template <>
struct Format<MultinomialMixture::Components> {
  static constexpr std::string_view type = "multinomial";

  static void fields(auto& archive, MultinomialMixture::Components& parts) {
    archive("log_likelihood", parts.log_likelihood);
  }
  static bool fits(const MultinomialMixture::Components& parts, Signature wanted) {
    return saved::fits(parts.log_likelihood, wanted);
  }
};

template <class Components>
struct Format<MixtureModel<Components>> {
  static constexpr std::string_view type = "mixture";

  static void fields(auto& archive, MixtureModel<Components>& model) {
    archive("components", model.components);
    archive("log_shares", model.log_shares);
    archive("per_class", model.per_class);
  }
  static bool fits(const MixtureModel<Components>& model, Signature wanted) {
    const Index count = model.log_shares.size();
    return count > 0 && count == wanted.outputs * model.per_class &&
           saved::fits(model.components, {wanted.inputs, wanted.sparse, count});
  }
};

template <>
struct Format<GaussianClusters::Fitted> {
  static constexpr std::string_view type = "gaussian-clusters";

  static void fields(auto& archive, GaussianClusters::Fitted& clusters) {
    archive("mixture", clusters.mixture);
  }
  /// Its outputs are the components of a single class.
  static bool fits(const GaussianClusters::Fitted& clusters, Signature wanted) {
    return clusters.mixture.per_class == wanted.outputs &&
           saved::fits(clusters.mixture, {wanted.inputs, wanted.sparse, 1});
  }
};

template <class Fit>
struct Format<FittedNetwork<Fit>> {
  static void fields(ModelWriter& writer, const FittedNetwork<Fit>& model) {
    writer.put(*model.network);
  }
};

template <class Fitted>
struct Format<ViewModel<Fitted>> {
  static void fields(auto& archive, ViewModel<Fitted>& model) {
    archive("columns", model.columns);
    archive("learned", model.learned);
  }
  static bool fits(const ViewModel<Fitted>& model, Signature wanted) {
    return !model.columns.empty() && rise_below(model.columns, wanted.inputs) &&
           saved::fits(model.learned, {std::ssize(model.columns), wanted.sparse, wanted.outputs});
  }
};

template <class First, class Second>
struct Format<TwoViewModel<First, Second>> {
  static constexpr std::string_view type = "two-view";

  static void fields(auto& archive, TwoViewModel<First, Second>& model) {
    archive("first", model.first);
    archive("second", model.second);
    archive("shares", model.shares);
  }
  static bool fits(const TwoViewModel<First, Second>& model, Signature wanted) {
    return saved::fits(model.first, wanted) && saved::fits(model.second, wanted) &&
           model.shares.size() == wanted.outputs;
  }
};

template <class Clusters, class Fitted>
struct Format<Clustering<Clusters, Fitted>> {
  static void fields(auto& archive, Clustering<Clusters, Fitted>& clustering) {
    archive("clusters", clustering.clusters);
    archive("local", clustering.local);
  }
  static bool fits(const Clustering<Clusters, Fitted>& clustering, Signature wanted) {
    return saved::fits(clustering.clusters,
                       {wanted.inputs, wanted.sparse, std::ssize(clustering.local)}) &&
           std::ranges::all_of(clustering.local, [&](const auto& local) {
             return !local || saved::fits(*local, wanted);
           });
  }
};

template <class Clusters, class Fitted>
struct Format<ClusteredModel<Clusters, Fitted>> {
  static constexpr std::string_view type = "clustered";

  static void fields(auto& archive, ClusteredModel<Clusters, Fitted>& model) {
    archive("global", model.global);
    archive("clusterings", model.clusterings);
  }
  static bool fits(const ClusteredModel<Clusters, Fitted>& model, Signature wanted) {
    return saved::fits(model.global, wanted) && !model.clusterings.empty() &&
           std::ranges::all_of(model.clusterings,
                               [&](const auto& one) { return saved::fits(one, wanted); });
  }
};

template <>
struct Format<KernelSvmModel> {
  static constexpr std::string_view type = "kernel-svm";

  static void fields(auto& archive, KernelSvmModel& model) {
    archive("map", model.map);
    archive("svm", model.svm);
  }
  static bool fits(const KernelSvmModel& model, Signature wanted) {
    if (!model.map) return saved::fits(model.svm, wanted);
    const int width = model.map->whitening.outputs;
    return saved::fits(*model.map, {wanted.inputs, wanted.sparse, width}) &&
           saved::fits(model.svm, {width, false, wanted.outputs});
  }
};

template <>
struct Format<propagation::Model> {
  static constexpr std::string_view type = "propagation";

  static void fields(auto& archive, propagation::Model& model) {
    archive("search", model.search);
    archive("probabilities", model.probabilities);
  }
  static bool fits(const propagation::Model& model, Signature wanted) {
    return saved::fits(model.search, {wanted.inputs, wanted.sparse, model.probabilities.rows()}) &&
           model.probabilities.cols() == wanted.outputs;
  }
};

template <class Fitted>
struct Format<SmoothedModel<Fitted>> {
  static constexpr std::string_view type = "smoothed";

  static void fields(auto& archive, SmoothedModel<Fitted>& model) {
    archive("search", model.search);
    archive("alpha", model.step.alpha);
    archive("max_entries", model.step.max_entries);
    archive("smoothed", model.smoothed);
    archive("learned", model.learned);
  }
  static bool fits(const SmoothedModel<Fitted>& model, Signature wanted) {
    return saved::fits(model.search, {wanted.inputs, wanted.sparse, model.smoothed.rows()}) &&
           model.step.max_entries >= 1 && saved::fits(model.smoothed, wanted) &&
           saved::fits(model.learned, wanted);
  }
};

template <class Model>
struct Format<ClassicalFit<Model>> {
  static constexpr std::string_view type = "classical";

  static void fields(ModelWriter& writer, const ClassicalFit<Model>& fit) {
    parts(writer, fit.parts());
  }

  static void parts(auto& archive, auto& parts) {
    archive("classes", parts.classes);
    archive("scaler", parts.scaler);
    archive("model", parts.model);
  }
};

}  // namespace semisup::saved
