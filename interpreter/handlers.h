// What the handlers share. Each opcode has one, a function that ends by tail-calling the next instruction's, so the
// machine's state stays in the argument registers from the first instruction to Return.
//
// A handler has only the fast path, and no stack frame if it can help it. For all else it tail-calls a slow twin, which
// leaves the semantics to runtime/. Either path records feedback. Where one instruction nearly always follows another,
// the first handler peeks at the next opcode and does both, which saves an indirect jump.
//
// The handlers are compiled a second time with SHOAL_SINGLE_STEP, as the functions of steps.h.
#pragma once

#include "interpreter/steps.h"
#include "runtime/feedback.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"
#include "runtime/runtime.h"

namespace shoal::interpreter {

using bytecode::Opcode;
using bytecode::Register;
namespace op = bytecode::op;

// The first four stay in registers that calls to the runtime preserve.
#define HANDLER_PARAMETERS                                                                                    \
  [[maybe_unused]] const uint8_t *pc, [[maybe_unused]] Value *registers, [[maybe_unused]] uint64_t *feedback, \
      [[maybe_unused]] Runtime &rt, [[maybe_unused]] Value acc
#define SLOW_PATH(name) [[gnu::noinline]] HANDLER_FUNCTION(name)
#define TAIL_CALL(...) SHOAL_TAIL_CALL return (__VA_ARGS__)(pc, registers, feedback, rt, acc)

#ifdef SHOAL_SINGLE_STEP

#define HANDLER_FUNCTION(name) Value name(HANDLER_PARAMETERS)
#define HANDLER(Name) HANDLER_FUNCTION(step_##Name)
#define DISPATCH() return acc
#define UNWIND() return Value::thrown()
#define NEXT_IS(Name) false

#else

#define HANDLER_FUNCTION(name) __attribute__((preserve_none)) Value name(HANDLER_PARAMETERS)
#define HANDLER(Name) HANDLER_FUNCTION(handle_##Name)
#define DISPATCH() TAIL_CALL(kHandlers[*pc])
#define UNWIND() TAIL_CALL(unwind)
#define NEXT_IS(Name) (static_cast<Opcode>(*pc) == Opcode::Name)

// An opcode with no handler fails to link.
#define OP(Name, ...) HANDLER(Name);
#include "bytecode/opcodes.def"
#undef OP

using Handler = Value(__attribute__((preserve_none)) *)(HANDLER_PARAMETERS);
[[gnu::visibility("hidden")]] extern const Handler kHandlers[];

// Goes to the handler of the pending exception, or returns Value::thrown().
HANDLER_FUNCTION(unwind);

#endif

// The macros below expect the current instruction in `instruction`.
#define DECODE(...) const auto& instruction = *reinterpret_cast<const __VA_ARGS__*>(pc)
#define REGISTER(operand) registers[index_of(instruction.operand)]
#define SITE(Type, operand) (*reinterpret_cast<Type*>(feedback + instruction.operand.word))

#define NEXT()                \
  do {                        \
    pc += sizeof instruction; \
    DISPATCH();               \
  } while (false)

// Sets the accumulator, and does a Star that follows.
#define PRODUCE(...)                                                          \
  do {                                                                        \
    acc = (__VA_ARGS__);                                                      \
    pc += sizeof instruction;                                                 \
    if (!NEXT_IS(Star)) DISPATCH();                                           \
    registers[index_of(reinterpret_cast<const op::Star*>(pc)->target)] = acc; \
    pc += sizeof(op::Star);                                                   \
    DISPATCH();                                                               \
  } while (false)

// For an instruction with a target and counts. The two ways dispatch separately, so each is predicted on its own.
#define BRANCH_IF(...)                    \
  do {                                    \
    if (__VA_ARGS__) {                    \
      ++SITE(BranchSite, counts).taken;   \
      pc += instruction.target;           \
      DISPATCH();                         \
    }                                     \
    ++SITE(BranchSite, counts).not_taken; \
    NEXT();                               \
  } while (false)

// Sets the accumulator to a boolean, and does a JumpIfTrue or JumpIfFalse that follows.
#define PRODUCE_TEST(...)                        \
  do {                                           \
    const bool holds = (__VA_ARGS__);            \
    acc = Value::boolean(holds);                 \
    pc += sizeof instruction;                    \
    {                                            \
      DECODE(op::JumpIfFalse);                   \
      if (NEXT_IS(JumpIfFalse)) [[likely]]       \
        BRANCH_IF(!holds);                       \
      if (NEXT_IS(JumpIfTrue)) BRANCH_IF(holds); \
    }                                            \
    DISPATCH();                                  \
  } while (false)

// The value of a Result, or else on to the exception's handler.
#define OR_UNWIND(...)                           \
  __extension__({                                \
    auto outcome = (__VA_ARGS__);                \
    if (!outcome) [[unlikely]]                   \
      UNWIND();                                  \
    ::shoal::detail::unwrap(std::move(outcome)); \
  })

SHOAL_INLINE InterpreterFrame& frame_of(Value* registers) { return reinterpret_cast<InterpreterFrame*>(registers)[-1]; }
SHOAL_INLINE FunctionInfo* info_of(Value* registers) { return frame_of(registers).function()->info(); }

// Before anything that may throw, call or report an event. Returns the running function.
SHOAL_INLINE FunctionInfo* save_position(Value* registers, const uint8_t* pc) {
  frame_of(registers).pc = pc;
  return info_of(registers);
}

SHOAL_INLINE std::span<Value> values_in(Value* registers, bytecode::RegisterRange range) {
  return {registers + index_of(range.first), range.count};
}

// Adds to all three sets with one instruction.
SHOAL_INLINE void record(TypeSite& site, TypeSet left, TypeSet right = {}, TypeSet result = {}) {
  site = std::bit_cast<TypeSite>(std::bit_cast<uint64_t>(site) |
                                 std::bit_cast<uint64_t>(TypeSite{left, right, result, 0}));
}

// The callee must be callable.
SHOAL_INLINE bool is_expected(const CallSite& site, Value callee) {
  return site.target == callee.cell() || !site.is_watching() ||
         (site.state == CallSite::State::OneFunction && site.target->executable == callee.as<Callable>()->executable);
}

}  // namespace shoal::interpreter
