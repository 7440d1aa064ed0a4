#include "tools/shell/inspect.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.h"
#include "base/number_conversion.h"
#include "base/unicode.h"
#include "builtins/collections.h"
#include "runtime/bigint.h"
#include "runtime/elements.h"
#include "runtime/function_info.h"
#include "runtime/operators.h"
#include "runtime/promise.h"
#include "runtime/typed_array.h"
#include "tools/shell/host.h"
#include "tools/shell/text_layout.h"

namespace shoal::shell {
namespace {

constexpr size_t kMaxItems = 100;
// An object goes on one line only if it holds fewer levels of objects than this.
constexpr int kCompactLevels = 3;

std::string plural(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string show_primitive(Runtime& rt, Value value) {
  if (value.is_string()) return quote(value.as<String>()->view(rt).to_utf16());
  if (value.is_bigint()) return value.as<BigInt>()->to_string(10) + "n";
  return value.is_number() && is_negative_zero(value.as_number()) ? "-0" : describe(rt, value);
}

std::string own_text(Runtime& rt, Object* object, PropertyKey name) {
  const Value value = own_data_value(rt, object, name);
  return !value.is_hole() && value.is_string() ? value.as<String>()->to_utf8(rt) : "";
}

bool is_class(Object* object) {
  auto* function = object->try_as<Function>();
  return function && function->info()->closure_shape == function->info()->realm->closure_shape(ClosureKind::Class);
}

// One object, taken apart: `base` then `open`, the entries, and `close`.
struct Outline {
  std::string base;
  std::string open = "{";
  std::string close = "}";
  std::vector<std::string> entries;
  bool is_list = false;
  bool holds_only_numbers = true;
  bool has_more_items = false;
};

class Inspector {
 public:
  Inspector(Runtime& rt, int depth) : rt_(rt), max_depth_(depth), ancestors_(rt.heap), cycles_(rt.heap) {}

  Result<std::string> show(Value value) {
    while (value.is<Proxy>() && value.as<Proxy>()->target) value = value.as<Proxy>()->target;
    if (value.is<Proxy>()) return "<Revoked Proxy>";
    if (value.is_string()) return show_string(value.as<String>());
    if (!value.is_object()) return show_primitive(rt_, value);
    TRY(rt_.check_stack());
    if (std::ranges::find(ancestors_, value) == ancestors_.end()) return show_object(value.as<Object>());
    if (!cycle_number(value)) cycles_.push_back(value);
    return fmt::format("[Circular *{}]", cycle_number(value));
  }

 private:
  size_t indentation() const { return 2 * ancestors_.size(); }
  int level() const { return static_cast<int>(ancestors_.size()); }

  size_t cycle_number(Value object) const {
    const auto found = std::ranges::find(cycles_, object);
    return found == cycles_.end() ? 0 : found - cycles_.begin() + 1;
  }

  // A long string is broken at its line ends.
  std::string show_string(String* string) {
    const std::u16string text = string->view(rt_).to_utf16();
    if (text.size() <= 16 || text.size() + indentation() + 4 <= kLineWidth) return quote(text);
    std::string result;
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
      end = std::min(text.find(u'\n', begin), text.size() - 1) + 1;
      if (begin) result.append(" +\n").append(indentation() + 2, ' ');
      result += quote(std::u16string_view(text).substr(begin, end - begin));
    }
    return result;
  }

  // None if the object inherits from nothing.
  std::optional<std::string> constructor_name(Object* object) {
    Object* prototype = rt_.shape_of(object)->prototype;
    if (!prototype) return std::nullopt;
    for (; prototype; prototype = rt_.shape_of(prototype)->prototype) {
      const Value constructor = own_data_value(rt_, prototype, rt_.names.constructor);
      if (constructor.is_hole() || !constructor.is_callable()) continue;
      if (std::string name = own_text(rt_, constructor.as<Object>(), rt_.names.name); !name.empty()) return name;
    }
    return "Object";
  }

  Result<std::string> show_object(Object* object) {
    const std::optional<std::string> constructor = constructor_name(object);
    const Value tag_value = TRY(get(rt_, object, rt_.symbols.to_string_tag));
    const std::string tag = tag_value.is_string() ? tag_value.as<String>()->to_utf8(rt_) : "";
    const bool is_module = object->kind() == CellKind::ModuleNamespace;
    const std::string fallback = is_module ? "Module" : object->is<Array>() ? "Array" : "Object";
    const auto prefix = [&](const std::string& size = "") {
      return (constructor ? *constructor + size : "[" + fallback + size + ": null prototype]") +
             (tag.empty() || tag == constructor.value_or(fallback) ? " " : " [" + tag + "] ");
    };

    Outline outline;
    outline.base = TRY(base_of(object, constructor));
    const std::optional<size_t> size = size_of(object);
    outline.is_list = size && !object->is<Collection>();
    if (is_arguments(object)) {
      outline.open = "[Arguments] {";
    } else if (size) {
      const bool is_plain_array = object->is<Array>() && constructor == "Array" && tag.empty();
      outline.open = (is_plain_array ? "" : prefix(fmt::format("({})", *size))) + (outline.is_list ? "[" : "{");
    } else if (outline.base.empty() && (constructor != "Object" || !tag.empty())) {
      outline.open = prefix() + "{";
    }
    if (outline.is_list) outline.close = "]";

    KeyList keys(rt_.heap);
    TRY(visible_keys(object, outline, keys));
    if (keys.empty() && size.value_or(0) == 0 && !has_hidden_contents(object))
      return outline.base.empty() ? outline.open + outline.close : outline.base;
    if (level() > max_depth_) {
      const std::string name = prefix().substr(0, prefix().size() - 1);
      return constructor ? "[" + name + "]" : name;
    }

    const int own_level = deepest_level_ = level();
    ancestors_.push_back(object);
    TRY(add_contents(object, size.value_or(0), outline));
    for (const PropertyKey key : keys) {
      const std::string name = TRY(show_key(object, key));
      outline.entries.push_back(name + ": " + TRY(show_property(object, key)));
    }
    ancestors_.pop_back();
    if (const size_t number = cycle_number(object))
      outline.base = fmt::format("<ref *{}>{}{}", number, outline.base.empty() ? "" : " ", outline.base);
    outline.holds_only_numbers &= keys.empty();
    return lay_out(std::move(outline), deepest_level_ - own_level < kCompactLevels);
  }

  static bool is_arguments(Object* object) {
    return object->kind() == CellKind::Arguments || object->kind() == CellKind::MappedArguments;
  }

  static bool has_hidden_contents(Object* object) {
    return object->is<Promise>() || object->is<ArrayBuffer>() || object->kind() == CellKind::WeakMap ||
           object->kind() == CellKind::WeakSet;
  }

  std::optional<size_t> size_of(Object* object) {
    if (auto* array = object->try_as<Array>()) return array->length;
    if (auto* typed = object->try_as<TypedArray>()) return typed->current_length().value_or(0);
    if (auto* collection = object->try_as<Collection>()) return collection->table->size;
    return std::nullopt;
  }

  // How an object that is more than its properties is shown.
  Result<std::string> base_of(Object* object, const std::optional<std::string>& constructor) {
    if (object->is<Callable>()) {
      const std::string name = own_text(rt_, object, rt_.names.name);
      if (!is_class(object))
        return fmt::format("[{}{}]", constructor.value_or("Function"), name.empty() ? " (anonymous)" : ": " + name);
      Object* parent = rt_.shape_of(object)->prototype;
      const std::string parent_name = parent ? own_text(rt_, parent, rt_.names.name) : "";
      return fmt::format("[class {}{}]", name.empty() ? "(anonymous)" : name,
                         parent_name.empty() ? "" : " extends " + parent_name);
    }
    if (auto* wrapper = object->try_as<PrimitiveWrapper>()) {
      constexpr std::string_view kTypes[] = {"Boolean", "Number", "String", "Symbol", "BigInt"};
      return fmt::format("[{}: {}]", kTypes[object->raw_kind - static_cast<int>(CellKind::BooleanObject)],
                         show_primitive(rt_, wrapper->primitive));
    }
    const auto call_builtin = [&](Intrinsic prototype, PropertyKey name) -> Result<Value> {
      return call(rt_, TRY(get(rt_, rt_.intrinsic(prototype), name)), object);
    };
    if (object->kind() == CellKind::RegExp)
      return to_text(rt_, TRY(call_builtin(Intrinsic::RegExpPrototype, rt_.names.to_string)));
    if (object->kind() == CellKind::Date) {
      const Value text = TRY(call_builtin(Intrinsic::DatePrototype, rt_.names.to_json));
      return text.is_null() ? "Invalid Date" : to_text(rt_, text);
    }
    return object->kind() == CellKind::Error ? show_error(object, constructor.value_or("")) : "";
  }

  Result<std::string> show_error(Object* error, const std::string& constructor) {
    const Value stack = TRY(get(rt_, error, rt_.names.stack));
    std::string text = TRY(to_text(rt_, to_boolean(stack) ? stack : error));
    // A subclass that sets no name, or sets it late, is still shown as what it is.
    const std::string own_name = own_text(rt_, error, rt_.names.name);
    const std::string& name = own_name.empty() && constructor.ends_with("Error") ? constructor : own_name;
    const std::string_view first_word = std::string_view(text).substr(0, text.find_first_of(":\n "));
    if (!name.empty() && first_word.ends_with("Error")) text.replace(0, first_word.size(), name);
    return indent_lines(text.find("\n    at ") == std::string::npos ? "[" + text + "]" : text, indentation());
  }

  Result<void> visible_keys(Object* object, const Outline& outline, KeyList& keys) {
    KeyList all(rt_.heap);
    const bool skips_indices = outline.is_list || object->kind() == CellKind::StringObject;
    if (skips_indices) {
      Shape* shape = rt_.shape_of(object);
      for (uint32_t index = 0; index < shape->property_count; ++index) all.push_back(shape->at(index)->key);
    } else {
      TRY(own_keys(rt_, object, all));
    }
    const bool is_error = object->kind() == CellKind::Error;
    for (const PropertyKey key : all) {
      if (key.is_empty() || key.is_private()) continue;
      if (is_error && (key == rt_.names.name || key == rt_.names.message) &&
          outline.base.find(own_text(rt_, object, key)) != std::string::npos) {
        continue;
      }
      if (*TRY(get_own_property(rt_, object, key))->enumerable) keys.push_back(key);
    }
    if (!is_error) return {};
    for (const PropertyKey key : {rt_.names.cause, rt_.names.errors}) {
      const auto descriptor = TRY(get_own_property(rt_, object, key));
      if (descriptor && !*descriptor->enumerable) keys.push_back(key);
    }
    return {};
  }

  Result<std::string> show_key(Object* object, PropertyKey key) {
    const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt_, object, key));
    if (descriptor && !*descriptor->enumerable) return "[" + key.describe() + "]";
    if (key.is_symbol()) return key.describe();
    const std::u16string text = key.to_value(rt_).as<String>()->view(rt_).to_utf16();
    const auto is_word = [](char16_t c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_'; };
    return !text.empty() && !is_ascii_digit(text[0]) && std::ranges::all_of(text, is_word) ? key.describe()
                                                                                           : quote(text);
  }

