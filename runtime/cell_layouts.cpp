#include "runtime/cell_layouts.h"

#include "runtime/dictionary.h"
#include "runtime/realm.h"
#include "runtime/sparse_elements.h"
#include "runtime/typed_array.h"

namespace shoal {
namespace {

constexpr uint32_t kToEnd = gc::CellLayout::kToEnd;
constexpr gc::CellLayout kNoValues{.raw_begin = 1, .raw_end = kToEnd};

constexpr uint32_t word(size_t offset) { return offset / sizeof(Value); }

// Of all that a shape refers to, only its prototype can be young.
void trace_shape(gc::Cell* cell, gc::Visitor& visitor) {
  auto* shape = static_cast<ShapeBase*>(cell);
  visitor.visit(shape->prototype);
  if (!visitor.is_major()) return;
  visitor.visit(shape->stable);
  shape->is_dictionary ? dictionary_shape(shape)->trace(visitor) : tree_shape(shape)->trace(visitor);
}

void prune_shape(gc::Cell* cell, gc::WeakVisitor& visitor) {
  auto* shape = static_cast<Shape*>(cell);
  shape->is_dictionary ? dictionary_shape(shape)->prune(visitor) : tree_shape(shape)->prune(visitor);
}

void finalize_shape(gc::Cell* cell) {
  auto* shape = static_cast<Shape*>(cell);
  shape->is_dictionary ? std::destroy_at(dictionary_shape(shape)) : std::destroy_at(tree_shape(shape));
}

void prune_assumption(gc::Cell* cell, gc::WeakVisitor& visitor) {
  std::erase_if(static_cast<Assumption*>(cell)->consequences,
                [&](Assumption* consequence) { return !visitor.update(consequence) || !consequence->holds(); });
}

}  // namespace

void set_runtime_layouts(gc::Heap& heap) {
  const auto set = [&](CellKind kind, gc::CellLayout layout) { heap.set_layout(static_cast<uint8_t>(kind), layout); };
  const auto set_raw = [&](CellKind kind, uint32_t begin, uint32_t end) {
    set(kind, {.raw_begin = begin, .raw_end = end});
  };

  for (const CellKind kind : {CellKind::FlatString, CellKind::BigInt, CellKind::DoubleArray, CellKind::ByteArray})
    set(kind, kNoValues);
  set_raw(CellKind::SlicedString, 1, word(sizeof(String)));
  set_raw(CellKind::RopeString, 1, word(sizeof(String)));
  set_raw(CellKind::Symbol, word(offsetof(Symbol, role)), kToEnd);
  set_raw(CellKind::ValueArray, 1, word(sizeof(ValueArray)));
  set_raw(CellKind::SparseElements, 1, word(sizeof(SparseElements)));
  set_raw(CellKind::Executable, 1, word(offsetof(Executable, realm)));
  set_raw(CellKind::Realm, 1, word(offsetof(Realm, empty_context)));
  set_raw(CellKind::Array, word(offsetof(Array, length)), kToEnd);
  set_raw(CellKind::NativeFunction, word(offsetof(NativeFunction, code)), word(sizeof(NativeFunction)));
  set_raw(CellKind::TypedArray, word(offsetof(BufferView, data)), kToEnd);
  set_raw(CellKind::DataView, word(offsetof(BufferView, data)), kToEnd);

  set(CellKind::ArrayBuffer, {.raw_begin = word(sizeof(Object)), .raw_end = kToEnd, .finalize = [](gc::Cell* cell) {
                                release_memory(static_cast<ArrayBuffer*>(cell));
                              }});
  set(CellKind::PropertyCell,
      {.raw_begin = word(offsetof(PropertyCell, field)),
       .raw_end = kToEnd,
       .trace = [](gc::Cell* cell, gc::Visitor& visitor) { trace(static_cast<PropertyCell*>(cell)->field, visitor); },
       .prune = [](gc::Cell* cell,
                   gc::WeakVisitor& visitor) { prune(static_cast<PropertyCell*>(cell)->field, visitor); }});
  set(CellKind::Shape,
      {.raw_begin = 1, .raw_end = kToEnd, .trace = trace_shape, .finalize = finalize_shape, .prune = prune_shape});
  set(CellKind::Assumption, {.raw_begin = 1,
                             .raw_end = kToEnd,
                             .finalize = [](gc::Cell* cell) { std::destroy_at(static_cast<Assumption*>(cell)); },
                             .prune = prune_assumption});
}

}  // namespace shoal
