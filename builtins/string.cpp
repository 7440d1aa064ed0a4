// String (22.1): the constructor, the methods that take a string apart or lengthen it, and string iterators.
#include "builtins/array_like.h"
#include "builtins/leaves.h"
#include "builtins/string_methods.h"

namespace shoal {
namespace {

// 22.1.1.1
Result<Value> string_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct() && info[0].is_symbol()) return symbol_descriptive_string(rt, info[0].as<Symbol>());
  String* string = info.count == 0 ? empty_string(rt) : TRY(to_string(rt, info[0]));
  if (!info.is_construct()) return string;
  Object* prototype = TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::StringPrototype));
  return make_wrapper(rt, CellKind::StringObject, prototype, string);
}

// 22.1.2.1
Result<Value> string_from_char_code(Runtime& rt, const CallInfo& info) {
  if (info.count == 1) return single_character_string(rt, static_cast<char16_t>(TRY(to_uint32(rt, info[0]))));
  const auto is_latin1 = [](Value code) { return (code.bits() & ~uint64_t{0xff}) == Value::int32(0).bits(); };
  if (info.count > 1 && std::ranges::all_of(info.arguments(), is_latin1)) {
    FlatString* string = allocate_string(rt, info.count, false);
    for (uint8_t* out = string->latin1(); const Value code : info.arguments()) *out++ = code.as_int32();
    return string;
  }
  StringBuilder builder(rt);
  for (const Value code : info.arguments())
    builder.append(static_cast<char16_t>(code.is_int32() ? code.as_int32() : TRY(to_int32(rt, code))));
  return builder.finish();
}

Result<char32_t> to_code_point(Runtime& rt, Value value) {
  const double code = TRY(to_number(rt, value));
  if (!(code >= 0 && code <= double{uint32_t{kMaxCodePoint}}) || code != static_cast<uint32_t>(code))
    return throw_range_error(rt, "Invalid code point {}", {describe(rt, value)});
  return static_cast<char32_t>(code);
}

String* code_point_string(Runtime& rt, char32_t code) {
  if (code <= 0xffff) return single_character_string(rt, static_cast<char16_t>(code));
  FlatString* string = allocate_string(rt, 2, true);
  string->utf16()[0] = lead_surrogate(code);
  string->utf16()[1] = trail_surrogate(code);
  return string;
}

// 22.1.2.2
Result<Value> string_from_code_point(Runtime& rt, const CallInfo& info) {
  if (info.count == 1) return code_point_string(rt, TRY(to_code_point(rt, info[0])));
  StringBuilder builder(rt);
  for (const Value argument : info.arguments()) builder.append_code_point(TRY(to_code_point(rt, argument)));
  return builder.finish();
}

// 22.1.2.4
Result<Value> string_raw(Runtime& rt, const CallInfo& info) {
  const ArrayLike literals = TRY(ArrayLike::from(rt, TRY(get(rt, TRY(to_object(rt, info[0])), rt.names.raw))));
  StringBuilder builder(rt);
  for (uint64_t index = 0; index < literals.length && !builder.is_too_long(); ++index) {
    if (index > 0 && index < info.count) builder.append(TRY(to_string(rt, info[index])));
    builder.append(TRY(to_string(rt, TRY(get_element(rt, literals.object, index)))));
  }
  return builder.finish();
}

template <StringMethod kMethod>
Result<Value> on_string(Runtime& rt, const CallInfo& info) {
  return kMethod(rt, TRY(this_string(rt, info)), info);
}

// 22.1.3.1
Result<Value> string_at(Runtime& rt, String* string, const CallInfo& info) {
  const int64_t relative = TRY(to_saturated_integer(rt, info[0]));
  const uint64_t index = relative < 0 ? string->length + relative : relative;
  return index < string->length ? single_character_string(rt, string->view(rt)[index]) : kUndefined;
}

// 22.1.3.2
Result<Value> string_char_at(Runtime& rt, String* string, const CallInfo& info) {
  const uint64_t index = TRY(to_saturated_integer(rt, info[0]));
  return index < string->length ? single_character_string(rt, string->view(rt)[index]) : empty_string(rt);
}

