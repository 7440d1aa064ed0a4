// RegExp (22.2): the constructor and the plain methods and accessors.
#include "builtins/library_state.h"
#include "builtins/regexps.h"
#include "runtime/named_properties.h"

namespace shoal {
namespace {

using regexp::Flag;

// 22.2.3.3 RegExpInitialize, up to storing the result
Result<RegExpProgram*> to_program(Runtime& rt, Value pattern, Value flags) {
  String* source = pattern.is_undefined() ? empty_string(rt) : TRY(to_string(rt, pattern));
  return compile_regexp(rt, source, flags.is_undefined() ? empty_string(rt) : TRY(to_string(rt, flags)));
}

// 22.2.4.1
Result<Value> regexp_constructor(Runtime& rt, const CallInfo& info) {
  Value pattern = info[0];
  Value flags = info[1];
  const bool is_like_regexp = TRY(is_regexp(rt, pattern));
  if (!info.is_construct() && is_like_regexp && flags.is_undefined() &&
      TRY(get(rt, pattern, rt.names.constructor)) == info.callee)
    return pattern;
  if (const auto* other = pattern.try_as<RegExpObject>()) {
    pattern = other->program->source;
    if (flags.is_undefined()) flags = ascii_string(rt, other->flags().to_string());
  } else if (is_like_regexp) {
    pattern = TRY(get(rt, info[0], rt.names.source));
    if (flags.is_undefined()) flags = TRY(get(rt, info[0], rt.names.flags));
  }
  Object* prototype = TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::RegExpPrototype));
  return allocate_regexp(rt, TRY(to_program(rt, pattern, flags)), prototype);
}

// 22.2.5.1
Result<Value> regexp_escape(Runtime& rt, const CallInfo& info) {
  if (!info[0].is_string()) return throw_is_not(rt, info[0], "a string");
  const StringView text = info[0].as<String>()->view(rt);
  StringBuilder builder(rt);
  for (uint32_t index = 0; index < text.length();) {
    const char32_t c = code_point_at(text, index);
    if (is_one_of(c, "^$\\.*+?()[]{}|/\t\n\v\f\r")) {
      builder.append(u'\\');
      builder.append(c <= '\r' ? u"tnvfr"[c - '\t'] : static_cast<char16_t>(c));
    } else if ((index == 0 && digit_value(c) < 36) || is_one_of(c, ",-=<>#&!%:;@~'`\"") ||
               is_whitespace_or_line_terminator(c) || is_surrogate(c)) {
      append_hex_escape(builder, c <= 0xff ? "\\x" : "\\u", c, c <= 0xff ? 2 : 4);
    } else {
      builder.append_code_point(c);
    }
    index += code_unit_count(c);
  }
  return builder.finish();
}

// RegExp.$1 and its like are not in the standard, but old programs read them. They repeat the last match.
enum LastMatchPart : uint8_t { kLastParen = 10, kLeftContext, kRightContext };

Result<Value> part_of_last_match(Runtime& rt, uint32_t part) {
  LibraryState& state = library_state(rt);
  if (!state.last_program) return empty_string(rt);
  String* input = state.last_input;
  String* subject = state.last_subject;
  const RegExpMatch match =
      TRY(RegExpMatch::find(rt, state.last_program, subject, subject->view(rt), state.last_match_start));
  state.last_input = input;
  if (part == kLeftContext) return substring(rt, subject, 0, match.begin());
  if (part == kRightContext) return substring(rt, subject, match.end(), subject->length);
  const uint32_t index = part == kLastParen ? std::max(match.capture_count() - 1, 1U) : part;
  const Value capture = index < match.capture_count() ? match.capture(rt, index) : kUndefined;
  return capture.is_undefined() ? empty_string(rt) : capture;
}

template <uint32_t kPart>
Result<Value> last_match(Runtime& rt, const CallInfo&) {
  return part_of_last_match(rt, kPart);
}

Result<Value> get_last_input(Runtime& rt, const CallInfo&) {
  String* input = library_state(rt).last_input;
  return input ? input : empty_string(rt);
}

Result<Value> set_last_input(Runtime& rt, const CallInfo& info) {
  library_state(rt).last_input = TRY(to_string(rt, info[0]));
  return kUndefined;
}

