// Relational operators, equality, typeof tests and instanceof.
#include "jit/builder/builder.h"
#include "runtime/inline_cache.h"
#include "runtime/named_properties.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

// Two of these can be equal without being the same bits.
constexpr TypeSet kComparedByValue = types::kNumber | types::kString | types::kBigInt;

}  // namespace

Node* Builder::compare(Comparison comparison, Node* left, Node* right, TypeSite types) {
  if (exit_if_unreached(!types.left.is_empty())) return undefined();
  const TypeSet left_types = likely_types(left, types.left);
  const TypeSet right_types = likely_types(right, types.right);
  if ((left_types | right_types).is(types::kString)) {
    Node* first = expect(left, types::kString);
    Node* order = box(order_of_strings(first, expect(right, types::kString)));
    return compare(comparison, order, heap_.constant(Value::int32(0)), {types::kInt32, types::kInt32, {}, 0});
  }
  if (!(left_types | right_types).is(types::kNumber | types::kOddball)) {
    return call_helper(HELPER(shoal::compare), {a_.int32(static_cast<int32_t>(comparison)), left, right},
                       types::kBoolean);
  }
  const bool are_int32 = (left_types | right_types).is(types::kInt32);
  Node* x = are_int32 ? to_int32(left) : to_double(left, left_types);
  Node* y = are_int32 ? to_int32(right) : to_double(right, right_types);
  if (comparison == Comparison::GreaterThan || comparison == Comparison::GreaterThanOrEqual) std::swap(x, y);
  const bool is_strict = comparison == Comparison::LessThan || comparison == Comparison::GreaterThan;
  // With NaN about, x <= y is not the negation of y < x.
  if (!are_int32) return box(a_.add(is_strict ? Op::FloatLess : Op::FloatLessOrEqual, {x, y}));
  return box(is_strict ? a_.add(Op::Less, {x, y}) : a_.negation(a_.add(Op::Less, {y, x})));
}

#define VISIT_COMPARISON(Name)                                                        \
  void Builder::visit(const op::Test##Name& op) {                                     \
    acc() = compare(Comparison::Name, reg(op.left), acc(), site<TypeSite>(op.types)); \
  }
VISIT_COMPARISON(LessThan)
VISIT_COMPARISON(GreaterThan)
VISIT_COMPARISON(LessThanOrEqual)
VISIT_COMPARISON(GreaterThanOrEqual)
#undef VISIT_COMPARISON

Node* Builder::numbers_equal(Node* left, Node* right, TypeSet seen) {
  const bool are_int32 = seen.is(types::kInt32);
  Node* x = are_int32 ? to_int32(left) : to_double(left);
  return a_.add(are_int32 ? Op::Equal : Op::FloatEqual, {x, are_int32 ? to_int32(right) : to_double(right)});
}

Node* Builder::strictly_equal(Node* left, Node* right, TypeSite types) {
  left = narrowed(left);
  right = narrowed(right);
  const TypeSet left_types = likely_types(left, types.left);
  const TypeSet right_types = likely_types(right, types.right);
  if (!left->type.may_be(kComparedByValue) || !right->type.may_be(kComparedByValue))
    return a_.add(Op::Equal, {left, right});
  if ((left_types | right_types).is(types::kNumber)) return numbers_equal(left, right, left_types | right_types);
  if (!left_types.may_be(kComparedByValue))
    return a_.add(Op::Equal, {expect(left, types::kAny - kComparedByValue), right});
  if (!right_types.may_be(kComparedByValue))
    return a_.add(Op::Equal, {left, expect(right, types::kAny - kComparedByValue)});
  // Without doubles, equal numbers have equal bits.
  if (constexpr TypeSet kByBits = types::kAny - (kComparedByValue - types::kInt32);
      (left_types | right_types).is(kByBits)) {
    Node* first = expect(left, kByBits);
    return a_.add(Op::Equal, {first, expect(right, kByBits)});
  }
  if (left_types.is(types::kString) || right_types.is(types::kString)) {
    if (!right_types.is(types::kString)) std::swap(left, right);
    Node* string = expect(right, types::kString);
    if ((left_types | right_types).is(types::kString)) return strings_equal(expect(left, types::kString), string);
    return choose(
        a_.is(left, types::kString), [&] { return strings_equal(assume_type(left, types::kString), string); },
        [&] { return a_.boolean(false); });
  }
  return a_.add(Op::UnboxBool, {call_leaf(HELPER(shoal::strictly_equal), {left, right}, types::kBoolean)});
}

void Builder::visit(const op::TestEqualStrict& op) {
  const TypeSite types = site<TypeSite>(op.types);
  if (!exit_if_unreached(!types.left.is_empty())) acc() = box(strictly_equal(reg(op.left), acc(), types));
}

void Builder::visit(const op::TestEqual& op) {
  const TypeSite types = site<TypeSite>(op.types);
  if (exit_if_unreached(!types.left.is_empty())) return;
  Node* left = reg(op.left);
  Node* right = acc();
  const TypeSet seen = likely_types(left, types.left) | likely_types(right, types.right);
  // Within each of these, == converts nothing.
  for (const TypeSet alike : {types::kInt32, types::kNumber, types::kString, types::kBoolean, types::kObject,
                              types::kObject | types::kNull, types::kObject | types::kUndefined}) {
    if (!seen.is(alike)) continue;
    left = expect(left, alike);
    acc() = box(strictly_equal(left, expect(right, alike), {alike, alike, {}, 0}));
    return;
  }
  if (seen.is(types::kObject | types::kNullish)) {
    left = expect(left, types::kObject | types::kNullish);
    right = expect(right, types::kObject | types::kNullish);
    Node* are_nullish = a_.add(Op::And, {a_.is(left, types::kNullish), a_.is(right, types::kNullish)});
    acc() = box(a_.add(Op::Or, {a_.add(Op::Equal, {left, right}), are_nullish}));
  } else if (seen.is(types::kNumber | types::kBoolean)) {
    Node* x = to_double(expect(left, types::kNumber | types::kBoolean), seen);
    acc() = box(a_.add(Op::FloatEqual, {x, to_double(expect(right, types::kNumber | types::kBoolean), seen)}));
  } else {
    acc() = call_helper(HELPER(loosely_equal), {left, right}, types::kBoolean);
  }
}

