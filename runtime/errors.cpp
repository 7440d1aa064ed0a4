#include "runtime/errors.h"

#include "base/number_conversion.h"
#include "base/unicode.h"
#include "runtime/bigint.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"
#include "runtime/properties.h"
#include "runtime/state.h"

namespace shoal {
namespace {

constexpr uint32_t kMaxQuotedLength = 100;

std::string fill_in(std::string_view message, Details details) {
  std::string text;
  for (const std::string_view detail : details) {
    const size_t gap = message.find("{}");
    if (gap == std::string_view::npos) break;
    text.append(message.substr(0, gap)).append(detail);
    message.remove_prefix(gap + 2);
  }
  return text.append(message);
}

std::string name_of_function(Runtime& rt, Value function) {
  if (function.is_hole() || !function.is_callable()) return "";
  const Value name = own_data_value(rt, function.as<Object>(), rt.names.name);
  return !name.is_hole() && name.is_string() ? name.as<String>()->to_utf8(rt) : "";
}

std::string describe_object(Runtime& rt, Object* object) {
  if (Value(object).is_callable()) {
    const std::string name = name_of_function(rt, object);
    return name.empty() ? "anonymous function" : "function " + name;
  }
  for (Object* holder = object; holder; holder = rt.shape_of(holder)->prototype) {
    const std::string name = name_of_function(rt, own_data_value(rt, holder, rt.names.constructor));
    if (!name.empty()) return "#<" + name + ">";
  }
  return "[object Object]";
}

// The member expression that ends at `end`, such as a.b[i](...).c. Empty if there is none.
std::u16string expression_before(std::u16string_view source, size_t end) {
  constexpr size_t kMaxScanned = 2000;
  source = source.substr(0, end).substr(end - std::min(end, kMaxScanned));
  const auto take = [&](size_t count) {
    const std::u16string_view tail = source.substr(source.size() - count);
    source.remove_suffix(count);
    return tail;
  };
  const auto skip_space = [&] {
    while (!source.empty() && is_whitespace_or_line_terminator(source.back())) source.remove_suffix(1);
  };
  std::u16string text;
  for (skip_space(); !source.empty();) {
    size_t count = 0;
    if (source.ends_with(u')') || source.ends_with(u']')) {
      for (int depth = 0; count == 0 || depth > 0;) {
        if (count == source.size()) return {};
        const char16_t c = source[source.size() - ++count];
        depth += c == u')' || c == u']' ? 1 : c == u'(' || c == u'[' ? -1 : 0;
      }
      const std::u16string_view group = take(count);
      const bool is_suffix =
          !source.empty() && (is_identifier_part(source.back()) || source.ends_with(u')') || source.ends_with(u']'));
      text.insert(0, group.front() == u'(' && is_suffix ? u"(...)"
                     : count > kMaxQuotedLength         ? u"(intermediate value)"
                                                        : group);
      if (is_suffix) continue;
    } else if (!source.ends_with(u"?.")) {
      while (count < source.size() &&
             (is_identifier_part(source[source.size() - count - 1]) || source[source.size() - count - 1] == u'#'))
        ++count;
      if (count == 0) return text.empty() ? text : u"(intermediate value)" + text;
      text.insert(0, take(count));
    }
    skip_space();
    if (!source.ends_with(u'.') || source.ends_with(u"...")) break;
    text.insert(0, take(source.ends_with(u"?.") ? 2 : 1));
    skip_space();
  }
  return text;
}

// The position of a call is that of `new`, of the callee's last name, or else of the opening parenthesis.
std::optional<size_t> end_of_callee(std::u16string_view source, size_t position) {
  const bool is_new = source.substr(position).starts_with(u"new ");
  size_t end = is_new ? position + 4 : position;
  const auto belongs = [&](char16_t c) { return is_identifier_part(c) || c == u'#' || (is_new && c == u'.'); };
  while (end < source.size() && belongs(source[end])) ++end;
  while (end < source.size() && source[end] == u' ') ++end;
  const std::u16string_view rest = source.substr(end);
  if (rest.starts_with(u'(') || rest.starts_with(u"?.(") || (is_new && !rest.starts_with(u'['))) return end;
  return std::nullopt;
}

std::string describe_callee(Runtime& rt, Value callee) {
  std::u16string text;
  walk_stack(rt, [&](const FrameSummary& frame) {
    if (!frame.function) return false;
    const std::u16string_view source = frame.function->script->source;
    const uint32_t position = frame.function->code->position_at(frame.offset);
    if (const std::optional<size_t> end = end_of_callee(source, position)) text = expression_before(source, *end);
    return false;
  });
  return text.empty() ? describe(rt, callee) : utf16_to_utf8(text);
}

}  // namespace

Object* make_error(Runtime& rt, ErrorType type, Value message, Object* prototype) {
  if (!prototype)
    prototype =
        rt.intrinsic(static_cast<Intrinsic>(static_cast<int>(Intrinsic::ErrorPrototype) + 2 * static_cast<int>(type)));
  Object* error = allocate_object(rt, CellKind::Error, prototype, sizeof(Object));
  attach_stack_trace(rt, error, message);
  if (!message.is_hole()) add_property(rt, error, rt.names.message, message, kNotEnumerable);
  return error;
}

Failure throw_value(Runtime& rt, Value exception) {
  rt.exception = exception;
  if (!exception.is_object() || exception.cell()->kind() != CellKind::Error) rt.state().throw_place = current_place(rt);
  return Failure(Thrown{});
}

Failure throw_error(Runtime& rt, ErrorType type, std::string_view message, Details details) {
  return throw_value(rt, make_error(rt, type, make_string_from_utf8(rt, fill_in(message, details))));
}

Failure throw_type_error(Runtime& rt, std::string_view message, Details details) {
  return throw_error(rt, ErrorType::TypeError, message, details);
}

Failure throw_range_error(Runtime& rt, std::string_view message, Details details) {
  return throw_error(rt, ErrorType::RangeError, message, details);
}

Failure throw_syntax_error_at(Runtime& rt, std::string_view message, Script* script, uint32_t position) {
  Failure failure = throw_error(rt, ErrorType::SyntaxError, message);
  set_place_of_error(rt, rt.exception.as<Object>(), {script, position});
  return failure;
}

Failure throw_not_callable(Runtime& rt, Value callee) {
  return throw_type_error(rt, "{} is not a function", {describe_callee(rt, callee)});
}

Failure throw_not_constructor(Runtime& rt, Value callee) {
  return throw_type_error(rt, "{} is not a constructor", {describe_callee(rt, callee)});
}

Failure throw_stack_overflow(Runtime& rt) { return throw_range_error(rt, "Maximum call stack size exceeded"); }

Failure throw_uninitialized(Runtime& rt, PropertyKey name) {
  const std::string text = name.describe();
  return throw_error(
      rt, ErrorType::ReferenceError,
      text == "this"
          ? "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"
          : "Cannot access '{}' before initialization",
      {text});
}

std::string describe(Runtime& rt, Value value) {
  if (value.is_number()) return number_to_string(value.as_number());
  if (value.is_boolean()) return value.is_true() ? "true" : "false";
  if (value.is_null()) return "null";
  if (value.is_undefined() || value.is_hole()) return "undefined";
  if (auto* string = value.try_as<String>()) {
    const bool is_long = string->length > kMaxQuotedLength;
    return '"' + string->view(rt).substring(0, is_long ? kMaxQuotedLength : string->length).to_utf8() +
           (is_long ? "...\"" : "\"");
  }
  if (auto* symbol = value.try_as<Symbol>()) return PropertyKey(symbol).describe();
  if (auto* bigint = value.try_as<BigInt>())
    return bigint->limb_count <= 4 ? bigint->to_string(10) + "n" : "a large BigInt";
  return value.is_object() ? describe_object(rt, value.as<Object>()) : "an internal value";
}

}  // namespace shoal
