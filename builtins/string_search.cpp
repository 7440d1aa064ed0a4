// The methods of String.prototype that look for text, or hand over to a regular expression.
#include <emmintrin.h>

#include "builtins/array_like.h"
#include "builtins/regexps.h"
#include "builtins/substitution.h"

namespace shoal {
namespace {

// Tests the first and the last code unit at a vector of places at once, and the others only where both fit.
template <typename Char, typename SoughtChar>
int32_t find_units(std::span<const Char> text, std::span<const SoughtChar> sought, size_t index) {
  if (sizeof(Char) == 1 && (sought.front() | sought.back()) > 0xff) return -1;
  const size_t places = text.size() - sought.size() + 1;
  const auto is_at = [&](size_t place) {
    for (size_t i = 0; i < sought.size(); ++i)
      if (text[place + i] != sought[i]) return false;
    return true;
  };
  const auto lanes_equal = [&](size_t place, char16_t unit) {
    const __m128i units = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + place));
    return sizeof(Char) == 1 ? _mm_cmpeq_epi8(units, _mm_set1_epi8(static_cast<char>(unit)))
                             : _mm_cmpeq_epi16(units, _mm_set1_epi16(static_cast<int16_t>(unit)));
  };
  constexpr size_t kLanes = 16 / sizeof(Char);
  constexpr size_t kLongGap = 8;
  for (size_t gap = 0; index + kLanes <= places; index += kLanes) {
    const __m128i firsts = lanes_equal(index, sought.front());
    gap = _mm_movemask_epi8(firsts) == 0 ? gap + 1 : 0;
    // Where the first character is rare, the C library's wider vectors get to the next one sooner.
    if (sizeof(Char) == 1 && gap == kLongGap) {
      const auto* next = static_cast<const Char*>(std::memchr(&text[index], sought.front(), places - index));
      if (!next) return -1;
      index = next - text.data() - kLanes;
      continue;
    }
    uint32_t hits = _mm_movemask_epi8(firsts & lanes_equal(index + sought.size() - 1, sought.back()));
    for (hits &= sizeof(Char) == 1 ? 0xffff : 0x5555; hits != 0; hits &= hits - 1)
      if (const size_t place = index + std::countr_zero(hits) / sizeof(Char); is_at(place))
        return static_cast<int32_t>(place);
  }
  for (; index < places; ++index)
    if (is_at(index)) return static_cast<int32_t>(index);
  return -1;
}

bool has_text_at(StringView text, StringView sought, int64_t index) {
  if (index < 0 || index + sought.length() > text.length()) return false;
  if (sought.length() == 0) return true;
  return text[index] == sought[0] && text.substring(index, index + sought.length()) == sought;
}

Result<StringView> to_sought_text(Runtime& rt, const CallInfo& info) {
  if (info[0].is_object() && TRY(is_regexp(rt, info[0])))
    return throw_type_error(rt, "First argument to String.prototype.{} must not be a regular expression",
                            {info.callee->name->to_utf8(rt)});
  return TRY(to_string(rt, info[0]))->view(rt);
}

// The first steps of the methods that take a pattern: its own method for the job, or undefined.
Result<Value> pattern_method(Runtime& rt, const CallInfo& info, PropertyKey key, bool must_be_global = false) {
  if (info.receiver.is_nullish()) return throw_incompatible_receiver(rt, info);
  if (!info[0].is_object()) return kUndefined;
  if (must_be_global && TRY(is_regexp(rt, info[0])) &&
      !TRY(observed_flags(rt, info[0].as<Object>())).has(regexp::Flag::Global))
    return throw_type_error(rt, "{} must be called with a global RegExp", {info.callee->name->to_utf8(rt)});
  return get_pattern_method(rt, info[0].as<Object>(), key);
}

// match, matchAll and search
Result<Value> delegate_to_regexp(Runtime& rt, const CallInfo& info, PropertyKey key, bool is_global) {
  const Value method = TRY(pattern_method(rt, info, key, is_global));
  if (!method.is_undefined()) return call(rt, method, info[0], {info.receiver});
  String* string = TRY(to_string(rt, info.receiver));
  return invoke(rt, TRY(create_regexp(rt, info[0], is_global ? ascii_string(rt, "g") : kUndefined)), key, {string});
}

Result<Value> replace(Runtime& rt, const CallInfo& info, bool replaces_all) {
  const Value method = TRY(pattern_method(rt, info, rt.symbols.replace, replaces_all));
  if (!method.is_undefined()) return call(rt, method, info[0], {info.receiver, info[1]});
  String* string = TRY(to_string(rt, info.receiver));
  String* pattern = TRY(to_string(rt, info[0]));
  const Value replacer = info[1].is_callable() ? info[1] : TRY(to_string(rt, info[1]));
  const StringView text = string->view(rt);
  const StringView sought = pattern->view(rt);

  int32_t position = find_text(text, sought, 0);
  if (position < 0) return string;
  StringBuilder builder(rt);
  uint32_t copied = 0;
  while (position >= 0 && !builder.is_too_long()) {
    builder.append(text.substring(copied, position));
    if (replacer.is_string()) {
      const auto capture = [&](uint32_t) { return sought; };
      TRY(append_substitution(rt, builder, replacer.as<String>()->view(rt), text, position, 1, capture, kUndefined));
    } else {
      builder.append(
          TRY(to_string(rt, TRY(call(rt, replacer, kUndefined, {pattern, Value::int32(position), string})))));
    }
    copied = position + sought.length();
    position = replaces_all ? find_text(text, sought, position + std::max(sought.length(), 1U)) : -1;
  }
  builder.append(text.substring(copied, text.length()));
  return builder.finish();
}

}  // namespace

