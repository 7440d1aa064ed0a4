// JSON.parse and JSON.rawJSON.
//
// An object's values wait on a stack until its closing brace. By then its keys usually match those of an object seen
// before, so it is made directly in that shape, and no key is interned.
#include "base/number_conversion.h"
#include "builtins/array_like.h"
#include "builtins/json.h"
#include "builtins/library_state.h"
#include "builtins/prebuilt_shape.h"
#include "runtime/hash_table.h"

namespace shoal {
namespace {

constexpr uint32_t kCachedShapes = 512;
constexpr uint32_t kMostInlineSlots = 32;

// What a reviver is told about a value, so long as it is still the one that was parsed (25.5.1.2 of the 2026 edition).
struct ParseRecord : Cell {
  Value value;
  Value source;         // For a primitive.
  HashTable* children;  // For an array or an object, by key.
};

template <typename Char>
class Parser {
 public:
  Parser(Runtime& rt, std::span<const Char> text)
      : rt_(rt), begin_(text.data()), next_(begin_), end_(begin_ + text.size()), values_(rt.heap) {}

  Result<Value> parse() { return finish(TRY(parse_value())); }
  Result<Value> parse_to_record() { return finish(TRY(parse_record())); }

 private:
  // The text between a string's quotation marks.
  struct Quoted {
    const Char* begin;
    uint32_t length;
    bool has_escapes;
  };

  static StringView view_of(const Char* begin, size_t length) {
    if constexpr (sizeof(Char) == 1)
      return std::span(begin, length);
    else
      return std::u16string_view(begin, length);
  }

  SHOAL_COLD Failure throw_unexpected() {
    if (next_ == end_) return throw_error(rt_, ErrorType::SyntaxError, "Unexpected end of JSON input");
    const Char* line = next_;
    while (line != begin_ && line[-1] != '\n') --line;
    const std::string character = *next_ < ' ' || *next_ == 0xfeff ? "with code " + std::to_string(uint32_t{*next_})
                                                                   : "'" + view_of(next_, 1).to_utf8() + "'";
    return throw_error(rt_, ErrorType::SyntaxError, "Unexpected token {} in JSON at position {} (line {} column {})",
                       {character, std::to_string(next_ - begin_), std::to_string(std::count(begin_, line, '\n') + 1),
                        std::to_string(next_ - line + 1)});
  }

  SHOAL_INLINE char16_t peek() const { return next_ == end_ ? 0 : *next_; }
  SHOAL_INLINE bool take(char16_t c) { return peek() == c && (++next_, true); }

  SHOAL_INLINE void skip_space() {
    while (next_ != end_ && *next_ <= ' ' && (*next_ == ' ' || *next_ == '\n' || *next_ == '\t' || *next_ == '\r'))
      ++next_;
  }

  SHOAL_INLINE bool take_token(char16_t c) {
    skip_space();
    return take(c);
  }

  Result<Value> finish(Value value) {
    skip_space();
    if (next_ != end_) return throw_unexpected();
    return value;
  }

  // From the opening bracket on. Calls parse_item() for each.
  template <typename ParseItem>
  SHOAL_INLINE Result<void> parse_items(char16_t closing, ParseItem parse_item) {
    TRY(rt_.check_stack());
    ++next_;
    if (take_token(closing)) return {};
    do TRY(parse_item());
    while (take_token(','));
    if (!take(closing)) return throw_unexpected();
    return {};
  }

  SHOAL_INLINE Result<Value> parse_value() {
    skip_space();
    switch (peek()) {
      case '{':
        return parse_object();
      case '[':
        return parse_array();
      case '"':
        return make_text(TRY(scan_quoted()));
      case 't':
        return parse_word("true", Value::boolean(true));
      case 'f':
        return parse_word("false", Value::boolean(false));
      case 'n':
        return parse_word("null", Value::null());
      default:
        return parse_number();
    }
  }

  Result<Value> parse_word(std::string_view word, Value value) {
    for (const char c : word)
      if (!take(c)) return throw_unexpected();
    return value;
  }

  Result<Value> parse_number() {
    const Char* start = next_;
    const bool is_negative = take('-');
    uint64_t digits = 0;
    const auto take_digits = [&] {
      const Char* first = next_;
      while (is_ascii_digit(peek())) digits = digits * 10 + (*next_++ - '0');
      return next_ - first;
    };
    const ptrdiff_t whole = take('0') ? 1 : take_digits();
    if (whole == 0) return throw_unexpected();
    ptrdiff_t fraction = 0;
    if (take('.') && (fraction = take_digits()) == 0) return throw_unexpected();
    if (take('e') || take('E')) {
      if (!take('+')) take('-');
      if (take_digits() == 0) return throw_unexpected();
    } else if (whole + fraction <= 15) {
      // Both operands are exact, so the one division rounds correctly.
      constexpr double kPowers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
      auto value = static_cast<double>(static_cast<int64_t>(digits));
      if (fraction > 0) value /= kPowers[fraction];
      return Value::number(is_negative ? -value : value);
    }
    if constexpr (sizeof(Char) == 1)
      return Value::number(parse_decimal({reinterpret_cast<const char*>(start), reinterpret_cast<const char*>(next_)}));
    else
      return Value::number(parse_float(std::u16string_view(start, next_)));
  }

