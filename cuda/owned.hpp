#pragma once

#include <utility>

namespace semisup::cudnn {

/// Owns a handle. A destructor has no one to report to, so its status is dropped.
template <class Handle, auto Destroy>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { release(); }

  [[nodiscard]] Handle get() const { return handle_; }
  /// For the call that creates a new one.
  Handle* address() {
    release();
    return &handle_;
  }

 private:
  void release() {
    if (handle_ != nullptr) static_cast<void>(Destroy(std::exchange(handle_, nullptr)));
  }

  Handle handle_{};
};

}  // namespace semisup::cudnn
