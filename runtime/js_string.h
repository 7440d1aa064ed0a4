// Strings are Latin-1 or UTF-16, and flat, a slice of a flat one, or a rope.
//
//   flat    header | length, hash and flags | characters ...
//   slice   header | length, hash and flags | parent (flat) | offset
//   rope    header | length, hash and flags | left          | right
//
// Flattening turns a rope, in place, into a slice of a new flat string. A two-byte string may hold only Latin-1 text.
#pragma once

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
  bool is_two_byte_;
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

// Collects text outside the heap, as Latin-1 for as long as it can.
class StringBuilder {
 public:
  explicit StringBuilder(Runtime& rt) : rt_(rt) {}

  void append(char16_t unit) {
    if (!is_two_byte_ && unit <= 0xff) [[likely]]
      return latin1_.push_back(static_cast<char>(unit));
    append_wide(unit);
  }
  void append(StringView text);
  void append(String* string) { append(string->view(rt_)); }
  void append_code_point(char32_t code_point);

  size_t length() const { return is_two_byte_ ? utf16_.size() : latin1_.size(); }

  // Text past kMaxLength is dropped; then this is true, and finish throws a RangeError.
  bool is_too_long() const { return is_too_long_; }
  Result<String*> finish();

 private:
  void append_wide(char16_t unit);

  Runtime& rt_;
  std::string latin1_;
  std::u16string utf16_;
  bool is_two_byte_ = false;
  bool is_too_long_ = false;
};

}  // namespace shoal
