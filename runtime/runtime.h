// The state of one engine. Everything that runs JavaScript takes a reference to it.
#pragma once

#include <memory>
#include <vector>

#include "gc/heap.h"
#include "runtime/errors.h"
#include "runtime/names.h"
#include "runtime/realm.h"

namespace shoal {

namespace bytecode {
class CodeCache;
}

class Compiler;
class EventLog;
class Library;
class ModuleHost;
struct Frame;
struct Options;
struct RuntimeState;

// Facts about the built-in objects of all realms, which let fast paths skip steps that nobody could observe.
enum class Protector : uint8_t {
  ArrayIteration,       // The @@iterator of arrays and typed arrays, and the array iterator's `next` and `return`.
  Species,              // The `constructor` and @@species of the built-in prototypes and constructors.
  PromiseThen,          // Promise.prototype.then and Promise.resolve; Object.prototype has no `then`.
  NoIndexedPrototypes,  // Array.prototype, String.prototype and Object.prototype have no elements and their first
                        // prototypes.
  NoDetachedBuffers,
  Count,
};

// Runs a job with its three values.
using JobCode = Result<void> (*)(Runtime& rt, Value, Value, Value);

class Runtime {
 public:
  explicit Runtime(const Options& options);
  ~Runtime();

  // The realm of the innermost running function. With several realms, this looks at the stack.
  Realm& realm() { return only_realm_ ? *only_realm_ : find_realm(); }
  Realm* only_realm() const { return only_realm_; }  // Null if there are several.
  Object* intrinsic(Intrinsic id) { return realm().intrinsic(id); }

  Shape* shape(ShapeId id) { return static_cast<Shape*>(heap.shape(id)); }
  Shape* shape_of(const Cell* cell) { return shape(cell->shape_id); }

  // The realm to use while no function is running.
  void enter_realm(Realm* realm);

  Assumption* protector(Protector which) const { return protectors_[static_cast<size_t>(which)]; }
  bool is_intact(Protector which) const { return protector(which)->holds(); }

  // Stores a value or a cell pointer in a field of `owner`, with the write barrier.
  template <typename T>
  void store(Cell* owner, T& field, std::type_identity_t<T> value) {
    field = value;
    heap.write_barrier(owner, &field);
  }
  void store_shape(Cell* object, ShapeId id) { store(object, object->shape_id, id); }

  // For native code that recurses without calling a function.
  Result<void> check_stack() {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < stack_limit) [[unlikely]]
      return throw_stack_overflow(*this);
    return {};
  }

  // Catches the pending exception.
  Value take_exception() { return std::exchange(exception, Value::hole()); }

  void enqueue_job(JobCode code, Value a, Value b = {}, Value c = {});
  // Until none is left, or one throws.
  Result<void> run_jobs();

  // Before the first realm is made. The tables must outlive the runtime.
  void add_builtins(std::span<const BuiltinObject> objects);

  // What generated code reads comes first.
  uintptr_t stack_limit = 0;  // Leaves room below it to throw.
  Frame* top_frame = nullptr;
  Value exception;
  // The address of the outermost native frame that may lead to JavaScript.
  uintptr_t stack_base = 0;

  const Options& options;
  gc::Heap heap;
  Names names;
  WellKnownSymbols symbols;
  ValueArray* empty_store = nullptr;        // Never moves.
  FlatString* single_characters[256] = {};  // Interned.
  // For each place that makes arrays, the join of the kinds that they have come to.
  std::vector<ElementsKind> allocation_sites;

  EventLog& events() const { return *events_; }
  RuntimeState& state() const { return *state_; }

  // Supplied by the layers above.
  Entry interpreter_entry = nullptr;
  Compiler* compiler = nullptr;  // Null if there is only the interpreter.
  std::unique_ptr<Library> library;
  ModuleHost* module_host = nullptr;
  bytecode::CodeCache* code_cache = nullptr;

 private:
  friend struct Realm;

  void visit_roots(gc::Visitor& visitor);
  Realm& find_realm();

  Realm* only_realm_ = nullptr;
  Assumption* protectors_[static_cast<size_t>(Protector::Count)] = {};
  std::unique_ptr<EventLog> events_;
  std::unique_ptr<RuntimeState> state_;
};

}  // namespace shoal
