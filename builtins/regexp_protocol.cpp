// The methods of RegExp.prototype that String.prototype hands over to (22.2.6.8 to 22.2.6.14). The specification drives
// them through `exec` and `lastIndex`. For a pristine RegExp they go straight to the matcher, and make no arrays.
#include "builtins/array_like.h"
#include "builtins/regexps.h"
#include "builtins/substitution.h"

namespace shoal {
namespace {

using regexp::Flag;

constexpr Value kZero = Value::int32(0);

// Calls visit(match) for this match of a global RegExp, and for each after it.
template <typename Visit>
SHOAL_INLINE Result<void> for_each_match(Runtime& rt, RegExpMatch match, Visit visit) {
  const StringView text = match.subject->view(rt);
  const bool unicode = match.program->flags.either_unicode();
  while (match) {
    const uint64_t next = match.end() > match.begin() ? match.end() : advance_index(text, match.end(), unicode);
    TRY(visit(match));
    if (next > text.length()) break;
    match.bounds = TRY(RegExpMatch::find_bounds(rt, match.program, match.subject, text, next));
  }
  return {};
}

SHOAL_INLINE Result<RegExpMatch> first_global_match(Runtime& rt, RegExpObject* regexp, String* subject) {
  TRY(set_last_index(rt, regexp, kZero));
  return RegExpMatch::find(rt, regexp->program, subject, subject->view(rt), 0);
}

// The matched text of an exec result. If it is empty, this moves lastIndex on.
Result<String*> take_global_match(Runtime& rt, Object* regexp, Value result, String* subject, bool unicode) {
  String* matched = TRY(to_string(rt, TRY(get_element(rt, result.as<Object>(), 0))));
  if (matched->length > 0) return matched;
  const uint64_t index = TRY(to_length(rt, TRY(get(rt, regexp, rt.names.last_index))));
  TRY(set_last_index(rt, regexp, Value::number(advance_index(subject->view(rt), index, unicode))));
  return matched;
}

// Calls visit(result, matched text) for each result of exec from the start of the subject on.
template <typename Visit>
Result<void> for_each_exec(Runtime& rt, Object* regexp, String* subject, bool unicode, Visit visit) {
  TRY(set_last_index(rt, regexp, kZero));
  for (;;) {
    const Value result = TRY(regexp_exec(rt, regexp, subject));
    if (result.is_null()) return {};
    TRY(visit(result, TRY(take_global_match(rt, regexp, result, subject, unicode))));
  }
}

// Builds the result of a replacement from left to right.
class Replacer {
 public:
  Replacer(Runtime& rt, String* subject, Value replacer)
      : rt_(rt), subject_(subject), text_(subject->view(rt)), replacer_(replacer), builder_(rt), captures_(rt.heap) {
    auto* text = replacer.try_as<String>();
    has_patterns_ = text && text->length > 1 && find_text(text->view(rt), "$", 0) >= 0;
  }

  Result<void> add(const RegExpMatch& match) {
    const uint32_t position = match.begin();
    skip(position, match.end());
    if (!replacer_.is_string()) {
      captures_.clear();
      for (uint32_t i = 0; i < match.capture_count(); ++i) captures_.push_back(match.capture(rt_, i));
      return append_call_result(builder_, position, match.groups(rt_));
    }
    const StringView replacement = replacer_.as<String>()->view(rt_);
    if (!has_patterns_) {
      builder_.append(replacement);
      return {};
    }
    const auto capture = [&](size_t i) {
      return match.bounds[2 * i] < 0 ? "" : text_.substring(match.bounds[2 * i], match.bounds[2 * i + 1]);
    };
    return append_substitution(rt_, builder_, replacement, text_, position, match.capture_count(), capture,
                               match.groups(rt_));
  }

