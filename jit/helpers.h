// The C++ functions that compiled code calls. Most are the runtime's own, behind a thunk that returns one word.
#pragma once

#include <string_view>

#include "ir/graph.h"
#include "runtime/feedback.h"
#include "runtime/for_in.h"
#include "runtime/hash_table.h"
#include "runtime/operators.h"
#include "runtime/runtime_functions.h"

namespace shoal::jit {

struct Helper {
  std::string_view name;
  uint64_t address;
};

namespace detail {

inline Value as_word(Value value) { return value; }
inline Value as_word(bool value) { return Value::boolean(value); }
inline Value as_word(Failure /*failure*/) { return Value::thrown(); }
template <typename T>
Value as_word(T* cell) {
  return Value(cell);
}
template <typename T>
Value as_word(Result<T> result) {
  if (!result) return Value::thrown();
  if constexpr (std::is_void_v<T>) {
    return Value::undefined();
  } else {
    return as_word(*result);
  }
}

template <auto kFunction>
struct Thunk;

template <typename R, typename... Parameters, R (*kFunction)(Parameters...)>
struct Thunk<kFunction> {
  static Value call(Parameters... arguments) {
    if constexpr (std::is_void_v<R>) {
      kFunction(arguments...);
      return Value::undefined();
    } else {
      return as_word(kFunction(arguments...));
    }
  }
};

// Calls the function, and keeps every general register but rax.
template <auto kFunction>
[[gnu::naked]] void call_keeping_registers() {
  asm("push %%rbp; mov %%rsp, %%rbp;"
      ".irp r, rcx, rdx, rsi, rdi, r8, r9, r10, r11; push %%\\r; .endr;"
      "call %P0;"
      ".irp r, r11, r10, r9, r8, rdi, rsi, rdx, rcx; pop %%\\r; .endr;"
      "pop %%rbp; ret" ::"Ws"(kFunction));
}

}  // namespace detail

// The address to call for a slow path: see ir::Leaf.
template <auto kFunction>
uint64_t cold_entry() {
  return reinterpret_cast<uint64_t>(&detail::call_keeping_registers<kFunction>);
}

// Whatever the function returns arrives as a value, or as Value::thrown().
#define HELPER(function) \
  (::shoal::jit::Helper{#function, reinterpret_cast<uint64_t>(&::shoal::jit::detail::Thunk<function>::call)})
// The same for a slow path.
#define COLD_HELPER(function) \
  (::shoal::jit::Helper{#function, ::shoal::jit::cold_entry<::shoal::jit::detail::Thunk<function>::call>()})
// A function of doubles, called as it is.
#define PURE_HELPER(function) (::shoal::jit::Helper{#function, reinterpret_cast<uint64_t>(&function)})

ir::Engine engine_addresses(Runtime& rt);

// What the runtime does not already offer in this form.
namespace helpers {

Cell* allocate(Runtime& rt, uint64_t header, size_t bytes);
Cell* allocate_pretenured(Runtime& rt, uint64_t header, size_t bytes);
void record_write(Runtime& rt, Cell* owner, const void* slot);

Result<Value> binary(Runtime& rt, BinaryOperator op, Value left, Value right);
Result<Value> unary(Runtime& rt, UnaryOperator op, Value operand);
Result<Value> number_value(Runtime& rt, Value value);
Result<Value> key_value(Runtime& rt, Value value);
Value sloppy_receiver(Runtime& rt, Value value);
bool is_truthy(Runtime& rt, Value value);
String* flatten(Runtime& rt, String* string);

Value order_of_strings(Runtime& rt, String* left, String* right);
Value load_in_for_in(Runtime& rt, const ForInState* state, Value object, Value key);
Result<Value> call_runtime(Runtime& rt, RuntimeCode code, const Value* arguments, uint32_t count);
Object* object_literal(Runtime& rt, FunctionInfo* owner, const bytecode::op::CreateObjectLiteral* op,
                       const Value* values);
Array* array_literal(Runtime& rt, FunctionInfo* owner, LiteralSite& site, const Value* values, uint32_t count);
Object* arguments_object(Runtime& rt, Function* callee, const Value* arguments, uint32_t count);
Array* rest_array(Runtime& rt, const Value* arguments, uint32_t count, uint32_t skipped);
ValueArray* value_store(Runtime& rt, uint32_t capacity);
DoubleArray* double_store(Runtime& rt, uint32_t capacity);
inline constexpr uint32_t kLeastGrowth = 4;
// Makes room for at least that many more elements.
void grow_elements(Runtime& rt, Array* array);
// For a cursor whose table has changed: the table that it has come to, and the index of its next entry there.
HashTable* latest_table(Runtime& rt, HashTable* table);
Value next_entry_index(Runtime& rt, HashTable* table, uint32_t index);
void migrate_if_deprecated(Runtime& rt, Value value);

}  // namespace helpers
}  // namespace shoal::jit
