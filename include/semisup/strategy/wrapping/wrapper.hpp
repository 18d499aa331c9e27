#pragma once

#include <semisup/classical/classical_family.hpp>
#include <semisup/model/logistic_regression.hpp>
#include <semisup/strategy/wrapping/network_classifier.hpp>

// What the strategies that wrap a classifier share.
namespace semisup::wrapper {

/// All but the model are for networks.
constexpr auto defaults() {
  return PolicySet{LogisticRegression{}, Sgd{}, CosineRate{}, StrongAugmentation{}};
}

template <class Model>
consteval bool check_model() {
  constexpr bool fits = NetworkModel<Model> || Classifier<Model>;
  static_assert(fits,
                "semisup: this strategy needs a network or a classifier, whose fit(examples) gives "
                "a Result with a model that has predict_proba(features).");
  return fits;
}

template <class... Policies>
consteval bool sets_network_options(const PolicySet<Policies...>* /*all*/) {
  return count_of_kind<OptimizerKind, Policies...> > 1 ||
         count_of_kind<ScheduleKind, Policies...> > 1 ||
         count_of_kind<AugmentationKind, Policies...> > 1;
}

template <class Policies>
consteval bool check() {
  constexpr bool used =
      has_network<Policies>() || !sets_network_options(static_cast<Policies*>(nullptr));
  static_assert(used,
                "semisup: an optimizer, schedule or augmentation is for a network, and this "
                "trainer has none; remove it.");
  return used && check_model<PolicyOf<Policies, ModelKind>>();
}

/// `model` as a classifier.
template <class Model, class Policies>
constexpr auto classifier(const Model& model, const Policies& policies) {
  if constexpr (NetworkModel<Model>) {
    return NetworkClassifier{Supervised{},
                             model,
                             policies.template get<OptimizerKind>(),
                             policies.template get<ScheduleKind>(),
                             policies.template get<AugmentationKind>(),
                             policies.template get<BackendKind>(),
                             policies.template get<CommunicatorKind>()};
  } else {
    return model;
  }
}

template <class Policies>
constexpr auto classifier(const Policies& policies) {
  return classifier(policies.template get<ModelKind>(), policies);
}

template <class Policies>
using FittedOf = FittedBy<decltype(classifier(std::declval<const Policies&>()))>;

/// A classifier may say that its fits take long, and wrappers then make fewer of them.
template <class Model>
constexpr bool is_slow([[maybe_unused]] const Model& model) {
  if constexpr (requires { model.is_slow(); }) return model.is_slow();
  return false;
}

}  // namespace semisup::wrapper
