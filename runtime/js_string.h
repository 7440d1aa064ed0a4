// Strings are Latin-1 or UTF-16, and flat, a slice of a flat one, or a rope.
//
//   flat    header | length, hash and flags | characters ...
//   slice   header | length, hash and flags | parent (flat) | offset
//   rope    header | length, hash and flags | left          | right
//
// Flattening turns a rope, in place, into a slice of a new flat string. A two-byte string may hold only Latin-1 text.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "runtime/value.h"

namespace shoal {

struct FlatString;

// The characters of a string. On the stack it keeps them alive and in place, like any pointer into a cell.
class StringView {
 public:
  StringView(std::span<const uint8_t> text) : data_(text.data()), length_(text.size()), is_two_byte_(false) {}
  StringView(std::u16string_view text) : data_(text.data()), length_(text.size()), is_two_byte_(true) {}
  // Latin-1, of which ASCII is a part.
  StringView(std::string_view text) : data_(text.data()), length_(text.size()), is_two_byte_(false) {}
  StringView(const char* text) : StringView(std::string_view(text)) {}

  uint32_t length() const { return length_; }
  bool is_two_byte() const { return is_two_byte_; }
  std::span<const uint8_t> latin1() const { return {static_cast<const uint8_t*>(data_), length_}; }
  std::span<const char16_t> utf16() const { return {static_cast<const char16_t*>(data_), length_}; }
  char16_t operator[](uint32_t index) const { return is_two_byte_ ? utf16()[index] : latin1()[index]; }

  StringView substring(uint32_t begin, uint32_t end) const {
    if (is_two_byte_) return std::u16string_view(utf16().data() + begin, end - begin);
    return latin1().subspan(begin, end - begin);
  }

  // Calls a generic function with latin1() or utf16().
  template <typename Visit>
  decltype(auto) visit(Visit&& visit) const {
    return is_two_byte_ ? visit(utf16()) : visit(latin1());
  }

  bool operator==(StringView other) const;
  int compare(StringView other) const;
  std::string to_utf8() const;
  std::u16string to_utf16() const;

 private:
  const void* data_;
  uint32_t length_;
  uint32_t is_two_byte_;  // Wide, so that there is no padding to keep a view out of registers.
};

struct String : Cell {
  static constexpr uint32_t kMaxLength = (1U << 30) - 25;

  static constexpr uint32_t kTwoByte = 1 << 0;
  static constexpr uint32_t kInterned = 1 << 1;    // The only interned string with this text. Flat, and never moves.
  static constexpr uint32_t kArrayIndex = 1 << 2;  // Meaningful once interned.
  static constexpr uint32_t kHashShift = 3;        // The hash is 0 until it is computed.

  static bool has_kind(CellKind kind) { return kind <= CellKind::RopeString; }

  bool is_two_byte() const { return (flags & kTwoByte) != 0; }
  bool is_interned() const { return (flags & kInterned) != 0; }

  // These flatten a rope.
  StringView view(Runtime& rt);
  uint32_t hash(Runtime& rt);
  std::string to_utf8(Runtime& rt) { return view(rt).to_utf8(); }

  uint32_t length;
  uint32_t flags;
};

struct FlatString : String {
  static constexpr CellKind kKind = CellKind::FlatString;

  uint8_t* latin1() { return reinterpret_cast<uint8_t*>(this + 1); }
  char16_t* utf16() { return reinterpret_cast<char16_t*>(this + 1); }
  StringView view() {
    if (is_two_byte()) return std::u16string_view(utf16(), length);
    return std::span<const uint8_t>(latin1(), length);
  }
  // Fills part of a new string. The text must fit its encoding.
  void write(uint32_t offset, StringView text);
};

struct SlicedString : String {
  static constexpr CellKind kKind = CellKind::SlicedString;

  FlatString* parent;
  Value offset;  // An int32.
};

struct RopeString : String {
  static constexpr CellKind kKind = CellKind::RopeString;

  // Leaves this cell a SlicedString.
  void flatten(Runtime& rt);

