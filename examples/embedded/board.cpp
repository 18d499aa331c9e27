// Starts a Cortex-M4F, and talks to QEMU or a debugger through Arm's semihosting calls.
#include "board.hpp"

#include <algorithm>

// From board.ld.
extern "C" char stack_begin[], stack_end[], data_begin[], data_end[], data_in_flash[], bss_begin[],
    bss_end[];

namespace {

enum Call : std::uint8_t { write_text = 0x04, exit_with_status = 0x20 };

void call_host(Call call, const void* argument) {
  asm volatile("mov r0, %0; mov r1, %1; bkpt 0xAB" ::"r"(int{call}), "r"(argument)
               : "r0", "r1", "memory");
}

[[noreturn]] void stop(int status) {
  constexpr int application_exit = 0x20026;
  const int reason[] = {application_exit, status};
  for (;;) call_host(exit_with_status, reason);
}

[[noreturn]] void fault() {
  board::write("fault\n");
  stop(2);
}

constexpr char unused_stack = 0x5A;

[[noreturn, gnu::noinline]] void run_and_stop() {
  const semisup::Status status = board::run();
  if (!status) board::print("error: ", status.error().message());
  const char* deepest =
      std::find_if(stack_begin, stack_end, [](char byte) { return byte != unused_stack; });
  board::print("stack: ", stack_end - deepest, " of ", stack_end - stack_begin, " bytes");
  stop(status && deepest != stack_begin ? 0 : 1);
}

}  // namespace

void board::write(const char* text) { call_host(write_text, text); }

/// The C library's would raise a signal, and link malloc for that.
extern "C" void abort() { fault(); }

extern "C" [[noreturn]] void reset() {
  constexpr std::uintptr_t coprocessor_access = 0xE000ED88;
  constexpr std::uint32_t allow_fpu = 0xFU << 20U;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a hardware register.
  *reinterpret_cast<volatile std::uint32_t*>(coprocessor_access) = allow_fpu;
  asm volatile("dsb; isb" ::: "memory");
  std::copy_n(data_in_flash, data_end - data_begin, data_begin);
  std::fill(bss_begin, bss_end, 0);
  constexpr int in_use = 256;
  std::fill_n(stack_begin, stack_end - stack_begin - in_use, unused_stack);
  run_and_stop();
}

/// Reset, the non-maskable interrupt, and the hard fault that every other fault becomes.
[[gnu::section(".vectors"), gnu::used]] void (*const vectors[])() = {reset, fault, fault};
