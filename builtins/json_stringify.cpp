// JSON.stringify (25.5.2), and the JSON object.
#include "base/number_conversion.h"
#include "builtins/array_like.h"
#include "builtins/json.h"
#include "builtins/string_methods.h"
#include "runtime/inline_cache.h"
#include "runtime/named_properties.h"
#include "runtime/shape_tree.h"

namespace shoal {
namespace {

class Serializer {
 public:
  explicit Serializer(Runtime& rt) : rt_(rt), out_(rt), allowed_keys_(rt.heap) {}

  Result<Value> stringify(Value value, Value replacer, Value space) {
    TRY(read_replacer(replacer));
    TRY(read_gap(space));
    Object* wrapper = nullptr;
    if (!replacer_.is_undefined()) add_property(rt_, wrapper = make_object(rt_), rt_.names.empty, value);
    value = TRY(resolve(wrapper, rt_.names.empty, value));
    if (value.is_undefined()) return value;
    TRY(write(value));
    return out_.finish();
  }

 private:
  // An array or an object that is being written.
  struct Open {
    Object* object;
    const Open* outer;
    bool is_empty = true;
  };

  static bool wraps(Value value, CellKind kind) { return value.is_object() && value.cell()->kind() == kind; }

  Result<void> read_replacer(Value replacer) {
    if (replacer.is_callable()) replacer_ = replacer;
    filters_keys_ = !replacer.is_callable() && replacer.is_object() && TRY(is_array(rt_, replacer));
    if (!filters_keys_) return {};
    const ArrayLike list = TRY(ArrayLike::from(rt_, replacer));
    for (uint64_t index = 0; index < list.length; ++index) {
      const Value item = TRY(get_element(rt_, list.object, index));
      if (!item.is_string() && !item.is_number() && !wraps(item, CellKind::StringObject) &&
          !wraps(item, CellKind::NumberObject))
        continue;
      const PropertyKey key = PropertyKey::from_string(rt_, TRY(to_string(rt_, item)));
      if (std::ranges::count(allowed_keys_, key) == 0) allowed_keys_.push_back(key);
    }
    return {};
  }

  Result<void> read_gap(Value space) {
    if (space.is_number() || wraps(space, CellKind::NumberObject)) {
      gap_ = StringView("          ").substring(0, TRY(to_position(rt_, space, 10, 0)));
    } else if (space.is_string() || wraps(space, CellKind::StringObject)) {
      const StringView text = TRY(to_string(rt_, space))->view(rt_);
      gap_ = text.substring(0, std::min(text.length(), 10U));
    }
    return {};
  }

  // 25.5.2.2 SerializeJSONProperty, up to knowing what to write. Undefined for nothing.
  SHOAL_INLINE Result<Value> resolve(Object* holder, PropertyKey key, Value value) {
    if (replacer_.is_undefined() && (!value.is_cell() || value.is_string())) return value;
    return resolve_slow(holder, key, value);
  }

  Result<Value> resolve_slow(Object* holder, PropertyKey key, Value value) {
    if (value.is_object() ? !cached::surely_lacks(rt_, value, rt_.names.to_json) : value.is_bigint()) {
      const Value to_json = TRY(get(rt_, value, rt_.names.to_json));
      if (to_json.is_callable()) value = TRY(call(rt_, to_json, value, {key.to_value(rt_)}));
    }
    if (!replacer_.is_undefined()) value = TRY(call(rt_, replacer_, holder, {key.to_value(rt_), value}));
    if (const auto* wrapper = value.try_as<PrimitiveWrapper>()) {
      if (wrapper->primitive.is_number()) return Value::number(TRY(to_number(rt_, value)));
      if (wrapper->primitive.is_string()) return to_string(rt_, value);
      if (!wrapper->primitive.is_symbol()) return wrapper->primitive;
    }
    return value.is_callable() || value.is_symbol() ? kUndefined : value;
  }

  Result<void> write(Value value) {
    if (value.is_string()) {
      write_quoted(value.as<String>()->view(rt_));
    } else if (NumberBuffer buffer; value.is_number() && std::isfinite(value.as_number())) {
      out_.append(number_to_string(value.as_number(), buffer));
    } else if (!value.is_cell()) {
      out_.append(value.is_true() ? "true" : value.is_false() ? "false" : "null");
    } else if (value.is_bigint()) {
      return throw_type_error(rt_, "Do not know how to serialize a BigInt");
    } else if (is_raw_json(value)) {
      out_.append(TRY(get(rt_, value, key_named(rt_, "rawJSON"))).as<String>());
    } else {
      return write_container(value.as<Object>());
    }
    return {};
  }

