// The methods of String.prototype that have files of their own, and what other built-ins need of strings.
#pragma once

#include "base/unicode.h"
#include "builtins/support.h"

namespace shoal {

// RequireObjectCoercible and ToString, on the receiver.
inline Result<String*> this_string(Runtime& rt, const CallInfo& info) {
  if (info.receiver.is_nullish()) [[unlikely]]
    return throw_incompatible_receiver(rt, info);
  return to_string(rt, info.receiver);
}

using StringMethod = Result<Value> (*)(Runtime& rt, String* string, const CallInfo& info);

// An index clamped to the range from 0 to `length`. Undefined gives `fallback`.
inline Result<uint32_t> to_position(Runtime& rt, Value value, uint32_t length, uint32_t fallback) {
  return value.is_undefined() ? fallback : std::clamp<int64_t>(TRY(to_saturated_integer(rt, value)), 0, length);
}

inline char32_t code_point_at(StringView text, size_t index) {
  return text.visit([&](auto units) { return code_point_at(units, index); });
}

inline void append_hex_escape(StringBuilder& builder, StringView prefix, uint32_t value, int digit_count,
                              std::string_view digits = "0123456789abcdef") {
  builder.append(prefix);
  while (digit_count-- > 0) builder.append(static_cast<char16_t>(digits[(value >> (4 * digit_count)) & 15]));
}

// 20.4.3.3.1 SymbolDescriptiveString
Result<String*> symbol_descriptive_string(Runtime& rt, Symbol* symbol);

// string_search.cpp
// 6.1.4.1 StringIndexOf: -1 if there is none.
int32_t find_text(StringView text, StringView sought, uint32_t from);
Result<Value> string_ends_with(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_includes(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_index_of(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_last_index_of(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_starts_with(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_match(Runtime& rt, const CallInfo& info);
Result<Value> string_match_all(Runtime& rt, const CallInfo& info);
Result<Value> string_replace(Runtime& rt, const CallInfo& info);
Result<Value> string_replace_all(Runtime& rt, const CallInfo& info);
Result<Value> string_search(Runtime& rt, const CallInfo& info);
Result<Value> string_split(Runtime& rt, const CallInfo& info);

// string_unicode.cpp
Result<Value> string_is_well_formed(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_locale_compare(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_normalize(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_to_lower_case(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_to_upper_case(Runtime& rt, String* string, const CallInfo& info);
Result<Value> string_to_well_formed(Runtime& rt, String* string, const CallInfo& info);

}  // namespace shoal
