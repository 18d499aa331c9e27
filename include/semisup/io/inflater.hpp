#pragma once

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <semisup/core/math.hpp>
#include <span>

namespace semisup::detail {

/// Unpacks deflated data as it arrives, and checks its checksum.
class Inflater {
 public:
  enum class Wrapper : std::uint8_t { gzip, zlib };
  enum class State : std::uint8_t { going, ended, cut_off, damaged };

  static constexpr std::uint8_t gzip_magic[] = {0x1F, 0x8B};

  explicit Inflater(Wrapper wrapper) : wrapper_{wrapper} {
    isal_inflate_init(&stream_);
    start_member();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  /// Fills `out`, unless the state changes first, and gives the count of bytes. `fetch(span)` does
  /// the same with packed bytes.
  std::size_t read(std::span<std::uint8_t> out, const auto& fetch) {
    std::size_t done = 0;
    while (done < out.size() && state_ == State::going) {
      // A member's end is told by the two bytes after it.
      if (stream_.avail_in < sizeof gzip_magic) refill(fetch);
      const bool has_input = stream_.avail_in > 0;
      stream_.next_out = &out[done];
      stream_.avail_out =
          static_cast<std::uint32_t>(smaller<std::size_t>(out.size() - done, 1U << 30U));
      advance();
      const auto made = static_cast<std::size_t>(stream_.next_out - &out[done]);
      const bool is_stuck = !has_input && made == 0 && stream_.block_state != ISAL_BLOCK_FINISH;
      if (is_stuck && state_ == State::going) state_ = State::cut_off;
      done += made;
    }
    return done;
  }

  [[nodiscard]] State state() const { return state_; }

 private:
  void start_member() {
    isal_inflate_reset(&stream_);
    isal_gzip_header_init(&header_);
    in_header_ = wrapper_ == Wrapper::gzip;
    stream_.crc_flag = in_header_ ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB;
  }

  void refill(const auto& fetch) {
    const std::uint32_t kept = stream_.avail_in;
    if (kept > 0) packed_[0] = *stream_.next_in;
    stream_.next_in = packed_.data();
    stream_.avail_in += static_cast<std::uint32_t>(fetch(std::span{packed_}.subspan(kept)));
  }

  void advance() {
    int code = ISAL_DECOMP_OK;
    if (stream_.block_state == ISAL_BLOCK_FINISH) {
      // Gzip files may be joined; anything else after one is ignored, as gzip does.
      if (wrapper_ == Wrapper::gzip && is_at_gzip_magic()) return start_member();
      state_ = State::ended;
    } else if (in_header_) {
      code = isal_read_gzip_header(&stream_, &header_);
      in_header_ = code == ISAL_END_INPUT;
    } else {
      code = isal_inflate(&stream_);
    }
    if (code != ISAL_DECOMP_OK && code != ISAL_END_INPUT) state_ = State::damaged;
  }

  [[nodiscard]] bool is_at_gzip_magic() const {
    return stream_.avail_in >= sizeof gzip_magic &&
           std::ranges::equal(std::span{stream_.next_in, sizeof gzip_magic}, gzip_magic);
  }

  Wrapper wrapper_;
  State state_{};
  bool in_header_{};
  isal_gzip_header header_{};
  inflate_state stream_{};
  std::array<std::uint8_t, 1U << 16U> packed_{};
};

}  // namespace semisup::detail
