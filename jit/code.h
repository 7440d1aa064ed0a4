// A piece of optimized code, from the moment that its graph is built.
#pragma once

#include "jit/backend.h"
#include "jit/builder/build_graph.h"
#include "jit/code_space.h"
#include "jit/signature.h"

namespace shoal::jit {

class CodeRegistry;

class Code final : public Dependent, public std::enable_shared_from_this<Code> {
 public:
  enum class State : uint8_t {
    Compiling,
    Installed,
    Discarded,    // No new call enters it, but those under way may finish.
    Invalidated,  // Those under way leave it too, as soon as control comes back to them.
  };

  Code(std::shared_ptr<CodeRegistry> registry, Tier tier, uint64_t serial)
      : serial(serial), tier(tier), registry_(std::move(registry)) {}
  ~Code() override;

  void invalidate(std::string_view reason) override;
  // While it is running, it keeps all its constants alive. Otherwise it keeps no object, and is
  // invalidated when one of them dies.
  void trace(gc::Visitor& visitor) const;
  void trace_weakly(gc::Visitor& visitor) const;
  void prune(gc::WeakVisitor& visitor);

  FunctionInfo* function() const { return functions[0]; }
  event::Place place() const;
  bool contains(const void* address) const {
    return static_cast<size_t>(static_cast<const uint8_t*>(address) - machine.entry) <= machine.size;
  }

  // Null unless an exit, or a call that may run JavaScript, returns to this address.
  const ExitSite* exit_at(const void* return_address) const;
  const CallReturn* call_at(const void* return_address) const;

  // The calls that are under way at an instruction, innermost first.
  std::vector<FrameSummary> frames_at(ir::Origin origin) const;

  const uint64_t serial;
  const Tier tier;
  State state = State::Compiling;
  Convention convention = Convention::Generic;
  Signature signature;  // Under the direct convention.
  std::optional<bytecode::Offset> loop_header;

  HeatCounters counters;

  Function* sample = nullptr;  // The model of its function's closures.
  std::vector<Cell*> constants;
  std::vector<FunctionInfo*> functions;  // For each inlining.
  std::vector<ir::Origin> call_sites;    // Likewise: where it was inlined.

  ExitTable exits;
  MachineCode machine;  // With its sites in order.
  std::unique_ptr<CodeBlock> block;
  // By the return address that each stands in for.
  std::map<const void*, std::unique_ptr<CodeBlock>> invalidation_stubs;

 private:
  std::shared_ptr<CodeRegistry> registry_;
};

}  // namespace shoal::jit
