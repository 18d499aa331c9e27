#pragma once

#include <semisup/core/ranks.hpp>
#include <semisup/data/digest.hpp>
#include <semisup/numeric/owned_samples.hpp>
#include <semisup/training/fit_options.hpp>

// From all the rows of a data set to one rank's share, and back.
namespace semisup {

/// The rows that a rank trains on, rising: the labeled ones, and its share of the others.
inline std::vector<int> held_rows(Share share, std::span<const Label> labels) {
  std::vector<int> rows;
  for (int row = 0, member = 0; row < std::ssize(labels); ++row) {
    if (labels[row] || share.holds(member++)) rows.push_back(row);
  }
  return rows;
}

/// Calls `body(rows, values)` for runs of the pool short enough for one message, with zeros.
template <class Body>
void for_each_message(int pool, int width, const Body& body) {
  in_blocks({0, pool}, larger((1 << 20) / width, 1), [&](Range rows) {
    Matrix values = Matrix::Zero(rows.size(), width);
    body(rows, values);
  });
}

/// Fills `all`, which has `width` values for each of `pool` unlabeled rows, from every rank's
/// `own`. A rank that has no use for them gives null.
inline void gather_rows(Ranks ranks, Share share, int pool, int width, const float* own,
                        float* all) {
  for_each_message(pool, width, [&](Range rows, Matrix& values) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (share.holds(row))
        std::copy_n(std::exchange(own, own + width), width, row_of(values, row - rows.begin));
    }
    ranks.sum(values.data(), values.size());
    if (all != nullptr) std::copy_n(values.data(), values.size(), all + rows.begin * width);
  });
}

/// The reverse, from the first rank's `all`.
inline void scatter_rows(Ranks ranks, Share share, int pool, int width, const float* all,
                         float* own) {
  for_each_message(pool, width, [&](Range rows, Matrix& values) {
    if (ranks.is_first()) std::copy_n(all + rows.begin * width, values.size(), values.data());
    ranks.broadcast(values.data(), values.size());
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (share.holds(row)) own = std::copy_n(row_of(values, row - rows.begin), width, own);
    }
  });
}

/// One rank's rows as a data set of their own.
class HeldRows {
 public:
  /// It copies them out, unless `given` is that share already.
  HeldRows(const Dataset& given, Share share) : given_{given}, share_{share} {
    const std::vector<int> rows = held_rows(share, given.labels);
    labels_ = picked(given.labels, rows);
    samples_ = given.samples.rows == std::ssize(rows) ? OwnedSamples{given.samples}
                                                      : select_rows(given.samples, rows);
  }

  [[nodiscard]] Dataset dataset() const {
    return {samples_.view, labels_, given_.validation, given_.views};
  }

  /// Of what all ranks must have in common.
  [[nodiscard]] std::uint64_t common_digest(const FitOptions& options) const {
    Digest digest;
    digest.add_all_but_samples(given_);
    for (Index row = 0; row < samples_.view.rows; ++row) {
      if (labels_[row]) digest.add_row(samples_.view, row);
    }
    digest.add(options.seed);
    digest.add(view(options.initial_weights, Shape{}));
    return digest.value();
  }

  /// The whole data set's fingerprint(). The digest goes from rank to rank with the rows.
  [[nodiscard]] std::uint64_t whole_fingerprint(Ranks ranks) const {
    Digest digest;
    digest.add_size(std::ssize(given_.labels), samples_.view.shape);
    Share holder{0, share_.ranks, share_.lanes};
    for (Index member = 0, row = 0; const Label& label : given_.labels) {
      if (!label && !holder.holds(member++)) {
        digest = ranks.value_of(holder.rank, digest);
        holder.rank = (holder.rank + 1) % holder.ranks;
      }
      if (holder == share_) digest.add_row(samples_.view, row);
      if (label || holder == share_) ++row;
    }
    digest = ranks.value_of(holder.rank, digest);
    digest.add_all_but_samples(given_);
    return digest.value();
  }

 private:
  const Dataset& given_;
  Share share_;
  std::vector<Label> labels_;
  OwnedSamples samples_;
};

}  // namespace semisup
