// RegExp objects, and matching them against strings.
#pragma once

#include "builtins/string_methods.h"
#include "regexp/regexp.h"

namespace shoal {

// A pattern with its flags, shared by all the objects made from them.
struct RegExpProgram : Cell {
  static constexpr CellKind kKind = CellKind::RegExpProgram;

  regexp::RegExp* compiled;  // Owned.
  gc::Heap* heap;
  // These repeat what it says, one load nearer.
  regexp::Flags flags;
  uint32_t capture_count;
  String* source;
  ValueArray* group_names;          // In the order of compiled->group_names(). Null if there are none.
  RegExpProgram* with_other_flags;  // A link in the cache.
};

// Its first property is always lastIndex.
struct RegExpObject : Object {
  static constexpr CellKind kKind = CellKind::RegExp;

  regexp::Flags flags() const { return program->flags; }

  RegExpProgram* program;
};

// One attempt to match. The bounds of its captures are valid until the next attempt, so until JavaScript runs.
struct RegExpMatch {
  // Looks from `start` on, whatever lastIndex says. `text` is the subject's.
  SHOAL_INLINE static Result<RegExpMatch> find(Runtime& rt, RegExpProgram* program, String* subject, StringView text,
                                               uint32_t start) {
    return RegExpMatch{program, subject, TRY(find_bounds(rt, program, subject, text, start))};
  }
  static Result<const int32_t*> find_bounds(Runtime& rt, RegExpProgram* program, String* subject, StringView text,
                                            uint32_t start);

  explicit operator bool() const { return bounds != nullptr; }
  uint32_t begin() const { return bounds[0]; }
  uint32_t end() const { return bounds[1]; }
  uint32_t capture_count() const { return program->capture_count; }

  // A string or undefined.
  Value capture(Runtime& rt, size_t index) const {
    return bounds[2 * index] < 0 ? kUndefined : substring(rt, subject, bounds[2 * index], bounds[2 * index + 1]);
  }

  // An object or undefined.
  Value groups(Runtime& rt) const;
  // What exec returns.
  Value to_array(Runtime& rt) const;

  RegExpProgram* program;
  String* subject;
  const int32_t* bounds;
};

// regexp_exec.cpp

void set_regexp_layout(Runtime& rt);
Result<RegExpProgram*> compile_regexp(Runtime& rt, String* pattern, String* flags);
RegExpObject* allocate_regexp(Runtime& rt, RegExpProgram* program, Object* prototype = nullptr);

// The value as a RegExp whose flags, exec and lastIndex can be used without looking them up, or null.
RegExpObject* as_pristine_regexp(Runtime& rt, Value value);

// GetMethod, for @@match, @@matchAll, @@replace, @@search or @@split.
Result<Value> get_pattern_method(Runtime& rt, Object* pattern, PropertyKey key);

// The flags that reading its `flags` property names.
Result<regexp::Flags> observed_flags(Runtime& rt, Object* regexp);
Result<void> set_last_index(Runtime& rt, Object* regexp, Value index);

// 22.2.7.2 RegExpBuiltinExec, short of making the array.
Result<const int32_t*> exec_to_bounds(Runtime& rt, RegExpObject* regexp, String* subject);
SHOAL_INLINE Result<RegExpMatch> builtin_exec(Runtime& rt, RegExpObject* regexp, String* subject) {
  const int32_t* bounds = TRY(exec_to_bounds(rt, regexp, subject));
  return RegExpMatch{regexp->program, subject, bounds};
}

// 22.2.7.1 RegExpExec: an object or null.
Result<Value> regexp_exec(Runtime& rt, Object* regexp, String* subject);

// 22.2.7.3 AdvanceStringIndex
inline uint64_t advance_index(StringView text, uint64_t index, bool unicode) {
  return index + (unicode && index < text.length() ? code_unit_count(code_point_at(text, index)) : 1);
}

// regexp.cpp

// 7.2.6 IsRegExp
Result<bool> is_regexp(Runtime& rt, Value value);
// 22.2.3.1 RegExpCreate
Result<Object*> create_regexp(Runtime& rt, Value pattern, Value flags);
// Whether the object's accessors for flags are all the built-in ones.
bool has_builtin_flag_accessors(Runtime& rt, Object* prototype);

// regexp_protocol.cpp: the methods that String.prototype hands over to.

Result<Value> regexp_match(Runtime& rt, const CallInfo& info);
Result<Value> regexp_match_all(Runtime& rt, const CallInfo& info);
Result<Value> regexp_replace(Runtime& rt, const CallInfo& info);
Result<Value> regexp_search(Runtime& rt, const CallInfo& info);
Result<Value> regexp_split(Runtime& rt, const CallInfo& info);
Result<Value> regexp_string_iterator_next(Runtime& rt, const CallInfo& info);

}  // namespace shoal
