#include <semisup/semisup.hpp>

using namespace semisup;

/// Names a kind, and has nothing else that the kind needs.
template <class Claimed>
struct Hollow {
  using Kind = Claimed;
};
