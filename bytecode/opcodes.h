// Instructions in memory: an opcode byte, then each operand at a fixed width, unaligned.
// opcodes.def gives each one a struct in namespace `op`, so code reads `add.left` and never counts bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace shoal::bytecode {

// A frame starts with four fixed registers, then the parameters, then locals and temporaries. All start as undefined.
enum class Register : uint16_t { Callee, NewTarget, Context, This, FirstParameter };

constexpr uint32_t index_of(Register reg) { return static_cast<uint32_t>(reg); }
constexpr Register register_at(uint32_t index) { return static_cast<Register>(index); }
constexpr Register parameter(uint32_t index) { return register_at(index_of(Register::FirstParameter) + index); }

struct [[gnu::packed]] RegisterRange {
  Register first;
  uint16_t count;

  constexpr Register operator[](uint32_t index) const { return register_at(index_of(first) + index); }
};

// A position in a function's bytecode.
using Offset = uint32_t;

enum class TypeName : uint8_t { Undefined, Object, Boolean, Number, String, Symbol, BigInt, Function };

// Listed in runtime_functions.def.
enum class RuntimeFunction : uint16_t;

// Where a site's feedback starts in the function's feedback, in 8-byte words. runtime/feedback.h has their layouts.
template <int kId, uint32_t kSize>
struct [[gnu::packed]] Site {
  static constexpr int kIndex = kId;
  static constexpr uint32_t kWords = kSize;
  uint32_t word;
};

// X(type, how it is stored)
#define SHOAL_OPERAND_TYPES(X)                                          \
  X(In, Register)                                                       \
  X(Out, Register)                                                      \
  X(InOut, Register)                                                    \
  X(InRange, RegisterRange)                                             \
  X(OutRange, RegisterRange)                                            \
  X(Immediate, int32_t)                                                 \
  X(Index, uint16_t)                                                    \
  X(Slot, uint32_t)      /* of a context */                             \
  X(Constant, uint32_t)  /* in FunctionCode::constants */               \
  X(Scope, uint32_t)     /* in FunctionCode::scopes */                  \
  X(Function, uint32_t)  /* in FunctionCode::functions */               \
  X(JumpTable, uint32_t) /* in FunctionCode::jump_tables */             \
  X(Target, int32_t)     /* bytes from the start of this instruction */ \
  X(TypeName, bytecode::TypeName)                                       \
  X(RuntimeFunction, bytecode::RuntimeFunction)                         \
  X(TypeSite, Site<0, 1>)                                               \
  X(BranchSite, Site<1, 1>)                                             \
  X(LoopSite, Site<2, 2>)                                               \
  X(CallSite, Site<3, 6>)                                               \
  X(ConstructSite, Site<4, 3>)                                          \
  X(PropertySite, Site<5, 8>)                                           \
  X(GlobalSite, Site<6, 1>)                                             \
  X(LiteralSite, Site<7, 2>)

enum class OperandType : uint8_t {
#define X(Type, ...) Type,
  SHOAL_OPERAND_TYPES(X)
#undef X
};

namespace operand {
#define X(Type, ...) using Type = __VA_ARGS__;
SHOAL_OPERAND_TYPES(X)
#undef X
}  // namespace operand

enum class Opcode : uint8_t {
#define OP(Name, ...) Name,
#include "bytecode/opcodes.def"
#undef OP
};

namespace op {
#define OPERAND(Type, name) operand::Type name;
#define OP(Name, accumulator, flow, operands, meaning) \
  struct [[gnu::packed]] Name {                        \
    static constexpr Opcode kOpcode = Opcode::Name;    \
    Opcode opcode = kOpcode;                           \
    operands                                           \
  };
#include "bytecode/opcodes.def"  // NOLINT(readability-duplicate-include)
#undef OP
#undef OPERAND
}  // namespace op

enum class AccumulatorUse : uint8_t { None, Read, Write, ReadWrite };

// Next and Branch may fall through; Jump and Branch have targets.
enum class Flow : uint8_t { Next, Branch, Jump, Stop };

struct OperandInfo {
  OperandType type;
  uint8_t position;  // Bytes from the start of the instruction.
  std::string_view name;
};

struct OpcodeInfo {
  std::string_view name;
  std::string_view meaning;
  uint8_t size;
  AccumulatorUse accumulator;
  Flow flow;
  std::span<const OperandInfo> operands;

  bool reads_accumulator() const {
    return accumulator == AccumulatorUse::Read || accumulator == AccumulatorUse::ReadWrite;
  }
  bool writes_accumulator() const { return accumulator >= AccumulatorUse::Write; }
  bool falls_through() const { return flow <= Flow::Branch; }
};

// Indexed by opcode.
std::span<const OpcodeInfo> opcode_table();

// A view of one instruction.
class Instruction {
 public:
  Instruction(std::span<const uint8_t> code, Offset offset) : bytes_(&code[offset]), offset_(offset) {}

  Opcode opcode() const { return static_cast<Opcode>(*bytes_); }
  const OpcodeInfo& info() const { return opcode_table()[*bytes_]; }
  Offset offset() const { return offset_; }
  Offset next() const { return offset_ + info().size; }

  template <typename Op>
  const Op& as() const {
    return *reinterpret_cast<const Op*>(bytes_);
  }

  // T is the operand's type in namespace `operand`.
  template <typename T>
  T read(const OperandInfo& operand) const {
    T value;
    __builtin_memcpy(&value, bytes_ + operand.position, sizeof(T));
    return value;
  }

 private:
  const uint8_t* bytes_;
  Offset offset_;
};

// Calls visit(Instruction) on each instruction in order.
template <typename Visit>
void for_each_instruction(std::span<const uint8_t> code, Visit&& visit) {
  for (Offset offset = 0; offset < code.size();) {
    const Instruction instruction(code, offset);
    offset = instruction.next();
    visit(instruction);
  }
}

}  // namespace shoal::bytecode
