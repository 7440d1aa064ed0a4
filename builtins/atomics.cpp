// Atomics (25.4).
#include <atomic>

#include "builtins/buffers.h"
#include "builtins/waiters.h"

namespace shoal {
namespace {

struct Access {
  // 25.4.3.1 ValidateIntegerTypedArray
  static Result<TypedArray*> check_array(Runtime& rt, Value value, bool is_waitable) {
    auto* array = value.try_as<TypedArray>();
    if (!array) return throw_is_not(rt, value, "an integer typed array");
    TRY(checked_length(rt, array));
    const ElementType type = array->type;
    if (is_waitable && type != ElementType::Int32 && type != ElementType::BigInt64)
      return throw_is_not(rt, value, "an Int32Array or a BigInt64Array");
    if (type == ElementType::Uint8Clamped || (type >= ElementType::Float32 && type <= ElementType::Float16))
      return throw_is_not(rt, value, "an integer typed array");
    return array;
  }

  // 25.4.3.2 ValidateAtomicAccess
  static Result<Access> at(Runtime& rt, TypedArray* array, Value index) {
    const size_t length = *array->current_length();
    const Access access{array, TRY(to_index(rt, index))};
    if (access.index >= length) return throw_invalid_index(rt);
    return access;
  }

  static Result<Access> from(Runtime& rt, const CallInfo& info) {
    return at(rt, TRY(check_array(rt, info[0], false)), info[1]);
  }
  static Failure throw_invalid_index(Runtime& rt) { return throw_range_error(rt, "Invalid atomic access index"); }

  Result<Value> to_operand(Runtime& rt, Value value) const {
    if (holds_bigints(array->type)) return to_element_numeric(rt, array->type, value);
    return Value::number(TRY(to_integer_or_infinity(rt, value)) + 0.0);
  }

  uint64_t bits_of(Value operand) const {
    uint64_t bits = 0;
    write_element(array->type, reinterpret_cast<uint8_t*>(&bits), operand);
    return bits;
  }

  // 25.4.3.4 RevalidateAtomicAccess, then returns operation(std::atomic_ref) as an element.
  template <typename Operation>
  Result<Value> perform(Runtime& rt, Operation operation) const {
    if (index >= TRY(checked_length(rt, array))) return throw_invalid_index(rt);
    uint8_t* address = element_address(array, index);
    const size_t size = size_of(array->type);
    const uint64_t bits = size == 1   ? operation(std::atomic_ref(*address))
                          : size == 2 ? operation(std::atomic_ref(*reinterpret_cast<uint16_t*>(address)))
                          : size == 4 ? operation(std::atomic_ref(*reinterpret_cast<uint32_t*>(address)))
                                      : operation(std::atomic_ref(*reinterpret_cast<uint64_t*>(address)));
    return read_element(rt, array->type, reinterpret_cast<const uint8_t*>(&bits));
  }

