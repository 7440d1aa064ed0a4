#include "runtime/js_string.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/unicode.h"
#include "runtime/runtime.h"
#include "runtime/string_table.h"

namespace shoal {
namespace {

// Anything shorter is cheaper to copy than to refer to.
constexpr uint32_t kMinRopeLength = 24;
constexpr uint32_t kMinSliceLength = 24;

template <typename T>
SHOAL_INLINE T* allocate(Runtime& rt, uint32_t length, bool is_two_byte, size_t bytes = sizeof(T)) {
  auto* string = static_cast<T*>(rt.heap.allocate(static_cast<uint8_t>(T::kKind), kStringShape, bytes));
  string->length = length;
  string->flags = is_two_byte ? String::kTwoByte : 0;
  return string;
}

SHOAL_INLINE bool equal_bytes(const void* left, const void* right, size_t count) {
  const auto* a = static_cast<const uint8_t*>(left);
  const auto* b = static_cast<const uint8_t*>(right);
  const auto ends_match = [&](size_t half) {
    return std::memcmp(a, b, half) == 0 && std::memcmp(a + count - half, b + count - half, half) == 0;
  };
  if (count > 16) return std::memcmp(a, b, count) == 0;
  if (count >= 8) return ends_match(8);
  if (count >= 4) return ends_match(4);
  return count == 0 || (ends_match(1) && a[count / 2] == b[count / 2]);
}

SHOAL_INLINE void write_text(FlatString* string, uint32_t offset, StringView text) {
  if (!text.is_two_byte() && !string->is_two_byte()) [[likely]] {
    copy_bytes(string->latin1() + offset, text.latin1().data(), text.length());
  } else if (!text.is_two_byte()) {
    std::copy_n(text.latin1().data(), text.length(), string->utf16() + offset);
  } else if (string->is_two_byte()) {
    copy_bytes(string->utf16() + offset, text.utf16().data(), text.utf16().size_bytes());
  } else {
    std::transform(text.utf16().begin(), text.utf16().end(), string->latin1() + offset,
                   [](char16_t unit) { return static_cast<uint8_t>(unit); });
  }
}

// Recurses only into the shorter side of each rope, so never more than 30 deep.
void write_rope(Runtime& rt, FlatString* flat, uint32_t offset, String* string) {
  while (auto* rope = string->try_as<RopeString>()) {
    const uint32_t right_offset = offset + rope->left->length;
    const bool is_left_longer = rope->left->length >= rope->right->length;
    String* shorter = is_left_longer ? rope->right : rope->left;
    const uint32_t shorter_offset = is_left_longer ? right_offset : offset;
    if (shorter->is<RopeString>()) {
      write_rope(rt, flat, shorter_offset, shorter);
    } else {
      write_text(flat, shorter_offset, shorter->view(rt));
    }
    string = is_left_longer ? rope->left : rope->right;
    offset = is_left_longer ? offset : right_offset;
  }
  write_text(flat, offset, string->view(rt));
}

Failure throw_too_long(Runtime& rt) { return throw_range_error(rt, "Invalid string length"); }

}  // namespace

bool fits_latin1(std::span<const char16_t> units) {
  char16_t all = 0;
  for (const char16_t unit : units) all |= unit;
  return all <= 0xff;
}

bool StringView::operator==(StringView other) const {
  if (length_ != other.length_) return false;
  if (is_two_byte_ != other.is_two_byte_) return compare(other) == 0;
  return equal_bytes(data_, other.data_, size_t{length_} << (is_two_byte_ ? 1 : 0));
}

int StringView::compare(StringView other) const {
  // Most pairs differ within the first few characters, which a call of memcmp would not repay.
  constexpr uint32_t kShortPrefix = 8;
  const uint32_t common = std::min(length_, other.length_);
  const int order = visit([&](auto a) {
    return other.visit([&](auto b) -> int {
      for (uint32_t index = 0; index < common; ++index) {
        if (a[index] != b[index]) return a[index] - b[index];
        if (sizeof(a[0]) == 1 && sizeof(b[0]) == 1 && index == kShortPrefix)
          return std::memcmp(a.data(), b.data(), common);
      }
      return 0;
    });
  });
  return order ? order : static_cast<int>(length_ - other.length_);
}

std::string StringView::to_utf8() const {
  return is_two_byte_ ? utf16_to_utf8({utf16().data(), length_}) : latin1_to_utf8(latin1().data(), length_);
}

std::u16string StringView::to_utf16() const {
  return visit([](auto units) { return std::u16string(units.begin(), units.end()); });
}

uint32_t String::hash(Runtime& rt) {
  if (flags >> kHashShift == 0) {
    const uint32_t hash = hash_text(view(rt));
    flags |= hash << kHashShift;
  }
  return flags >> kHashShift;
}

void FlatString::write(uint32_t offset, StringView text) { write_text(this, offset, text); }

void RopeString::flatten(Runtime& rt) {
  FlatString* flat = allocate_string(rt, length, is_two_byte());
  write_rope(rt, flat, 0, this);
  raw_kind = static_cast<uint8_t>(CellKind::SlicedString);
  auto* slice = as<SlicedString>();
  slice->offset = Value::int32(0);
  rt.store(slice, slice->parent, flat);
}

FlatString* allocate_string(Runtime& rt, uint32_t length, bool is_two_byte) {
  return allocate<FlatString>(rt, length, is_two_byte, sizeof(FlatString) + (size_t{length} << (is_two_byte ? 1 : 0)));
}

String* make_string(Runtime& rt, StringView text) {
  if (text.length() == 0) return rt.names.empty.string();
  if (text.length() == 1) return single_character_string(rt, text[0]);
  FlatString* string = allocate_string(rt, text.length(), text.is_two_byte() && !fits_latin1(text.utf16()));
  write_text(string, 0, text);
  return string;
}

String* make_string_from_utf8(Runtime& rt, std::string_view text) {
  return is_ascii(text) ? make_string(rt, text) : make_string(rt, std::u16string_view(utf8_to_utf16(text)));
}

String* single_character_string(Runtime& rt, char16_t unit) {
  if (unit <= 0xff) return rt.single_characters[unit];
  FlatString* string = allocate_string(rt, 1, true);
  string->utf16()[0] = unit;
  return string;
}

String* substring(Runtime& rt, String* string, uint32_t begin, uint32_t end) {
  if (end - begin == string->length) return string;
  const StringView text = string->view(rt);
  if (end - begin < kMinSliceLength) return make_string(rt, text.substring(begin, end));

  auto* slice = allocate<SlicedString>(rt, end - begin, text.is_two_byte());
  const auto* outer = string->try_as<SlicedString>();
  slice->parent = outer ? outer->parent : string->as<FlatString>();
  slice->offset = Value::int32(static_cast<int32_t>(begin) + (outer ? outer->offset.as_int32() : 0));
  return slice;
}

Result<String*> concatenate(Runtime& rt, String* left, String* right) {
  if (left->length == 0) return right;
  if (right->length == 0) return left;
  const uint32_t length = left->length + right->length;
  const bool is_two_byte = left->is_two_byte() || right->is_two_byte();
  if (length < kMinRopeLength) {
    FlatString* flat = allocate_string(rt, length, is_two_byte);
    write_text(flat, 0, left->view(rt));
    write_text(flat, left->length, right->view(rt));
    return flat;
  }
  if (length > String::kMaxLength) [[unlikely]]
    return throw_too_long(rt);
  auto* rope = allocate<RopeString>(rt, length, is_two_byte);
  rope->left = left;
  rope->right = right;
  return rope;
}

bool strings_equal(Runtime& rt, String* a, String* b) {
  if (a == b) return true;
  if (a->length != b->length || (a->flags & b->flags & String::kInterned)) return false;
  const uint32_t a_hash = a->flags >> String::kHashShift;
  const uint32_t b_hash = b->flags >> String::kHashShift;
  if (a_hash && b_hash && a_hash != b_hash) return false;
  return have_same_text(a->view(rt), b->view(rt));
}

void StringBuilder::grow(uint32_t length) {
  capacity_ = std::clamp(2 * capacity_, length, String::kMaxLength);
  if (!is_two_byte()) narrow_capacity_ = capacity_;
  const bool is_first = data_ == first_buffer_;
  data_ = static_cast<uint8_t*>(std::realloc(is_first ? nullptr : data_, size_t{2} * capacity_));
  SHOAL_CHECK(data_);
  if (is_first) std::memcpy(data_, first_buffer_, sizeof first_buffer_);
}

void StringBuilder::append_unit(char16_t unit) {
  if (is_two_byte() && length_ < capacity_)
    wide_data()[length_++] = unit;
  else
    append_text(std::u16string_view(&unit, 1));
}

void StringBuilder::append_text(StringView text) {
  const uint32_t length = length_ + text.length();
  is_too_long_ |= length > String::kMaxLength;
  if (is_too_long_) return;
  if (length > capacity_) grow(length);
  if (!is_two_byte() && text.is_two_byte() && !fits_latin1(text.utf16())) {
    for (uint32_t index = length_; index-- > 0;) wide_data()[index] = data_[index];
    narrow_capacity_ = 0;
  }
  text.visit([&](auto units) {
    if (is_two_byte())
      std::copy(units.begin(), units.end(), wide_data() + length_);
    else
      std::copy(units.begin(), units.end(), data_ + length_);
  });
  length_ = length;
}

void StringBuilder::append_code_point(char32_t code_point) {
  if (code_point <= 0xffff) return append(static_cast<char16_t>(code_point));
  append(lead_surrogate(code_point));
  append(trail_surrogate(code_point));
}

Result<String*> StringBuilder::finish() {
  if (is_too_long_) return throw_too_long(rt_);
  return make_string(rt_, is_two_byte() ? StringView(std::u16string_view(wide_data(), length_))
                                        : StringView(std::span<const uint8_t>(data_, length_)));
}

}  // namespace shoal
