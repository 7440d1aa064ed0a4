// A node of the graph.
//
// Nodes point to their inputs and keep no list of their uses. Replacing a node leaves a forwarding pointer in it, which
// each user follows the next time it looks, and a node that End no longer reaches is simply never visited again.
#pragma once

#include <bit>
#include <optional>
#include <ranges>
#include <span>

#include "base/check.h"
#include "ir/op.h"
#include "ir/type.h"

namespace shoal::ir {

enum class NodeId : uint32_t {};

// Accesses of different classes never touch the same memory, except that a load of Items may read either of the two
// after it. Graph::alias_class makes the others.
enum class AliasClass : uint16_t { None, Shape, Engine, Items, Int32s, Values };

constexpr AliasClass enclosing_class(AliasClass alias) {
  return alias == AliasClass::Int32s || alias == AliasClass::Values ? AliasClass::Items : alias;
}
constexpr bool may_alias(AliasClass a, AliasClass b) {
  return a == b || enclosing_class(a) == b || a == enclosing_class(b);
}

enum class MemoryType : uint8_t { Int8, Uint8, Int16, Uint16, Int32, Int64, Float32, Float64, Tagged };

constexpr uint32_t size_of(MemoryType type) {
  constexpr uint32_t kSizes[] = {1, 1, 2, 2, 4, 8, 4, 8, 8};
  return kSizes[static_cast<size_t>(type)];
}

constexpr Rep rep_of(MemoryType type) {
  if (type <= MemoryType::Int32) return Rep::Int32;
  if (type == MemoryType::Int64) return Rep::Int64;
  return type == MemoryType::Tagged ? Rep::Tagged : Rep::Float64;
}

struct Access {
  enum Flags : uint8_t {
    kSetOnce = 1 << 0,    // Once it holds a value, no call changes it.
    kUntrusted = 1 << 1,  // May hold any NaN.
    kImmutable = 1 << 2,  // Written only when the cell is made.
  };

  bool operator==(const Access&) const = default;

  int32_t offset;
  AliasClass alias;
  MemoryType type = MemoryType::Tagged;
  uint8_t flags = 0;
};

inline constexpr Access kShapeAccess{0, AliasClass::Shape, MemoryType::Int32};
// The byte of a cell's header that holds its Layout::kind.
inline constexpr int32_t kKindOffset = 4;

struct Leaf {
  AliasClass writes = AliasClass::None;
  // A slow path, whose target keeps the general registers (LLVM's preserve_most).
  bool is_cold = false;
  bool may_collect = true;
  // It may be called early, or needlessly, and calling it again with the same arguments does nothing.
  bool is_repeatable = false;
  uint8_t padding[3] = {};
};

// The instruction that a node was built for.
struct Origin {
  auto operator<=>(const Origin&) const = default;

  uint32_t inlining = 0;  // In Graph::inlinings.
  uint32_t offset = 0;
};

// Whether a guard may run earlier than the program would have, on the bet that it passes.
enum class Hoisting : uint8_t { Forbidden, Allowed, Done };

// The payload of an Add, Sub or Mul whose result is only used where it is exact.
inline constexpr uint64_t kNeverWraps = 1;

class Node {
 public:
  Op op() const { return op_; }
  bool is(Op op) const { return op_ == op; }
  const OpInfo& info() const { return info_of(op_); }
  Placement placement() const { return info().placement; }
  Rep rep() const { return rep_; }
  NodeId id() const { return id_; }

  uint32_t input_count() const { return inputs_.size(); }
  Node* input(uint32_t index) const { return joins_paths() ? follow_control(inputs_[index]) : follow(inputs_[index]); }
  auto inputs() const {
    return std::views::iota(0U, input_count()) | std::views::transform([this](uint32_t i) { return input(i); });
  }
  void set_input(uint32_t index, Node* node) { inputs_[index] = node; }
  void remove_input(uint32_t index) {
    std::shift_left(inputs_.begin() + index, inputs_.end(), 1);
    inputs_ = inputs_.first(inputs_.size() - 1);
  }

