#pragma once

#include <algorithm>
#include <semisup/core/result.hpp>

namespace semisup {

/// Reaches the other ranks' part of a state's arrays, which it knows by number.
class StateRelay {
 public:
  virtual void read(std::size_t array, float* to) = 0;
  virtual void write(std::size_t array, const float* from) = 0;
  [[nodiscard]] virtual Status status() const = 0;

 protected:
  ~StateRelay() = default;
};

/// One named array of a run's state, wherever the backend keeps it.
template <class T, class Engine>
class StateField {
 public:
  using Value = T;

  StateField(Engine* engine, T* data, Index count) : engine_{engine}, data_{data}, count_{count} {}
  StateField(StateRelay& relay, std::size_t array, Index count)
      : count_{count}, relay_{&relay}, array_{array} {}

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count_); }

  /// `to` has room for size() values.
  void read(T* to) const {
    if constexpr (std::same_as<T, float>) {
      if (relay_ != nullptr) return relay_->read(array_, to);
    }
    engine_ != nullptr ? engine_->download(to, data_, count_)
                       : void(std::copy_n(data_, count_, to));
  }

  void write(const T* from) const {
    if constexpr (std::same_as<T, float>) {
      if (relay_ != nullptr) return relay_->write(array_, from);
    }
    engine_ != nullptr ? engine_->upload(data_, from, count_)
                       : void(std::copy_n(from, count_, data_));
  }

 private:
  /// Null for a field in host memory.
  Engine* engine_{};
  T* data_{};
  Index count_;
  StateRelay* relay_{};
  std::size_t array_{};
};

}  // namespace semisup