// 22.2.6.2
Result<Value> prototype_exec(Runtime& rt, const CallInfo& info) {
  RegExpObject* regexp = TRY(this_as<RegExpObject>(rt, info));
  const RegExpMatch match = TRY(builtin_exec(rt, regexp, TRY(to_string(rt, info[0]))));
  return match ? match.to_array(rt) : Value::null();
}

// 22.2.6.16
Result<Value> prototype_test(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(this_as<Object>(rt, info));
  String* subject = TRY(to_string(rt, info[0]));
  if (RegExpObject* regexp = as_pristine_regexp(rt, object))
    return Value::boolean(static_cast<bool>(TRY(builtin_exec(rt, regexp, subject))));
  return Value::boolean(!TRY(regexp_exec(rt, object, subject)).is_null());
}

// 22.2.6.4.1 RegExpHasFlag
template <Flag kFlag>
Result<Value> prototype_flag(Runtime& rt, const CallInfo& info) {
  if (info.receiver == rt.intrinsic(Intrinsic::RegExpPrototype)) return kUndefined;
  return Value::boolean(TRY(this_as<RegExpObject>(rt, info))->flags().has(kFlag));
}

// In the order of regexp::Flag.
constexpr Row kFlagRows[] = {
    Row::accessor("hasIndices", prototype_flag<Flag::HasIndices>),
    Row::accessor("global", prototype_flag<Flag::Global>),
    Row::accessor("ignoreCase", prototype_flag<Flag::IgnoreCase>),
    Row::accessor("multiline", prototype_flag<Flag::Multiline>),
    Row::accessor("dotAll", prototype_flag<Flag::DotAll>),
    Row::accessor("unicode", prototype_flag<Flag::Unicode>),
    Row::accessor("unicodeSets", prototype_flag<Flag::UnicodeSets>),
    Row::accessor("sticky", prototype_flag<Flag::Sticky>),
};

// 22.2.6.4
Result<Value> prototype_flags(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(this_as<Object>(rt, info));
  if (const RegExpObject* regexp = as_pristine_regexp(rt, object)) return ascii_string(rt, regexp->flags().to_string());
  regexp::Flags flags;
  for (const Row& row : kFlagRows)
    flags.set(static_cast<Flag>(&row - kFlagRows), to_boolean(TRY(get(rt, object, key_named(rt, row.name)))));
  return ascii_string(rt, flags.to_string());
}

// 22.2.6.13, with 22.2.6.13.1 EscapeRegExpPattern
Result<Value> prototype_source(Runtime& rt, const CallInfo& info) {
  const bool is_prototype = info.receiver == rt.intrinsic(Intrinsic::RegExpPrototype);
  const StringView source = is_prototype ? "" : TRY(this_as<RegExpObject>(rt, info))->program->source->view(rt);
  if (source.length() == 0) return ascii_string(rt, "(?:)");
  StringBuilder builder(rt);
  bool in_class = false;
  for (uint32_t index = 0; index < source.length(); ++index) {
    const bool is_escaped = source[index] == '\\';
    const char16_t c = source[is_escaped ? ++index : index];
    if (is_escaped || is_line_terminator(c) || (c == '/' && !in_class)) builder.append(u'\\');
    if (!is_escaped && (c == '[' || c == ']')) in_class = c == '[';
    if (c == 0x2028 || c == 0x2029)
      append_hex_escape(builder, "u", c, 4);
    else
      builder.append(c == '\n' ? u'n' : c == '\r' ? u'r' : c);
  }
  return builder.finish();
}

// 22.2.6.17
Result<Value> prototype_to_string(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(this_as<Object>(rt, info));
  String* source = TRY(to_string(rt, TRY(get(rt, object, rt.names.source))));
  String* flags = TRY(to_string(rt, TRY(get(rt, object, rt.names.flags))));
  return join_strings(rt, {"/", source->view(rt), "/", flags->view(rt)});
}