  String* left;
  String* right;
};

inline StringView String::view(Runtime& rt) {
  if (kind() == CellKind::FlatString) [[likely]]
    return as<FlatString>()->view();
  if (kind() == CellKind::RopeString) as<RopeString>()->flatten(rt);
  const auto* slice = as<SlicedString>();
  const uint32_t begin = slice->offset.as_int32();
  return slice->parent->view().substring(begin, begin + length);
}

// The last eight bytes of a string's text, or all that it has. There is always a header in front of the text, so this
// needs no test of the length, which for short words is a branch that cannot be predicted.
SHOAL_INLINE uint64_t last_bytes_of(StringView text_in_cell) {
  const size_t count = size_t{text_in_cell.length()} << (text_in_cell.is_two_byte() ? 1 : 0);
  uint64_t word;
  __builtin_memcpy(&word, text_in_cell.latin1().data() + count - sizeof word, sizeof word);
  // In two steps, since a shift by 64 is undefined.
  const size_t half_shift = 4 * (sizeof word - std::min(count, sizeof word));
  return word >> half_shift >> half_shift;
}

// Both must be the text of a string.
SHOAL_INLINE bool have_same_text(StringView a, StringView b) {
  if (a.is_two_byte() != b.is_two_byte()) [[unlikely]]
    return a == b;
  if (((last_bytes_of(a) ^ last_bytes_of(b)) | (a.length() ^ b.length())) != 0) return false;
  return a.length() <= (a.is_two_byte() ? 4 : 8) || a == b;
}

bool fits_latin1(std::span<const char16_t> units);

// For the caller to fill. The length must be at most kMaxLength.
FlatString* allocate_string(Runtime& rt, uint32_t length, bool is_two_byte);

// Copies the text, as Latin-1 if it fits.
String* make_string(Runtime& rt, StringView text);
String* make_string_from_utf8(Runtime& rt, std::string_view text);
String* single_character_string(Runtime& rt, char16_t unit);
String* substring(Runtime& rt, String* string, uint32_t begin, uint32_t end);

// Throws a RangeError past kMaxLength.
Result<String*> concatenate(Runtime& rt, String* left, String* right);

bool strings_equal(Runtime& rt, String* a, String* b);

FlatString* intern(Runtime& rt, String* string);
FlatString* intern(Runtime& rt, StringView text);

// Most strings are short, and two overlapping moves copy those without a call.
SHOAL_INLINE void copy_bytes(void* target, const void* source, size_t count) {
  auto* to = static_cast<uint8_t*>(target);
  const auto* from = static_cast<const uint8_t*>(source);
  const auto copy_ends = [&](size_t half) {
    __builtin_memcpy(to, from, half);
    __builtin_memcpy(to + count - half, from + count - half, half);
  };
  if (count > 16) {
    __builtin_memcpy(to, from, count);
  } else if (count >= 8) {
    copy_ends(8);
  } else if (count >= 4) {
    copy_ends(4);
  } else if (count > 0) {
    copy_ends(1);
    to[count / 2] = from[count / 2];
  }
}

// Collects text outside the heap, as Latin-1 for as long as it can.
class StringBuilder {
 public:
  explicit StringBuilder(Runtime& rt) : rt_(rt) {}
  StringBuilder(const StringBuilder&) = delete;
  StringBuilder& operator=(const StringBuilder&) = delete;
  ~StringBuilder() {
    if (data_ != first_buffer_) __builtin_free(data_);
  }

  SHOAL_INLINE void append(char16_t unit) {
    if (unit <= 0xff && length_ < narrow_capacity_) [[likely]]
      data_[length_++] = static_cast<uint8_t>(unit);
    else
      append_unit(unit);
  }
  SHOAL_INLINE void append(StringView text) {
    if (text.is_two_byte() || length_ + text.length() > narrow_capacity_) [[unlikely]]
      return append_text(text);
    copy_bytes(data_ + std::exchange(length_, length_ + text.length()), text.latin1().data(), text.length());
  }
  void append(String* string) { append(string->view(rt_)); }
  void append_code_point(char32_t code_point);

  size_t length() const { return length_; }

  // Text past kMaxLength is dropped; then this is true, and finish throws a RangeError.
  bool is_too_long() const { return is_too_long_; }
  Result<String*> finish();

 private:
  static constexpr uint32_t kFirstCapacity = 128;

  bool is_two_byte() const { return narrow_capacity_ == 0; }
  char16_t* wide_data() { return reinterpret_cast<char16_t*>(data_); }
  void append_unit(char16_t unit);
  void append_text(StringView text);
  void grow(uint32_t length);

  Runtime& rt_;
  uint8_t* data_ = first_buffer_;
  uint32_t length_ = 0;
  uint32_t capacity_ = kFirstCapacity;         // In code units, with room for each to become two bytes.
  uint32_t narrow_capacity_ = kFirstCapacity;  // The same, or 0 once they have.
  bool is_too_long_ = false;
  alignas(char16_t) uint8_t first_buffer_[2 * kFirstCapacity];
};

}  // namespace shoal
