// Indexing arrays, typed arrays and strings.
#include "jit/builder/builder.h"
#include "runtime/typed_array.h"

namespace shoal::jit {
namespace {

using Action = CacheEntry::Action;

constexpr ir::Range kDenseLength{0, 1 << 30};

ir::MemoryType memory_type_of(ElementType type) {
  using enum ir::MemoryType;
  constexpr ir::MemoryType kTypes[] = {Int8, Uint8, Uint8, Int16, Uint16, Int32, Int32, Float32, Float64};
  return kTypes[static_cast<size_t>(type)];
}

}  // namespace

bool Builder::has_inline_access(const CacheEntry& entry) {
  return element_type(entry.elements_kind) <= ElementType::Float64;
}

Node* Builder::to_index(Node* key, const PropertySite& site) {
  if (!site.saw_double_key && !failures().has(ExitReason::WrongType)) return to_int32(key);
  // -0 is index 0.
  Node* number = to_double(key);
  Node* index = a_.add(Op::FloatToInt, Rep::Int32, {number});
  guard(a_.add(Op::FloatEqual, {a_.add(Op::IntToFloat, {index}), number}), ExitReason::NotAnInteger);
  return index;
}

// A null `outside` means an exit.
Node* Builder::in_bounds(Node* index, Node* length, const std::function<Node*(Node*)>& inside,
                         const std::function<Node*()>& outside) {
  if (!outside) return inside(a_.add_guard(Op::GuardBounds, {index, length}, plan(ExitReason::OutOfBounds)));
  checkpoint();
  return choose(
      a_.add(Op::Below, {index, length}), [&] { return inside(a_.narrow(index, ir::Range{0, INT32_MAX - 1})); },
      outside, 0.9);
}

// The result of a read past the end, for a site that has made one.
std::function<Node*()> Builder::past_the_end(Node* index, const PropertySite& site, Node* result, bool is_typed) {
  if (!site.saw_out_of_bounds && !failures().has(ExitReason::OutOfBounds)) return nullptr;
  return [=, this] {
    // To a typed array a negative index is just another that it does not have. To others it is a property's name.
    if (!is_typed) guard(a_.negation(a_.add(Op::Less, {index, a_.int32(0)})), ExitReason::OutOfBounds);
    return result;
  };
}

Node* Builder::array_length(Node* array) { return a_.load(array, heap_.array_length(), kDenseLength); }

Node* Builder::typed_length(Node* array) {
  const auto* constant = heap_.constant_as<TypedArray>(array);
  Node* length =
      constant
          ? a_.int64(constant->fixed_length)
          : a_.load(array, heap_.immutable("view length", offsetof(BufferView, fixed_length), ir::MemoryType::Int64));
  guard(a_.add(Op::Below, {length, a_.int64(uint64_t{INT32_MAX} + 1)}), ExitReason::Overflow);
  return a_.add(Op::And, {a_.add(Op::Truncate, {length}), a_.int32(INT32_MAX)});
}

Node* Builder::typed_data(Node* array) {
  if (const auto* constant = heap_.constant_as<TypedArray>(array)) return heap_.address(constant->data, "typed data");
  return a_.add(
      Op::Interior,
      {a_.load(array, heap_.immutable("view data", offsetof(BufferView, data), ir::MemoryType::Int64)), array});
}

Node* Builder::elements_of(Node* object, bool is_array) {
  if (is_array) return a_.load(object, heap_.array_elements(), types::kInternal);
  return a_.load(a_.load(object, heap_.overflow(), types::kInternal), heap_.object_elements(), types::kInternal);
}

// A null if_hole means an exit. One load may serve arrays of int32s and of any values.
Node* Builder::read_element(Node* store, Node* index, ElementsKind kind, Node* if_hole, bool may_be_int32s) {
  const TypeSet types =
      (is_int32(kind) ? types::kInt32 : types::kValue) | (is_holey(kind) ? types::kHole : types::kNone);
  ir::Access items = heap_.items(kind);
  if (may_be_int32s && !is_int32(kind)) items.alias = ir::AliasClass::Items;
  Node* element = a_.load(store, index, items, is_double(kind) ? ir::Type() : types);
  if (!is_double(kind) && !if_hole) return expect(element, types::kValue, ExitReason::Hole);
  Node* is_hole = !is_holey(kind) ? a_.boolean(false)
                  : is_double(kind)
                      ? a_.add(Op::Equal, {a_.bitcast(element, Rep::Int64), a_.int64(boxing::kDoubleHole)})
                      : a_.is(element, types::kHole);
  if (!if_hole) {
    guard(a_.negation(is_hole), ExitReason::Hole);
    return box(element);
  }
  return choose(
      is_hole, [&] { return if_hole; },
      [&] { return is_double(kind) ? box(element) : assume_type(element, types::kValue); }, 0.2);
}

Node* Builder::load_element(Node* object, Node* index, const Entries& group, const PropertySite& site) {
  const CacheEntry& entry = group[0];
  const bool is_test = entry.action == Action::HasElement;
  Node* missing = is_test ? heap_.constant(Value::boolean(false)) : undefined();
  const auto outside =
      past_the_end(index, site, missing, entry.action != Action::LoadCharacter && is_typed(entry.elements_kind));
  if (entry.action == Action::LoadCharacter) {
    return in_bounds(
        index, string_length(object), [&](Node* checked) { return single_character(code_unit_at(object, checked)); },
        outside);
  }
  if (is_typed(entry.elements_kind)) {
    const auto inside = [&](Node* checked) {
      return is_test ? heap_.constant(Value::boolean(true)) : load_typed(object, checked, entry.elements_kind, site);
    };
    return in_bounds(index, typed_length(object), inside, outside);
  }

  ElementsKind kind = entry.elements_kind;
  for (const CacheEntry& other : group) kind = join(kind, other.elements_kind);
  const bool has_int32s = std::ranges::any_of(group, is_int32, &CacheEntry::elements_kind);
  Node* store = elements_of(object, entry.is_array);
  const auto inside = [&](Node* checked) {
    if (is_test)
      return box(a_.negation(
          a_.is(read_element(store, checked, kind, heap_.constant(Value::hole()), has_int32s), types::kHole)));
    return read_element(store, checked, kind, site.saw_hole || failures().has(ExitReason::Hole) ? missing : nullptr,
                        has_int32s);
  };
  return in_bounds(index, entry.is_array ? array_length(object) : a_.load(store, heap_.capacity(), kDenseLength),
                   inside, outside);
}

// All views may share one buffer, so they share one alias class.
ir::Access Builder::typed_items(ElementsKind kind) {
  return heap_.field("bytes", 0, memory_type_of(element_type(kind)), ir::Access::kUntrusted);
}

Node* Builder::load_typed(Node* array, Node* index, ElementsKind kind, const PropertySite& site) {
  Node* element = a_.load(typed_data(array), index, typed_items(kind));
  return element_type(kind) == ElementType::Uint32 ? box_uint32(element, site.saw_large_uint32) : box(element);
}

void Builder::store_typed(Node* array, Node* index, Node* value, ElementsKind kind, const PropertySite& site) {
  const ElementType type = element_type(kind);
  const TypeSet seen =
      likely_types(value, failures().has(ExitReason::WrongType) ? types::kNumber | types::kOddball : types::kInt32);
  Node* element = nullptr;
  if (type == ElementType::Float32 || type == ElementType::Float64) {
    element = to_double(value, seen);
  } else if (type != ElementType::Uint8Clamped) {
    element = wrap_to_int32(value, seen);
  } else if (narrowed(value)->type.is(types::kInt32)) {
    element = a_.add(Op::Min, {a_.add(Op::Max, {to_int32(value), a_.int32(0)}), a_.int32(UINT8_MAX)});
  } else {
    // NaN fails the first test, and becomes 0.
    Node* number = to_double(value, seen);
    Node* capped = a_.select(a_.add(Op::FloatLess, {number, a_.float64(UINT8_MAX)}), number, a_.float64(UINT8_MAX));
    Node* clamped = a_.select(a_.add(Op::FloatLess, {a_.float64(0), number}), capped, a_.float64(0));
    element = a_.add(Op::FloatToInt, Rep::Int32, {a_.add(Op::FloatNearest, {clamped})});
  }
  const auto inside = [&](Node* checked) {
    store(typed_data(array), checked, typed_items(kind), element);
    return value;
  };
  in_bounds(index, typed_length(array), inside, past_the_end(index, site, value, true));
}

Node* Builder::to_element(Node* value, ElementsKind kind) {
  if (is_double(kind)) return a_.add(Op::CanonicalNaN, {to_double(value)});
  return is_int32(kind) ? expect(value, types::kInt32) : value;
}

// At most helpers::kLeastGrowth elements. Returns the new length.
Node* Builder::append(Node* array, const std::vector<Node*>& elements, ElementsKind kind) {
  Node* length = array_length(array);
  const auto past_length = [&](size_t count) {
    return a_.add(Op::Add, {length, a_.int32(static_cast<int32_t>(count))}, ir::kNeverWraps);
  };
  Node* last = past_length(elements.size() - 1);
  checkpoint();
  const auto grow = [&] {
    guard(a_.add(Op::Less, {last, a_.int32(kMaxDenseLength)}), ExitReason::Overflow);
    call_leaf(COLD_HELPER(helpers::grow_elements), {array}, {},
              {.writes = heap_.array_elements().alias, .is_cold = true});
    return elements_of(array, true);
  };
  Node* current = elements_of(array, true);
  Node* store = choose(
      a_.add(Op::Less, {last, a_.load(current, heap_.capacity(), kDenseLength)}), [&] { return current; }, grow, 0.98);
  for (size_t i = 0; i < elements.size(); ++i)
    this->store(store, past_length(i), heap_.items(kind), elements[i], array);
  Node* new_length = past_length(elements.size());
  this->store(array, nullptr, heap_.array_length(), new_length);
  return new_length;
}

Node* Builder::widen(Node* array, ElementsKind from, Shape* shape) {
  // Only a call may move elements to another alias class.
  if (is_double(from) == is_double(shape->elements_kind) && is_int32(from) == is_int32(shape->elements_kind)) {
    Node* checkpoint_before = facts_.checkpoint;
    change_shape(array, shape);
    facts_.checkpoint = checkpoint_before;
  } else {
    call_repeatable(HELPER(widen_elements), {array, a_.int32(static_cast<int32_t>(shape->elements_kind))});
  }
  return expect_shapes(array, {shape});
}

void Builder::store_element(Node* object, Node* index, Node* value, const Entries& group, PropertySite& site,
                            Helper generic) {
  const CacheEntry& entry = group[0];
  if (is_typed(entry.elements_kind)) return store_typed(object, index, value, entry.elements_kind, site);
  Shape* wider = entry.operand.is_hole() ? nullptr : entry.operand.try_as<Shape>();
  const ElementsKind kind = wider ? wider->elements_kind : entry.elements_kind;
  Node* element = to_element(value, kind);
  if (wider) object = widen(object, entry.elements_kind, wider);

  Node* store = elements_of(object, entry.is_array);
  Node* length = entry.is_array ? array_length(object) : a_.load(store, heap_.capacity(), kDenseLength);
  const auto inside = [&](Node* checked) {
    this->store(store, checked, heap_.items(kind), element, object);
    return value;
  };
  const bool leaves_gaps = site.saw_out_of_bounds || failures().has(ExitReason::Overflow) ||
                           (failures().has(ExitReason::OutOfBounds) && failures().count > 1);
  const auto in_full = [&] {
    call_helper(generic, {owner(), address_of(&site), object, box(index), value});
    return value;
  };
  const auto outside = [&] {
    if (!entry.is_array) return in_full();
    Node* is_next = a_.add(Op::Equal, {index, length});
    if (!leaves_gaps) guard(is_next, ExitReason::OutOfBounds);
    const auto at_end = [&] {
      append(object, {element}, kind);
      return value;
    };
    return failures().has(ExitReason::Overflow) ? in_full() : leaves_gaps ? choose(is_next, at_end, in_full) : at_end();
  };
  const bool goes_outside = site.saw_append || leaves_gaps || failures().has(ExitReason::OutOfBounds);
  in_bounds(index, length, inside, goes_outside ? std::function<Node*()>(outside) : nullptr);
}

}  // namespace shoal::jit
