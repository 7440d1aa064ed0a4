#include "jit/function_record.h"

#include "jit/adapters.h"
#include "jit/code.h"

namespace shoal::jit {

Tier FunctionRecord::tier() const { return code ? code->tier : profiling_tier(); }

Tier FunctionRecord::tier_of_loop(bytecode::Offset header) const {
  const auto entry = loop_code.find(header);
  return entry == loop_code.end() ? profiling_tier() : entry->second->tier;
}

uint32_t FunctionRecord::loop_count(const FunctionInfo* function) const {
  if (!loop_count_) {
    loop_count_ = 0;
    bytecode::for_each_instruction(function->code->instructions, [&](bytecode::Instruction instruction) {
      *loop_count_ += instruction.opcode() == bytecode::Opcode::JumpLoop ? 1 : 0;
    });
  }
  return *loop_count_;
}

void FunctionRecord::connect(FunctionInfo* function) {
  code_age = 0;
  function->entry = baseline ? baseline->entry : function->runtime->interpreter_entry;
  function->direct_entry = direct_to_generic;
  const UnboxingAdapters adapters = adapters_for(signature.value_or(Signature()));
  function->unboxed_entry = adapters.unboxed_to_direct;
  if (!code) return;
  auto* entry = const_cast<uint8_t*>(code->machine.entry);
  if (code->convention != Convention::Direct) {
    function->entry = reinterpret_cast<Entry>(entry);
  } else if (code->signature.is_boxed()) {
    function->entry = generic_to_direct;
    function->direct_entry = reinterpret_cast<DirectEntry>(entry);
  } else {
    function->entry = adapters.generic_to_unboxed;
    function->direct_entry = adapters.direct_to_unboxed;
    function->unboxed_entry = entry;
  }
}

Signature FunctionRecord::signature_to_pass(FunctionInfo* function) {
  if (tier() == Tier::Llvm) return code->signature;
  if (!signature && calls_of(function) != 0) {
    signature = Signature::choose(function);
    function->unboxed_entry = adapters_for(*signature).unboxed_to_direct;
  }
  return signature_to_take();
}

void FunctionRecord::trace(gc::Visitor& visitor) {
  if (code) code->trace_weakly(visitor);
  for (const auto& [header, entry] : loop_code) entry->trace_weakly(visitor);
}

// Code that is invalidated leaves the record.
void FunctionRecord::prune(gc::WeakVisitor& visitor) {
  if (code) code->prune(visitor);
  for (auto entry = loop_code.begin(); entry != loop_code.end();) (entry++)->second->prune(visitor);
}

void expire_loops(FunctionInfo* function) {
  bytecode::for_each_instruction(function->code->instructions, [&](bytecode::Instruction instruction) {
    if (instruction.opcode() == bytecode::Opcode::JumpLoop)
      expire(function->feedback_at<LoopSite>(instruction.as<bytecode::op::JumpLoop>().site));
  });
}

}  // namespace shoal::jit