  TypedArray* array;
  uint64_t index;
};

enum class Update : uint8_t { Add, And, Exchange, Or, Store, Sub, Xor };

// 25.4.3.17 AtomicReadModifyWrite, and 25.4.11 store
template <Update kUpdate>
Result<Value> atomics_update(Runtime& rt, const CallInfo& info) {
  const Access access = TRY(Access::from(rt, info));
  const Value operand = TRY(access.to_operand(rt, info[2]));
  const Value old = TRY(access.perform(rt, [bits = access.bits_of(operand)](auto cell) {
    if (kUpdate == Update::Add) return cell.fetch_add(bits);
    if (kUpdate == Update::And) return cell.fetch_and(bits);
    if (kUpdate == Update::Or) return cell.fetch_or(bits);
    if (kUpdate == Update::Sub) return cell.fetch_sub(bits);
    if (kUpdate == Update::Xor) return cell.fetch_xor(bits);
    return cell.exchange(bits);
  }));
  return kUpdate == Update::Store ? operand : old;
}

// 25.4.6
Result<Value> atomics_compare_exchange(Runtime& rt, const CallInfo& info) {
  const Access access = TRY(Access::from(rt, info));
  const uint64_t expected = access.bits_of(TRY(access.to_operand(rt, info[2])));
  const uint64_t replacement = access.bits_of(TRY(access.to_operand(rt, info[3])));
  return access.perform(rt, [&]<typename T>(std::atomic_ref<T> cell) {
    T found = expected;
    cell.compare_exchange_strong(found, replacement);
    return found;
  });
}

// 25.4.8
Result<Value> atomics_is_lock_free(Runtime& rt, const CallInfo& info) {
  const int64_t size = TRY(to_saturated_integer(rt, info[0]));
  return Value::boolean(size == 1 || size == 2 || size == 4 || size == 8);
}

// 25.4.9
Result<Value> atomics_load(Runtime& rt, const CallInfo& info) {
  return TRY(Access::from(rt, info)).perform(rt, [](auto cell) { return cell.load(); });
}

Result<Value> atomics_pause(Runtime&, const CallInfo&) {
  __builtin_ia32_pause();
  return kUndefined;
}

// 25.4.3.14 DoWait, up to the critical section
Result<Wait> read_wait(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(Access::check_array(rt, info[0], true));
  if (!array->buffer->is_shared) return throw_is_not(rt, array, "a shared typed array");
  const Access access = TRY(Access::at(rt, array, info[1]));
  const auto expected = static_cast<int64_t>(access.bits_of(TRY(access.to_operand(rt, info[2]))));
  const double milliseconds = TRY(to_number(rt, info[3]));
  Wait wait{array, element_address(array, access.index), expected, std::nullopt, milliseconds <= 0};
  // The clock cannot count much further than this, which is some 30 years.
  if (milliseconds < 1e12) {
    const std::chrono::duration<double, std::milli> timeout(std::max(milliseconds, 0.0));
    wait.deadline = std::chrono::steady_clock::now() + std::chrono::ceil<std::chrono::nanoseconds>(timeout);
  }
  return wait;
}

// 25.4.13
Result<Value> atomics_wait(Runtime& rt, const CallInfo& info) { return wait_now(rt, TRY(read_wait(rt, info))); }

// 25.4.14
Result<Value> atomics_wait_async(Runtime& rt, const CallInfo& info) {
  const Value value = wait_later(rt, TRY(read_wait(rt, info)));
  Object* result = make_object(rt);
  add_property(rt, result, key_named(rt, "async"), Value::boolean(value.is_object()));
  add_property(rt, result, rt.names.value, value);
  return result;
}

// 25.4.15
Result<Value> atomics_notify(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(Access::check_array(rt, info[0], true));
  const Access access = TRY(Access::at(rt, array, info[1]));
  const int64_t most = info[2].is_undefined() ? INT64_MAX : TRY(to_saturated_integer(rt, info[2]));
  if (!array->buffer->is_shared) return Value::int32(0);
  return Value::number(notify_waiters(array->buffer, element_address(array, access.index), most));
}

constexpr Row kRows[] = {
    Row::method("add", atomics_update<Update::Add>, 3),
    Row::method("and", atomics_update<Update::And>, 3),
    Row::method("compareExchange", atomics_compare_exchange, 4),
    Row::method("exchange", atomics_update<Update::Exchange>, 3),
    Row::method("isLockFree", atomics_is_lock_free, 1),
    Row::method("load", atomics_load, 2),
    Row::method("notify", atomics_notify, 3),
    Row::method("or", atomics_update<Update::Or>, 3),
    Row::method("pause", atomics_pause, 0),
    Row::method("store", atomics_update<Update::Store>, 3),
    Row::method("sub", atomics_update<Update::Sub>, 3),
    Row::method("wait", atomics_wait, 4),
    Row::method("waitAsync", atomics_wait_async, 4),
    Row::method("xor", atomics_update<Update::Xor>, 3),
    Row::tag("Atomics"),
};

constexpr BuiltinObject kTables[] = {object_table(Intrinsic::Atomics, kRows)};

}  // namespace

void install_atomics(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