int32_t find_text(StringView text, StringView sought, uint32_t from) {
  if (from + sought.length() > text.length()) return -1;
  if (sought.length() == 0) return static_cast<int32_t>(from);
  if (sought.length() == 1 && !text.is_two_byte() && sought[0] <= 0xff) {
    const uint8_t* units = text.latin1().data();
    const void* found = std::memchr(units + from, sought[0], text.length() - from);
    return found ? static_cast<int32_t>(static_cast<const uint8_t*>(found) - units) : -1;
  }
  return text.visit(
      [&](auto units) { return sought.visit([&](auto wanted) { return find_units(units, wanted, from); }); });
}

// 22.1.3.7
Result<Value> string_ends_with(Runtime& rt, String* string, const CallInfo& info) {
  const StringView sought = TRY(to_sought_text(rt, info));
  const int64_t end = TRY(to_position(rt, info[1], string->length, string->length));
  return Value::boolean(has_text_at(string->view(rt), sought, end - sought.length()));
}

// 22.1.3.8
Result<Value> string_includes(Runtime& rt, String* string, const CallInfo& info) {
  const StringView sought = TRY(to_sought_text(rt, info));
  const uint32_t from = TRY(to_position(rt, info[1], string->length, 0));
  return Value::boolean(find_text(string->view(rt), sought, from) >= 0);
}

// 22.1.3.9
Result<Value> string_index_of(Runtime& rt, String* string, const CallInfo& info) {
  const StringView sought = TRY(to_string(rt, info[0]))->view(rt);
  const uint32_t from = TRY(to_position(rt, info[1], string->length, 0));
  return Value::int32(find_text(string->view(rt), sought, from));
}

// 22.1.3.11
Result<Value> string_last_index_of(Runtime& rt, String* string, const CallInfo& info) {
  const StringView sought = TRY(to_string(rt, info[0]))->view(rt);
  const double position = info[1].is_undefined() ? NAN : TRY(to_number(rt, info[1]));
  const StringView text = string->view(rt);
  auto index = static_cast<int32_t>(position < text.length() ? std::max(position, 0.0) : text.length());
  while (index >= 0 && !has_text_at(text, sought, index)) --index;
  return Value::int32(index);
}

// 22.1.3.24
Result<Value> string_starts_with(Runtime& rt, String* string, const CallInfo& info) {
  const StringView sought = TRY(to_sought_text(rt, info));
  const uint32_t begin = TRY(to_position(rt, info[1], string->length, 0));
  return Value::boolean(has_text_at(string->view(rt), sought, begin));
}

// 22.1.3.13
Result<Value> string_match(Runtime& rt, const CallInfo& info) {
  return delegate_to_regexp(rt, info, rt.symbols.match, false);
}

// 22.1.3.14
Result<Value> string_match_all(Runtime& rt, const CallInfo& info) {
  return delegate_to_regexp(rt, info, rt.symbols.match_all, true);
}

// 22.1.3.19
Result<Value> string_replace(Runtime& rt, const CallInfo& info) { return replace(rt, info, false); }

// 22.1.3.20
Result<Value> string_replace_all(Runtime& rt, const CallInfo& info) { return replace(rt, info, true); }

// 22.1.3.21
Result<Value> string_search(Runtime& rt, const CallInfo& info) {
  return delegate_to_regexp(rt, info, rt.symbols.search, false);
}

// 22.1.3.23
Result<Value> string_split(Runtime& rt, const CallInfo& info) {
  const Value method = TRY(pattern_method(rt, info, rt.symbols.split));
  if (!method.is_undefined()) return call(rt, method, info[0], {info.receiver, info[1]});
  String* string = TRY(to_string(rt, info.receiver));
  const uint32_t limit = info[1].is_undefined() ? UINT32_MAX : TRY(to_uint32(rt, info[1]));
  const StringView separator = TRY(to_string(rt, info[0]))->view(rt);
  const StringView text = string->view(rt);

  const uint32_t most = std::min(limit, text.length());
  Array* parts =
      make_array(rt, ElementsKind::PackedValues, std::min(most, separator.length() == 0 ? kMaxDenseLength : 8));
  if (separator.length() == 0) {
    for (uint32_t i = 0; i < most; ++i) TRY(append_element(rt, parts, single_character_string(rt, text[i])));
    return parts;
  }
  for (uint32_t begin = 0; parts->length < limit;) {
    const int32_t end = info[0].is_undefined() ? -1 : find_text(text, separator, begin);
    TRY(append_element(rt, parts, substring(rt, string, begin, end < 0 ? text.length() : end)));
    if (end < 0) break;
    begin = end + separator.length();
  }
  return parts;
}

}  // namespace shoal
