// Jumps, loops, returns and throws.
#include "interpreter/handlers.h"

namespace shoal::interpreter {
namespace {

SLOW_PATH(offer_loop_to_compiler) {
  DECODE(op::JumpLoop);
  if (const Value result = offer_loop(frame_of(registers), pc); !result.is_hole()) return result;
  pc += instruction.target;
  DISPATCH();
}

template <bool kJumpsIf>
SLOW_PATH(branch_on_any_value) {
  DECODE(op::JumpIfToBooleanTrue);
  BRANCH_IF(test_truth(SITE(TypeSite, types), acc) == kJumpsIf);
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
  Value value = acc;
  if (value.is_int32()) [[likely]] {
    record(SITE(TypeSite, types), types::kInt32);
  } else if (value = to_case_label(SITE(TypeSite, types), acc); value.is_hole()) {
    NEXT();
  }
  const FunctionInfo* info = info_of(registers);
  const bytecode::JumpTable& table = info->code->jump_tables[instruction.table];
  const uint32_t index = static_cast<uint32_t>(value.as_int32()) - static_cast<uint32_t>(table.first_value);
  if (index >= table.targets.size()) NEXT();
  pc = info->instructions + table.targets[index];
  DISPATCH();
}

HANDLER(Return) { return acc; }

HANDLER(Throw) {
  save_position(registers, pc);
  static_cast<void>(throw_value(rt, acc));
  UNWIND();
}

HANDLER(ReThrow) {
  rt.exception = acc;
  UNWIND();
}

}  // namespace shoal::interpreter