  // 25.5.2.3 QuoteJSONString
  void write_quoted(StringView text) {
    out_.append(u'"');
    text.visit([&](auto units) {
      for (uint32_t index = 0;;) {
        const uint32_t plain_end =
            skip_plain_text<true>(units.data() + index, units.data() + units.size()) - units.data();
        out_.append(text.substring(index, plain_end));
        if (plain_end == units.size()) return;
        const char32_t c = code_point_at(units, plain_end);
        write_special(c);
        index = plain_end + code_unit_count(c);
      }
    });
    out_.append(u'"');
  }

  void write_special(char32_t c) {
    if (c > 0xffff) return out_.append_code_point(c);
    for (const char* triple : {"\"\\\"", "\n\\n", "\\\\\\", "\t\\t", "\r\\r", "\b\\b", "\f\\f"})
      if (c == static_cast<char32_t>(triple[0])) return out_.append(std::string_view(triple + 1, 2));
    append_hex_escape(out_, "\\u", c, 4);
  }

  void write_line_break() {
    out_.append(u'\n');
    for (uint32_t level = 0; level < depth_; ++level) out_.append(gap_);
  }

  SHOAL_INLINE void begin_item(Open& open) {
    if (!std::exchange(open.is_empty, false)) out_.append(u',');
    if (gap_.length() > 0) write_line_break();
  }

  // 25.5.2.5 SerializeJSONObject, 25.5.2.6 SerializeJSONArray
  Result<void> write_container(Object* object) {
    TRY(rt_.check_stack());
    for (const Open* open = innermost_; open; open = open->outer)
      if (open->object == object) return throw_type_error(rt_, "Converting circular structure to JSON");
    const bool is_list = object->is<Array>() || (object->is<Proxy>() && TRY(is_array(rt_, object)));
    Open open{object, innermost_};
    innermost_ = &open;
    ++depth_;
    out_.append(is_list ? u'[' : u'{');
    TRY(is_list ? write_elements(open) : write_members(open));
    --depth_;
    innermost_ = open.outer;
    if (!open.is_empty && gap_.length() > 0) write_line_break();
    out_.append(is_list ? u']' : u'}');
    if (out_.is_too_long()) return throw_range_error(rt_, "Invalid string length");
    return {};
  }

  Result<void> write_elements(Open& open) {
    const uint64_t length = TRY(ArrayLike::from(rt_, open.object)).length;
    if (length > String::kMaxLength / 2) return throw_range_error(rt_, "Invalid string length");
    for (uint32_t index = 0; index < length; ++index) {
      begin_item(open);
      TRY(write(TRY(resolve(open.object, PropertyKey::from_index(index), TRY(get_element(rt_, open.object, index))))));
    }
    return {};
  }

  SHOAL_INLINE Result<void> write_member(Open& open, PropertyKey key, Value value) {
    value = TRY(resolve(open.object, key, value));
    if (value.is_undefined()) return {};
    begin_item(open);
    write_quoted((key.is_index() ? key.to_value(rt_).as<String>() : key.string())->view(rt_));
    out_.append(u':');
    if (gap_.length() > 0) out_.append(u' ');
    return write(value);
  }

  Result<void> write_members(Open& open) {
    Object* object = open.object;
    Shape* shape = rt_.shape_of(object);
    // A shared shape never changes, so it serves as the list of keys.
    if (!filters_keys_ && !shape->is_dictionary && shape->elements_kind == ElementsKind::None) {
      for (uint32_t i = 0; i < shape->property_count; ++i) {
        Property* property = tree_shape(shape)->property_at(i);
        if (!property->attributes.is_enumerable() || !property->key.is_string()) continue;
        const bool is_in_place = object->shape_id == shape->id && !property->attributes.is_accessor();
        TRY(write_member(open, property->key,
                         is_in_place ? read_property(rt_, object, property) : TRY(get(rt_, object, property->key))));
      }
      return {};
    }
    KeyList own(rt_.heap);
    if (!filters_keys_) TRY(own_enumerable_string_keys(rt_, object, own));
    for (const PropertyKey key : filters_keys_ ? allowed_keys_ : own)
      TRY(write_member(open, key, TRY(get(rt_, object, key))));
    return {};
  }

  Runtime& rt_;
  StringBuilder out_;
  Value replacer_ = kUndefined;
  bool filters_keys_ = false;
  KeyList allowed_keys_;
  StringView gap_ = "";
  const Open* innermost_ = nullptr;
  uint32_t depth_ = 0;
};

Result<Value> json_is_raw(Runtime&, const CallInfo& info) { return Value::boolean(is_raw_json(info[0])); }

constexpr Row kRows[] = {
    Row::method("isRawJSON", json_is_raw, 1),
    Row::method("parse", json_parse, 2),
    Row::method("rawJSON", json_raw, 1),
    Row::method("stringify", json_stringify, 3),
    Row::tag("JSON"),
};

constexpr BuiltinObject kTables[] = {object_table(Intrinsic::Json, kRows)};

}  // namespace

Result<Value> json_stringify(Runtime& rt, const CallInfo& info) {
  return Serializer(rt).stringify(info[0], info[1], info[2]);
}

void install_json(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
