#pragma once

#include <memory>
#include <semisup/core/communicator.hpp>

namespace semisup::test {

/// The first of some ranks that all give what it gives. It needs no MPI.
struct EchoLink final : Link {
  explicit EchoLink(Share place) { share = place; }

  Status agree(const Status& own, std::uint64_t /*token*/) override { return own; }
  [[nodiscard]] Status status() const override { return {}; }
  void broadcast(std::span<std::byte> /*bytes*/, int /*from*/) override {}
  void sum(std::span<float> values) override { multiply(values); }
  void sum(std::span<double> values) override { multiply(values); }
  void start_sum(std::span<float> values) override { multiply(values); }
  void finish_sums() override {}
  Status finish(const Status& own) override { return own; }

 private:
  template <class T>
  void multiply(std::span<T> values) const {
    for (T& value : values) value *= static_cast<T>(share.ranks);
  }
};

struct Echo {
  using Kind = CommunicatorKind;

  static Share share() { return {0, 2}; }
  static Result<std::unique_ptr<EchoLink>> open() { return std::make_unique<EchoLink>(share()); }
};

}  // namespace semisup::test
