// Jumps, loops, returns and throws.
#include "base/arithmetic.h"
#include "interpreter/handlers.h"
#include "runtime/compiler.h"
#include "runtime/conversions.h"

namespace shoal::interpreter {
namespace {

SLOW_PATH(offer_loop_to_compiler) {
  DECODE(op::JumpLoop);
  InterpreterFrame& frame = frame_of(registers);
  frame.pc = pc;
  if (rt.compiler == nullptr) {
    SITE(LoopSite, site).countdown = INT32_MAX;
  } else if (const LoopEntry entry = rt.compiler->loop_is_warm(&frame)) {
    rt.top_frame = frame.caller;
    return entry(&frame);
  }
  pc += instruction.target;
  DISPATCH();
}

template <bool kJumpsIf>
SLOW_PATH(branch_on_any_value) {
  DECODE(op::JumpIfToBooleanTrue);
  record(SITE(TypeSite, types), acc.type());
  BRANCH_IF(to_boolean_slow(acc) == kJumpsIf);
}

}  // namespace

HANDLER(Jump) {
  DECODE(op::Jump);
  pc += instruction.target;
  DISPATCH();
}

HANDLER(JumpLoop) {
  DECODE(op::JumpLoop);
  if (--SITE(LoopSite, site).countdown < 0) [[unlikely]]
    TAIL_CALL(offer_loop_to_compiler);
  pc += instruction.target;
  DISPATCH();
}

#define BRANCH(Name, ...)   \
  HANDLER(Name) {           \
    DECODE(op::Name);       \
    BRANCH_IF(__VA_ARGS__); \
  }
BRANCH(JumpIfTrue, acc.is_true())
BRANCH(JumpIfFalse, acc.is_false())
BRANCH(JumpIfNull, acc.is_null())
BRANCH(JumpIfNotNull, !acc.is_null())
BRANCH(JumpIfUndefined, acc.is_undefined())
BRANCH(JumpIfNotUndefined, !acc.is_undefined())
BRANCH(JumpIfNullish, acc.is_nullish())
BRANCH(JumpIfNotNullish, !acc.is_nullish())
BRANCH(JumpIfObject, acc.is_object())
BRANCH(JumpIfNotHole, !acc.is_hole())
#undef BRANCH

#define TRUTH_BRANCH(Name, kJumpsIf)                                      \
  HANDLER(Name) {                                                         \
    DECODE(op::Name);                                                     \
    TypeSet& seen = SITE(TypeSite, types).left;                           \
    if (acc.is_boolean()) {                                               \
      seen |= types::kBoolean;                                            \
      BRANCH_IF(acc.is_true() == kJumpsIf);                               \
    }                                                                     \
    if (acc.is_object()) {                                                \
      seen |= acc.is_callable() ? types::kCallable : types::kPlainObject; \
      BRANCH_IF(kJumpsIf);                                                \
    }                                                                     \
    if (acc.is_nullish()) {                                               \
      seen |= acc.is_null() ? types::kNull : types::kUndefined;           \
      BRANCH_IF(!kJumpsIf);                                               \
    }                                                                     \
    if (!acc.is_int32()) TAIL_CALL(branch_on_any_value<kJumpsIf>);        \
    seen |= types::kInt32;                                                \
    BRANCH_IF((acc.as_int32() != 0) == kJumpsIf);                         \
  }
TRUTH_BRANCH(JumpIfToBooleanTrue, true)
TRUTH_BRANCH(JumpIfToBooleanFalse, false)
#undef TRUTH_BRANCH

HANDLER(Switch) {
  DECODE(op::Switch);
  record(SITE(TypeSite, types), acc.type());
  int32_t value = acc.as_int32();
  if (!acc.is_int32()) [[unlikely]] {
    // Adding zero turns -0, which matches 0, into 0.
    const std::optional<int32_t> integer = acc.is_number() ? exact_int32(acc.as_double() + 0.0) : std::nullopt;
    if (!integer) NEXT();
    value = *integer;
  }
  const FunctionInfo* info = info_of(registers);
  const bytecode::JumpTable& table = info->code->jump_tables[instruction.table];
  const uint32_t index = static_cast<uint32_t>(value) - static_cast<uint32_t>(table.first_value);
  if (index >= table.targets.size()) NEXT();
  pc = info->instructions + table.targets[index];
  DISPATCH();
}

HANDLER(Return) {
  static_cast<void>(pc);
  return acc;
}

HANDLER(Throw) {
  save_position(registers, pc);
  static_cast<void>(throw_value(rt, acc));
  TAIL_CALL(unwind);
}

HANDLER(ReThrow) {
  rt.exception = acc;
  TAIL_CALL(unwind);
}

}  // namespace shoal::interpreter
