// Decides which loops of a lowered graph can run several iterations at once, one in each lane of a vector.
//
// LLVM vectorizes only loops that cannot leave early, and so none that checks for a hole or an overflow. Such a loop
// gets a vector copy in front of it, which holds its stores back until the end of each round. If any lane would fail a
// guard, leave the loop, take a rare path or touch what another lane stores, the round is dropped with nothing done,
// and the original loop goes on from there. That also serves for the last few iterations.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "ir/schedule.h"

namespace shoal::ir {

// How a value differs from each lane to the next: by a constant, which is 0 if it is the same in all, or in any way.
using Stride = std::optional<int64_t>;

// A phi that only gathers a result, so that each lane can gather its own.
struct Reduction {
  enum class Kind : uint8_t {
    Associative,  // The order does not matter.
    IntegerSum,   // Nor here, while the lanes stay too small to overflow or to be rounded.
    OrderedSum,   // Of doubles. Each round adds its lanes up in order.
    Extreme,      // Replaced by each value that is less, or each that is greater.
  };

  const Node* phi;
  Kind kind;
  Op op;  // What combines two lanes.
};

struct VectorPlan {
  Stride stride_of(const Node* node) const {
    const auto found = strides.find(node);
    return found == strides.end() ? 0 : found->second;
  }
  bool runs(const Block* block) const { return std::ranges::count(blocks, block) != 0; }

  const Loop* loop;
  std::vector<const Block*> blocks;  // In order, without the rare ones.
  std::unordered_set<const Block*> in_every_lane;
  std::unordered_map<const Node*, Stride> strides;  // Of the nodes in those blocks.
  std::vector<const Node*> counters;                // The phis that step by an invariant.
  std::vector<Reduction> reductions;
  uint32_t widest_bytes = 4;  // Of the values that differ by lane.
};

// None unless the pipeline had `vectorize`. Loops that LLVM can vectorize are left to it.
std::vector<VectorPlan> plan_vector_loops(Graph& graph, const Schedule& schedule);

}  // namespace shoal::ir
