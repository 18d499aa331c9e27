#pragma once

#include <semisup/core/ranks.hpp>

#include "errors.hpp"
#include "owned.hpp"

#ifdef SEMISUP_NCCL
#include <nccl.h>
#endif

namespace semisup::cudnn {

#ifdef SEMISUP_NCCL

inline Status checked(ncclResult_t code, const char* task) {
  if (code == ncclSuccess) return {};
  return library_error(false, "NCCL", task, ncclGetErrorString(code));
}

/// Sums between the ranks' GPUs.
class Nccl {
 public:
  Status join(Link& link) {
    ncclUniqueId id{};
    const bool first = link.share.rank == 0;
    SEMISUP_TRY(link.agree(first ? checked(ncclGetUniqueId(&id), "start") : Status{}, 0));
    link.broadcast(std::as_writable_bytes(std::span{&id, 1}), 0);
    SEMISUP_TRY(link.status());
    return checked(ncclCommInitRank(ranks_.address(), link.share.ranks, id, link.share.rank),
                   "join the ranks, which each need a GPU of their own");
  }

  Status sum(float* values, Index count, cudaStream_t stream) const {
    return checked(ncclAllReduce(values, values, static_cast<std::size_t>(count), ncclFloat,
                                 ncclSum, ranks_.get(), stream),
                   "sum across the ranks");
  }

 private:
  /// Unlike ncclCommDestroy, this waits for no other rank, which may have failed or kept its fit.
  Owned<ncclComm_t, ncclCommAbort> ranks_;
};

#else

struct Nccl {
  static Status join(Link& /*link*/) { return missing(); }
  static Status sum(float* /*values*/, Index /*count*/, cudaStream_t /*stream*/) {
    return missing();
  }

  static Error missing() {
    return invalid_option("several GPUs need NCCL, and this build found none; see docs/mpi.md");
  }
};

#endif

}  // namespace semisup::cudnn