void Builder::visit(const op::TestNull& /*op*/) { acc() = box(a_.is(narrowed(acc()), types::kNull)); }
void Builder::visit(const op::TestUndefined& /*op*/) { acc() = box(a_.is(narrowed(acc()), types::kUndefined)); }
void Builder::visit(const op::TestNullish& /*op*/) { acc() = box(a_.is(narrowed(acc()), types::kNullish)); }

void Builder::visit(const op::TestTypeOf& op) {
  // In the order of TypeName.
  constexpr TypeSet kTypes[] = {types::kUndefined, types::kPlainObject | types::kNull,
                                types::kBoolean,   types::kNumber,
                                types::kString,    types::kSymbol,
                                types::kBigInt,    types::kCallable};
  acc() = box(a_.is(narrowed(acc()), kTypes[static_cast<size_t>(op.type)]));
}

// Null unless the constructor's `prototype` is an object, and the code can rely on that.
Node* Builder::constant_prototype(Callable* constructor) {
  if (auto* function = constructor->try_as<Function>()) {
    const Instances instances = is_constructor(function) ? instances_of(rt_, function) : Instances();
    if (!instances.initial_shape) return nullptr;
    heap_.assume(instances.prototype_unchanged);
    return heap_.constant(instances.initial_shape->prototype);
  }
  Property* property = rt_.shape_of(constructor)->find(rt_.names.prototype);
  if (!constructor->is<NativeFunction>() || !property || property->attributes != kFrozen) return nullptr;
  const Value prototype = read_property(rt_, constructor, property);
  return prototype.is_object() ? heap_.constant(prototype) : nullptr;
}

// Null unless the constructor has that, and the built-in @@hasInstance.
Node* Builder::instance_of_constant(Node* value, Callable* constructor) {
  Node* prototype = constant_prototype(constructor);
  if (!prototype) return nullptr;
  const CacheEntry method = cached::plan_load(rt_, function_, rt_.shape_of(constructor), rt_.symbols.has_instance);
  const bool is_ordinary = method.action == CacheEntry::Action::Constant && method.operand.is<NativeFunction>() &&
                           method.operand.as<NativeFunction>()->known == Known::FunctionHasInstance;
  if (!is_ordinary) return nullptr;
  heap_.assume(method.condition);
  expect_shapes(heap_.constant(constructor), {rt_.shape_of(constructor)});

  Join done;
  Fork is_object = fork_unless(a_.negation(a_.is(narrowed(value), types::kObject)), 0.1);
  jump(done, {a_.boolean(false)});
  resume(std::move(is_object));
  if (a_.is_reachable()) {
    checkpoint();
    Node* first = assume_type(value, types::kObject);
    Node* loop = a_.begin_loop();
    Node* object = a_.loop_phi(loop, first, types::kObject);
    Node* id = a_.load(object, ir::kShapeAccess, ir::Range::length());
    Node* shape =
        a_.load(heap_.address(rt_.heap.shape_table(), "shapes"), id, heap_.field("shapes", 0), types::kInternal);
    // A proxy's prototype is whatever its handler says.
    Node* kind = a_.load(shape, heap_.field("shapes", offsetof(Shape, object_kind), ir::MemoryType::Uint8));
    for (const CellKind proxy : {CellKind::Proxy, CellKind::CallableProxy}) {
      guard(a_.negation(a_.add(Op::Equal, {kind, a_.int32(static_cast<int32_t>(proxy))})), ExitReason::WrongValue);
    }
    Node* next = a_.load(shape, heap_.field("shapes", offsetof(Shape, prototype)), types::kObject | types::kHole);
    for (const bool is_found : {true, false}) {
      Fork goes_on = fork_unless(is_found ? a_.add(Op::Equal, {next, prototype}) : a_.is(next, types::kHole));
      jump(done, {a_.boolean(is_found)});
      resume(std::move(goes_on));
    }
    object->set_input(1, a_.narrow(next, types::kObject));
    a_.end_loop(loop);
  }
  return box(finish(done, a_.boolean(false)));
}

void Builder::visit(const op::TestInstanceOf& op) {
  const CallSite& feedback = site<CallSite>(op.site);
  Node* constructor = acc();
  if (!heap_.value_of(constructor) && feedback.state == CallSite::State::OneTarget &&
      may_guess(ExitReason::WrongTarget)) {
    constructor = expect_value(constructor, feedback.target, ExitReason::WrongTarget);
  }
  Callable* function = heap_.constant_as<Callable>(constructor);
  Node* result = function && may_guess(ExitReason::WrongValue) && may_guess(ExitReason::WrongShape)
                     ? instance_of_constant(reg(op.left), function)
                     : nullptr;
  acc() = result ? result : call_helper(HELPER(instance_of), {reg(op.left), constructor}, types::kBoolean);
}

}  // namespace shoal::jit
