// How one engine is set up. The shell's flags map onto these.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/tier.h"
#include "gc/options.h"

namespace shoal {

namespace jit {
struct Experiment;
}

struct Options {
  // Tiers
  std::array<bool, kTierCount> tiers = {true, true, true, true};
  Tier max_tier = Tier::Llvm;
  bool jitless = false;
  bool eager = false;
  bool predictable = false;
  std::array<std::optional<uint32_t>, kTierCount> thresholds;  // Calls before a function moves to each tier.
  std::optional<uint32_t> osr_percentage;

  // Look
  bool print_ast = false;
  bool print_bytecode = false;
  bool print_feedback = false;
  std::optional<std::string> print_ir;  // A pass, "all", or empty for the final graph.
  bool print_llvm = false;
  bool print_code = false;
  std::optional<std::string> filter;

  // Experiment
  std::vector<std::string> disabled_passes;
  std::shared_ptr<jit::Experiment> experiment;  // Null for the defaults.
  bool perf = false;

  // Check
  bool verify = false;
  uint32_t stress_gc = 0;
  uint32_t stress_deopt = 0;

  // Memory
  std::optional<size_t> max_old_space_bytes;
  std::optional<size_t> max_semi_space_bytes;
  gc::Switches collector;
  size_t stack_bytes = size_t{4} << 20;
  size_t code_space_bytes = size_t{256} << 20;

  bool allow_natives_syntax = false;

  bool uses(Tier tier) const {
    return tiers[static_cast<size_t>(tier)] && tier <= (jitless ? Tier::Interpreter : max_tier);
  }
  bool passes_filter(std::string_view function) const { return !filter || *filter == function; }
};

}  // namespace shoal