  // For a result of any `exec`, which may say anything.
  Result<void> add(Object* result) {
    const uint64_t count = TRY(length_of_array_like(rt_, result));
    if (count > kMaxArguments) return throw_range_error(rt_, "The match has too many captures");
    String* matched = TRY(to_string(rt_, TRY(get_element(rt_, result, 0))));
    const uint32_t position = TRY(to_position(rt_, TRY(get(rt_, result, rt_.names.index)), text_.length(), 0));
    captures_.assign(1, matched);
    for (uint64_t i = 1; i < count; ++i) {
      const Value capture = TRY(get_element(rt_, result, i));
      captures_.push_back(capture.is_undefined() ? capture : TRY(to_string(rt_, capture)));
    }
    const Value groups = TRY(get(rt_, result, rt_.names.groups));

    // A match that overlaps an earlier one is worked out and then dropped.
    StringBuilder dropped(rt_);
    StringBuilder& out = position < copied_ ? dropped : builder_;
    if (position >= copied_) skip(position, position + matched->length);
    if (!replacer_.is_string()) return append_call_result(out, position, groups);
    const auto capture = [&](size_t i) { return captures_[i].is_string() ? captures_[i].as<String>()->view(rt_) : ""; };
    return append_substitution(rt_, out, replacer_.as<String>()->view(rt_), text_, position, captures_.size(), capture,
                               groups.is_undefined() ? groups : TRY(to_object(rt_, groups)));
  }

  Result<Value> finish() {
    const uint32_t rest = std::min(copied_, text_.length());
    if (builder_.length() == 0 && !builder_.is_too_long()) return substring(rt_, subject_, rest, text_.length());
    builder_.append(text_.substring(rest, text_.length()));
    return builder_.finish();
  }

 private:
  void skip(uint32_t begin, uint32_t end) { builder_.append(text_.substring(std::exchange(copied_, end), begin)); }

  Result<void> append_call_result(StringBuilder& out, uint32_t position, Value groups) {
    captures_.push_back(Value::number(position));
    captures_.push_back(subject_);
    if (!groups.is_undefined()) captures_.push_back(groups);
    out.append(TRY(to_string(rt_, TRY(call(rt_, replacer_, kUndefined, captures_)))));
    return {};
  }

  Runtime& rt_;
  String* subject_;
  StringView text_;
  Value replacer_;  // A function or a string.
  bool has_patterns_;
  StringBuilder builder_;
  ValueList captures_;
  uint32_t copied_ = 0;
};

struct RegExpStringIterator : Object {
  static constexpr CellKind kKind = CellKind::RegExpStringIterator;

