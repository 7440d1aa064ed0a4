// The strings that values were last turned into: a number's text, or the interned copy of another string. Programs tend
// to repeat both. It holds no roots, so every collection empties it.
#pragma once

#include <array>

#include "runtime/js_string.h"

namespace shoal {

class RecentStrings {
 public:
  // `make` may collect.
  SHOAL_INLINE String* find_or_make(Value key, const auto& make) {
    Row& row = rows_[(key.bits() * 0x9e37'79b9'7f4a'7c15) >> (64 - kBits)];
    if (row.key != key) {
      String* made = make();
      row = {key, made};
    }
    return row.string;
  }

  void clear() { rows_ = {}; }

 private:
  static constexpr int kBits = 9;

  struct Row {
    Value key = Value::hole();
    String* string = nullptr;
  };

  std::array<Row, size_t{1} << kBits> rows_;
};

}  // namespace shoal
