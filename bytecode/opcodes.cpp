#include "bytecode/opcodes.h"

namespace shoal::bytecode {
namespace {

// Each list ends with a spare entry, since an array cannot be empty.
#define OPERAND(Type, name) {OperandType::Type, offsetof(Op, name), #name},
#define OP(Name, accumulator, flow, operands, meaning)   \
  struct Name##Operands {                                \
    using Op = op::Name;                                 \
    static constexpr OperandInfo kList[] = {operands{}}; \
  };
#include "bytecode/opcodes.def"
#undef OP
#undef OPERAND

constexpr OpcodeInfo kTable[] = {
#define OP(Name, accumulator, flow, operands, meaning) \
  {#Name,                                              \
   meaning,                                            \
   sizeof(op::Name),                                   \
   AccumulatorUse::accumulator,                        \
   Flow::flow,                                         \
   {Name##Operands::kList, std::size(Name##Operands::kList) - 1}},
#include "bytecode/opcodes.def"  // NOLINT(readability-duplicate-include)
#undef OP
};

}  // namespace

std::span<const OpcodeInfo> opcode_table() { return kTable; }

}  // namespace shoal::bytecode
