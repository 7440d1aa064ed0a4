// The columns of ops.def.
#pragma once

#include <cstdint>
#include <string_view>

namespace shoal::ir {

// How a node's result is held.
enum class Rep : uint8_t {
  None,
  Bool,
  Int32,
  Int64,
  Float64,
  Tagged,
  State,
  // Only in ops.def: that of the first input, or chosen for each node.
  Same,
  Given,
};

std::string_view name_of(Rep rep);

// Control and effects share one edge. Whatever branches, writes or may exit is a link in a chain that runs from Start.
enum class Placement : uint8_t {
  Floating,  // No such edge: the scheduler puts it anywhere between its inputs and its uses.
  Pinned,    // Runs just after the link that it hangs from. Nothing follows it, so if unused it is dead.
  Chained,   // A link.
  Head,      // A link that starts a block.
  Tail,      // A link that ends one.
  Root,
};

enum class Effect : uint8_t {
  None,
  Read,
  Write,
  Exit,
  Trap,      // Safe only where it stands.
  Allocate,  // Has an identity.
  Leaf,
  Any,
};

// What the 64 bits of a node's payload mean. Node has an accessor for each.
enum class PayloadKind : uint8_t {
  None,
  Integer,
  Constant,
  Probability,
  Reference,
  Types,
  Shapes,
  Access,
  Layout,
  Frame,
  Leaf,
  Wrapping
};

enum class Op : uint8_t {
#define OP(Name, ...) Name,
#include "ir/ops.def"
#undef OP
};

struct OpInfo {
  std::string_view name;
  Placement placement;
  Effect effect;
  Rep result;
  std::string_view inputs;
  PayloadKind payload;
  std::string_view meaning;
  bool is_high;
};

inline constexpr OpInfo kOpTable[] = {
#define ROW(Name, placement, effect, result, inputs, payload, meaning, is_high) \
  {#Name, Placement::placement, Effect::effect, Rep::result, inputs, PayloadKind::payload, meaning, is_high},
#define OP(...) ROW(__VA_ARGS__, false)
#define HIGH(...) ROW(__VA_ARGS__, true)
#include "ir/ops.def"  // NOLINT(readability-duplicate-include)
#undef OP
#undef ROW
};

constexpr const OpInfo& info_of(Op op) { return kOpTable[static_cast<size_t>(op)]; }

constexpr bool is_checked_arithmetic(Op op) {
  return op == Op::CheckedAdd || op == Op::CheckedSub || op == Op::CheckedMul;
}
constexpr Op unchecked(Op op) {
  return op == Op::CheckedAdd ? Op::Add : op == Op::CheckedSub ? Op::Sub : op == Op::CheckedMul ? Op::Mul : op;
}

// Why a guard or an Exit leaves optimized code.
#define SHOAL_EXIT_REASONS(X)       \
  X(None, "none")                   \
  X(Unreached, "unreached")         \
  X(WrongType, "type")              \
  X(WrongShape, "shape")            \
  X(WrongTarget, "call-target")     \
  X(WrongValue, "value")            \
  X(Overflow, "overflow")           \
  X(NegativeZero, "negative-zero")  \
  X(NotAnInteger, "not-an-integer") \
  X(Precision, "precision")         \
  X(OutOfBounds, "bounds")          \
  X(Hole, "hole")                   \
  X(Thrown, "exception")            \
  X(Invalidated, "invalidated")     \
  X(Hot, "hot")                     \
  X(Stress, "stress")

enum class ExitReason : uint8_t {
#define X(Name, text) Name,
  SHOAL_EXIT_REASONS(X)
#undef X
};

inline constexpr std::string_view kExitReasonNames[] = {
#define X(Name, text) text,
    SHOAL_EXIT_REASONS(X)
#undef X
};

constexpr std::string_view name_of(ExitReason reason) { return kExitReasonNames[static_cast<size_t>(reason)]; }

}  // namespace shoal::ir
