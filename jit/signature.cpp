#include "jit/signature.h"

#include "runtime/feedback.h"

namespace shoal::jit {
namespace {

using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::OperandType;
using bytecode::Register;

template <typename T>
std::optional<T> find_operand(Instruction instruction, OperandType type) {
  const auto operands = instruction.info().operands;
  const auto found = std::ranges::find(operands, type, &bytecode::OperandInfo::type);
  return found == operands.end() ? std::nullopt : std::optional(instruction.read<T>(*found));
}

// Of an instruction that records no types.
bool tests_accumulator(Instruction instruction) {
  const Opcode opcode = instruction.opcode();
  return instruction.info().flow == bytecode::Flow::Branch || opcode == Opcode::TypeOf ||
         (opcode >= Opcode::TestTypeOf && opcode <= Opcode::TestNullish);
}

}  // namespace

// Reads the bytecode straight through, whatever its jumps, since a wrong guess only costs a compile.
Signature Signature::choose(const FunctionInfo* function) {
  struct Parameter {
    TypeSet seen;
    bool is_assigned = false;
  };
  std::array<Parameter, kDirectParameters> parameters;
  Parameter other;
  const auto parameter_in = [&](std::optional<Register> reg) -> Parameter& {
    const uint32_t index = reg ? index_of(*reg) - index_of(Register::FirstParameter) : UINT32_MAX;
    return index < function->parameter_count && !parameters[index].is_assigned ? parameters[index] : other;
  };

  std::optional<Register> in_accumulator;
  bool reads_new_target = false;
  bytecode::for_each_instruction(function->code->instructions, [&](Instruction instruction) {
    const auto source = find_operand<Register>(instruction, OperandType::In);
    if (const auto site = find_operand<TypeSite::Operand>(instruction, OperandType::TypeSite)) {
      const TypeSite& types = function->feedback_at<TypeSite>(*site);
      parameter_in(source).seen |= types.left;
      if (instruction.info().reads_accumulator())
        parameter_in(in_accumulator).seen |= source ? types.right : types.left;
    } else if (tests_accumulator(instruction)) {
      parameter_in(in_accumulator).seen = types::kValue;
    }
    reads_new_target |= source == Register::NewTarget;
    parameter_in(find_operand<Register>(instruction, OperandType::Out)).is_assigned = true;
    if (instruction.info().writes_accumulator())
      in_accumulator = instruction.opcode() == Opcode::Ldar ? source : std::nullopt;
  });

  Signature signature;
  for (uint32_t i = 0; i < kDirectParameters && !reads_new_target; ++i) {
    const TypeSet seen = parameters[i].seen;
    if (!seen.is_empty() && seen.is(types::kNumber))
      signature.reps[i] = seen.is(types::kInt32) ? ir::Rep::Int32 : ir::Rep::Float64;
  }
  return signature;
}

}  // namespace shoal::jit
