#pragma once

#define OMPI_SKIP_MPICXX 1
#define MPICH_SKIP_MPICXX 1
#include <mpi.h>

#include <cstdio>
#include <limits>
#include <optional>
#include <semisup/core/ranks.hpp>
#include <semisup/core/stopwatch.hpp>
#include <vector>

namespace semisup {

/// The ranks of `world` that share this one's machine.
inline Share neighbors_in(MPI_Comm world) {
  MPI_Comm machine{};
  Share neighbors;
  MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &neighbors.rank);
  MPI_Comm_size(machine, &neighbors.ranks);
  MPI_Comm_free(&machine);
  return neighbors;
}

/// Every call starts with a small *meeting*, where each rank says what it is about to do. A rank
/// that has failed comes to the next meeting to say so, whichever call the others are in, and so
/// none waits for it forever. MPI's own errors end the job, as they do by default.
class MpiLink final : public Link {
 public:
  MpiLink(MPI_Comm world, Share place) : world_{world}, depth_{++open_links()} {
    share = place;
    if (meet(Call::open, 0)) local_rank = neighbors_in(world).rank;
  }

  ~MpiLink() override { --open_links(); }

  Status agree(const Status& own, std::uint64_t token) override {
    meet(Call::agree, token, own);
    return status_;
  }

  [[nodiscard]] Status status() const override { return status_; }

  void broadcast(std::span<std::byte> bytes, int from) override {
    if (!meet(Call::broadcast, bytes.size())) return;
    in_pieces(bytes, [&, this](std::byte* data, int count) {
      MPI_Bcast(data, count, MPI_BYTE, from, world_);
    });
  }

  void sum(std::span<float> values) override { sum(values, Call::sum_floats, MPI_FLOAT); }
  void sum(std::span<double> values) override { sum(values, Call::sum_doubles, MPI_DOUBLE); }

  void start_sum(std::span<float> values) override {
    if (!status_) return;
    in_pieces(values, [this](float* data, int count) {
      // In place, Open MPI takes three times as long.
      if (terms_.size() == sums_.size()) terms_.emplace_back();
      std::vector<float>& term = terms_[sums_.size()];
      term.assign(data, data + count);
      MPI_Iallreduce(term.data(), data, count, MPI_FLOAT, MPI_SUM, world_, &sums_.emplace_back());
    });
    // Most libraries move data only while they are being called.
    int done = 0;
    MPI_Testall(static_cast<int>(sums_.size()), sums_.data(), &done, MPI_STATUSES_IGNORE);
  }

  void finish_sums() override {
    MPI_Waitall(static_cast<int>(sums_.size()), sums_.data(), MPI_STATUSES_IGNORE);
    sums_.clear();
  }

  /// It meets the others until they finish too, since they may have inner jobs to leave first.
  Status finish(const Status& own) override {
    for (;;) {
      const Minutes minutes = hold_meeting(Call::finish, depth_, first_error(status_, own));
      status_ = first_error(status_, minutes.status);
      if (minutes.in_step || minutes.outermost_finish < depth_) return status_;
    }
  }

 private:
  enum class Call : std::uint8_t { open, agree, broadcast, sum_floats, sum_doubles, finish };

  struct Minutes {
    Status status;
    bool in_step;
    std::int64_t outermost_finish;
  };

  static int& open_links() {
    thread_local int count = 0;
    return count;
  }

  /// MPI counts in `int`.
  template <class T, class Body>
  static void in_pieces(std::span<T> values, const Body& body) {
    constexpr std::size_t piece = std::size_t{1} << 27U;
    for (std::size_t first = 0; first < values.size(); first += piece)
      body(values.data() + first, static_cast<int>(smaller(piece, values.size() - first)));
  }

  template <class T>
  void sum(std::span<T> values, Call call, MPI_Datatype type) {
    if (!meet(call, values.size())) return;
    in_pieces(values, [&, this](T* data, int count) {
      MPI_Allreduce(MPI_IN_PLACE, data, count, type, MPI_SUM, world_);
    });
  }

  /// Tells whether the call may go ahead.
  bool meet(Call call, std::uint64_t token, const Status& own = {}) {
    if (status_) status_ = hold_meeting(call, token, own).status;
    return static_cast<bool>(status_);
  }

  Minutes hold_meeting(Call call, std::uint64_t token, const Status& own) const {
    constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
    const auto plan = static_cast<std::int64_t>(token << 3U | static_cast<std::uint64_t>(call));
    std::array least{own ? none : share.rank, plan, ~plan, call == Call::finish ? depth_ : none};
    MPI_Request meeting{};
    MPI_Iallreduce(MPI_IN_PLACE, least.data(), least.size(), MPI_INT64_T, MPI_MIN, world_,
                   &meeting);
    if (!own) abort_unless_held(meeting, own.error());
    MPI_Wait(&meeting, MPI_STATUS_IGNORE);

    const auto [failed, least_plan, not_greatest_plan, outermost_finish] = least;
    Minutes minutes{{}, least_plan == ~not_greatest_plan, outermost_finish};
    if (failed != none) {
      minutes.status = error_of(static_cast<int>(failed), own);
    } else if (!minutes.in_step) {
      minutes.status = invalid_data(
          "the ranks are out of step; each must run the same program with the same data, options "
          "and seed");
    }
    return minutes;
  }

  [[nodiscard]] Error error_of(int rank, const Status& own) const {
    Error error = own ? Error{ErrorCode::backend} : own.error();
    MPI_Bcast(&error, sizeof error, MPI_BYTE, rank, world_);
    return rank == 0 ? error : Error{error.code(), "rank ", rank, ": ", error.message()};
  }

  /// After a GPU's failure in a step, the others wait inside NCCL and never come to a meeting.
  void abort_unless_held(MPI_Request& meeting, const Error& error) const {
    if (error.code() != ErrorCode::backend && error.code() != ErrorCode::out_of_memory) return;
    constexpr double patience_seconds = 20;
    for (const Stopwatch waited; waited.seconds() < patience_seconds;) {
      int held = 0;
      MPI_Test(&meeting, &held, MPI_STATUS_IGNORE);
      if (held != 0) return;
    }
    std::fprintf(stderr, "semisup: rank %d: %s\n", share.rank, error.message());
    MPI_Abort(world_, 1);
  }

  MPI_Comm world_;
  /// Jobs nest, as when self-training fits a network.
  std::int64_t depth_;
  Status status_;
  std::vector<MPI_Request> sums_;
  /// This rank's term of each. Their memory is kept from step to step.
  std::vector<std::vector<float>> terms_;
};

}  // namespace semisup