// 22.1.3.3
Result<Value> string_char_code_at(Runtime& rt, String* string, const CallInfo& info) {
  const uint64_t index = TRY(to_saturated_integer(rt, info[0]));
  return index < string->length ? Value::int32(string->view(rt)[index]) : Value::nan();
}

// 22.1.3.4
Result<Value> string_code_point_at(Runtime& rt, String* string, const CallInfo& info) {
  const uint64_t index = TRY(to_saturated_integer(rt, info[0]));
  return index < string->length ? Value::int32(static_cast<int32_t>(code_point_at(string->view(rt), index)))
                                : kUndefined;
}

// 22.1.3.5
Result<Value> string_concat(Runtime& rt, String* string, const CallInfo& info) {
  for (const Value argument : info.arguments()) string = TRY(concatenate(rt, string, TRY(to_string(rt, argument))));
  return string;
}

// Fills part of a new string with copies of the text, the last perhaps cut short.
void write_repeated(FlatString* string, uint32_t offset, uint32_t length, StringView text) {
  uint32_t done = std::min(length, text.length());
  string->write(offset, text.substring(0, done));
  for (; done < length; done *= 2)
    string->write(offset + done, string->view().substring(offset, offset + std::min(done, length - done)));
}

// 22.1.3.17.1 StringPaddingBuiltinsImpl
template <bool kAtStart>
Result<Value> string_pad(Runtime& rt, String* string, const CallInfo& info) {
  const int64_t length = TRY(to_saturated_integer(rt, info[0]));
  if (length <= string->length) return string;
  const StringView filler = info[1].is_undefined() ? " " : TRY(to_string(rt, info[1]))->view(rt);
  if (filler.length() == 0) return string;
  const StringView text = string->view(rt);
  FlatString* result = TRY(try_allocate_string(rt, length, text.is_two_byte() || filler.is_two_byte()));
  const uint32_t padding = result->length - text.length();
  result->write(kAtStart ? padding : 0, text);
  write_repeated(result, kAtStart ? 0 : text.length(), padding, filler);
  return result;
}

// 22.1.3.18
Result<Value> string_repeat(Runtime& rt, String* string, const CallInfo& info) {
  const double count = TRY(to_integer_or_infinity(rt, info[0]));
  if (count < 0 || std::isinf(count)) return throw_range_error(rt, "Invalid count value: {}", {describe(rt, info[0])});
  if (count == 0 || string->length == 0) return empty_string(rt);
  const StringView text = string->view(rt);
  FlatString* result =
      TRY(try_allocate_string(rt, static_cast<uint64_t>(std::min(count, 0x1p31)) * text.length(), text.is_two_byte()));
  write_repeated(result, 0, result->length, text);
  return result;
}

// 22.1.3.22
Result<Value> string_slice(Runtime& rt, String* string, const CallInfo& info) {
  const uint64_t begin = TRY(to_relative_index(rt, info[0], string->length));
  return substring(rt, string, begin,
                   std::max(begin, TRY(to_relative_index(rt, info[1], string->length, string->length))));
}

// 22.1.3.25
Result<Value> string_substring(Runtime& rt, String* string, const CallInfo& info) {
  const uint32_t first = TRY(to_position(rt, info[0], string->length, 0));
  const uint32_t second = TRY(to_position(rt, info[1], string->length, string->length));
  return substring(rt, string, std::min(first, second), std::max(first, second));
}

// B.2.2.1
Result<Value> string_substr(Runtime& rt, String* string, const CallInfo& info) {
  const uint32_t begin = TRY(to_relative_index(rt, info[0], string->length));
  const uint32_t rest = string->length - begin;
  return substring(rt, string, begin, begin + TRY(to_position(rt, info[1], rest, rest)));
}