  // From the opening quotation mark on.
  SHOAL_INLINE Result<Quoted> scan_quoted() {
    const Char* begin = ++next_;
    bool has_escapes = false;
    for (;; has_escapes = true) {
      next_ = skip_plain_text<false>(next_, end_);
      if (take('"')) return Quoted{begin, static_cast<uint32_t>(next_ - 1 - begin), has_escapes};
      TRY(scan_escape());
    }
  }

  Result<char16_t> scan_escape() {
    if (!take('\\')) return throw_unexpected();
    if (is_one_of(peek(), "\"\\/")) return *next_++;
    for (const char* pair : {"n\n", "t\t", "r\r", "b\b", "f\f"})
      if (take(pair[0])) return pair[1];
    if (!take('u')) return throw_unexpected();
    char16_t unit = 0;
    for (int i = 0; i < 4; ++i) {
      if (!is_hex_digit(peek())) return throw_unexpected();
      unit = unit * 16 + digit_value(*next_++);
    }
    return unit;
  }

  SHOAL_INLINE Result<String*> make_text(Quoted quoted) {
    return quoted.has_escapes ? unescape(quoted) : make_string(rt_, view_of(quoted.begin, quoted.length));
  }

  Result<String*> unescape(Quoted quoted) {
    StringBuilder builder(rt_);
    const Char* resume = std::exchange(next_, quoted.begin);
    for (;;) {
      const Char* plain = std::exchange(next_, skip_plain_text<false>(next_, end_));
      builder.append(view_of(plain, next_ - plain));
      if (peek() == '"') break;
      builder.append(TRY(scan_escape()));
    }
    next_ = resume;
    return builder.finish();
  }

  Result<PropertyKey> make_key(Quoted quoted) {
    if (quoted.has_escapes) return PropertyKey::from_string(rt_, TRY(unescape(quoted)));
    return PropertyKey::from_text(rt_, view_of(quoted.begin, quoted.length));
  }

  SHOAL_INLINE Result<Quoted> scan_key() {
    skip_space();
    if (peek() != '"') return throw_unexpected();
    const Quoted key = TRY(scan_quoted());
    if (!take_token(':')) return throw_unexpected();
    return key;
  }

  Result<Value> parse_array() {
    const size_t first = values_.size();
    TRY(parse_items(']', [&]() __attribute__((always_inline)) -> Result<void> {
      values_.push_back(TRY(parse_value()));
      return {};
    }));
    if (values_.size() - first > kMaxDenseLength) return throw_range_error(rt_, "Invalid array length");
    Array* array = make_array(rt_, std::span(values_).subspan(first));
    values_.resize(first);
    return array;
  }

  Result<Value> parse_object() {
    const size_t first_value = values_.size();
    const size_t first_key = keys_.size();
    uint32_t hash = 0;
    TRY(parse_items('}', [&]() __attribute__((always_inline)) -> Result<void> {
      const Quoted key = keys_.emplace_back(TRY(scan_key()));
      // An empty key has its quotation marks read instead.
      hash = (hash + key.length + (key.begin[0] << 8) + ((key.begin + key.length)[-1] << 16)) * 0x9e37'79b1;
      values_.push_back(TRY(parse_value()));
      return {};
    }));
    Object* object = TRY(build_object(std::span(keys_).subspan(first_key), std::span(values_).subspan(first_value),
                                      (hash >> 16) % kCachedShapes));
    values_.resize(first_value);
    keys_.resize(first_key);
    return object;
  }

  bool has_keys(Shape* shape, std::span<const Quoted> keys) {
    if (shape->property_count != keys.size() || shape->prototype != prototype_) return false;
    for (uint32_t i = 0; const Quoted& key : keys)
      if (key.has_escapes ||
          !(tree_shape(shape)->property_at(i++)->key.string()->view() == view_of(key.begin, key.length)))
        return false;
    return true;
  }

  Result<Object*> build_object(std::span<const Quoted> keys, std::span<Value> values, uint32_t cache_index) {
    if (keys.empty()) return make_object(rt_);
    gc::Rooted<ValueArray*>& cache = library_state(rt_).json_shapes;
    if (!cache) cache = ValueArray::make(rt_, kCachedShapes);
    auto* cached = static_cast<Shape*>(cache->data()[cache_index].cell());
    if (cached && has_keys(cached, keys) && shape_admits(cached, 0, values)) {
      Object* object = make_object(rt_, cached);
      initialize_properties(rt_, object, 0, values);
      return object;
    }

    const uint32_t slots = keys.size() <= kMostInlineSlots ? keys.size() : 0;
    Object* object = make_object(rt_, Shape::initial(rt_, CellKind::Ordinary, prototype_, ElementsKind::None, slots));
    for (size_t i = 0; i < keys.size(); ++i) {
      const PropertyKey key = TRY(make_key(keys[i]));
      if (key.is_index() || rt_.shape_of(object)->find(key))
        TRY(create_data_property(rt_, object, key, values[i]));
      else
        append_property(rt_, object, key, values[i], kDefaultAttributes,
                        slots > 0 ? KeySource::Written : KeySource::Computed);
    }
    Shape* shape = rt_.shape_of(object);
    if (!shape->is_dictionary && shape->property_count == keys.size()) cache->set(rt_, cache_index, shape);
    return object;
  }

