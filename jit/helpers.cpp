#include "jit/helpers.h"

#include "base/arithmetic.h"
#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/function_info.h"
#include "runtime/inline_cache.h"
#include "runtime/runtime.h"

namespace shoal::jit::helpers {

Cell* allocate(Runtime& rt, uint64_t header, size_t bytes) {
  return static_cast<Cell*>(rt.heap.allocate_slow(header, bytes));
}

Cell* allocate_pretenured(Runtime& rt, uint64_t header, size_t bytes) {
  return static_cast<Cell*>(rt.heap.allocate_pretenured_slow(header, bytes));
}

void record_write(Runtime& rt, Cell* owner, const void* slot) { rt.heap.record_write(owner, slot); }

Result<Value> binary(Runtime& rt, BinaryOperator op, Value left, Value right) { return apply(rt, op, left, right); }

Result<Value> unary(Runtime& rt, UnaryOperator op, Value operand) { return apply(rt, op, operand); }

Result<Value> number_value(Runtime& rt, Value value) { return Value::number(TRY(to_number(rt, value))); }

Result<Value> key_value(Runtime& rt, Value value) {
  return value.is_object() ? TRY(to_property_key(rt, value)).to_value(rt) : value;
}

Value sloppy_receiver(Runtime& rt, Value value) { return to_sloppy_receiver(rt, value); }

bool is_truthy(Runtime& /*rt*/, Value value) { return to_boolean(value); }

String* flatten(Runtime& rt, String* string) {
  if (auto* rope = string->try_as<RopeString>()) rope->flatten(rt);
  return string;
}

Value order_of_strings(Runtime& rt, String* left, String* right) {
  return Value::int32(left->view(rt).compare(right->view(rt)));
}

Value load_in_for_in(Runtime& rt, const ForInState* state, Value object, Value key) {
  return state->current_value(rt, object, key);
}

Result<Value> call_runtime(Runtime& rt, RuntimeCode code, const Value* arguments, uint32_t count) {
  return code(rt, {arguments, count});
}

Object* object_literal(Runtime& rt, FunctionInfo* owner, const bytecode::op::CreateObjectLiteral* op,
                       const Value* values) {
  return cached::create_object_literal(rt, owner, owner->feedback_at<LiteralSite>(op->site), op->first_name,
                                       {values, op->values.count}, op->capacity);
}

Array* array_literal(Runtime& rt, FunctionInfo* owner, LiteralSite& site, const Value* values, uint32_t count) {
  return cached::create_array_literal(rt, owner, site, {values, count});
}

Object* arguments_object(Runtime& rt, Function* callee, const Value* arguments, uint32_t count) {
  return make_arguments(rt, callee, {arguments, count});
}

Array* rest_array(Runtime& rt, const Value* arguments, uint32_t count, uint32_t skipped) {
  return make_rest_array(rt, {arguments, count}, skipped);
}

ValueArray* value_store(Runtime& rt, uint32_t capacity) { return ValueArray::make(rt, capacity); }

DoubleArray* double_store(Runtime& rt, uint32_t capacity) { return DoubleArray::make(rt, capacity); }

void grow_elements(Runtime& rt, Array* array) {
  reserve_elements(rt, array, array->length + array->length / 2 + kLeastGrowth);
}

HashTable* latest_table(Runtime& /*rt*/, HashTable* table) {
  while (table->successor) table = table->successor;
  return table;
}

Value next_entry_index(Runtime& /*rt*/, HashTable* table, uint32_t index) {
  HashCursor cursor{table, index};
  const bool has_entry = cursor.next() != nullptr;
  return Value::number(has_entry ? cursor.index - 1 : cursor.index);
}

void migrate_if_deprecated(Runtime& rt, Value value) {
  if (value.is_object() && rt.shape_of(value.cell())->is_deprecated) migrate(rt, value.as<Object>());
}

}  // namespace shoal::jit::helpers

namespace shoal::jit {

ir::Engine engine_addresses(Runtime& rt) {
  return {.runtime = reinterpret_cast<uint64_t>(&rt),
          .allocation_buffer = reinterpret_cast<uint64_t>(&rt.heap.buffer()),
          .allocate = COLD_HELPER(helpers::allocate).address,
          .record_write = COLD_HELPER(helpers::record_write).address,
          .wrap_to_int32 = cold_entry<double_to_int32>(),
          .pretenured_buffer = reinterpret_cast<uint64_t>(&rt.heap.pretenured_buffer()),
          .allocate_pretenured = COLD_HELPER(helpers::allocate_pretenured).address};
}

}  // namespace shoal::jit