// 22.1.3.32.1 TrimString
template <bool kStart, bool kEnd>
Result<Value> string_trim(Runtime& rt, String* string, const CallInfo&) {
  const StringView text = string->view(rt);
  uint32_t begin = 0;
  uint32_t end = text.length();
  while (kStart && begin < end && is_whitespace_or_line_terminator(text[begin])) ++begin;
  while (kEnd && begin < end && is_whitespace_or_line_terminator(text[end - 1])) --end;
  return substring(rt, string, begin, end);
}

// 22.1.3.29 toString, 22.1.3.35 valueOf
Result<Value> string_value_of(Runtime& rt, const CallInfo& info) { return this_primitive(rt, info, &Value::is_string); }

// B.2.2.2.1 CreateHTML
Result<Value> create_html(Runtime& rt, const CallInfo& info, StringView tag, StringView attribute) {
  String* string = TRY(this_string(rt, info));
  StringBuilder opening(rt);
  opening.append(tag);
  if (attribute.length() > 0) {
    const StringView value = TRY(to_string(rt, info[0]))->view(rt);
    for (const StringView part : {StringView(" "), attribute, StringView("=\"")}) opening.append(part);
    for (uint32_t i = 0; i < value.length(); ++i)
      opening.append(value[i] == '"' ? "&quot;" : value.substring(i, i + 1));
    opening.append(u'"');
  }
  return join_strings(rt, {"<", TRY(opening.finish())->view(rt), ">", string->view(rt), "</", tag, ">"});
}

// 22.1.3.36
Result<Value> string_iterator(Runtime& rt, String* string, const CallInfo&) {
  auto* iterator = allocate_object<StringIterator>(rt, rt.intrinsic(Intrinsic::StringIteratorPrototype));
  iterator->string = string;
  iterator->index = Value::int32(0);
  return iterator;
}

// 22.1.5.1.1
Result<Value> string_iterator_step(Runtime& rt, StringIterator* iterator) {
  const uint32_t begin = iterator->index.as_int32();
  if (begin == iterator->string->length) return Value::hole();
  const char32_t c = code_point_at(iterator->string->view(rt), begin);
  iterator->index = Value::number(begin + code_unit_count(c));
  return code_point_string(rt, c);
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::StringPrototype),
    Row::method("fromCharCode", string_from_char_code, 1, Known::StringFromCharCode),
    Row::method("fromCodePoint", string_from_code_point, 1),
    Row::method("raw", string_raw, 1),
};

#define HTML(name, tag, attribute)                                                                   \
  Row::method(                                                                                       \
      name, [](Runtime& rt, const CallInfo& info) { return create_html(rt, info, tag, attribute); }, \
      sizeof(attribute) > 1)
constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::String),
    Row::method("at", on_string<string_at>, 1),
    Row::method("charAt", on_string<string_char_at>, 1, Known::StringCharAt),
    Row::method("charCodeAt", on_string<string_char_code_at>, 1, Known::StringCharCodeAt),
    Row::method("codePointAt", on_string<string_code_point_at>, 1, Known::StringCodePointAt),
    Row::method("concat", on_string<string_concat>, 1),
    Row::method("endsWith", on_string<string_ends_with>, 1),
    Row::method("includes", on_string<string_includes>, 1),
    Row::method("indexOf", on_string<string_index_of>, 1),
    Row::method("isWellFormed", on_string<string_is_well_formed>, 0),
    Row::method("lastIndexOf", on_string<string_last_index_of>, 1),
    Row::method("localeCompare", on_string<string_locale_compare>, 1),
    Row::method("match", string_match, 1),
    Row::method("matchAll", string_match_all, 1),
    Row::method("normalize", on_string<string_normalize>, 0),
    Row::method("padEnd", on_string<string_pad<false>>, 1),
    Row::method("padStart", on_string<string_pad<true>>, 1),
    Row::method("repeat", on_string<string_repeat>, 1),
    Row::method("replace", string_replace, 2),
    Row::method("replaceAll", string_replace_all, 2),
    Row::method("search", string_search, 1),
    Row::method("slice", on_string<string_slice>, 2, Known::StringSlice),
    Row::method("split", string_split, 2),
    Row::method("startsWith", on_string<string_starts_with>, 1),
    Row::method("substr", on_string<string_substr>, 2),
    Row::method("substring", on_string<string_substring>, 2, Known::StringSlice),
    Row::method("toLocaleLowerCase", on_string<string_to_lower_case>, 0),
    Row::method("toLocaleUpperCase", on_string<string_to_upper_case>, 0),
    Row::method("toLowerCase", on_string<string_to_lower_case>, 0),
    Row::method("toString", string_value_of, 0),
    Row::method("toUpperCase", on_string<string_to_upper_case>, 0),
    Row::method("toWellFormed", on_string<string_to_well_formed>, 0),
    Row::method("trim", on_string<string_trim<true, true>>, 0),
    Row::link("trimEnd", Intrinsic::StringTrimEnd),
    Row::link("trimLeft", Intrinsic::StringTrimStart),
    Row::link("trimRight", Intrinsic::StringTrimEnd),
    Row::link("trimStart", Intrinsic::StringTrimStart),
    Row::method("valueOf", string_value_of, 0),
    Row::method("@@iterator", on_string<string_iterator>, 0, Known::StringValues),
    HTML("anchor", "a", "name"),
    HTML("big", "big", ""),
    HTML("blink", "blink", ""),
    HTML("bold", "b", ""),
    HTML("fixed", "tt", ""),
    HTML("fontcolor", "font", "color"),
    HTML("fontsize", "font", "size"),
    HTML("italics", "i", ""),
    HTML("link", "a", "href"),
    HTML("small", "small", ""),
    HTML("strike", "strike", ""),
    HTML("sub", "sub", ""),
    HTML("sup", "sup", ""),
};
#undef HTML

constexpr Row kIteratorRows[] = {
    Row::method("next", iterator_next<StringIterator, string_iterator_step>, 0, Known::StringIteratorNext),
    Row::tag("String Iterator"),
};

bool is_index(Value value) { return value.is_number() || value.is_undefined(); }
bool takes_indices(Runtime&, Value receiver, Value first, Value second) {
  return receiver.is_string() && is_index(first) && is_index(second);
}
bool takes_text(Runtime&, Value receiver, Value first, Value second) {
  return receiver.is_string() && first.is_string() && is_index(second);
}
bool can_step_in_leaf(Runtime&, StringIterator*) { return true; }

constexpr LeafMethod kLeaves[] = {
    leaf_method<on_string<string_at>, takes_indices>("String.at"),
    leaf_method<on_string<string_code_point_at>, takes_indices>("String.codePointAt",
                                                                types::kInt32 | types::kUndefined),
    leaf_method<on_string<string_slice>, takes_indices>("String.slice", types::kString),
    leaf_method<on_string<string_substr>, takes_indices>("String.substr", types::kString),
    leaf_method<on_string<string_substring>, takes_indices>("String.substring", types::kString),
    leaf_method<on_string<string_trim<true, true>>, has_receiver<String>>("String.trim", types::kString),
    leaf_method<on_string<string_ends_with>, takes_text>("String.endsWith", types::kBoolean),
    leaf_method<on_string<string_includes>, takes_text>("String.includes", types::kBoolean),
    leaf_method<on_string<string_index_of>, takes_text>("String.indexOf", types::kInt32),
    leaf_method<on_string<string_starts_with>, takes_text>("String.startsWith", types::kBoolean),
    leaf_iterator<StringIterator, string_iterator_step, can_step_in_leaf>("StringIterator.next", types::kString),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::String, "String", string_constructor, 1, kConstructorRows),
    {.id = Intrinsic::StringPrototype, .kind = CellKind::StringObject, .properties = kPrototypeRows},
    object_table(Intrinsic::StringIteratorPrototype, kIteratorRows, Intrinsic::IteratorPrototype),
    function_table(Intrinsic::StringTrimStart, "trimStart", on_string<string_trim<true, false>>, 0),
    function_table(Intrinsic::StringTrimEnd, "trimEnd", on_string<string_trim<false, true>>, 0),
};

}  // namespace

void install_string(Runtime& rt) {
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
