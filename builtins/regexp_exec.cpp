// Compiling, caching and running the patterns of RegExp objects.
#include "builtins/array_like.h"
#include "builtins/library_state.h"
#include "builtins/prebuilt_shape.h"
#include "builtins/regexps.h"
#include "runtime/hash_table.h"

namespace shoal {
namespace {

using regexp::Flag;

// The cache starts afresh when it has this many patterns.
constexpr uint32_t kMaxCachedSources = 4096;
constexpr uint32_t kRecentLiterals = 256;
// A guess at what a compiled pattern owns outside the heap.
constexpr ptrdiff_t kProgramBytes = 4096;

Result<RegExpProgram*> make_program(Runtime& rt, String* pattern, regexp::Flags flags) {
  auto compiled = regexp::RegExp::create(pattern->view(rt).to_utf16(), flags);
  if (!compiled) return throw_error(rt, ErrorType::SyntaxError, "{}", {compiled.error()});
  const std::span<const regexp::GroupName> groups = (*compiled)->group_names();
  ValueArray* names = groups.empty() ? nullptr : ValueArray::make(rt, groups.size());
  for (uint32_t i = 0; i < groups.size(); ++i) names->set(rt, i, intern(rt, std::u16string_view(groups[i].name)));

  auto* program = make_cell<RegExpProgram>(rt, RegExpProgram::kKind);
  program->compiled = compiled->release();
  program->flags = flags;
  program->capture_count = program->compiled->capture_count();
  program->heap = &rt.heap;
  program->source = pattern;
  program->group_names = names;
  rt.heap.report_external(kProgramBytes);
  return program;
}

void finalize_program(gc::Cell* cell) {
  auto* program = static_cast<RegExpProgram*>(cell);
  delete program->compiled;
  program->heap->report_external(-kProgramBytes);
}

SHOAL_COLD Failure throw_out_of_stack(Runtime& rt, RegExpProgram* program) {
  return throw_range_error(rt, "Regular expression /{}/ needs too much memory to match",
                           {program->source->to_utf8(rt)});
}

// Where a RegExp that is in LibraryState::regexp_shape keeps lastIndex. Any int32 may be stored there.
SHOAL_INLINE Value* plain_last_index(Runtime& rt, Object* regexp) {
  if (regexp->shape_id != library_state(rt).regexp_shape_id) [[unlikely]]
    return nullptr;
  return regexp->overflow->data() + Object::kFirstOverflowSlot;
}

SHOAL_INLINE Value stored_last_index(Runtime& rt, RegExpObject* regexp) {
  const Value* slot = plain_last_index(rt, regexp);
  return slot ? *slot : slot_of(regexp, *rt.shape_of(regexp)->at(0));
}

SHOAL_INLINE Result<void> store_last_index(Runtime& rt, Object* regexp, Value index) {
  if (Value* slot = plain_last_index(rt, regexp); slot && index.is_int32()) [[likely]]
    *slot = index;
  else
    TRY(set(rt, regexp, rt.names.last_index, index));
  return {};
}

SHOAL_INLINE Result<const int32_t*> run_matcher(Runtime& rt, RegExpProgram* program, String* subject, StringView text,
                                                uint32_t start) {
  LibraryState& state = library_state(rt);
  const regexp::Outcome outcome = text.is_two_byte() ? state.matcher.match(*program->compiled, text.utf16(), start)
                                                     : state.matcher.match(*program->compiled, text.latin1(), start);
  if (outcome == regexp::Outcome::NoMatch) return nullptr;
  if (outcome == regexp::Outcome::OutOfStack) [[unlikely]]
    return throw_out_of_stack(rt, program);
  state.last_program = program;
  state.last_subject = subject;
  state.last_input = subject;
  state.last_match_start = state.matcher.captures()[0];
  return state.matcher.captures();
}

// The store for the properties of an object that has only a few, all in order from its first slot.
SHOAL_INLINE ValueArray* make_overflow(Runtime& rt, std::span<const Value> values) {
  const uint32_t capacity = overflow_capacity_for(Object::kFirstOverflowSlot + values.size());
  ValueArray* store = allocate_values(rt, capacity);
  std::ranges::copy(values, store->data() + Object::kFirstOverflowSlot);
  return store;
}

SHOAL_COLD bool check_prototype(Runtime& rt, Object* prototype) {
  if (prototype != rt.intrinsic(Intrinsic::RegExpPrototype) || !has_builtin_flag_accessors(rt, prototype)) return false;
  const PropertyKey keys[] = {rt.names.exec,    rt.symbols.match,  rt.symbols.replace,
                              rt.symbols.split, rt.symbols.search, rt.symbols.match_all};
  if (std::ranges::any_of(keys, [&](PropertyKey key) { return own_data_value(rt, prototype, key).is_hole(); }))
    return false;
  LibraryState& state = library_state(rt);
  Shape* shape = rt.shape_of(prototype);
  state.regexp_prototype_unchanged = shape->stability(rt);
  state.checked_regexp_prototype = state.regexp_prototype_unchanged ? prototype : nullptr;
  std::ranges::transform(keys, state.regexp_methods.begin(), [&](PropertyKey key) { return *shape->find(key); });
  return state.checked_regexp_prototype != nullptr;
}

// Gives each name the item of whichever of its groups took part.
template <typename Item>
Value make_groups(Runtime& rt, const RegExpMatch& match, Item item) {
  if (!match.program->group_names) return kUndefined;
  Object* groups = make_object(rt, static_cast<Object*>(nullptr));
  for (uint32_t i = 0; const regexp::GroupName& group : match.program->compiled->group_names()) {
    const PropertyKey key = PropertyKey::from_name(match.program->group_names->data()[i++].as<FlatString>());
    const Value value = item(group.index);
    if (Property* earlier = rt.shape_of(groups)->find(key); !earlier)
      add_property(rt, groups, key, value);
    else if (!value.is_undefined())
      write_property(rt, groups, earlier, value);
  }
  return groups;
}

// 22.2.7.8 MakeMatchIndicesIndexPairArray
Value make_indices(Runtime& rt, const RegExpMatch& match) {
  Array* indices = make_array(rt, ElementsKind::PackedValues, match.capture_count());
  for (size_t i = 0; i < match.capture_count(); ++i) {
    const int32_t* bounds = match.bounds + 2 * i;
    push_dense_element(rt, indices,
                       bounds[0] < 0 ? kUndefined : make_pair(rt, Value::int32(bounds[0]), Value::int32(bounds[1])));
  }
  add_property(rt, indices, rt.names.groups, make_groups(rt, match, [&](uint32_t i) { return indices->values()[i]; }));
  return indices;
}

}  // namespace

void set_regexp_layout(Runtime& rt) {
  rt.heap.set_layout(
      static_cast<uint8_t>(RegExpProgram::kKind),
      {.raw_begin = 1, .raw_end = offsetof(RegExpProgram, source) / gc::kWordSize, .finalize = finalize_program});
}

Result<RegExpProgram*> compile_regexp(Runtime& rt, String* pattern, String* flags) {
  const std::optional<regexp::Flags> parsed =
      flags->view(rt).visit([](auto letters) { return regexp::parse_flags(letters); });
  if (!parsed)
    return throw_error(rt, ErrorType::SyntaxError, "Invalid regular expression flags '{}'", {flags->to_utf8(rt)});

  gc::Rooted<HashTable*>& cache = library_state(rt).programs_by_source;
  if (!cache || cache->size >= kMaxCachedSources) cache = HashTable::make(rt);
  const HashTable::Entry* entry = cache->find(rt, pattern);
  RegExpProgram* first = entry ? entry->value.as<RegExpProgram>() : nullptr;
  for (RegExpProgram* program = first; program; program = program->with_other_flags)
    if (program->flags == *parsed) return program;

  RegExpProgram* program = TRY(make_program(rt, pattern, *parsed));
  program->with_other_flags = first;
  cache = cache->put(rt, pattern, program);
  return program;
}

// 22.2.3.2 RegExpAlloc
RegExpObject* allocate_regexp(Runtime& rt, RegExpProgram* program, Object* prototype) {
  if (!prototype) prototype = rt.intrinsic(Intrinsic::RegExpPrototype);
  LibraryState& state = library_state(rt);
  const Value last_index[] = {Value::int32(0)};
  if (state.regexp_shape && state.regexp_shape->prototype == prototype && !state.regexp_shape->is_deprecated) {
    ValueArray* overflow = make_overflow(rt, last_index);
    auto* regexp = allocate_cell<RegExpObject>(rt, state.regexp_shape_id);
    regexp->overflow = overflow;
    regexp->program = program;
    return regexp;
  }
  auto* regexp = allocate_object<RegExpObject>(rt, prototype);
  regexp->program = program;
  add_property(rt, regexp, rt.names.last_index, last_index[0], kOnlyWritable);
  Shape* shape = rt.shape_of(regexp);
  if (prototype == rt.intrinsic(Intrinsic::RegExpPrototype) && !shape->is_dictionary &&
      !shape->at(0)->field.type.is_double()) {
    end_constancy(shape->at(0)->field);
    state.regexp_shape = shape;
    state.regexp_shape_id = shape->id;
  }
  return regexp;
}

// A literal's strings are interned, so they never move, and their addresses can stand in for their text.
Result<Object*> LibraryState::make_regexp(String* pattern, String* flags) {
  if (!recent_literals) recent_literals = ValueArray::make(rt, 3 * kRecentLiterals);
  const uint64_t hash = (Value(pattern).bits() + 3 * Value(flags).bits()) * 0x9e37'79b9'7f4a'7c15;
  ValueArray* cache = recent_literals;
  const uint32_t first = 3 * ((hash >> 32) % kRecentLiterals);
  const Value* entry = cache->data() + first;
  if (entry[0] != pattern || entry[1] != flags) [[unlikely]] {
    cache->set(rt, first + 2, TRY(compile_regexp(rt, pattern, flags)));
    cache->set(rt, first, pattern);
    cache->set(rt, first + 1, flags);
  }
  return allocate_regexp(rt, entry[2].as<RegExpProgram>());
}

RegExpObject* as_pristine_regexp(Runtime& rt, Value value) {
  auto* regexp = value.try_as<RegExpObject>();
  if (!regexp) return nullptr;
  Shape* shape = rt.shape_of(regexp);
  if (shape->property_count != 1 || !shape->prototype) return nullptr;
  const LibraryState& state = library_state(rt);
  const bool is_checked =
      shape->prototype == state.checked_regexp_prototype && state.regexp_prototype_unchanged->holds();
  if (!is_checked && !check_prototype(rt, shape->prototype)) return nullptr;
  if (slot_of(shape->prototype, state.regexp_methods[0]) != rt.intrinsic(Intrinsic::RegExpExec)) return nullptr;
  const bool is_writable = plain_last_index(rt, regexp) || shape->at(0)->attributes.is_writable();
  return is_writable && stored_last_index(rt, regexp).is_number() ? regexp : nullptr;
}

Result<Value> get_pattern_method(Runtime& rt, Object* pattern, PropertyKey key) {
  if (as_pristine_regexp(rt, pattern)) {
    const LibraryState& state = library_state(rt);
    const Value method =
        slot_of(state.checked_regexp_prototype, *std::ranges::find(state.regexp_methods, key, &Property::key));
    if (method.is_callable()) return method;
  }
  return get_method(rt, pattern, key);
}

Result<regexp::Flags> observed_flags(Runtime& rt, Object* regexp) {
  if (const RegExpObject* pristine = as_pristine_regexp(rt, regexp)) return pristine->flags();
  const StringView letters = TRY(to_string(rt, TRY(get(rt, regexp, rt.names.flags))))->view(rt);
  regexp::Flags flags;
  for (uint32_t i = 0; i < letters.length(); ++i)
    if (const std::optional<Flag> flag = regexp::flag_named(letters[i])) flags.set(*flag);
  return flags;
}

Result<void> set_last_index(Runtime& rt, Object* regexp, Value index) { return store_last_index(rt, regexp, index); }

Result<const int32_t*> RegExpMatch::find_bounds(Runtime& rt, RegExpProgram* program, String* subject, StringView text,
                                                uint32_t start) {
  return run_matcher(rt, program, subject, text, start);
}

Value RegExpMatch::groups(Runtime& rt) const {
  return make_groups(rt, *this, [&](uint32_t index) { return capture(rt, index); });
}

Value RegExpMatch::to_array(Runtime& rt) const {
  const uint32_t count = capture_count();
  ValueArray* captures = allocate_values(rt, count);
  for (uint32_t i = 0; i < count; ++i) rt.store(captures, captures->data()[i], capture(rt, i));

  // These follow the array's `length`.
  Value properties[] = {Value::int32(bounds[0]), subject, program->group_names ? groups(rt) : kUndefined};
  gc::Rooted<Shape*>& shape = library_state(rt).match_shape;
  Array* array = nullptr;
  if (shape && shape->prototype == rt.intrinsic(Intrinsic::ArrayPrototype) && shape_admits(shape, 1, properties))
      [[likely]] {
    ValueArray* overflow = make_overflow(rt, properties);
    array = allocate_cell<Array>(rt, shape->id);
    array->overflow = overflow;
    array->elements = captures;
    array->length = count;
  } else {
    array = make_array(rt, rt.realm().array_shape(ElementsKind::PackedValues), captures->items());
    add_property(rt, array, rt.names.index, properties[0]);
    add_property(rt, array, rt.names.input, properties[1]);
    add_property(rt, array, rt.names.groups, properties[2]);
    if (!rt.shape_of(array)->is_dictionary) shape = rt.shape_of(array);
  }
  if (program->flags.has(Flag::HasIndices)) add_property(rt, array, rt.names.indices, make_indices(rt, *this));
  return array;
}

Result<const int32_t*> exec_to_bounds(Runtime& rt, RegExpObject* regexp, String* subject) {
  const int64_t last_index = std::max<int64_t>(TRY(to_saturated_integer(rt, stored_last_index(rt, regexp))), 0);
  RegExpProgram* program = regexp->program;
  if (!program->flags.has(Flag::Global) && !program->flags.has(Flag::Sticky))
    return run_matcher(rt, program, subject, subject->view(rt), 0);
  const int32_t* bounds =
      last_index > subject->length ? nullptr : TRY(run_matcher(rt, program, subject, subject->view(rt), last_index));
  TRY(store_last_index(rt, regexp, Value::int32(bounds ? bounds[1] : 0)));
  return bounds;
}

Result<Value> regexp_exec(Runtime& rt, Object* regexp, String* subject) {
  if (!as_pristine_regexp(rt, regexp)) {
    if (const Value exec = TRY(get(rt, regexp, rt.names.exec)); exec.is_callable()) {
      const Value result = TRY(call(rt, exec, regexp, {subject}));
      return object_or_null(TRY(to_prototype(rt, result)));
    }
    if (!regexp->is<RegExpObject>()) return throw_is_not(rt, regexp, "a regular expression");
  }
  const RegExpMatch match = TRY(builtin_exec(rt, regexp->as<RegExpObject>(), subject));
  return match ? match.to_array(rt) : Value::null();
}

}  // namespace shoal
