// Telling the world about new graphs and new machine code.
#pragma once

#include <chrono>

#include "base/event_log.h"
#include "jit/x64/disassembler.h"

namespace shoal {
class Runtime;
}

namespace shoal::jit {

struct CompileJob;

// Makes the job list its graph after each pass, and its LLVM IR, if anyone listens for those.
void prepare_listing(Runtime& rt, CompileJob& job);
// Reports what the graph was built from.
void announce_graph(Runtime& rt, const CompileJob& job, bool is_awaited);
// For a job whose code has been installed.
void announce_code(Runtime& rt, const CompileJob& job);

// Reports the event, and serves --print-code and --perf. Finding its line takes time, so it is described only for
// those.
void announce_code(Runtime& rt, const std::function<event::Compiled()>& describe, const uint8_t* entry);

// If the disassembler cannot be loaded, the one line says why. Any thread may call it.
std::vector<MachineInstruction> disassemble(std::span<const uint8_t> code);

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace shoal::jit
