// What turns a lowered graph into machine code.
#pragma once

#include <functional>
#include <string>

#include "base/listings.h"
#include "base/result.h"
#include "ir/vector_plan.h"
#include "jit/deopt/exit_table.h"

namespace shoal::jit {

// Two views of the same memory.
struct CodeMemory {
  const uint8_t* start = nullptr;  // Null if there is no room.
  uint8_t* writable = nullptr;
};

struct BackendInput {
  const ir::Graph& graph;
  const ir::Schedule& schedule;
  const ExitPlanning& exits;
  std::span<const ir::VectorPlan> vector_plans;
  // An exit calls this with every register as it is, and returns what it leaves in the exit's result register.
  const void* exit_stub;
  // For one call, which gives memory that is aligned to 64 bytes.
  std::function<CodeMemory(size_t bytes)> allocate;
  bool verify;
  // If not null, gets the back end's own intermediate form.
  std::string* listing;
  // Whether to fill in MachineCode::ranges.
  bool maps_code = false;
  // If not null, gets that form line by line. Needs maps_code.
  std::vector<shoal::listing::LlvmLine>* llvm_lines = nullptr;
  // If not null, the passes of its own that it is to run.
  const std::string* own_passes = nullptr;
};

struct ExitSite {
  uint32_t return_offset;  // Like all offsets here, from the entry.
  uint16_t result_register;
  std::vector<Location> locations;  // The guard's number, then the live values.
};

struct CallReturn {
  uint32_t return_offset;
  uint32_t call;  // In ExitTable::calls.
};

struct MachineCode {
  const uint8_t* entry = nullptr;
  size_t size = 0;
  std::vector<ExitSite> exit_sites;
  std::vector<CallReturn> call_returns;
  std::vector<listing::CodeRange> ranges;
};

// The node may be null.
inline listing::CodeRange range_from(size_t start, const ir::Node* node) {
  if (!node) return {.start = static_cast<uint32_t>(start)};
  return {
      static_cast<uint32_t>(start), static_cast<uint32_t>(node->id()), {node->origin.inlining, node->origin.offset}};
}

class Backend {
 public:
  virtual ~Backend() = default;
  virtual tl::expected<MachineCode, std::string> compile(const BackendInput& input) = 0;
  // What is wrong with this value of BackendInput::own_passes, if anything.
  virtual std::string check_passes(const std::string& /*passes*/) { return ""; }
};

// The one function that the LLVM module exports.
inline constexpr const char* kMakeBackendSymbol = "shoal_make_backend";
using MakeBackend = Backend* (*)();

}  // namespace shoal::jit
