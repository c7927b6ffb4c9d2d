// The virtual board: the system under Verilator, reached only through its pins.
//
//   otbnkit-sim FIRMWARE.hex
//
// Standard input and output are the two wires of the UART. The clock stops while the busy LED is
// off and no byte is waiting. The program ends when standard input does, as it will if the parent
// is killed.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "Vsoc.h"

namespace {

constexpr unsigned kCyclesPerBit = SIM_CLOCK_HZ / SIM_BAUD;
constexpr unsigned kCyclesPerByte = 10 * kCyclesPerBit;
constexpr unsigned kResetCycles = 4;

// Cycles between looks at standard input and output.
constexpr unsigned kSliceCycles = 2048;

// Longer than the LED takes to show a byte that has just been sent.
constexpr unsigned kQuietCycles = 2 * kCyclesPerByte;

// Turns standard input into levels on the system's receive pin.
class Sender {
public:
  bool idle() const { return next_ == size_ && cycle_ == kCyclesPerByte; }

  // Takes more input once the last has gone. Returns false at its end.
  bool refill(bool wait) {
    pollfd input = {STDIN_FILENO, POLLIN, 0};
    if (next_ != size_ || poll(&input, 1, wait ? -1 : 0) <= 0) {
      return true;
    }
    const ssize_t count = read(STDIN_FILENO, bytes_.data(), bytes_.size());
    next_ = 0;
    size_ = count > 0 ? static_cast<size_t>(count) : 0;
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
  }

  bool tick() {
    if (cycle_ == kCyclesPerByte) {
      if (next_ == size_) {
        return true;
      }
      frame_ = 1U << 9 | static_cast<unsigned>(bytes_[next_++]) << 1;
      cycle_ = 0;
    }
    return (frame_ >> (cycle_++ / kCyclesPerBit) & 1) != 0;
  }

private:
  std::array<uint8_t, 16384> bytes_{};
  size_t next_ = 0;
  size_t size_ = 0;
  unsigned frame_ = 0;
  unsigned cycle_ = kCyclesPerByte;
};

// Turns levels on the system's transmit pin into standard output.
class Receiver {
public:
  void tick(bool level) {
    if (cycle_ == 0 && level) {
      return;
    }
    if (cycle_ % kCyclesPerBit == kCyclesPerBit / 2) {
      frame_ = frame_ >> 1 | static_cast<unsigned>(level) << 9;
    }
    if (++cycle_ == kCyclesPerByte) {
      bytes_.push_back(static_cast<uint8_t>(frame_ >> 1));
      cycle_ = 0;
    }
  }

  // Returns false if nobody is listening any more.
  bool flush() {
    size_t done = 0;
    while (done < bytes_.size()) {
      const ssize_t count = write(STDOUT_FILENO, &bytes_[done], bytes_.size() - done);
      if (count < 0 && errno != EINTR) {
        return false;
      }
      done += count > 0 ? static_cast<size_t>(count) : 0;
    }
    bytes_.clear();
    return true;
  }

private:
  std::vector<uint8_t> bytes_;
  unsigned frame_ = 0;
  unsigned cycle_ = 0;
};

void pulse_clock(Vsoc &soc) {
  soc.clk_i = 0;
  soc.eval();
  soc.clk_i = 1;
  soc.eval();
}

void run(Vsoc &soc) {
  soc.uart_rx_i = 1;
  soc.rst_i = 1;
  for (unsigned cycle = 0; cycle < kResetCycles; cycle++) {
    pulse_clock(soc);
  }
  soc.rst_i = 0;

  Sender sender;
  Receiver receiver;
  bool quiet = false;
  while (receiver.flush() && sender.refill(quiet)) {
    unsigned quiet_cycles = 0;
    for (unsigned cycle = 0; cycle < kSliceCycles && quiet_cycles < kQuietCycles; cycle++) {
      soc.uart_rx_i = sender.tick() ? 1 : 0;
      pulse_clock(soc);
      receiver.tick(soc.uart_tx_o != 0);
      quiet_cycles = soc.led_busy_o == 0 && sender.idle() ? quiet_cycles + 1 : 0;
    }
    quiet = quiet_cycles == kQuietCycles;
  }
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 2) {
    std::fputs("usage: otbnkit-sim FIRMWARE.hex (otbnkit starts this program itself)\n", stderr);
    return 2;
  }
  // The name that the RAM reads is fixed when the RTL is compiled, so it is that of a descriptor.
  const int firmware = open(argv[1], O_RDONLY);
  if (firmware < 0 || dup2(firmware, SIM_FIRMWARE_FD) < 0) {
    std::fprintf(stderr, "otbnkit-sim: cannot read %s: %s\n", argv[1], std::strerror(errno));
    return 2;
  }
  // Ctrl-C reaches the whole process group, and what it means is for the parent to decide. Other
  // signals must work even if the parent has blocked them.
  std::signal(SIGINT, SIG_IGN);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  Vsoc soc;
  run(soc);
  soc.final();
  return 0;
}
