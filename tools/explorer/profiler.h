// Turns outlines of the stack into a call tree, with the calls that were inlined.
#pragma once

#include "tools/explorer/sampler.h"

namespace shoal::explorer {

class Profiler {
 public:
  Profiler(const Runtime& rt, const Clock& clock, Run& run) : run_(run), sampler_(rt, clock) {}

  // Each of these takes the place of whatever was at its addresses before.
  void add_bytecode(Index function, std::span<const uint8_t> bytecode);
  void add_code(Index compile, const event::CodeMapped& code);

  // Moves the samples that have come in to the profile.
  void catch_up();
  // The engine's thread has been doing this since then, whatever was on its stack.
  void reassign(double since, Activity activity);

 private:
  struct Region {
    uintptr_t end;
    Index function;
    Index compile;  // None for bytecode.
    std::vector<listing::CodeRange> ranges;
    std::vector<uint32_t> exits;
  };
  struct Call {
    Index function;
    Tier tier;
    uint32_t offset;
  };

  void add_region(std::span<const uint8_t> bytes, Region region);
  std::vector<Call> calls_in(const StackOutline& outline) const;
  Index node_for(const Profile::Node& node);

  Run& run_;
  Sampler sampler_;
  std::map<uintptr_t, Region, std::greater<>> regions_;  // By start.
  std::map<Profile::Node, Index> node_indices_;
};

}  // namespace shoal::explorer
