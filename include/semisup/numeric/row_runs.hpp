#pragma once

#include <semisup/core/ranks.hpp>
#include <semisup/numeric/features.hpp>

// Work on rows that every rank holds is split into one run of them for each rank.
namespace semisup {

inline Range run_of(Share share, Index rows) {
  return {share.first_of(rows), share.first_of(rows) + share.size_of(rows)};
}

inline Range own_run(Ranks ranks, Index rows) { return run_of(ranks.share(), rows); }

inline Features own_run(Ranks ranks, const Features& features) {
  if (!ranks) return features;
  const Range own = own_run(ranks, features.rows());
  const std::vector<int> rows = counting(own.end);
  return features.select(std::span{rows}.subspan(own.begin));
}

/// Each rank has filled its own run of `values`, and gets the others.
template <class T>
void join_runs(Ranks ranks, T* values, Index rows, Index width = 1) {
  for (Share other{0, ranks.share().ranks}; other.rank < other.ranks; ++other.rank) {
    const Range run = run_of(other, rows);
    ranks.broadcast(values + run.begin * width, run.size() * width, other.rank);
  }
}

}  // namespace semisup
