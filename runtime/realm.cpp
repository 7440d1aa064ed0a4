#include "runtime/realm.h"

#include "runtime/allocation.h"
#include "runtime/computed_properties.h"
#include "runtime/dictionary.h"
#include "runtime/state.h"

namespace shoal {

Realm* Realm::make(Runtime& rt) {
  auto* realm = allocate_fixed<Realm>(rt);
  realm->runtime = &rt;
  rt.only_realm_ = ++rt.state().realm_count == 1 ? realm : nullptr;
  if (rt.only_realm_) rt.enter_realm(realm);

  auto* scope = allocate_fixed<ScopeInfo>(rt);
  scope->context_count = 1;
  auto* context = allocate_fixed<Context>(rt);
  context->scope = scope;
  rt.store(scope, scope->only_context, context);
  rt.store(realm, realm->empty_context, context);

  rt.store(realm, realm->lexical_globals, make_object(rt, static_cast<Object*>(nullptr)));
  make_dictionary(rt, realm->lexical_globals)->dictionary->uses_cells = true;
  return realm;
}

Shape* Realm::make_array_shape(ElementsKind kind) {
  Shape* shape = Shape::initial(*runtime, CellKind::Array, intrinsic(Intrinsic::ArrayPrototype), kind);
  runtime->store(this, array_shapes[static_cast<size_t>(kind)], shape);
  return shape;
}

Shape* Realm::closure_shape(ClosureKind kind) {
  Shape*& field = closure_shapes[static_cast<size_t>(kind)];
  if (field) return field;
  const Intrinsic prototype = kind == ClosureKind::Generator        ? Intrinsic::GeneratorFunctionPrototype
                              : kind == ClosureKind::Async          ? Intrinsic::AsyncFunctionPrototype
                              : kind == ClosureKind::AsyncGenerator ? Intrinsic::AsyncGeneratorFunctionPrototype
                                                                    : Intrinsic::FunctionPrototype;
  Runtime& rt = *runtime;
  TreeShape* shape = tree_shape(function_shape(rt, CellKind::Function, intrinsic(prototype)));
  if (kind != ClosureKind::Method && kind != ClosureKind::Async)
    shape = shape->with_computed_property(rt, rt.names.prototype, kind == ClosureKind::Class ? kFrozen : kOnlyWritable);
  rt.store(this, field, shape);
  return shape;
}

Executable* Realm::executable(Executable*& field, Entry entry) {
  if (field) return field;
  auto* made = static_cast<Executable*>(
      runtime->heap.allocate_fixed(static_cast<uint8_t>(CellKind::Executable), 0, sizeof(Executable)));
  made->entry = entry;
  made->runtime = runtime;
  made->realm = this;
  runtime->store(this, field, made);
  return made;
}

}  // namespace shoal
