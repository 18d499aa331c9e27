#pragma once

#include <functional>
#include <memory>
#include <semisup/core/communicator.hpp>

namespace cli {

using namespace semisup;

/// The communicator of every trainer: the processes that were started together, or this one alone.
struct Processes {
  using Kind = CommunicatorKind;

  Share place{};

  [[nodiscard]] Share share() const { return place; }
  [[nodiscard]] bool is_first() const { return place.rank == 0; }
  [[nodiscard]] Result<std::unique_ptr<Link>> open() const;
};

/// Runs `work` in each process. Only the first prints, and so only it calls `report`, with the
/// first error among them. Gives the exit status.
int run_processes(const std::function<Status(Processes)>& work, int (*report)(const Status&));

}  // namespace cli
