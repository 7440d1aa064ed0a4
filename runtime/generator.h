// Generators, async generators and the states of async functions. bytecode/generate_suspensions.cpp has the other half.
#pragma once

#include "runtime/function.h"
#include "runtime/iteration.h"

namespace shoal {

struct GeneratorRequest;
struct Promise;

// How a generator is to go on. The values are those that its bytecode tests.
enum class ResumeMode : uint64_t { Next = boxing::kUndefined, Throw = boxing::kTrue, Return = boxing::kFalse };

// The saved registers follow it.
struct Generator : Object {
  static bool has_kind(CellKind kind) { return kind >= CellKind::Generator && kind <= CellKind::AsyncFunctionState; }

  // The methods of a generator, which give an iterator result (ECMA-262 27.5.3).
  Result<Value> resume(Runtime& rt, ResumeMode mode, Value value);

  // Those of an async generator (27.6.3).
  Promise* enqueue(Runtime& rt, ResumeMode mode, Value value);

  Function* function;
  Value resume_point;
  Value sent_value;
  Value sent_mode;
  Value is_marked;
  Value promise;  // For an async generator: true while it is working on its requests.
  GeneratorRequest* first_request;
  GeneratorRequest* last_request;
};

// ECMA-262 27.1.6. No program ever holds one.
struct AsyncFromSyncIterator : Object {
  static constexpr CellKind kKind = CellKind::AsyncFromSyncIterator;

  static AsyncFromSyncIterator* make(Runtime& rt, const IteratorRecord& record);

  IteratorRecord record;
};

Result<IteratorRecord> make_async_from_sync_iterator(Runtime& rt, const IteratorRecord& record);

}  // namespace shoal