  // The link that this node follows or hangs from. Null if it floats; Merge, Loop and End have theirs as inputs.
  Node* control() const { return control_ ? follow_control(control_) : nullptr; }
  void set_control(Node* node) { control_ = node; }
  bool joins_paths() const { return is(Op::Merge) || is(Op::Loop) || is(Op::End); }

  // Users of the result get `value`; whatever follows this node in the chain follows its predecessor.
  void replace_with(Node* value) {
    SHOAL_ASSERT(value != this);
    replacement_ = value;
  }
  // Takes a node with no result out of the chain.
  void remove() { replacement_ = this; }
  bool is_replaced() const { return replacement_ != nullptr; }
  // What stands for this node's result now.
  Node* current() { return replacement_ ? follow(replacement_) : this; }

  bool is_guard() const { return info().effect == Effect::Exit && placement() == Placement::Chained; }
  bool has_state() const { return info().effect == Effect::Exit || is(Op::LoopEntry); }
  Node* state() const { return input(input_count() - 1); }
  void set_state(Node* state) { set_input(input_count() - 1, state); }
  // Part of a description for the deoptimizer, and never computed.
  bool describes_state() const { return is(Op::FrameState) || is(Op::Virtual) || is(Op::VirtualAgain); }

  // Whether the result is the first input with a narrower type.
  bool narrows() const { return is(Op::Narrow) || (is_guard() && info().result == Rep::Same); }
  // The value behind any narrowing.
  Node* underlying() {
    Node* node = this;
    while (node->narrows()) node = node->input(0);
    return node;
  }

  bool is_constant() const { return is(Op::Constant); }
  bool is_constant(int64_t value) const { return is_constant() && integer() == value; }

  uint64_t payload() const { return payload_; }
  // An int32 is kept sign-extended.
  int64_t integer() const { return static_cast<int64_t>(payload_); }
  double number() const { return std::bit_cast<double>(payload_); }
  double probability() const { return number(); }
  TypeSet types() const { return {static_cast<uint16_t>(payload_)}; }
  Access access() const { return std::bit_cast<Access>(payload_); }
  bool never_wraps() const { return payload_ == kNeverWraps; }
  Leaf leaf() const { return std::bit_cast<Leaf>(payload_); }

  // Of a Load, LoadImmutable or Store. The index is null if there is none.
  Node* base() const { return input(0); }
  Node* index() const { return input_count() > (is(Op::Store) ? 2U : 1U) ? input(input_count() - 1) : nullptr; }
  // From the base, if the index is constant.
  std::optional<int64_t> byte_offset() const {
    if (!index()) return access().offset;
    const Node* constant = index()->underlying();
    if (!constant->is_constant()) return std::nullopt;
    return access().offset + constant->integer() * size_of(access().type);
  }

  Type type;
  Origin origin;
  ExitReason reason = ExitReason::None;
  Hoisting hoisting = Hoisting::Forbidden;

 private:
  friend class Graph;

  static Node* follow(Node*& edge) {
    while (edge->replacement_) edge = edge->replacement_;
    return edge;
  }
  static Node* follow_control(Node*& edge) {
    while (edge->replacement_) edge = edge->control_;
    return edge;
  }

  Op op_;
  Rep rep_;
  NodeId id_;
  uint64_t payload_;
  std::span<Node*> inputs_;
  mutable Node* control_ = nullptr;
  Node* replacement_ = nullptr;
};

// The 64 bits of a payload, from whatever they stand for.
struct Payload {
  Payload() = default;
  template <std::integral T>
  Payload(T integer) : bits(static_cast<uint64_t>(integer)) {}
  Payload(double number) : bits(std::bit_cast<uint64_t>(number)) {}
  Payload(TypeSet types) : bits(types.bits) {}
  Payload(Access access) : bits(std::bit_cast<uint64_t>(access)) {}
  Payload(Leaf leaf) : bits(std::bit_cast<uint64_t>(leaf)) {}

  uint64_t bits = 0;
};

}  // namespace shoal::ir
