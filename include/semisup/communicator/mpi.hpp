#pragma once

#include <cstdlib>
#include <memory>
#include <semisup/communicator/mpi_link.hpp>
#include <semisup/core/communicator.hpp>
#include <semisup/numeric/parallel.hpp>
#include <thread>

namespace semisup {

/// Trains across the ranks of an MPI communicator, and through NCCL between their GPUs. Every rank
/// calls fit() with the same data, options and seed, and gets the same fit or the same error.
struct Mpi {
  using Kind = CommunicatorKind;

  MPI_Comm world{MPI_COMM_WORLD};

  [[nodiscard]] Share share() const {
    Share place;
    if (!is_running()) return place;
    MPI_Comm_rank(world, &place.rank);
    MPI_Comm_size(world, &place.ranks);
    return place;
  }

  [[nodiscard]] Result<std::unique_ptr<Link>> open() const {
    if (!is_running()) return invalid_option("MPI is not running; make an MpiSession in main()");
    if (share().ranks == 1) return std::unique_ptr<Link>{};
    return std::unique_ptr<Link>{std::make_unique<MpiLink>(world, share())};
  }

 private:
  static bool is_running() {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started != 0 && ended == 0;
  }
};

/// Runs MPI for as long as it lives. A rank that leaves main() early ends the others' fits with an
/// error, where a bare MPI_Finalize would leave them waiting.
class MpiSession {
 public:
  MpiSession() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    share_cores();
    link_ = *Mpi{}.open();
  }

  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

  ~MpiSession() {
    static_cast<void>(finish({}));
    MPI_Finalize();
  }

  /// Waits for all ranks to finish their work, and gives the first error among them.
  Status finish(const Status& own) {
    const std::unique_ptr<Link> link = std::move(link_);
    return link ? link->finish(own) : own;
  }

 private:
  /// Threads spin while they wait, so ranks that each took every core would crawl.
  static void share_cores() {
    [[maybe_unused]] const int cores =
        static_cast<int>(std::thread::hardware_concurrency()) / neighbors_in(MPI_COMM_WORLD).ranks;
#ifdef _OPENMP
    if (std::getenv("OMP_NUM_THREADS") == nullptr)
      omp_set_num_threads(clamped(cores, 1, ThreadScope::threads()));
#endif
  }

  std::unique_ptr<Link> link_;
};

}  // namespace semisup