// B.2.4.1
Result<Value> prototype_compile(Runtime& rt, const CallInfo& info) {
  RegExpObject* regexp = TRY(this_as<RegExpObject>(rt, info));
  const auto* other = info[0].try_as<RegExpObject>();
  if (other && !info[1].is_undefined())
    return throw_type_error(rt, "Cannot supply flags when compiling from another RegExp");
  rt.store(regexp, regexp->program, other ? other->program : TRY(to_program(rt, info[0], info[1])));
  TRY(set_last_index(rt, regexp, Value::int32(0)));
  return regexp;
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::RegExpPrototype),
    Row::method("escape", regexp_escape, 1),
    kSpeciesRow,
    Row::accessor("input", get_last_input, set_last_input),
    Row::accessor("$_", get_last_input, set_last_input),
    Row::accessor("lastMatch", last_match<0>),
    Row::accessor("$&", last_match<0>),
    Row::accessor("lastParen", last_match<kLastParen>),
    Row::accessor("$+", last_match<kLastParen>),
    Row::accessor("leftContext", last_match<kLeftContext>),
    Row::accessor("$`", last_match<kLeftContext>),
    Row::accessor("rightContext", last_match<kRightContext>),
    Row::accessor("$'", last_match<kRightContext>),
    Row::accessor("$1", last_match<1>),
    Row::accessor("$2", last_match<2>),
    Row::accessor("$3", last_match<3>),
    Row::accessor("$4", last_match<4>),
    Row::accessor("$5", last_match<5>),
    Row::accessor("$6", last_match<6>),
    Row::accessor("$7", last_match<7>),
    Row::accessor("$8", last_match<8>),
    Row::accessor("$9", last_match<9>),
};

constexpr Row kFlagsRow = Row::accessor("flags", prototype_flags);

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::RegExp),
    Row::method("compile", prototype_compile, 2),
    Row::link("exec", Intrinsic::RegExpExec),
    kFlagsRow,
    kFlagRows[0],
    kFlagRows[1],
    kFlagRows[2],
    kFlagRows[3],
    kFlagRows[4],
    kFlagRows[5],
    kFlagRows[6],
    kFlagRows[7],
    Row::accessor("source", prototype_source),
    Row::method("test", prototype_test, 1),
    Row::method("toString", prototype_to_string, 0),
    Row::method("@@match", regexp_match, 1),
    Row::method("@@matchAll", regexp_match_all, 1),
    Row::method("@@replace", regexp_replace, 2),
    Row::method("@@search", regexp_search, 1),
    Row::method("@@split", regexp_split, 2),
};

constexpr Row kIteratorRows[] = {Row::method("next", regexp_string_iterator_next, 0),
                                 Row::tag("RegExp String Iterator")};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::RegExp, "RegExp", regexp_constructor, 2, kConstructorRows),
    object_table(Intrinsic::RegExpPrototype, kPrototypeRows),
    object_table(Intrinsic::RegExpStringIteratorPrototype, kIteratorRows, Intrinsic::IteratorPrototype),
    function_table(Intrinsic::RegExpExec, "exec", prototype_exec, 1),
};

}  // namespace

Result<bool> is_regexp(Runtime& rt, Value value) {
  if (!value.is_object()) return false;
  const Value matcher = TRY(get(rt, value, rt.symbols.match));
  return matcher.is_undefined() ? value.is<RegExpObject>() : to_boolean(matcher);
}

Result<Object*> create_regexp(Runtime& rt, Value pattern, Value flags) {
  return allocate_regexp(rt, TRY(to_program(rt, pattern, flags)));
}

bool has_builtin_flag_accessors(Runtime& rt, Object* prototype) {
  const auto is_builtin = [&](const Row& row) {
    const PropertyKey key = key_named(rt, row.name);
    Property* property = rt.shape_of(prototype)->find(key);
    if (!property || !property->attributes.is_accessor()) return false;
    const auto* getter = read_property(rt, prototype, property).as<AccessorPair>()->getter.try_as<NativeFunction>();
    return getter && getter->code == row.code;
  };
  return is_builtin(kFlagsRow) && std::ranges::all_of(kFlagRows, is_builtin);
}

void install_regexp(Runtime& rt) {
  set_regexp_layout(rt);
  rt.add_builtins(kTables);
}

}  // namespace shoal
