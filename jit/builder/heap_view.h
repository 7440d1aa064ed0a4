// The builder's window on the heap. Whatever it copies into the graph through here is noted, so that the code keeps
// those cells alive and in place, and is invalidated when an assumption that it relies on breaks.
#pragma once

#include <unordered_set>

#include "ir/assembler.h"
#include "jit/helpers.h"
#include "runtime/array.h"
#include "runtime/generator.h"
#include "runtime/runtime.h"

namespace shoal::jit {

static_assert(offsetof(Cell, raw_kind) == ir::kKindOffset);

struct Dependencies {
  std::unordered_set<Cell*> cells;
  std::unordered_set<Assumption*> assumptions;
  std::vector<FunctionInfo*> functions;  // One for each of the graph's inlinings.
};

// A property's place in an object, and what is known to be there.
struct FieldView {
  ir::Access access;
  ir::Type type;
  bool is_inline;
  bool is_constant;
};

// The type of the values that have this shape.
inline TypeSet type_of_shape(const Shape* shape) {
  switch (shape->id) {
    case kStringShape:
      return types::kString;
    case kSymbolShape:
      return types::kSymbol;
    case kBigIntShape:
      return types::kBigInt;
    case kNumberShape:
      return types::kNumber;
    case kBooleanShape:
      return types::kBoolean;
    case kNullishShape:
      return types::kNullish;
    default:
      return type_of_kind(static_cast<uint8_t>(shape->object_kind));
  }
}

class HeapView {
 public:
  HeapView(Runtime& rt, ir::Assembler& a, Dependencies& dependencies) : rt_(rt), a_(a), dependencies_(dependencies) {}

  ir::Node* constant(Value value);
  // The value of a node that is a tagged constant.
  std::optional<Value> value_of(ir::Node* node) const;
  template <typename T>
  T* constant_as(ir::Node* node) const {
    const std::optional<Value> value = value_of(node);
    return value && !value->is_hole() ? value->try_as<T>() : nullptr;
  }

  ir::Node* address(const void* address, std::string_view name) {
    return a_.address(reinterpret_cast<uint64_t>(address), name);
  }
  ir::Node* address(Helper helper) { return a_.address(helper.address, helper.name); }
  ir::Node* runtime() { return address(&rt_, "runtime"); }

  // Null is no assumption at all.
  void assume(Assumption* assumption);
  // The id for a guard or a header. If the shape is stable, the graph may rely on that.
  ShapeId use_shape(Shape* shape);
  bool is_stable(Shape* shape) { return a_.graph().is_stable(use_shape(shape)); }

  // These assume that the field stays as it is described now.
  ir::Type type_of(Field& field, Cell* owner);
  FieldView view(Property& property);
  ir::Access global(PropertyKey name);

  // The fields of the runtime's cells.
  ir::Access field(std::string_view alias, size_t offset, ir::MemoryType type = ir::MemoryType::Tagged,
                   uint8_t flags = 0) {
    return {static_cast<int32_t>(offset), a_.graph().alias_class(alias), type, flags};
  }
  ir::Access immutable(std::string_view alias, size_t offset, ir::MemoryType type = ir::MemoryType::Tagged) {
    return field(alias, offset, type, ir::Access::kImmutable);
  }
  ir::Access kind() { return immutable("kind", ir::kKindOffset, ir::MemoryType::Uint8); }
  ir::Access generator_function() { return immutable("function", offsetof(Generator, function)); }
  ir::Access overflow() { return field("overflow", offsetof(Object, overflow)); }
  ir::Access array_elements() { return field("elements", offsetof(Array, elements)); }
  ir::Access object_elements() { return field("elements", sizeof(ValueArray) + Object::kElementsItem * sizeof(Value)); }
  ir::Access array_length() { return field("length", offsetof(Array, length), ir::MemoryType::Int32); }
  ir::Access capacity() { return immutable("capacity", offsetof(ElementsStore, capacity), ir::MemoryType::Int32); }
  ir::Access items(ElementsKind kind) {
    if (is_double(kind)) return field("doubles", sizeof(DoubleArray), ir::MemoryType::Float64);
    return {sizeof(ValueArray), is_int32(kind) ? ir::AliasClass::Int32s : ir::AliasClass::Values};
  }
  ir::Access executable() { return immutable("executable", offsetof(Callable, executable)); }
  ir::Access closure_context() { return immutable("context", offsetof(Function, context)); }
  ir::Access parent_context() { return immutable("parent", offsetof(Context, parent)); }
  ir::Access context_slot(uint32_t slot, uint8_t flags = 0) {
    return field("slot", sizeof(Context) + slot * sizeof(Value), ir::MemoryType::Tagged, flags);
  }
  // Of a collection, its table or a built-in iterator: all that a LeafMethod may change.
  ir::Access library_state(size_t offset, ir::MemoryType type = ir::MemoryType::Tagged) {
    return field("library", offset, type);
  }
  ir::Access internal_slot(uint32_t word) { return field("internal", word * sizeof(Value)); }
  ir::Access single_characters() { return immutable("single characters", 0); }
  ir::Access string_length() { return immutable("string length", offsetof(String, length), ir::MemoryType::Int32); }

 private:
  std::string describe(Value value);

  Runtime& rt_;
  ir::Assembler& a_;
  Dependencies& dependencies_;
  std::unordered_set<Cell*> named_cells_;
  std::unordered_set<Shape*> used_shapes_;
};

}  // namespace shoal::jit
