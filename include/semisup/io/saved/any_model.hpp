#pragma once

#include <semisup/io/saved/models.hpp>

// Models whose types only the file knows.
namespace semisup::saved {

/// Holds whichever model the file names, behind the one function that its parent calls.
template <class Output>
struct Erased {
  std::function<Output(const Features&)> call{};
  std::function<bool(Signature)> fits{};
};

struct AnyModel : Erased<Result<Matrix>> {
  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return call(features);
  }
  static Result<Matrix> use(const auto& model, const Features& features) {
    return model.predict_proba(features);
  }
};

struct AnyComponents : Erased<Result<Matrix>> {
  [[nodiscard]] Result<Matrix> log_density(const Features& features) const {
    return call(features);
  }
  static Result<Matrix> use(const auto& components, const Features& features) {
    return components.log_density(features);
  }
};

struct AnyClusters : Erased<std::vector<int>> {
  [[nodiscard]] std::vector<int> assign(const Features& features) const { return call(features); }
  static std::vector<int> use(const auto& clusters, const Features& features) {
    return clusters.assign(features);
  }
};

/// The format of an `Any` that holds one of `Choices`.
template <class Any, class... Choices>
struct OneOf {
  static void fields(Reader& reader, Any& any) {
    std::string type;
    reader("type", type);
    const bool known = ((type == Format<Choices>::type && read<Choices>(reader, any)) || ...);
    reader.require(known, "has the unknown type " + detail::in_quotes(type));
  }

  static bool fits(const Any& any, Signature wanted) { return any.fits(wanted); }

 private:
  template <class Choice>
  static bool read(Reader& reader, Any& any) {
    const auto held = std::make_shared<Choice>();
    reader.get(*held);
    any.call = [held](const Features& features) { return Any::use(*held, features); };
    any.fits = [held](Signature wanted) { return saved::fits(*held, wanted); };
    return true;
  }
};

/// A network, whole or inside a classical model.
struct AnyNetwork {
  AnyFit fit;

  [[nodiscard]] Result<Matrix> predict_proba(const Features& features) const {
    return fit.predict_proba(features.samples());
  }
};

template <>
struct Format<AnyNetwork> {
  static constexpr std::string_view type = Format<LayerList>::type;

  static void fields(Reader& reader, AnyNetwork& network) {
    LayerList list;
    reader.get(list);
    if (!reader.status()) return;
    Result<AnyFit> built = reader.networks->build(list);
    if (!built) return reader.fail(built.error());
    network.fit = std::move(*built);
  }
  static bool fits(const AnyNetwork& network, Signature wanted) {
    return network.fit.shape.size() == wanted.inputs && !wanted.sparse &&
           std::ssize(network.fit.classes) == wanted.outputs;
  }
};

template <>
struct Format<AnyComponents>
    : OneOf<AnyComponents, GaussianComponents, MultinomialMixture::Components> {};

template <>
struct Format<AnyClusters> : OneOf<AnyClusters, Centers, GaussianClusters::Fitted> {};

template <>
struct Format<AnyModel>
    : OneOf<AnyModel, Learned<AnyModel>, LinearModel, MixtureModel<AnyComponents>, AnyNetwork,
            TwoViewModel<AnyModel, AnyModel>, ClusteredModel<AnyClusters, AnyModel>, KernelSvmModel,
            propagation::Model, SmoothedModel<AnyModel>> {};

template <>
struct Format<AnyFit> {
  static void fields(Reader& reader, AnyFit& fit) {
    std::string type;
    reader("type", type);
    if (type == Format<AnyNetwork>::type) {
      AnyNetwork network;
      reader.get(network);
      fit = std::move(network.fit);
    } else if (reader.require(type == Format<Classical>::type,
                              "has the unknown type " + detail::in_quotes(type))) {
      read_classical(reader, fit);
    }
  }

 private:
  using Classical = ClassicalFit<AnyModel>;

  static void read_classical(Reader& reader, AnyFit& fit) {
    Classical::Parts parts{{}, {}, {}, reader.networks->threads};
    Format<Classical>::parts(reader, parts);
    if (!reader.status()) return;
    const Shape shape = parts.scaler.shape;
    const Signature signature{std::ssize(parts.scaler.feature_views()), parts.scaler.sparse,
                              std::ssize(parts.classes)};
    if (reader.require(are_classes(parts.classes) && saved::fits(parts.model, signature),
                       "has parts whose sizes or indices do not fit together")) {
      fit = AnyFit::of(shape, Classical{std::move(parts)});
    }
  }
};

}  // namespace semisup::saved
