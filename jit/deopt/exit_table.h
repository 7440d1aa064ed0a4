// How to rebuild interpreter frames at each exit of a graph, in terms that every back end shares. A back end only says
// where it left each live value.
#pragma once

#include <unordered_map>
#include <vector>

#include "ir/schedule.h"

namespace shoal::jit {

struct ValueRecipe {
  enum class Source : uint8_t { Constant, Live, Cell };

  Source source;
  ir::Rep rep;
  uint64_t payload;  // The bits, an index among the live values, or a virtual cell's identity.
};

struct CellRecipe {
  ir::Layout layout;
  std::vector<ValueRecipe> fields;
};

struct FrameRecipe {
  ir::Frame frame;
  std::vector<ValueRecipe> registers;
};

// One frame state. All guards that share it share one exit.
struct ExitRecipe {
  std::vector<FrameRecipe> frames;  // Outermost first.
  std::vector<CellRecipe> cells;
};

struct GuardRecord {
  ir::Origin origin;
  ir::ExitReason reason;
  bool was_hoisted;
  uint32_t exit;
};

// The part that outlives the graph.
struct ExitTable {
  std::vector<ExitRecipe> exits;
  std::vector<GuardRecord> guards;
  std::vector<ir::Origin> calls;
};

// The table, and how it relates to the graph.
struct ExitPlanning {
  ExitPlanning(const ir::Graph& graph, const ir::Schedule& schedule);

  ExitTable table;
  // For each exit, the values to keep. The back end passes the number of the guard before them.
  std::vector<std::vector<const ir::Node*>> live_values;
  // Of a guard or an Exit in `guards`, and of a call in `calls`.
  ir::NodeMap<uint32_t> numbers;
};

// Where a live value is when its exit is taken.
struct Location {
  enum class Kind : uint8_t { Constant, Register, Stack };

  Kind kind;
  uint16_t dwarf_register;  // For Stack, the one that `value` is an offset from.
  int64_t value;
};

}  // namespace shoal::jit
