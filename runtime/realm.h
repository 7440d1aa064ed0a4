// A global object and its set of built-in objects.
#pragma once

#include "runtime/intrinsics.h"

namespace shoal {

// Decides a closure's own properties and what it inherits from.
enum class ClosureKind : uint8_t {
  Method,  // Also an arrow function or an accessor: it has no `prototype`.
  Function,
  Class,
  Generator,
  Async,
  AsyncGenerator,
  Count,
};

// Never moves, and neither do its intrinsics.
struct Realm : Cell {
  static constexpr CellKind kKind = CellKind::Realm;

  static Realm* make(Runtime& rt);

  Object* intrinsic(Intrinsic id) {
    Object* object = intrinsics[static_cast<size_t>(id)];
    return object ? object : make_intrinsic(id);
  }
  Object* global_object() { return intrinsic(Intrinsic::Global); }

  // The shape of a plain array of a dense kind.
  Shape* array_shape(ElementsKind kind) {
    Shape* shape = array_shapes[static_cast<size_t>(kind)];
    return shape ? shape : make_array_shape(kind);
  }
  Shape* closure_shape(ClosureKind kind);
  // The executable that one of the fields below holds, made first if need be.
  Executable* executable(Executable*& field, Entry entry);

  Runtime* runtime;
  Context* empty_context;
  Executable* native_executable;
  Object* intrinsics[kIntrinsicCount];

  // Holds the cells of the variables that scripts declare with let, const and class.
  Object* lexical_globals;

  // Each of these is null until it is first needed.
  Shape* array_shapes[static_cast<size_t>(ElementsKind::Dictionary)];
  Shape* closure_shapes[static_cast<size_t>(ClosureKind::Count)];
  Shape* empty_object_shape;
  Shape* native_function_shape;
  Shape* bound_function_shape;
  Shape* iterator_result_shape;
  Shape* arguments_shape;
  Shape* sloppy_arguments_shape;
  Shape* mapped_arguments_shape;
  AccessorPair* restricted_accessor;
  AccessorPair* stack_accessor;
  Executable* bound_executable;
  Executable* proxy_executable;

 private:
  Object* make_intrinsic(Intrinsic id);
  Shape* make_array_shape(ElementsKind kind);
};

}  // namespace shoal
