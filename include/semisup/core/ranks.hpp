#pragma once

#include <semisup/core/result.hpp>
#include <span>

namespace semisup {

/// What a communicator opens for one job. All ranks make the same calls in the same order. Once
/// one has failed or fallen out of step, the calls do nothing, and status() tells why.
class Link {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  Share share{};
  /// Among the ranks on this machine.
  int local_rank{};

  /// Fails on all ranks if any gives an error, or if they differ in `token`.
  virtual Status agree(const Status& own, std::uint64_t token) = 0;
  [[nodiscard]] virtual Status status() const = 0;
  virtual void broadcast(std::span<std::byte> bytes, int from) = 0;
  /// In place. Every rank gets the same bits.
  virtual void sum(std::span<float> values) = 0;
  virtual void sum(std::span<double> values) = 0;
  /// Returns at once, and moves earlier sums along. It does not notice a rank that has failed, so
  /// nothing may fail between it and the last agree().
  virtual void start_sum(std::span<float> values) = 0;
  virtual void finish_sums() = 0;
  /// The last call, at whatever point a rank stops. All get the first error.
  virtual Status finish(const Status& own) = 0;
};

/// The ranks of a job, as one of them sees them. With no link it is alone, and its calls are free.
class Ranks {
 public:
  constexpr Ranks() = default;
  constexpr explicit Ranks(Link* link) : link_{link} {}

  /// Whether there are others.
  constexpr explicit operator bool() const { return link_ != nullptr; }
  /// Only if there are others.
  [[nodiscard]] Link& link() const { return *link_; }
  [[nodiscard]] Share share() const { return *this ? link_->share : Share{}; }
  [[nodiscard]] bool is_first() const { return share().rank == 0; }

  [[nodiscard]] Status status() const { return *this ? link_->status() : Status{}; }

  Status agree(const Status& own, std::uint64_t token = 0) const {
    return *this ? link_->agree(own, token) : own;
  }

  template <class T>
  void sum(T* values, Index count) const {
    if (*this) link_->sum(std::span{values, static_cast<std::size_t>(count)});
  }

  [[nodiscard]] double total(double own) const {
    sum(&own, 1);
    return own;
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void broadcast(T* values, Index count, int from = 0) const {
    const std::span all{values, static_cast<std::size_t>(count)};
    if (*this) link_->broadcast(std::as_writable_bytes(all), from);
  }

  /// The `value` that rank `from` gives.
  template <class T>
  [[nodiscard]] T value_of(int from, T value) const {
    broadcast(&value, 1, from);
    return value;
  }

  /// For a pass over rows that every rank has: too few are not worth a message.
  [[nodiscard]] Ranks for_rows(Index rows) const {
    return rows >= Index{32} * share().ranks ? *this : Ranks{};
  }

 private:
  Link* link_{};
};

}  // namespace semisup