  Result<std::string> show_property(Object* object, PropertyKey key) {
    const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt_, object, key));
    if (!descriptor) return "undefined";
    if (!descriptor->is_accessor()) return show(descriptor->value);
    const bool has_getter = !descriptor->getter.is_undefined();
    return descriptor->setter.is_undefined() ? has_getter ? "[Getter]" : "undefined"
           : has_getter                      ? "[Getter/Setter]"
                                             : "[Setter]";
  }

  Result<void> add_elements(Object* object, size_t length, Outline& outline) {
    const std::vector<uint32_t> present = element_indices(object, false);
    auto next = present.begin();
    size_t index = 0;
    while (index < length && outline.entries.size() < kMaxItems) {
      const size_t gap = object->is<TypedArray>() ? 0 : (next == present.end() ? length : *next) - index;
      if (gap) {
        outline.entries.push_back("<" + plural(gap, "empty item") + ">");
        outline.holds_only_numbers = false;
        index += gap;
        continue;
      }
      const PropertyKey key = PropertyKey::from_index(index++);
      const Value value = own_data_value(rt_, object, key);
      outline.holds_only_numbers &= !value.is_hole() && (value.is_number() || value.is_bigint());
      outline.entries.push_back(TRY(show_property(object, key)));
      if (next != present.end()) ++next;
    }
    add_remainder(length - index, outline);
    return {};
  }

  static void add_remainder(size_t count, Outline& outline) {
    outline.has_more_items = count > 0;
    if (count) outline.entries.push_back("... " + plural(count, "more item"));
  }

  Result<void> add_contents(Object* object, size_t size, Outline& outline) {
    if (outline.is_list) return add_elements(object, size, outline);
    if (auto* collection = object->try_as<Collection>()) {
      HashCursor cursor{collection->table};
      for (const HashTable::Entry* entry = nullptr; outline.entries.size() < kMaxItems && (entry = cursor.next());) {
        const Value value = entry->value;
        const std::string key = object->is<MapObject>() ? TRY(show(entry->key)) + " => " : "";
        outline.entries.push_back(key + TRY(show(value)));
      }
      add_remainder(size - std::min(size, outline.entries.size()), outline);
    } else if (auto* promise = object->try_as<Promise>()) {
      const bool is_rejected = promise->state() == Promise::State::Rejected;
      outline.entries.push_back(promise->state() == Promise::State::Pending
                                    ? "<pending>"
                                    : (is_rejected ? "<rejected> " : "") + TRY(show(promise->result)));
    } else if (object->is<ArrayBuffer>()) {
      const std::string_view bytes = *bytes_of(object);
      std::string text;
      for (const uint8_t byte : bytes.substr(0, kMaxItems))
        text += fmt::format("{}{:02x}", text.empty() ? "" : " ", byte);
      if (bytes.size() > kMaxItems) text += " ... " + plural(bytes.size() - kMaxItems, "more byte");
      outline.entries = {"[Uint8Contents]: <" + text + ">", fmt::format("[byteLength]: {}", bytes.size())};
    } else if (has_hidden_contents(object)) {
      outline.entries.emplace_back("<items unknown>");
    }
    return {};
  }

  std::string lay_out(Outline outline, bool is_shallow) const {
    constexpr size_t kMaxUngroupedEntries = 6;
    std::vector<std::string>& entries = outline.entries;
    const size_t count = entries.size();
    if (outline.is_list && count > kMaxUngroupedEntries)
      entries =
          group_in_rows(std::move(entries), outline.has_more_items ? 1 : 0, indentation(), outline.holds_only_numbers);

    size_t width = 2 * count + indentation() + outline.open.size() + outline.base.size() + 10;
    bool has_break = outline.base.find('\n') != std::string::npos;
    for (const std::string& entry : entries) {
      width += width_of(entry);
      has_break |= entry.find('\n') != std::string::npos;
    }
    const bool is_one_line = is_shallow && entries.size() == count && width <= kLineWidth && !has_break;
    const std::string line_break = is_one_line ? " " : "\n" + std::string(indentation(), ' ');
    std::string text = outline.base + (outline.base.empty() ? "" : " ") + outline.open;
    for (const std::string& entry : entries)
      text += (&entry == entries.data() ? "" : ",") + line_break + (is_one_line ? "" : "  ") + entry;
    return text + line_break + outline.close;
  }

  Runtime& rt_;
  int max_depth_;
  // The level of the object that was opened last.
  int deepest_level_ = 0;
  ValueList ancestors_;
  ValueList cycles_;
};

