#pragma once

#include <semisup/projection/projection.hpp>
#include <semisup/strategy/consistency/guide.hpp>
#include <semisup/strategy/saas_rules.hpp>
#include <semisup/strategy/supervised.hpp>

namespace semisup::saas {

/// Where P starts.
enum class Start : std::uint8_t {
  labels,  ///< At the guesses of a network trained on the labels alone.
  random,  ///< At random, as in the paper.
};

/// Where dP is read.
enum class Evidence : std::uint8_t {
  clean,     ///< From one unaugmented pass at the end of a round, counted once for each epoch.
  training,  ///< From the training passes, as in the paper.
};

/// Saas's options with every default worked out.
struct Settings {
  int rounds;
  int epochs_per_round;
  int final_epochs;
  int batch;
  int labeled_batch;
  int steps_per_epoch;
  float posterior_rate;
  float labeled_weight;
  float tolerance;
  Start start;
  Evidence evidence;
  bool alternate;
};

template <class Search, class Final, class ProjectionRule, class Loss, class Guide>
struct Algorithm {
  enum Phase : std::uint8_t { starting, searching, learning };

  Problem problem;
  Settings settings;
  Search search;
  Final final;
  Supervised::Algorithm<Final> labels_only;
  ProjectionRule projection;
  Loss loss;
  Guide guide;

  struct Buffers {
    MatrixView<float> posterior_gradient;
    float* projection_workspace;
    consistency::Buffers guidance;
  };

  template <class Session>
  Status run(Session& session, const Buffers& own) const {
    if (problem.unlabeled == 0) return labels_only.run(session, {});
    const MatrixView<float> posterior = session.posterior();
    const MatrixView<float> gradient = own.posterior_gradient;
    session.state.add("posterior", posterior);
    session.state.add("posterior_gradient", gradient);
    guide.add_to(session.state, own.guidance);
    SEMISUP_TRY(session.start());
    const Counters& at = session.state.counters;

    if (at.phase == starting) {
      SEMISUP_TRY(start_posterior(session, own));
      session.next_phase();
    }

    // Phase I: find the labels under which a short training has the least loss.
    while (at.phase == searching) {
      if (at.step == 0) fill(session.engine, gradient.data, gradient.size(), 0.F);
      const bool clean = settings.evidence == Evidence::clean;
      const FitPosterior<Loss> fit{loss, posterior, gradient, clean ? 0 : per_row()};
      SEMISUP_TRY(train(session, own, search_round(at.round), search, fit));
      if (clean) read_clean_gradient(session, gradient);
      SEMISUP_TRY(step_posterior(session, own, at.round + 1));
      const double moved = session.sum_rows(posterior, MovedMass{gradient, posterior});
      const bool settled = moved < static_cast<double>(settings.tolerance) * problem.unlabeled;
      settled || at.round + 1 >= settings.rounds ? session.next_phase() : session.next_round();
    }

    // Phase II: learn the weights from those labels.
    SEMISUP_TRY(train(session, own, final_round(), final, FitLabels{posterior}));
    refresh_statistics(session);
    return {};
  }

  [[nodiscard]] constexpr Needs needs() const {
    const int rows = settings.alternate ? larger(settings.batch, settings.labeled_batch)
                                        : settings.batch + settings.labeled_batch;
    const int least =
        settings.alternate ? smaller(settings.batch, settings.labeled_batch) : settings.batch;
    const bool has_pool = problem.unlabeled > 0;
    return {.rows = larger(rows, labels_only.batch),
            .optimizer_slots = larger(Search::state_slots, Final::state_slots),
            .input_gradient = consistency::Hooks::needs_input_gradient(guide.method),
            .least_rows = has_pool ? smaller(least, labels_only.batch) : labels_only.batch,
            .pool_batch = has_pool ? settings.batch : 0};
  }

  template <class Engine>
  constexpr Buffers lay_out(const Site<Engine>& site) const {
    Arena& arena = site.memory.device;
    return {arena.take_matrix<float>(problem.own_unlabeled(), problem.classes),
            arena.take<float>(projection_workspace(projection)),
            guide.lay_out(arena, site.network.layout())};
  }

