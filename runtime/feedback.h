// What the interpreter records at each site, for itself and for the optimizer. All zeros means "never ran".
#pragma once

#include "bytecode/opcodes.h"
#include "runtime/function.h"

namespace shoal {

// The types of an operation's operands and result. A unary operation fills `left`; a Smi form leaves `right` alone.
// An int32 operation that overflows, leaves a fraction or gives -0 has kDouble among its results.
// Only arithmetic records results.
struct TypeSite {
  using Operand = bytecode::operand::TypeSite;

  TypeSet left;
  TypeSet right;
  TypeSet result;
  uint16_t padding;
};

struct BranchSite {
  using Operand = bytecode::operand::BranchSite;

  uint32_t taken;
  uint32_t not_taken;
};

struct LoopSite {
  using Operand = bytecode::operand::LoopSite;

  // Each iteration takes one off. Below zero it calls Compiler::loop_is_warm, which winds it up again.
  int32_t countdown;
  // The compiler's: what it last wound up to, and the iterations before that.
  int32_t wound_to;
  uint64_t iterations;
};

// For instanceof, the target is the right operand.
struct CallSite {
  using Operand = bytecode::operand::CallSite;

  enum class State : uint8_t {
    Uninitialized,  // Also once its target has died.
    OneTarget,      // `target` is the Callable.
    OneFunction,    // Several closures of one function; `target` is their model.
    StandIn,        // One native method; `target` is this site's stand-in for it. See stand_ins.h.
    Polymorphic,    // Several functions; `target` is null, and `several` has their models.
    Settled,        // The same, but it has stopped watching, since that is slow.
    Megamorphic,
  };
  static constexpr uint32_t kMaxTargets = 3;

  bool is_watching() const { return state < State::Settled; }

  // After `++count`, and only needed if the callee is not `target` and the site is watching.
  void record(Runtime& rt, FunctionInfo* owner, Callable* callee);

  Callable* target;
  uint32_t count;
  State state;
  // For a site that calls Array: see Array::allocation_site.
  uint32_t allocation_site : 23;
  // So it has seen more than one closure, if it sees any again.
  uint32_t has_lost_target : 1;
  std::array<Function*, kMaxTargets> several;  // Some may be null.
  uint32_t polymorphic_since;                  // A value of `count`.
};

// Remembers the last new.target that was a Function, and its Instances.
struct ConstructSite {
  using Operand = bytecode::operand::ConstructSite;

  Function* new_target;
  Shape* initial_shape;
  Assumption* prototype_unchanged;
};

struct GlobalSite {
  using Operand = bytecode::operand::GlobalSite;

  // Null if the site has not run, or the name is not that of a plain variable.
  PropertyCell* cell;
};

struct LiteralSite {
  using Operand = bytecode::operand::LiteralSite;

  // The shape of the last object or array made here. All of an object literal's values are in inline slots, in order.
  Shape* shape;
  uint32_t allocation_site;
  uint32_t padding;
};

// One case of an inline cache: if the receiver has this shape and the condition holds, do this. The interpreter
// executes entries, and the graph builder turns the same entries into nodes.
struct CacheEntry {
  enum class Action : uint8_t {
    None,

    // Loads, also of `in`, LdaPrototype, TestArrayIterable and LdaIterationLength.
    LoadInline,      // Word `slot` of the receiver.
    LoadOverflow,    // Item `slot` of its overflow store.
    LoadFromHolder,  // Item `slot` of the overflow store of the prototype in `operand`.
    Constant,        // `operand`: a prototype's constant property, undefined for a missing one, or a test's answer.
    CallGetter,      // The function in `operand`.
    ArrayLength,
    StringLength,
    TypedArrayLength,

    // Stores of a value that `type` admits. The field is not constant, unless it is being added.
    StoreInline,
    StoreOverflow,
    AddInline,    // And change to the Shape in `operand`.
    AddOverflow,  // The same, growing the store if overflow_capacity_for says so.
    CallSetter,   // The function in `operand`.

    // With an int32 key. For a dense kind the receiver is an array, or else keeps its elements in its overflow store.
    // The condition is that no prototype has elements or, for a typed kind, that no buffer has been detached.
    LoadElement,
    HasElement,
    StoreElement,  // If `operand` is a Shape, an array first widens to that shape's kind.
    LoadCharacter,

    // This shape needs the full semantics, but does not make the site megamorphic.
    Generic,
  };

  bool applies() const { return !condition || condition->holds(); }

  ShapeId shape;
  uint32_t slot;
  uint32_t count;  // How often it was used.
  Action action;
  ElementsKind elements_kind;
  bool is_array;
  Assumption* condition;  // Null if there is none.
  Value operand;
  FieldType type;
};

struct PropertySite {
  using Operand = bytecode::operand::PropertySite;

  static constexpr uint32_t kMaxEntries = 4;

  enum class State : uint8_t { Uninitialized, Monomorphic, Polymorphic, Megamorphic };

  CacheEntry& entry(uint32_t index) { return index == 0 ? first : rest[index - 1]; }

  CacheEntry first;
  CacheEntry* rest;  // kMaxEntries - 1 of them, from malloc.
  // At a keyed site, the one string or symbol that its entries are for. Empty if they are for indices.
  PropertyKey key;
  State state;
  uint8_t entry_count;  // 0 when megamorphic: then the runtime's shared table serves the site.
  // What an element access has met. A store past the end counts as out of bounds, and an append only as `saw_append`.
  bool saw_out_of_bounds;
  bool saw_append;
  bool saw_hole;
  bool saw_double_key;  // An index, encoded as a double.
  bool saw_deprecated_shape;
  bool saw_large_uint32;  // An element of a Uint32Array that is no int32.
};

// For the hooks of the FunctionInfo that owns a site. A site keeps no object alive, and forgets those that die.
void trace(CallSite& site, gc::Visitor& visitor);
void trace(ConstructSite& site, gc::Visitor& visitor);
void trace(GlobalSite& site, gc::Visitor& visitor);
void trace(LiteralSite& site, gc::Visitor& visitor);
void trace(PropertySite& site, gc::Visitor& visitor);
void prune(CallSite& site, gc::WeakVisitor& visitor);
void prune(ConstructSite& site, gc::WeakVisitor& visitor);
void prune(PropertySite& site, gc::WeakVisitor& visitor);
void release(PropertySite& site);

template <typename T>
constexpr bool kFillsItsSite = sizeof(T) == T::Operand::kWords * sizeof(uint64_t);
static_assert(kFillsItsSite<TypeSite> && kFillsItsSite<BranchSite> && kFillsItsSite<LoopSite> &&
              kFillsItsSite<CallSite> && kFillsItsSite<ConstructSite> && kFillsItsSite<GlobalSite> &&
              kFillsItsSite<LiteralSite> && kFillsItsSite<PropertySite>);

}  // namespace shoal
