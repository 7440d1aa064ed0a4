// What the standard library remembers for one engine, across its realms. Each cell is null until it is needed.
#pragma once

#include <array>
#include <memory>

#include "regexp/regexp.h"
#include "runtime/library.h"
#include "runtime/runtime.h"

namespace shoal {

struct Collator;
struct HashTable;
struct RegExpProgram;
struct Waiters;
struct WeakTable;

class LibraryState final : public Library {
 public:
  explicit LibraryState(Runtime& rt);

  Result<Object*> make_regexp(String* pattern, String* flags) override;
  Function* make_stand_in(NativeFunction* method) override;

  Runtime& rt;

  // Regular expressions
  regexp::Matcher matcher;
  gc::Rooted<HashTable*> programs_by_source{rt.heap};
  gc::Rooted<ValueArray*> recent_literals{rt.heap};  // Triples of pattern, flags and program.
  // While the assumption holds, this RegExp.prototype has its own accessors, and these methods stay in their slots.
  gc::Rooted<Object*> checked_regexp_prototype{rt.heap};
  gc::Rooted<Assumption*> regexp_prototype_unchanged{rt.heap};
  std::array<Property, 6> regexp_methods{};  // `exec` comes first.
  // The shapes of the latest new RegExp and the latest result of exec, for the next ones to start in.
  gc::Rooted<Shape*> regexp_shape{rt.heap};
  gc::Rooted<Shape*> match_shape{rt.heap};
  ShapeId regexp_shape_id = 0;
  // Enough to repeat the last match, for RegExp.$1 and its like.
  gc::Rooted<RegExpProgram*> last_program{rt.heap};
  gc::Rooted<String*> last_subject{rt.heap};
  gc::Rooted<String*> last_input{rt.heap};
  uint32_t last_match_start = 0;

  // Weak references
  gc::Rooted<HashTable*> kept_alive{rt.heap};
  gc::Rooted<WeakTable*> finalization_registries{rt.heap};
  gc::Rooted<WeakTable*> collection_canary{rt.heap};  // Its one key dies in the next major collection.

  gc::Rooted<HashTable*> symbol_registry{rt.heap};
  gc::Rooted<ValueArray*> json_shapes{rt.heap};  // Of recently parsed objects, by a hash of their keys.
  gc::RootedVector<String*> builtin_tags{rt.heap};
  gc::RootedVector<Function*> stand_in_models{rt.heap};
  gc::RootedVector<Object*> arrays_being_joined{rt.heap};
  std::array<uint64_t, 2> random_state{};
  std::shared_ptr<Collator> collator;
  std::shared_ptr<Waiters> waiters;
};

inline LibraryState& library_state(Runtime& rt) { return static_cast<LibraryState&>(*rt.library); }

}  // namespace shoal