 private:
  [[nodiscard]] float per_row() const { return 1 / static_cast<float>(settings.batch); }

  template <class Session, class Descent, class UnlabeledLoss>
  Status train(Session& session, const Buffers& own, const Round& round, const Descent& descent,
               const UnlabeledLoss& unlabeled_loss) const {
    // A joint batch averages the two losses, so that its step is as long as a plain one.
    const float scale = settings.alternate ? 1 : 1 / (1 + settings.labeled_weight);
    const Part unlabeled_part{session.buffers.rows.unlabeled_list(), settings.batch, scale,
                              unlabeled_loss};
    const auto labeled_part =
        session.labeled_part(settings.labeled_batch, scale * settings.labeled_weight);
    return session.train(round, descent.schedule, [&] {
      if (settings.alternate) {
        guide.update(session, own.guidance, round.steps, descent.optimizer, unlabeled_part);
        session.update(descent.optimizer, labeled_part);
      } else {
        guide.update(session, own.guidance, round.steps, descent.optimizer, unlabeled_part,
                     labeled_part);
      }
    });
  }

  template <class Session>
  Status start_posterior(Session& session, const Buffers& own) const {
    const MatrixView<float> posterior = session.posterior();
    if (settings.start == Start::random) {
      session.engine.for_each_row(
          posterior.rows, posterior.columns,
          DrawPosterior{posterior, session.key(Purpose::posterior), problem.share});
    } else {
      SEMISUP_TRY(labels_only.train(session, "start", work_done(0)));
      read_clean_gradient(session, own.posterior_gradient);
    }
    return step_posterior(session, own, 0);
  }

  template <class Session>
  void refresh_statistics(Session& session) const {
    session.refresh_statistics(session.held_rows(), needs().rows);
  }

  template <class Session>
  void read_clean_gradient(Session& session, MatrixView<float> gradient) const {
    refresh_statistics(session);
    auto& model = session.buffers.model;
    const float factor = -static_cast<float>(settings.epochs_per_round) * per_row();
    model.for_each_batch(session.engine, session.input.samples,
                         session.buffers.rows.unlabeled_list(), [&](int first, int count) {
                           session.engine.for_each_element(
                               Index{count} * gradient.columns,
                               Scale{gradient[first].data, model.log_probabilities.device, factor});
                         });
  }

  /// P = project(P - eta_P * dP)
  template <class Session>
  Status step_posterior(Session& session, const Buffers& own, int round) const {
    const MatrixView<float> posterior = session.posterior();
    session.engine.for_each_element(
        posterior.size(),
        StepPosterior{posterior.data, own.posterior_gradient.data, settings.posterior_rate});
    return project(session.engine, projection,
                   {posterior, round, session.buffers.rows.label_shares.device,
                    own.projection_workspace, session.ranks()});
  }

  /// The share of all training rows that are done after the start and `rounds` rounds.
  [[nodiscard]] float work_done(int rounds) const {
    const auto real = [](int count) { return static_cast<float>(count); };
    const float start =
        settings.start == Start::labels ? real(labels_only.steps) * real(labels_only.batch) : 0;
    const float epoch =
        real(settings.steps_per_epoch) * real(settings.batch + settings.labeled_batch);
    const float round = epoch * real(settings.epochs_per_round);
    return (start + real(rounds) * round) /
           (start + real(settings.rounds) * round + epoch * real(settings.final_epochs));
  }

  [[nodiscard]] Round search_round(int round) const {
    return {"search",
            settings.rounds,
            settings.epochs_per_round * settings.steps_per_epoch,
            settings.steps_per_epoch,
            work_done(round),
            work_done(round + 1)};
  }

  [[nodiscard]] Round final_round() const {
    return {"final",
            1,
            settings.final_epochs * settings.steps_per_epoch,
            settings.steps_per_epoch,
            work_done(settings.rounds),
            1};
  }
};

}  // namespace semisup::saas
