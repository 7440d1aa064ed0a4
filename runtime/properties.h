// The internal methods of every kind of object (ECMA-262 10), and the operations built on them (7.3).
#pragma once

#include <optional>

#include "gc/rooted.h"
#include "runtime/intrinsics.h"
#include "runtime/object.h"

namespace shoal {

// An absent value, getter or setter is the hole.
struct PropertyDescriptor {
  static PropertyDescriptor data(Value value, Attributes attributes) {
    return {value, {}, {}, attributes.is_writable(), attributes.is_enumerable(), attributes.is_configurable()};
  }

  bool is_accessor() const { return !getter.is_hole() || !setter.is_hole(); }
  bool is_data() const { return !value.is_hole() || writable.has_value(); }

  Value value;
  Value getter;
  Value setter;
  std::optional<bool> writable;
  std::optional<bool> enumerable;
  std::optional<bool> configurable;
};

// Whether a refused change returns false or throws a TypeError that says why.
enum class OnRefusal : uint8_t { ReturnFalse, Throw };

// A null prototype is nullptr.
Result<Object*> get_prototype(Runtime& rt, Object* object);
Result<bool> set_prototype(Runtime& rt, Object* object, Object* prototype, OnRefusal on_refusal = OnRefusal::Throw);
Result<bool> is_extensible(Runtime& rt, Object* object);
Result<bool> prevent_extensions(Runtime& rt, Object* object, OnRefusal on_refusal = OnRefusal::Throw);

Result<std::optional<PropertyDescriptor>> get_own_property(Runtime& rt, Object* object, PropertyKey key);
Result<bool> define_own_property(Runtime& rt, Object* object, PropertyKey key, const PropertyDescriptor& descriptor,
                                 OnRefusal on_refusal = OnRefusal::Throw);
Result<bool> has_property(Runtime& rt, Object* object, PropertyKey key);
Result<bool> has_own_property(Runtime& rt, Object* object, PropertyKey key);
Result<bool> delete_property(Runtime& rt, Object* object, PropertyKey key, OnRefusal on_refusal = OnRefusal::Throw);

// The base may be a primitive; null and undefined throw.
Result<Value> get(Runtime& rt, Value base, PropertyKey key);
Result<Value> get(Runtime& rt, Object* object, PropertyKey key, Value receiver);
Result<bool> set(Runtime& rt, Value base, PropertyKey key, Value value, OnRefusal on_refusal = OnRefusal::Throw);
Result<bool> set(Runtime& rt, Object* object, PropertyKey key, Value value, Value receiver, OnRefusal on_refusal);

using KeyList = gc::RootedVector<PropertyKey>;
using ValueList = gc::RootedVector<Value>;

// These append to the list.
Result<void> own_keys(Runtime& rt, Object* object, KeyList& keys);
Result<void> own_enumerable_string_keys(Runtime& rt, Object* object, KeyList& keys);
// What for-in visits, as strings: the capacity is their number. The array may be shared, and must not be changed.
Result<ValueArray*> for_in_keys(Runtime& rt, Object* object);
// CreateListFromArrayLike, for at most kMaxArguments values.
Result<void> list_from_array_like(Runtime& rt, Value array_like, ValueList& values);

Result<bool> create_data_property(Runtime& rt, Object* object, PropertyKey key, Value value,
                                  OnRefusal on_refusal = OnRefusal::Throw);
// For an ordinary, extensible object that is known to lack the key.
void add_property(Runtime& rt, Object* object, PropertyKey key, Value value,
                  Attributes attributes = kDefaultAttributes);
// The value of an own data property, found without running JavaScript. The hole if there is none.
Value own_data_value(Runtime& rt, Object* object, PropertyKey key);

// Undefined if the property is null or undefined.
Result<Value> get_method(Runtime& rt, Value base, PropertyKey key);
Result<Value> invoke(Runtime& rt, Value base, PropertyKey key, std::initializer_list<Value> arguments = {});
Result<uint64_t> length_of_array_like(Runtime& rt, Object* object);
// CopyDataProperties.
Result<void> copy_data_properties(Runtime& rt, Object* target, Value source,
                                  std::span<const PropertyKey> excluded = {});

enum class IntegrityLevel : uint8_t { Sealed, Frozen };
Result<void> set_integrity_level(Runtime& rt, Object* object, IntegrityLevel level);
Result<bool> test_integrity_level(Runtime& rt, Object* object, IntegrityLevel level);

Result<PropertyDescriptor> to_property_descriptor(Runtime& rt, Value value);
Value from_property_descriptor(Runtime& rt, const std::optional<PropertyDescriptor>& descriptor);

// GetPrototypeFromConstructor. An undefined new_target gives the current realm's fallback.
Result<Object*> prototype_from_constructor(Runtime& rt, Value new_target, Intrinsic fallback);
Result<Value> species_constructor(Runtime& rt, Object* object, Intrinsic fallback);

}  // namespace shoal