Result<std::string> format_argument(Runtime& rt, char specifier, Value value) {
  if (value.is_bigint() && specifier != 'j' && specifier != 'c' && specifier != 'f') return show_primitive(rt, value);
  switch (specifier) {
    case 's': {
      if (!value.is_object() || value.is_callable())
        return value.is_string() || value.is_callable() ? to_text(rt, value) : show_primitive(rt, value);
      return TRY(get(rt, value, rt.names.to_string)).is<Function>() ? to_text(rt, value) : inspect(rt, value, 0);
    }
    case 'd':
      return value.is_symbol() ? "NaN" : show_primitive(rt, Value::number(TRY(to_number(rt, value))));
    case 'i':
    case 'f': {
      if (value.is_symbol()) return "NaN";
      const std::u16string text = TRY(to_string(rt, value))->view(rt).to_utf16();
      return show_primitive(rt, Value::number(specifier == 'i' ? parse_int(text, 0) : parse_float(text)));
    }
    case 'j':
      return to_text(rt, TRY(call_json(rt, "stringify", value)));
    case 'c':
      return "";
    default:
      return inspect(rt, value, specifier == 'o' ? 4 : kDefaultInspectDepth);
  }
}

}  // namespace

Result<std::string> inspect(Runtime& rt, Value value, int depth) { return Inspector(rt, depth).show(value); }

