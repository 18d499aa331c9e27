#pragma once

#include <semisup/core/policy_set.hpp>
#include <semisup/core/ranks.hpp>

namespace semisup {

/// The default communicator: this process trains alone.
struct SingleProcess {
  using Kind = CommunicatorKind;

  static constexpr Share share() { return {}; }
};

/// A communicator's `share()` gives its rank and their count. Its `open()` gives a Result with a
/// smart pointer to a Link, which is null if the rank is alone. This gives what `job(ranks)` does:
/// a Result, which holds the same error on all ranks if any has one.
template <class Communicator, class Job>
auto with_ranks([[maybe_unused]] const Communicator& communicator, const Job& job)
    -> decltype(job(Ranks{})) {
  if constexpr (std::same_as<Communicator, SingleProcess>) {
    return job(Ranks{});
  } else {
    const auto link = communicator.open();
    SEMISUP_TRY(link);
    auto result = job(Ranks{link->get()});
    if (*link) SEMISUP_TRY((*link)->finish(first_error(result)));
    return result;
  }
}

/// Whether a trainer may have several ranks. Code under it is compiled only for such a trainer.
template <class Policies>
inline constexpr bool is_distributed =
    !std::same_as<PolicyOf<Policies, CommunicatorKind>, SingleProcess>;

/// A strategy says so with `static constexpr bool distributes = true`.
template <class Strategy>
inline constexpr bool can_distribute = requires { requires Strategy::distributes; };

}  // namespace semisup
