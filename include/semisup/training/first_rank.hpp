#pragma once

#include <semisup/training/run_state.hpp>
#include <semisup/training/shared_rows.hpp>

namespace semisup {

/// Runs the observers on the first rank alone, and shows them the state of a single process. The
/// other ranks do as it asks in the meantime, so no observer has to know of them.
template <class Engine>
class FirstRank final : StateRelay {
 public:
  FirstRank(Ranks ranks, const Problem& problem, Engine& engine, RunState<Engine>& state)
      : ranks_{ranks}, problem_{problem}, engine_{engine}, state_{state} {}

  template <class Notify>
  Status run(const Notify& notify) {
    Status status;
    if (ranks_.is_first()) {
      state_.relay_through(this, problem_.unlabeled);
      status = notify();
      state_.relay_through(nullptr, 0);
      ask({});
    } else {
      for (Request request; (request = ask({})).action != Request::done;) {
        request.action == Request::read ? gather(request.array, nullptr)
                                        : scatter(request.array, nullptr);
      }
    }
    ranks_.broadcast(&state_.counters, 1);
    return ranks_.agree(first_error(engine_.status(), status));
  }

 private:
  struct Request {
    enum Action : std::uint8_t { done, read, write };
    Action action{done};
    std::size_t array{};
  };

  Request ask(Request request) const { return ranks_.value_of(0, request); }

  void read(std::size_t number, float* to) override {
    const auto& array = state_.arrays()[number];
    if (array.row_width == 0) return engine_.download(to, array.data, array.count);
    ask({Request::read, number});
    gather(number, to);
  }

  [[nodiscard]] Status status() const override { return ranks_.status(); }

  void write(std::size_t number, const float* from) override {
    ask({Request::write, number});
    scatter(number, from);
  }

  void gather(std::size_t number, float* to) {
    const auto& array = state_.arrays()[number];
    std::vector<float> own = filled(array.count, 0.F);
    engine_.download(own.data(), array.data, array.count);
    if (!ranks_.agree(engine_.status())) return;
    gather_rows(ranks_, problem_.share, problem_.unlabeled, array.row_width, own.data(), to);
  }

  void scatter(std::size_t number, const float* from) {
    const auto& array = state_.arrays()[number];
    std::vector<float> own = filled(array.count, 0.F);
    if (array.row_width > 0) {
      scatter_rows(ranks_, problem_.share, problem_.unlabeled, array.row_width, from, own.data());
    } else {
      if (ranks_.is_first()) std::copy_n(from, array.count, own.data());
      ranks_.broadcast(own.data(), array.count);
    }
    engine_.upload(array.data, own.data(), array.count);
  }

  Ranks ranks_;
  const Problem& problem_;
  Engine& engine_;
  RunState<Engine>& state_;
};

}  // namespace semisup
