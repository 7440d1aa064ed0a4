#include "runtime/generator.h"

#include "bytecode/generator_layout.h"
#include "runtime/allocation.h"
#include "runtime/function_info.h"
#include "runtime/promise.h"
#include "runtime/runtime_functions.h"

namespace shoal {

struct GeneratorRequest : Cell {
  static constexpr CellKind kKind = CellKind::Record;

  GeneratorRequest* next;
  Promise* promise;
  Value mode;
  Value value;
};

namespace {

namespace word = bytecode::generator_word;
static_assert(offsetof(Generator, resume_point) == word::kResumePoint * sizeof(Value) &&
              offsetof(Generator, sent_value) == word::kSentValue * sizeof(Value) &&
              offsetof(Generator, sent_mode) == word::kSentMode * sizeof(Value) &&
              offsetof(Generator, is_marked) == word::kIsMarked * sizeof(Value) &&
              offsetof(Generator, promise) == word::kPromise * sizeof(Value) &&
              sizeof(Generator) == word::kFirstRegister * sizeof(Value));

// Values of resume_point.
constexpr Value kAtStart = Value::int32(0);
constexpr Value kRunning = Value::int32(bytecode::kNotSuspended);
constexpr Value kCompleted = Value::undefined();

constexpr Value to_value(ResumeMode mode) { return Value::from_bits(static_cast<uint64_t>(mode)); }

// Runs the function until it suspends again or completes.
Result<Value> run(Runtime& rt, Generator* generator, Value resume_point, Value mode, Value value) {
  generator->sent_mode = mode;
  rt.store(generator, generator->sent_value, value);
  Function* function = generator->function;
  return from_word(function->executable->entry(function, resume_point, 0, nullptr, generator));
}

Result<Value> run_async(Runtime& rt, Generator* generator, Value mode, Value value) {
  generator->is_marked = Value::boolean(false);
  const Result<Value> result = run(rt, generator, std::exchange(generator->resume_point, kRunning), mode, value);
  if (generator->resume_point == kRunning) generator->resume_point = kCompleted;
  return result;
}

Value mode_after_await(Value is_rejected) {
  return to_value(is_rejected.is_true() ? ResumeMode::Throw : ResumeMode::Next);
}

// The function catches whatever its body throws, but calling it may overflow the stack.
Result<void> resume_async_function(Runtime& rt, Value state, Value value, Value is_rejected) {
  auto* generator = state.as<Generator>();
  if (!run_async(rt, generator, mode_after_await(is_rejected), value))
    generator->promise.as<Promise>()->reject(rt, rt.take_exception());
  return {};
}

// AsyncGeneratorCompleteStep
void answer_request(Runtime& rt, Generator* generator, Result<Value> result) {
  Promise* promise = generator->first_request->promise;
  rt.store(generator, generator->first_request, generator->first_request->next);
  if (!result) return promise->reject(rt, rt.take_exception());
  promise->resolve(rt, make_iterator_result(rt, *result, generator->resume_point == kCompleted));
}

// Returns false if the generator has stopped at an await.
bool run_to_answer(Runtime& rt, Generator* generator, Value mode, Value value) {
  const Result<Value> result = run_async(rt, generator, mode, value);
  if (generator->resume_point != kCompleted && !generator->is_marked.is_true()) return false;
  answer_request(rt, generator, result);
  return true;
}

Result<Value> outcome(Runtime& rt, bool throws, Value value) {
  if (!throws) return value;
  rt.exception = value;
  return Failure(Thrown{});
}

Result<void> finish_return(Runtime& rt, Value state, Value value, Value is_rejected);

// Answers requests until there are none, or until it has to wait.
void serve_requests(Runtime& rt, Generator* generator) {
  generator->promise = Value::boolean(true);
  while (const GeneratorRequest* request = generator->first_request) {
    const bool is_next = request->mode == to_value(ResumeMode::Next);
    if (generator->resume_point == kAtStart && !is_next) generator->resume_point = kCompleted;
    if (generator->resume_point != kCompleted) {
      if (!run_to_answer(rt, generator, request->mode, request->value)) return;
    } else if (request->mode != to_value(ResumeMode::Return)) {
      answer_request(rt, generator, outcome(rt, !is_next, is_next ? Value::undefined() : request->value));
    } else if (await(rt, request->value, finish_return, generator)) {
      return;
    } else {
      answer_request(rt, generator, Failure(Thrown{}));
    }
  }
  generator->promise = Value::boolean(false);
}

Result<void> finish_return(Runtime& rt, Value state, Value value, Value is_rejected) {
  answer_request(rt, state.as<Generator>(), outcome(rt, is_rejected.is_true(), value));
  serve_requests(rt, state.as<Generator>());
  return {};
}

Result<void> resume_async_generator(Runtime& rt, Value state, Value value, Value is_rejected) {
  auto* generator = state.as<Generator>();
  if (run_to_answer(rt, generator, mode_after_await(is_rejected), value)) serve_requests(rt, generator);
  return {};
}

}  // namespace

Result<Value> Generator::resume(Runtime& rt, ResumeMode mode, Value value) {
  if (resume_point == kRunning) return throw_type_error(rt, "Generator is already running");
  if (resume_point == kAtStart && mode != ResumeMode::Next) resume_point = kCompleted;
  if (resume_point == kCompleted) {
    if (mode == ResumeMode::Throw) return throw_value(rt, value);
    return make_iterator_result(rt, mode == ResumeMode::Return ? value : Value::undefined(), true);
  }
  return run(rt, this, resume_point, to_value(mode), value);
}

Promise* Generator::enqueue(Runtime& rt, ResumeMode mode, Value value) {
  Promise* answer = Promise::make(rt);
  auto* request = allocate_cell<GeneratorRequest>(rt);
  request->promise = answer;
  request->mode = to_value(mode);
  request->value = value;
  first_request == nullptr ? rt.store(this, first_request, request)
                           : rt.store(last_request, last_request->next, request);
  rt.store(this, last_request, request);
  if (!promise.is_true()) serve_requests(rt, this);
  return answer;
}

AsyncFromSyncIterator* AsyncFromSyncIterator::make(Runtime& rt, const IteratorRecord& record) {
  auto* iterator = allocate_object<AsyncFromSyncIterator>(rt, rt.intrinsic(Intrinsic::AsyncFromSyncIteratorPrototype));
  iterator->record = record;
  return iterator;
}

Result<IteratorRecord> make_async_from_sync_iterator(Runtime& rt, const IteratorRecord& record) {
  return IteratorRecord::adopt(rt, AsyncFromSyncIterator::make(rt, record));
}

namespace runtime_functions {

Result<Value> create_generator(Runtime& rt, Arguments arguments) {
  auto* function = arguments[0].as<Function>();
  const FunctionInfo& info = *function->info();
  const size_t bytes = sizeof(Generator) + info.register_count * sizeof(Value);
  const bool is_async = info.description->is_async;
  Generator* generator = nullptr;
  if (info.description->is_generator) {
    auto* prototype = function_prototype(rt, function).try_as<Object>();
    if (prototype == nullptr)
      prototype = info.realm->intrinsic(is_async ? Intrinsic::AsyncGeneratorPrototype : Intrinsic::GeneratorPrototype);
    generator = static_cast<Generator*>(
        allocate_object(rt, is_async ? CellKind::AsyncGenerator : CellKind::Generator, prototype, bytes));
  } else {
    Promise* promise = Promise::make(rt);
    generator = static_cast<Generator*>(rt.heap.allocate(static_cast<uint8_t>(CellKind::AsyncFunctionState), 0, bytes));
    rt.store(generator, generator->promise, promise);
  }
  rt.store(generator, generator->function, function);
  generator->resume_point = kRunning;
  return generator;
}

Result<Value> await_value(Runtime& rt, Arguments arguments) {
  const bool is_generator = arguments[0].cell()->kind() == CellKind::AsyncGenerator;
  TRY(await(rt, arguments[1], is_generator ? resume_async_generator : resume_async_function, arguments[0]));
  return Value::undefined();
}

Result<Value> resolve_async(Runtime& rt, Arguments arguments) {
  auto* promise = arguments[0].as<Generator>()->promise.as<Promise>();
  promise->resolve(rt, arguments[1]);
  return promise;
}

Result<Value> reject_async(Runtime& rt, Arguments arguments) {
  auto* promise = arguments[0].as<Generator>()->promise.as<Promise>();
  promise->reject(rt, arguments[1]);
  return promise;
}

}  // namespace runtime_functions
}  // namespace shoal
