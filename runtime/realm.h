// A global object and its set of built-in objects.
#pragma once

#include "runtime/intrinsics.h"

namespace shoal {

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
  Shape* array_shape(ElementsKind kind);

  Runtime* runtime;
  Context* empty_context;
  Executable* native_executable;
  Object* intrinsics[kIntrinsicCount];

 private:
  Object* make_intrinsic(Intrinsic id);
};

}  // namespace shoal