  Object* regexp;  // Null once it is exhausted.
  String* subject;
  Value is_global;
  Value is_unicode;
};

// 22.2.9.2.1
Result<Value> regexp_string_iterator_step(Runtime& rt, RegExpStringIterator* iterator) {
  Object* regexp = iterator->regexp;
  if (!regexp) return Value::hole();
  const Value result = TRY(regexp_exec(rt, regexp, iterator->subject));
  if (result.is_null() || iterator->is_global.is_false())
    iterator->regexp = nullptr;
  else
    TRY(take_global_match(rt, regexp, result, iterator->subject, iterator->is_unicode.is_true()));
  return result.is_null() ? Value::hole() : result;
}

RegExpObject* as_pristine_with_species(Runtime& rt, Object* object) {
  return rt.is_intact(Protector::Species) ? as_pristine_regexp(rt, object) : nullptr;
}

struct Copy {
  Object* regexp;
  bool is_global;
  bool is_unicode;
};

// A copy by the species constructor, for matchAll or split to work with.
Result<Copy> copy_regexp(Runtime& rt, Object* original, bool makes_sticky) {
  const RegExpObject* pristine = as_pristine_with_species(rt, original);
  if (pristine && !makes_sticky)
    return Copy{allocate_regexp(rt, pristine->program), pristine->flags().has(Flag::Global),
                pristine->flags().either_unicode()};
  const Value constructor = TRY(species_constructor(rt, original, Intrinsic::RegExp));
  String* flags = TRY(to_string(rt, TRY(get(rt, original, rt.names.flags))));
  const auto has = [&](const char* letter) { return find_text(flags->view(rt), letter, 0) >= 0; };
  if (makes_sticky && !has("y")) flags = TRY(join_strings(rt, {flags->view(rt), "y"}));
  return Copy{TRY(construct(rt, constructor, {original, flags})), has("g"), has("u") || has("v")};
}

// Searches for each separator, where the specification tries a sticky match at every index.
Result<Value> split_directly(Runtime& rt, RegExpProgram* program, String* subject, uint32_t limit) {
  Array* parts = make_array(rt, ElementsKind::PackedValues, 8);
  const StringView text = subject->view(rt);
  if (limit == 0 || (text.length() == 0 && TRY(RegExpMatch::find(rt, program, subject, text, 0)))) return parts;
  uint32_t begin = 0;
  for (uint64_t index = 0; index < text.length();) {
    const RegExpMatch match = TRY(RegExpMatch::find(rt, program, subject, text, index));
    if (!match || match.begin() == text.length()) break;
    if (match.end() == begin) {
      index = advance_index(text, index, program->flags.either_unicode());
      continue;
    }
    for (uint32_t i = 0; i < match.capture_count(); ++i) {
      TRY(append_element(rt, parts, i == 0 ? substring(rt, subject, begin, match.begin()) : match.capture(rt, i)));
      if (parts->length == limit) return parts;
    }
    index = begin = match.end();
  }
  TRY(append_element(rt, parts, substring(rt, subject, begin, text.length())));
  return parts;
}

Result<Value> split_by_exec(Runtime& rt, Copy splitter, String* subject, uint32_t limit) {
  Array* parts = make_array(rt, ElementsKind::PackedValues);
  const uint32_t length = subject->length;
  if (limit == 0 || (length == 0 && !TRY(regexp_exec(rt, splitter.regexp, subject)).is_null())) return parts;
  uint64_t begin = 0;
  for (uint64_t index = 0; index < length;) {
    TRY(set_last_index(rt, splitter.regexp, Value::number(index)));
    const Value result = TRY(regexp_exec(rt, splitter.regexp, subject));
    const uint64_t end =
        result.is_null() ? begin : TRY(to_position(rt, TRY(get(rt, splitter.regexp, rt.names.last_index)), length, 0));
    if (end == begin) {
      index = advance_index(subject->view(rt), index, splitter.is_unicode);
      continue;
    }
    TRY(append_element(rt, parts, substring(rt, subject, begin, index)));
    const uint64_t count = parts->length == limit ? 0 : TRY(length_of_array_like(rt, result.as<Object>()));
    for (uint64_t i = 1; i < count && parts->length < limit; ++i)
      TRY(append_element(rt, parts, TRY(get_element(rt, result.as<Object>(), i))));
    if (parts->length == limit) return parts;
    index = begin = end;
  }
  TRY(append_element(rt, parts, substring(rt, subject, begin, length)));
  return parts;
}

}  // namespace

// 22.2.6.8
Result<Value> regexp_match(Runtime& rt, const CallInfo& info) {
  Object* regexp = TRY(this_as<Object>(rt, info));
  String* subject = TRY(to_string(rt, info[0]));
  const regexp::Flags flags = TRY(observed_flags(rt, regexp));
  if (!flags.has(Flag::Global)) return regexp_exec(rt, regexp, subject);
  Array* matches = make_array(rt, ElementsKind::PackedValues);
  if (RegExpObject* pristine = as_pristine_regexp(rt, regexp); pristine && pristine->flags() == flags) {
    TRY(for_each_match(rt, TRY(first_global_match(rt, pristine, subject)),
                       [&](const RegExpMatch& match) { return append_element(rt, matches, match.capture(rt, 0)); }));
  } else {
    TRY(for_each_exec(rt, regexp, subject, flags.either_unicode(),
                      [&](Value, String* matched) { return append_element(rt, matches, matched); }));
  }
  return matches->length > 0 ? matches : Value::null();
}

// 22.2.6.9
Result<Value> regexp_match_all(Runtime& rt, const CallInfo& info) {
  Object* regexp = TRY(this_as<Object>(rt, info));
  String* subject = TRY(to_string(rt, info[0]));
  const Copy copy = TRY(copy_regexp(rt, regexp, false));
  TRY(set_last_index(rt, copy.regexp, Value::number(TRY(to_length(rt, TRY(get(rt, regexp, rt.names.last_index)))))));
  auto* iterator = allocate_object<RegExpStringIterator>(rt, rt.intrinsic(Intrinsic::RegExpStringIteratorPrototype));
  iterator->regexp = copy.regexp;
  iterator->subject = subject;
  iterator->is_global = Value::boolean(copy.is_global);
  iterator->is_unicode = Value::boolean(copy.is_unicode);
  return iterator;
}

Result<Value> regexp_string_iterator_next(Runtime& rt, const CallInfo& info) {
  return iterator_next<RegExpStringIterator, regexp_string_iterator_step>(rt, info);
}

// 22.2.6.11
Result<Value> regexp_replace(Runtime& rt, const CallInfo& info) {
  Object* regexp = TRY(this_as<Object>(rt, info));
  String* subject = TRY(to_string(rt, info[0]));
  const Value replacement = info[1].is_callable() ? info[1] : TRY(to_string(rt, info[1]));

  if (RegExpObject* pristine = as_pristine_regexp(rt, regexp)) {
    const bool is_global = pristine->flags().has(Flag::Global);
    const RegExpMatch first =
        is_global ? TRY(first_global_match(rt, pristine, subject)) : TRY(builtin_exec(rt, pristine, subject));
    if (!first) return subject;
    Replacer replacer(rt, subject, replacement);
    TRY(is_global ? for_each_match(rt, first, [&](const RegExpMatch& match) { return replacer.add(match); })
                  : replacer.add(first));
    return replacer.finish();
  }

  Replacer replacer(rt, subject, replacement);
  Array* results = make_array(rt, ElementsKind::PackedValues);
  if (const regexp::Flags flags = TRY(observed_flags(rt, regexp)); flags.has(Flag::Global))
    TRY(for_each_exec(rt, regexp, subject, flags.either_unicode(),
                      [&](Value result, String*) { return append_element(rt, results, result); }));
  else if (const Value result = TRY(regexp_exec(rt, regexp, subject)); !result.is_null())
    TRY(append_element(rt, results, result));
  for (uint32_t i = 0; i < results->length; ++i) TRY(replacer.add(results->values()[i].as<Object>()));
  return replacer.finish();
}

// 22.2.6.12
Result<Value> regexp_search(Runtime& rt, const CallInfo& info) {
  Object* regexp = TRY(this_as<Object>(rt, info));
  String* subject = TRY(to_string(rt, info[0]));
  if (const RegExpObject* pristine = as_pristine_regexp(rt, regexp)) {
    const RegExpMatch match = TRY(RegExpMatch::find(rt, pristine->program, subject, subject->view(rt), 0));
    return match ? Value::number(match.begin()) : Value::int32(-1);
  }
  const Value previous = TRY(get(rt, regexp, rt.names.last_index));
  if (!same_value(rt, previous, kZero)) TRY(set_last_index(rt, regexp, kZero));
  const Value result = TRY(regexp_exec(rt, regexp, subject));
  if (!same_value(rt, TRY(get(rt, regexp, rt.names.last_index)), previous)) TRY(set_last_index(rt, regexp, previous));
  return result.is_null() ? Value::int32(-1) : get(rt, result, rt.names.index);
}

// 22.2.6.14
Result<Value> regexp_split(Runtime& rt, const CallInfo& info) {
  Object* regexp = TRY(this_as<Object>(rt, info));
  String* subject = TRY(to_string(rt, info[0]));
  const auto read_limit = [&] { return info[1].is_undefined() ? UINT32_MAX : to_uint32(rt, info[1]); };
  const RegExpObject* pristine = as_pristine_with_species(rt, regexp);
  if (pristine && !pristine->flags().has(Flag::Sticky) && !info[1].is_object())
    return split_directly(rt, pristine->program, subject, TRY(read_limit()));
  const Copy splitter = TRY(copy_regexp(rt, regexp, true));
  return split_by_exec(rt, splitter, subject, TRY(read_limit()));
}

}  // namespace shoal
