#include "runtime/stack_trace.h"

#include <algorithm>

#include "runtime/allocation.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"
#include "runtime/named_properties.h"
#include "runtime/properties.h"
#include "runtime/state.h"

namespace shoal {
namespace {

// A trace is a ValueArray in a hidden slot: these items, then for each frame its FunctionInfo or NativeFunction and
// twice its bytecode offset, plus one if it constructs.
enum Item : uint8_t { kText, kName, kMessage, kScript, kPosition, kFirstFrame };

constexpr uint32_t kDefaultFrameLimit = 10;
constexpr uint32_t kMaxFrameLimit = 10'000;

SourcePlace place_of(const FunctionInfo* function, bytecode::Offset offset) {
  return {function->script, function->code->position_at(offset)};
}

Value inherited_data_value(Runtime& rt, Object* object, PropertyKey key) {
  for (; object; object = rt.shape_of(object)->prototype) {
    if (const Value value = own_data_value(rt, object, key); !value.is_hole()) return value;
  }
  return Value::hole();
}

ValueArray* find_trace(Runtime& rt, Value holder) {
  if (!holder.is_object()) return nullptr;
  const Value trace = inherited_data_value(rt, holder.as<Object>(), rt.state().stack_slot);
  return trace.is_hole() ? nullptr : trace.as<ValueArray>();
}

void append_place(Runtime& rt, StringBuilder& text, SourcePlace place) {
  const auto [line, column] = place.script->locate(place.position);
  text.append(
      make_string_from_utf8(rt, place.script->name + ":" + std::to_string(line) + ":" + std::to_string(column)));
}

void append_frame(Runtime& rt, StringBuilder& text, Cell* function, uint32_t encoded) {
  text.append(encoded % 2 ? "\n    at new " : "\n    at ");
  if (auto* native = function->try_as<NativeFunction>()) {
    text.append(native->name);
    return text.append(" (<anonymous>)");
  }
  const auto* info = function->as<FunctionInfo>();
  const std::u16string_view name = info->description->name;
  const bool has_name = !name.empty() || encoded % 2;
  if (has_name) {
    text.append(name.empty() ? u"<anonymous>" : name);
    text.append(" (");
  }
  append_place(rt, text, place_of(info, encoded / 2));
  if (has_name) text.append(")");
}

Result<Value> format(Runtime& rt, ValueArray* trace) {
  const Value* items = trace->data();
  const auto text_of = [&](Value value, const char* fallback) {
    return !value.is_hole() && value.is_string() ? value.as<String>()->view(rt) : StringView(fallback);
  };
  const StringView name = text_of(items[kName], "Error");
  const StringView message = text_of(items[kMessage], "");
  StringBuilder text(rt);
  text.append(name);
  if (name.length() && message.length()) text.append(": ");
  text.append(message);
  for (uint32_t index = kFirstFrame; index < trace->capacity; index += 2)
    append_frame(rt, text, items[index].cell(), items[index + 1].as_int32());
  return TRY(text.finish());
}

Result<Value> get_stack(Runtime& rt, const CallInfo& call) {
  ValueArray* trace = find_trace(rt, call.receiver);
  if (!trace) return Value::undefined();
  if (trace->data()[kText].is_hole()) trace->set(rt, kText, TRY(format(rt, trace)));
  return trace->data()[kText];
}

Result<Value> set_stack(Runtime& rt, const CallInfo& call) {
  auto* object = call.receiver.try_as<Object>();
  if (!object) return Value::undefined();
  if (const Value trace = own_data_value(rt, object, rt.state().stack_slot); !trace.is_hole()) {
    trace.as<ValueArray>()->set(rt, kText, call[0]);
  } else {
    TRY(create_data_property(rt, object, rt.names.stack, call[0], OnRefusal::ReturnFalse));
  }
  return Value::undefined();
}

AccessorPair* stack_accessor(Runtime& rt) {
  Realm& realm = rt.realm();
  if (!realm.stack_accessor) {
    const Value getter = NativeFunction::make(rt, get_stack, rt.names.empty.string(), 0);
    const Value setter = NativeFunction::make(rt, set_stack, rt.names.empty.string(), 1);
    auto* pair = allocate_cell<AccessorPair>(rt);
    pair->getter = getter;
    pair->setter = setter;
    rt.store(&realm, realm.stack_accessor, pair);
  }
  return realm.stack_accessor;
}

uint32_t frame_limit(Runtime& rt) {
  const Value limit = own_data_value(rt, rt.intrinsic(Intrinsic::Error), rt.names.stack_trace_limit);
  if (!limit.is_number()) return limit.is_hole() ? kDefaultFrameLimit : 0;
  return limit.as_number() > 0 ? std::min<double>(limit.as_number(), kMaxFrameLimit) : 0;
}

Cell* identity_of(Value function) {
  return function.is<Function>() ? static_cast<Cell*>(function.as<Function>()->info()) : function.cell();
}

// Leaves out the frames up to and including the innermost call of `skip_through`, unless that is null.
ValueArray* capture(Runtime& rt, Value name, Value message, Cell* skip_through) {
  const size_t size = kFirstFrame + 2 * size_t{frame_limit(rt)};
  ValueList items(rt.heap);
  items.reserve(kFirstFrame + 2 * kDefaultFrameLimit);
  items.assign({Value::hole(), name, message, Value::hole(), Value::hole()});
  walk_stack(rt, [&](const FrameSummary& frame) {
    Cell* function = frame.function ? static_cast<Cell*>(frame.function) : frame.native;
    if (skip_through) {
      if (function == skip_through) skip_through = nullptr;
      return true;
    }
    // Optimized code calls the target directly.
    constexpr Known kForwarders[] = {Known::FunctionCall, Known::FunctionApply, Known::GeneratorNext};
    if (frame.native && std::ranges::count(kForwarders, frame.native->known) != 0) return true;
    // A frame does not say whether it was called by `new`, but its caller's instruction does.
    if (frame.function && items.size() > kFirstFrame &&
        bytecode::Instruction(frame.function->code->instructions, frame.offset).opcode() ==
            bytecode::Opcode::Construct) {
      items.back() = Value::int32(items.back().as_int32() | 1);
    }
    if (items.size() == size) return false;
    const bool is_class = frame.function && frame.function->description->is_class_constructor();
    items.insert(items.end(), {function, Value::number(2 * frame.offset + (is_class ? 1 : 0))});
    return true;
  });
  return ValueArray::make(rt, items);
}

const CallInfo* running_native_call(Runtime& rt) {
  if (!rt.top_frame || rt.top_frame->pc) return nullptr;
  const CallInfo* call = &static_cast<NativeFrame*>(rt.top_frame)->call;
  walk_stack(rt, [&](const FrameSummary& frame) {
    if (frame.native != call->callee) call = nullptr;
    return false;
  });
  return call;
}

}  // namespace

SourcePlace current_place(Runtime& rt) {
  SourcePlace place;
  walk_stack(rt, [&](const FrameSummary& frame) {
    if (frame.function) place = place_of(frame.function, frame.offset);
    return !frame.function;
  });
  return place;
}

SourcePlace place_of_exception(Runtime& rt, Value exception) {
  ValueArray* trace = find_trace(rt, exception);
  if (!trace) return rt.state().throw_place;
  const Value* items = trace->data();
  if (!items[kScript].is_hole())
    return {items[kScript].as<Script>(), static_cast<uint32_t>(items[kPosition].as_int32())};
  for (uint32_t index = kFirstFrame; index < trace->capacity; index += 2) {
    if (const auto* info = items[index].try_as<FunctionInfo>()) return place_of(info, items[index + 1].as_int32() / 2);
  }
  return {};
}

void set_place_of_error(Runtime& rt, Object* error, SourcePlace place) {
  ValueArray* trace = find_trace(rt, error);
  trace->set(rt, kScript, place.script);
  trace->set(rt, kPosition, Value::number(place.position));
}

void attach_stack_trace(Runtime& rt, Object* error, Value message) {
  const Value name = inherited_data_value(rt, error, rt.names.name);
  const CallInfo* call = running_native_call(rt);
  const bool is_error_constructor =
      call && call->callee->is_constructor && call->callee->name->to_utf8(rt).ends_with("Error");
  ValueArray* trace = nullptr;
  if (is_error_constructor && call->new_target.is<Function>())
    trace = capture(rt, name, message, identity_of(call->new_target));
  // Reflect.construct can name a new.target that is not running.
  if (!trace || trace->capacity == kFirstFrame)
    trace = capture(rt, name, message, is_error_constructor ? call->callee : nullptr);
  append_property(rt, error, rt.state().stack_slot, trace, kOnlyWritable);
  append_property(rt, error, rt.names.stack, stack_accessor(rt), {Attributes::kAccessor | Attributes::kConfigurable});
}

Result<void> capture_stack_trace(Runtime& rt, Object* object, Value skip_through) {
  const CallInfo* call = running_native_call(rt);
  Cell* skipped = skip_through.is_callable() ? identity_of(skip_through) : call ? call->callee : nullptr;
  ValueArray* trace = capture(rt, inherited_data_value(rt, object, rt.names.name),
                              inherited_data_value(rt, object, rt.names.message), skipped);
  const AccessorPair* pair = stack_accessor(rt);
  TRY(define_own_property(rt, object, rt.names.stack,
                          {.getter = pair->getter, .setter = pair->setter, .enumerable = false, .configurable = true}));
  TRY(set(rt, object, rt.state().stack_slot, trace));
  return {};
}

}  // namespace shoal
