#include "runtime/function.h"

#include <algorithm>

#include "runtime/allocation.h"
#include "runtime/computed_properties.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"
#include "runtime/properties.h"
#include "runtime/proxy.h"
#include "runtime/shape_tree.h"

namespace shoal {
namespace {

struct ConstructorData : Cell {
  static constexpr CellKind kKind = CellKind::ConstructorData;

  Value prototype;
  Instances instances;
};

Value enter_native(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target) {
  Runtime& rt = *callee->executable->runtime;
  if (!rt.check_stack()) [[unlikely]]
    return Value::thrown();
  auto* function = callee->as<NativeFunction>();
  NativeFrame frame{{rt.top_frame, nullptr}, {function, receiver, new_target, arguments, count}};
  rt.top_frame = &frame;
  const Result<Value> result = function->code(rt, frame.call);
  rt.top_frame = frame.caller;
  return to_word(result);
}

Result<Value> call_bound_target(Runtime& rt, BoundFunction* function, std::span<const Value> arguments,
                                Value new_target) {
  if (new_target.is_undefined()) return call(rt, function->target, function->receiver, arguments);
  return TRY(construct(rt, function->target, arguments, new_target == function ? function->target : new_target));
}

Value enter_bound(Callable* callee, Value /*receiver*/, uint32_t count, const Value* arguments, Value new_target) {
  Runtime& rt = *callee->executable->runtime;
  if (!rt.check_stack()) [[unlikely]]
    return Value::thrown();
  auto* function = callee->as<BoundFunction>();
  const std::span<const Value> bound = function->arguments->items();
  if (bound.empty()) return to_word(call_bound_target(rt, function, {arguments, count}, new_target));
  Value few[8];
  const size_t total = bound.size() + count;
  ValueArray* many = total > std::size(few) ? ValueArray::make(rt, total) : nullptr;
  Value* all = many ? many->data() : few;
  std::copy_n(arguments, count, std::ranges::copy(bound, all).out);
  const Value result = to_word(call_bound_target(rt, function, {all, total}, new_target));
  gc::keep_alive(many);
  return result;
}

Object* make_default_prototype(Runtime& rt, Function* function) {
  Realm& realm = *function->executable->realm;
  const Shape* shape = function->info()->closure_shape;
  if (shape == realm.closure_shapes[static_cast<size_t>(ClosureKind::Generator)])
    return make_object(rt, realm.intrinsic(Intrinsic::GeneratorPrototype));
  if (shape == realm.closure_shapes[static_cast<size_t>(ClosureKind::AsyncGenerator)])
    return make_object(rt, realm.intrinsic(Intrinsic::AsyncGeneratorPrototype));
  Object* prototype = make_object(rt, realm.intrinsic(Intrinsic::ObjectPrototype));
  add_property(rt, prototype, rt.names.constructor, function, kNotEnumerable);
  return prototype;
}

}  // namespace

Function* Function::make(Runtime& rt, FunctionInfo* info, Context* context) {
  auto* function = allocate_cell<Function>(rt, info->closure_shape->id);
  function->executable = info;
  function->context = context;
  return function;
}

Shape* function_shape(Runtime& rt, CellKind kind, Object* prototype) {
  return tree_shape(Shape::initial(rt, kind, prototype))
      ->with_computed_property(rt, rt.names.length, kOnlyConfigurable)
      ->with_computed_property(rt, rt.names.name, kOnlyConfigurable);
}

NativeFunction* make_native_function(Runtime& rt, Shape* shape, NativeCode code, String* name, uint32_t length,
                                     std::span<const Value> captured) {
  Realm& realm = rt.realm();
  Executable* executable = realm.executable(realm.native_executable, enter_native);
  auto* function = allocate_cell<NativeFunction>(rt, shape->id, sizeof(NativeFunction) + captured.size_bytes());
  function->executable = executable;
  function->name = name;
  function->code = code;
  function->length = length;
  std::ranges::copy(captured, function->captured());
  return function;
}

NativeFunction* NativeFunction::make(Runtime& rt, NativeCode code, String* name, uint32_t length,
                                     std::span<const Value> captured) {
  Realm& realm = rt.realm();
  if (!realm.native_function_shape) [[unlikely]]
    rt.store(&realm, realm.native_function_shape,
             function_shape(rt, kKind, realm.intrinsic(Intrinsic::FunctionPrototype)));
  return make_native_function(rt, realm.native_function_shape, code, name, length, captured);
}

void NativeFunction::set_captured(Runtime& rt, uint32_t index, Value value) {
  rt.store(this, captured()[index], value);
}

BoundFunction* BoundFunction::make(Runtime& rt, Shape* shape, Callable* target, Value receiver,
                                   std::span<const Value> arguments) {
  Realm& realm = rt.realm();
  Executable* executable = realm.executable(realm.bound_executable, enter_bound);
  ValueArray* bound = arguments.empty() ? rt.empty_store : ValueArray::make(rt, arguments);
  auto* function = allocate_cell<BoundFunction>(rt, shape->id);
  function->executable = executable;
  function->target = target;
  function->receiver = receiver;
  function->arguments = bound;
  return function;
}

bool is_constructor(Value value) {
  while (auto* bound = value.try_as<BoundFunction>()) value = bound->target;
  if (auto* function = value.try_as<Function>())
    return function->info()->is_base_constructor() || function->info()->is_derived_constructor();
  if (auto* native = value.try_as<NativeFunction>()) return native->is_constructor;
  return value.is<Proxy>() && value.as<Proxy>()->is_constructor.is_true();
}

Result<Object*> construct(Runtime& rt, Value constructor, std::span<const Value> arguments, Value new_target) {
  if (new_target.is_hole()) new_target = constructor;
  const Value receiver = TRY(create_this(rt, constructor, new_target));
  auto* callee = constructor.as<Callable>();
  const Value result =
      TRY(from_word(callee->executable->entry(callee, receiver, arguments.size(), arguments.data(), new_target)));
  return (result.is_object() ? result : receiver).as<Object>();
}

Result<Value> create_this(Runtime& rt, Value callee, Value new_target) {
  if (!callee.is<Function>() || !callee.as<Function>()->info()->is_base_constructor()) {
    if (!is_constructor(callee)) return throw_not_constructor(rt, callee);
    return Value::hole();
  }
  if (auto* target = new_target.try_as<Function>()) {
    if (Shape* shape = instances_of(rt, target).initial_shape) return make_object(rt, shape);
  }
  return make_object(rt, TRY(prototype_from_constructor(rt, new_target, Intrinsic::ObjectPrototype)));
}

Instances instances_of(Runtime& rt, Function* constructor) {
  const Value prototype = function_prototype(rt, constructor);
  auto* data = constructor->constructor_data->as<ConstructorData>();
  Instances& instances = data->instances;
  if (!instances.prototype_unchanged) {
    if (prototype.is_object())
      rt.store(data, instances.initial_shape,
               TreeShape::root_for_constructor(rt, constructor->info(), prototype.as<Object>()));
    rt.store(data, instances.prototype_unchanged, Assumption::make(rt));
  }
  return instances;
}

Value function_prototype(Runtime& rt, Function* function) {
  if (!function->constructor_data) set_function_prototype(rt, function, make_default_prototype(rt, function));
  return function->constructor_data->as<ConstructorData>()->prototype;
}

void set_function_prototype(Runtime& rt, Function* function, Value prototype) {
  if (!function->constructor_data) rt.store(function, function->constructor_data, allocate_cell<ConstructorData>(rt));
  auto* data = function->constructor_data->as<ConstructorData>();
  if (data->prototype == prototype) return;
  if (Assumption* unchanged = data->instances.prototype_unchanged)
    unchanged->invalidate("a constructor's prototype changed");
  data->instances = {};
  rt.store(data, data->prototype, prototype);
}

Value read_computed_property(Runtime& rt, Object* object, PropertyKey key) {
  if (auto* array = object->try_as<Array>()) return Value::number(array->length);
  if (auto* wrapper = object->try_as<PrimitiveWrapper>()) return Value::number(wrapper->primitive.as<String>()->length);
  if (auto* native = object->try_as<NativeFunction>())
    return key == rt.names.length ? Value::number(native->length) : native->name;
  if (auto* bound = object->try_as<BoundFunction>()) {
    const Value original = read_computed_property(rt, bound->target, key);
    if (key == rt.names.name) return *concatenate(rt, make_string(rt, "bound "), original.as<String>());
    return Value::number(std::max<int64_t>(0, int64_t{original.as_int32()} - bound->arguments->capacity));
  }
  auto* function = object->as<Function>();
  if (key == rt.names.prototype) return function_prototype(rt, function);
  const auto& description = *function->info()->description;
  return key == rt.names.length ? Value::number(description.length) : intern(rt, std::u16string_view(description.name));
}

Result<Realm*> realm_of(Runtime& rt, Object* function) {
  for (;;) {
    if (auto* bound = function->try_as<BoundFunction>()) {
      function = bound->target;
    } else if (auto* proxy = function->try_as<Proxy>()) {
      if (!proxy->target) return proxy::throw_revoked(rt, "GetFunctionRealm");
      function = proxy->target;
    } else {
      return function->is<Callable>() ? function->as<Callable>()->executable->realm : &rt.realm();
    }
  }
}

}  // namespace shoal