Result<std::string> inspect_with_options(Runtime& rt, Value value, Value options) {
  const Value depth = TRY(option(rt, options, "depth"));
  if (depth.is_undefined()) return inspect(rt, value);
  return inspect(rt, value,
                 depth.is_null()
                     ? INT32_MAX
                     : static_cast<int>(std::clamp<double>(TRY(to_integer_or_infinity(rt, depth)), -1, INT32_MAX)));
}

Result<std::string> format(Runtime& rt, std::span<const Value> arguments) {
  constexpr std::string_view kSpecifiers = "sdifjoOc";
  std::string line;
  size_t used = 0;
  if (arguments.size() > 1 && arguments[0].is_string()) {
    const std::string pattern = arguments[used++].as<String>()->to_utf8(rt);
    for (size_t index = 0; index < pattern.size(); ++index) {
      const char next = pattern[index] == '%' ? pattern[index + 1] : '\0';
      if (kSpecifiers.find(next) != std::string_view::npos && used < arguments.size()) {
        line += TRY(format_argument(rt, pattern[++index], arguments[used++]));
      } else {
        line += pattern[next == '%' ? ++index : index];
      }
    }
  }
  for (; used < arguments.size(); ++used) {
    if (used) line += ' ';
    line += arguments[used].is_string() ? arguments[used].as<String>()->to_utf8(rt) : TRY(inspect(rt, arguments[used]));
  }
  return line;
}

}  // namespace shoal::shell