  Result<Value> parse_record() {
    skip_space();
    auto* record = make_cell<ParseRecord>(rt_);
    if (peek() != '[' && peek() != '{') {
      const Char* start = next_;
      rt_.store(record, record->value, TRY(parse_value()));
      rt_.store(record, record->source, make_string(rt_, view_of(start, next_ - start)));
      return record;
    }
    const bool is_array = peek() == '[';
    Object* object = is_array ? make_array(rt_) : make_object(rt_);
    HashTable* children = HashTable::make(rt_);
    TRY(parse_items(is_array ? ']' : '}', [&]() -> Result<void> {
      const PropertyKey key = is_array ? PropertyKey::from_index(children->size) : TRY(make_key(TRY(scan_key())));
      const Value child = TRY(parse_record());
      TRY(create_data_property(rt_, object, key, static_cast<ParseRecord*>(child.cell())->value));
      children = children->put(rt_, Value::from_bits(key.bits()), child);
      return {};
    }));
    rt_.store(record, record->value, object);
    rt_.store(record, record->children, children);
    return record;
  }

  Runtime& rt_;
  Object* const prototype_ = rt_.intrinsic(Intrinsic::ObjectPrototype);
  const Char* const begin_;
  const Char* next_;
  const Char* const end_;
  ValueList values_;
  std::vector<Quoted> keys_;
};

// 25.5.1.1 InternalizeJSONProperty
Result<Value> revive(Runtime& rt, Object* holder, PropertyKey name, Value reviver, const ParseRecord* record) {
  TRY(rt.check_stack());
  const Value value = TRY(get(rt, holder, name));
  if (record && !same_value(rt, record->value, value)) record = nullptr;
  Object* context = make_object(rt);
  if (record && !value.is_object()) add_property(rt, context, rt.names.source, record->source);

  if (auto* object = value.try_as<Object>()) {
    const auto revive_child = [&](PropertyKey key) -> Result<bool> {
      const HashTable::Entry* entry = record ? record->children->find(rt, Value::from_bits(key.bits())) : nullptr;
      const Value child =
          TRY(revive(rt, object, key, reviver, entry ? static_cast<ParseRecord*>(entry->value.cell()) : nullptr));
      if (child.is_undefined()) return delete_property(rt, object, key, OnRefusal::ReturnFalse);
      return create_data_property(rt, object, key, child, OnRefusal::ReturnFalse);
    };
    if (TRY(is_array(rt, object))) {
      const uint64_t length = TRY(length_of_array_like(rt, object));
      for (uint64_t index = 0; index < length; ++index) TRY(revive_child(PropertyKey::from_integer(rt, index)));
    } else {
      KeyList keys(rt.heap);
      TRY(own_enumerable_string_keys(rt, object, keys));
      for (const PropertyKey key : keys) TRY(revive_child(key));
    }
  }
  return call(rt, reviver, holder, {name.to_value(rt), value, context});
}

Result<Value> parse(Runtime& rt, String* text, bool makes_record) {
  const Result<Value> result = text->view(rt).visit([&](auto units) {
    Parser parser(rt, units);
    return makes_record ? parser.parse_to_record() : parser.parse();
  });
  gc::keep_alive(text);
  return result;
}

}  // namespace

// 25.5.1
Result<Value> json_parse(Runtime& rt, const CallInfo& info) {
  const Value parsed = TRY(parse(rt, TRY(to_string(rt, info[0])), info[1].is_callable()));
  if (!info[1].is_callable()) return parsed;
  const auto* record = static_cast<ParseRecord*>(parsed.cell());
  Object* root = make_object(rt);
  add_property(rt, root, rt.names.empty, record->value);
  return revive(rt, root, rt.names.empty, info[1], record);
}

Result<Value> json_raw(Runtime& rt, const CallInfo& info) {
  String* string = TRY(to_string(rt, info[0]));
  const StringView text = string->view(rt);
  if (text.length() == 0 || is_one_of(text[0], "\t\n\r [{") || is_one_of(text[text.length() - 1], "\t\n\r "))
    return throw_error(rt, ErrorType::SyntaxError, "Raw JSON must be one primitive value with no space around it");
  TRY(parse(rt, string, false));
  Object* object = allocate_object(rt, CellKind::RawJson, nullptr, sizeof(Object));
  add_property(rt, object, key_named(rt, "rawJSON"), string);
  TRY(set_integrity_level(rt, object, IntegrityLevel::Frozen));
  return object;
}

}  // namespace shoal
