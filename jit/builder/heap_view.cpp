#include "jit/builder/heap_view.h"

#include "runtime/function_info.h"

namespace shoal::jit {

using ir::Node;

std::string HeapView::describe(Value value) {
  constexpr uint32_t kLongest = 24;
  switch (value.cell()->kind()) {
    case CellKind::Function:
      return "function " + value.as<Function>()->info()->name();
    case CellKind::NativeFunction:
      return "function " + value.as<NativeFunction>()->name->to_utf8(rt_);
    case CellKind::FunctionInfo:
      return "code of " + value.as<FunctionInfo>()->name();
    case CellKind::Context:
      return "context";
    case CellKind::ScopeInfo:
      return "scope";
    case CellKind::PropertyCell:
      return "global";
    case CellKind::FlatString: {
      const StringView text = value.as<FlatString>()->view();
      return "string " + text.substring(0, std::min(text.length(), kLongest)).to_utf8();
    }
    default:
      return to_string(value.type());
  }
}

Node* HeapView::constant(Value value) {
  if (!boxing::points_to_cell(value.bits())) return a_.tagged(value.bits());
  const bool is_new = named_cells_.insert(value.cell()).second;
  dependencies_.cells.insert(value.cell());
  rt_.heap.make_immovable(value.cell());
  const ir::Payload reference = a_.graph().add_reference(value.bits(), is_new ? describe(value) : "");
  return a_.add(ir::Op::Reference, ir::Rep::Tagged, {}, reference, value.type());
}

std::optional<Value> HeapView::value_of(Node* node) const {
  node = node->underlying();
  if (node->rep() != ir::Rep::Tagged) return std::nullopt;
  if (node->is_constant()) return Value::from_bits(node->payload());
  if (node->is(ir::Op::Reference)) return Value::from_bits(a_.graph().reference_of(node).address);
  return std::nullopt;
}

void HeapView::assume(Assumption* assumption) {
  if (assumption) dependencies_.assumptions.insert(assumption);
}

ShapeId HeapView::use_shape(Shape* shape) {
  if (used_shapes_.insert(shape).second) {
    dependencies_.cells.insert(shape);
    if (Assumption* stability = shape->stability(rt_)) {
      assume(stability);
      a_.graph().declare_stable(shape->id);
    }
  }
  return shape->id;
}

ir::Type HeapView::type_of(Field& field, Cell* owner) {
  assume(field.watch(rt_, owner));
  const FieldType type = field.type;
  if (type.types.is_empty()) return types::kValue;
  return {type.types, type.shape && is_stable(rt_.shape(type.shape)) ? type.shape : 0};
}

FieldView HeapView::view(Property& property) {
  const bool is_inline = property.storage == Storage::Inline;
  const size_t offset = (is_inline ? 0 : sizeof(ValueArray)) + property.slot * sizeof(Value);
  // A dictionary can lose a property and get it again in the same slot.
  const bool is_set_once = property.field.is_constant && !property.owner->is_dictionary;
  const ir::Access access =
      field("." + property.key.describe(), offset, ir::MemoryType::Tagged, is_set_once ? ir::Access::kSetOnce : 0);
  return {access, type_of(property.field, property.owner), is_inline, property.field.is_constant};
}

ir::Access HeapView::global(PropertyKey name) {
  return field("global " + name.describe(), offsetof(PropertyCell, value));
}

}  // namespace shoal::jit
