// Built-in functions that become a few nodes instead of a call.
#include <cmath>

#include "base/arithmetic.h"
#include "jit/builder/builder.h"
#include "runtime/stand_ins.h"

namespace shoal::jit {
namespace {

Helper library_function(Known known) {
  const auto unary = [](std::string_view name, double (*function)(double)) {
    return Helper{name, reinterpret_cast<uint64_t>(function)};
  };
  switch (known) {
    case Known::MathAcos:
      return unary("acos", std::acos);
    case Known::MathAsin:
      return unary("asin", std::asin);
    case Known::MathAtan:
      return unary("atan", std::atan);
    case Known::MathCos:
      return unary("cos", std::cos);
    case Known::MathExp:
      return unary("exp", std::exp);
    case Known::MathLog:
      return unary("log", std::log);
    case Known::MathSin:
      return unary("sin", std::sin);
    case Known::MathTan:
      return unary("tan", std::tan);

    default:
      return {"atan2", reinterpret_cast<uint64_t>(static_cast<double (*)(double, double)>(std::atan2))};
  }
}

}  // namespace

// A call has no feedback on its arguments, so bet on int32s until that fails, unless the graph knows better.
bool Builder::is_int32_argument(Node* value) {
  value = narrowed(value);
  if (value->type.is(types::kInt32)) return true;
  return value->type.may_be(types::kInt32) && !value->underlying()->is(Op::BoxNumber) && failures().count == 0 &&
         !failures().forbids_hoisting;
}

Node* Builder::call_math(const Call& call, Known known) {
  const bool is_binary = known == Known::MathAtan2 || known == Known::MathPow || known == Known::MathImul;
  const bool is_variadic = known == Known::MathMin || known == Known::MathMax;
  if (call.arguments.size() < (is_binary ? 2U : 1U) || failures().count > 1) return nullptr;
  Node* first = call.arguments[0];
  // The runtime gives an int32 wherever it can, and later sites expect that.
  const auto as_number = [&](Node* number) { return a_.add(Op::BoxNumber, {number}); };

  if (is_variadic) {
    const bool are_int32 =
        std::ranges::all_of(call.arguments, [&](Node* argument) { return is_int32_argument(argument); });
    const Op operation =
        known == Known::MathMin ? (are_int32 ? Op::Min : Op::FloatMin) : (are_int32 ? Op::Max : Op::FloatMax);
    Node* result = nullptr;
    for (Node* argument : call.arguments) {
      Node* number = are_int32 ? to_int32(argument) : to_double(argument);
      result = result ? a_.add(operation, {result, number}) : number;
    }
    return are_int32 ? box(result) : as_number(result);
  }
  switch (known) {
    case Known::MathAbs: {
      if (!is_int32_argument(first) || !may_guess(ExitReason::Overflow))
        return as_number(a_.add(Op::FloatAbs, {to_double(first)}));
      Node* value = to_int32(first);
      return box(
          a_.add(Op::Max, {value, a_.add_guard(Op::CheckedSub, {a_.int32(0), value}, plan(ExitReason::Overflow))}));
    }
    case Known::MathFloor:
      return as_number(a_.add(Op::FloatFloor, {to_double(first)}));
    case Known::MathCeil:
      return as_number(a_.add(Op::FloatCeil, {to_double(first)}));
    case Known::MathTrunc:
      return as_number(a_.add(Op::FloatTrunc, {to_double(first)}));
    case Known::MathRound: {
      // As js_round.
      Node* number = to_double(first);
      Node* above = a_.add(Op::FloatCeil, {number});
      Node* is_too_high = a_.add(Op::FloatLess, {number, a_.add(Op::FloatSub, {above, a_.float64(0.5)})});
      return as_number(a_.select(is_too_high, a_.add(Op::FloatSub, {above, a_.float64(1)}), above));
    }
    case Known::MathSqrt:
      return as_number(a_.add(Op::FloatSqrt, {to_double(first)}));
    case Known::MathFround:
      return as_number(a_.add(Op::FloatToSingle, {to_double(first)}));
    case Known::MathClz32:
      return box(
          a_.add(Op::LeadingZeros, {wrap_to_int32(first, is_int32_argument(first) ? types::kInt32 : types::kNumber)}));
    case Known::MathImul: {
      Node* second = call.arguments[1];
      Node* left = wrap_to_int32(first, is_int32_argument(first) ? types::kInt32 : types::kNumber);
      return box(
          a_.add(Op::Mul, {left, wrap_to_int32(second, is_int32_argument(second) ? types::kInt32 : types::kNumber)}));
    }
    default: {
      std::vector<Node*> numbers = {to_double(first)};
      if (is_binary) numbers.push_back(to_double(call.arguments[1]));
      return as_number(known == Known::MathPow ? power(numbers[0], numbers[1])
                                               : call_pure(library_function(known), numbers));
    }
  }
}

// The shapes come from the guard that the load of the method has just made.
Node* Builder::call_array_method(const Call& call, Known known) {
  const std::optional<Facts::Shaped> receiver = known_shapes(call.receiver);
  if (!receiver || !rt_.is_intact(Protector::NoIndexedPrototypes) || failures().count > 1) return nullptr;
  const size_t least = known == Known::ArrayPop ? 0 : 1;
  const size_t most = known == Known::ArrayPush ? helpers::kLeastGrowth : least;
  if (call.arguments.size() < least || call.arguments.size() > most) return nullptr;
  Entries entries;
  for (Shape* shape : receiver->shapes) {
    if (!is_plain_array_shape(*function_->realm, shape)) return nullptr;
    entries.push_back({.shape = shape->id,
                       .action = CacheEntry::Action::StoreElement,
                       .elements_kind = shape->elements_kind,
                       .is_array = true,
                       .condition = rt_.protector(Protector::NoIndexedPrototypes)});
  }
  return dispatch(call.receiver, entries, [&](Node* array, const Entries& group) {
    ElementsKind kind = group[0].elements_kind;
    for (const CacheEntry& entry : group) kind = join(kind, entry.elements_kind);
    return known == Known::ArrayPush  ? push(call, array, kind)
           : known == Known::ArrayPop ? pop(array, kind)
                                      : element_at(call, array, kind);
  });
}

Node* Builder::push(const Call& call, Node* array, ElementsKind kind) {
  const TypeSet fitting = is_int32(kind) ? types::kInt32 : is_double(kind) ? types::kNumber : types::kAny;
  const auto in_line = [&] {
    std::vector<Node*> elements;
    for (Node* argument : call.arguments) elements.push_back(to_element(argument, kind));
    return box(append(array, elements, kind));
  };
  const auto may_fit = [&](Node* argument) { return narrowed(argument)->type.may_be(fitting); };
  if (failures().count == 0 && std::ranges::all_of(call.arguments, may_fit)) return in_line();
  // An array that is too narrow for a value is left to the runtime, which also tells its allocation site.
  Node* all_fit = a_.boolean(true);
  for (Node* argument : call.arguments) all_fit = a_.add(Op::And, {all_fit, a_.is(narrowed(argument), fitting)});
  return choose(all_fit, in_line, [&] { return call_generic(call); });
}

Node* Builder::pop(Node* array, ElementsKind kind) {
  Node* length = array_length(array);
  const auto take_last = [&] {
    Node* last = a_.narrow(a_.add(Op::Sub, {length, a_.int32(1)}, ir::kNeverWraps), ir::Range::length());
    Node* elements = elements_of(array, true);
    Node* value = read_element(elements, last, kind, undefined());
    store(elements, last, heap_.items(kind),
          is_double(kind) ? a_.constant(Rep::Float64, boxing::kDoubleHole) : heap_.constant(Value::hole()), array);
    store(array, nullptr, heap_.array_length(), last);
    return value;
  };
  Node* has_any = a_.add(Op::Less, {a_.int32(0), length});
  if (failures().count > 0) return choose(has_any, take_last, [&] { return undefined(); }, 0.9);
  guard(has_any, ExitReason::OutOfBounds);
  return take_last();
}

Node* Builder::element_at(const Call& call, Node* array, ElementsKind kind) {
  Node* relative = to_int32(call.arguments[0]);
  Node* length = array_length(array);
  Node* index = a_.select(a_.add(Op::Less, {relative, a_.int32(0)}), a_.add(Op::Add, {relative, length}), relative);
  const std::function<Node*()> outside = [&] { return undefined(); };
  return in_bounds(
      index, length, [&](Node* checked) { return read_element(elements_of(array, true), checked, kind, undefined()); },
      failures().count > 0 ? outside : nullptr);
}

Node* Builder::call_string_method(const Call& call, Known known) {
  if (call.arguments.size() != 1 || failures().has(ExitReason::WrongType)) return nullptr;
  if (known == Known::StringCodePointAt && failures().has(ExitReason::Overflow)) return nullptr;
  Node* argument = to_int32(call.arguments[0]);
  if (known == Known::StringFromCharCode) return single_character(a_.add(Op::And, {argument, a_.int32(UINT16_MAX)}));
  Node* string = expect(call.receiver, types::kString);
  const auto inside = [&](Node* index) {
    Node* unit = code_unit_at(string, index);
    if (known == Known::StringCodePointAt) expect_whole_code_point(unit);
    return known == Known::StringCharAt ? single_character(unit) : box(unit);
  };
  const std::function<Node*()> outside = [&] {
    return heap_.constant(known == Known::StringCharAt       ? Value(rt_.names.empty.cell())
                          : known == Known::StringCharCodeAt ? Value::nan()
                                                             : Value::undefined());
  };
  return in_bounds(argument, string_length(string), inside,
                   failures().has(ExitReason::OutOfBounds) ? outside : nullptr);
}

// Scanners often take one character this way, and for that slice and substring agree.
Node* Builder::call_string_slice(const Call& call) {
  if (call.arguments.size() != 2 || failures().count > 0 ||
      !std::ranges::all_of(call.arguments, [&](Node* argument) { return is_int32_argument(argument); }))
    return nullptr;
  Node* string = expect(call.receiver, types::kString);
  Node* begin = to_int32(call.arguments[0]);
  Node* is_one = a_.add(Op::Equal, {a_.add(Op::Add, {begin, a_.int32(1)}), to_int32(call.arguments[1])});
  checkpoint();
  return choose(
      a_.add(Op::And, {is_one, a_.add(Op::Below, {begin, string_length(string)})}),
      [&] { return single_character(code_unit_at(string, a_.narrow(begin, ir::Range{0, INT32_MAX - 1}))); },
      [&] { return call_as_leaf(call); });
}

Node* Builder::call_as_leaf(const Call& call) {
  const LeafMethod* leaf = rt_.library->find_leaf(heap_.constant_as<NativeFunction>(call.callee)->code);
  if (!leaf || !call.new_target->is_constant(boxing::kUndefined) || !may_guess(ExitReason::WrongValue) ||
      (leaf->is_iterator_step && !function_->realm->iterator_result_shape))
    return nullptr;
  const auto argument = [&](size_t index) {
    return index < call.arguments.size() ? call.arguments[index] : undefined();
  };
  const ir::ExitPlan declined{checkpoint(), ExitReason::WrongValue, ir::Hoisting::Forbidden};
  Node* word =
      call_leaf({leaf->name, reinterpret_cast<uint64_t>(leaf->code)}, {call.receiver, argument(0), argument(1)}, {},
                {.writes = leaf->changes_receiver ? heap_.library_state(0).alias : ir::AliasClass::None});
  // Not a guard, since it must be safe to fail one of those needlessly.
  Fork accepted = fork_unless(a_.add(Op::Equal, {a_.bitcast(word, Rep::Int64), a_.int64(LeafMethod::kDeclined.bits())}),
                              ir::kUnlikely);
  a_.exit(declined);
  resume(std::move(accepted));

  Node* result = a_.narrow(word, leaf->result | (leaf->is_iterator_step ? types::kHole : types::kNone));
  if (leaf->is_iterator_step) {
    Node* is_done = a_.is(result, types::kHole);
    result = iterator_result(
        choose(is_done, [&] { return undefined(); }, [&] { return a_.narrow(result, leaf->result); }, 0.1), is_done);
  }
  // The call may have changed a collection, an iterator or the random numbers, so it must not be made again.
  facts_.checkpoint = nullptr;
  return result;
}

Node* Builder::call_known(const Call& call, Known known) {
  if (known == Known::ArrayConstructor) return array_of_length(call);
  if (!call.new_target->is_constant(boxing::kUndefined)) return nullptr;
  if (known >= Known::FirstDataViewGet) return access_data_view(call, known);
  if (known >= Known::MathAbs && known <= Known::MathTrunc) return call_math(call, known);
  Node* first = call.arguments.empty() ? undefined() : narrowed(call.arguments[0]);
  const auto of_number = [&](const std::function<Node*(Node*)>& test) {
    return box(choose(
        a_.is(first, types::kNumber),
        [&] { return test(a_.add(Op::UnboxNumber, {assume_type(first, types::kNumber)})); },
        [&] { return a_.boolean(false); }));
  };
  switch (known) {
    case Known::ArrayPush:
    case Known::ArrayPop:
    case Known::ArrayAt:
      return call_array_method(call, known);
    case Known::ArrayKeys:
      return make_array_iterator(call, Yields::Keys);
    case Known::ArrayValues:
      return make_array_iterator(call, Yields::Values);
    case Known::ArrayEntries:
      return make_array_iterator(call, Yields::Entries);
    case Known::ArrayIteratorNext:
      return step_array_iterator(call);
    case Known::MapKeys:
      return make_collection_iterator(call, CellKind::Map, Yields::Keys);
    case Known::MapValues:
      return make_collection_iterator(call, CellKind::Map, Yields::Values);
    case Known::MapEntries:
      return make_collection_iterator(call, CellKind::Map, Yields::Entries);
    case Known::MapIteratorNext:
      return step_collection_iterator(call, CellKind::MapIterator);
    case Known::SetValues:
      return make_collection_iterator(call, CellKind::Set, Yields::Values);
    case Known::SetIteratorNext:
      return step_collection_iterator(call, CellKind::SetIterator);
    case Known::StringValues:
      return make_string_iterator(call);
    case Known::StringIteratorNext:
      return step_string_iterator(call);
    case Known::ObjectHasOwnProperty:
      return has_own_in_for_in(call, call.receiver, first);
    case Known::ObjectHasOwn:
      return call.arguments.size() == 2 ? has_own_in_for_in(call, first, call.arguments[1]) : nullptr;
    case Known::StringCharAt:
    case Known::StringCharCodeAt:
    case Known::StringCodePointAt:
    case Known::StringFromCharCode:
      return call_string_method(call, known);
    case Known::StringSlice:
      return call_string_slice(call);
    case Known::GeneratorNext:
      return resume_generator(call);
    case Known::IteratorSelf:
      return call.receiver;
    case Known::FunctionCall: {
      // The runtime words the error for something that is not a function.
      if (!may_guess(ExitReason::WrongType)) return nullptr;
      const std::vector<Node*> rest(call.arguments.begin() + (call.arguments.empty() ? 0 : 1), call.arguments.end());
      return this->call({call.receiver, first, rest, call.new_target, nullptr, call.count});
    }
    case Known::FunctionApply: {
      const auto items = call.arguments.size() == 2 ? unpack(call.arguments[1]) : std::nullopt;
      return items ? this->call({call.receiver, first, *items, call.new_target, nullptr, call.count}) : nullptr;
    }
    case Known::ArrayIsArray: {
      if (!may_guess(ExitReason::WrongValue)) return nullptr;
      const auto of_object = [&] {
        Node* kind = a_.load(assume_type(first, types::kObject), heap_.kind());
        for (const CellKind proxy : {CellKind::Proxy, CellKind::CallableProxy}) {
          guard(a_.negation(a_.add(Op::Equal, {kind, a_.int32(static_cast<int32_t>(proxy))})), ExitReason::WrongValue);
        }
        return a_.add(Op::Equal, {kind, a_.int32(static_cast<int32_t>(CellKind::Array))});
      };
      if (const auto known_shape = known_shapes(first);
          known_shape && std::ranges::all_of(known_shape->shapes,
                                             [](Shape* shape) { return shape->object_kind == CellKind::Array; })) {
        return heap_.constant(Value::boolean(true));
      }
      return box(choose(a_.is(first, types::kObject), of_object, [&] { return a_.boolean(false); }));
    }
    case Known::NumberIsNaN:
      return of_number([&](Node* number) { return a_.negation(a_.add(Op::FloatEqual, {number, number})); });
    case Known::NumberIsInteger:
      // The difference is NaN for an infinity.
      return of_number([&](Node* number) {
        return a_.add(Op::FloatEqual,
                      {a_.add(Op::FloatSub, {number, a_.add(Op::FloatTrunc, {number})}), a_.float64(0)});
      });
    default:
      return nullptr;
  }
}

}  // namespace shoal::jit
