// Interned identifiers. One parse has one Name for each spelling, so names compare by address, and a name can point
// straight at its innermost declaration.
#pragma once

#include <bit>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/check.h"
#include "frontend/token.h"

namespace shoal::frontend {

struct Variable;

struct Name {
  static constexpr uint32_t kNoIndex = UINT32_MAX;

  uint32_t length;
  Token token = Token::Identifier;
  bool is_implicit = false;           // Bound by every function but an arrow, with no declaration.
  Variable* binding = nullptr;        // Its innermost declaration in the scopes that are open.
  uint32_t last_reference = 0;        // A hint: where the scope builder last listed a use of it.
  uint32_t summary_index = kNoIndex;  // Its place among the names of the script's function summaries.

  // They follow the Name, so that comparing them touches no other cache line.
  const char16_t* characters() const { return reinterpret_cast<const char16_t*>(this + 1); }
  std::u16string_view text() const { return {characters(), length}; }
  bool is_private() const { return length != 0 && characters()[0] == '#'; }
};

// The same on every run, since scope descriptions are sorted by it and stored.
SHOAL_INLINE uint32_t hash_name(std::u16string_view text) {
  constexpr uint64_t kMultiplier = 0x9e37'79b9'7f4a'7c15;
  const auto four_at = [&](size_t index) {
    uint64_t word;
    std::memcpy(&word, text.data() + index, sizeof word);
    return word;
  };
  uint64_t hash = text.size();
  if (text.size() >= 4) {
    for (size_t i = 0; i + 4 < text.size(); i += 4) hash = std::rotl((hash ^ four_at(i)) * kMultiplier, 29);
    hash ^= four_at(text.size() - 4);
  } else if (!text.empty()) {
    hash |= uint64_t{text[0]} << 8 | uint64_t{text[text.size() / 2]} << 24 | uint64_t{text.back()} << 40;
  }
  return static_cast<uint32_t>(((hash ^ (hash >> 32)) * kMultiplier) >> 32);
}

class NameTable {
 public:
  explicit NameTable(Arena& arena);

  SHOAL_INLINE Name* intern(std::u16string_view text) {
    const uint32_t hash = hash_name(text);
    for (uint32_t index = hash;; ++index) {
      Entry& entry = entries_[index & mask_];
      if (entry.name == nullptr) return add(entry, text, hash);
      if (entry.hash == hash && entry.length == text.size() && same_characters(entry.name->characters(), text)) {
        return entry.name;
      }
    }
  }

  // The names of variables that no program spells.
  Name* this_name;
  Name* arguments;
  Name* new_target;
  Name* callee;       // The running constructor, whose prototype `super()` calls.
  Name* home_object;  // The object whose prototype `super.x` reads.
  Name* initializer;  // The function that defines the fields of a class's instances.
  Name* module;       // The module record.
  Name* default_export;

 private:
  struct Entry {
    Name* name;
    uint32_t hash;
    uint32_t length;
  };

  SHOAL_INLINE static bool same_characters(const char16_t* known, std::u16string_view text) {
    const size_t size = text.size();
    if (size < 4) {
      return size == 0 ||
             ((known[0] ^ text[0]) | (known[size / 2] ^ text[size / 2]) | (known[size - 1] ^ text.back())) == 0;
    }
    for (size_t i = 0; i + 4 < size; i += 4) {
      if (std::memcmp(known + i, text.data() + i, 8) != 0) return false;
    }
    return std::memcmp(known + size - 4, text.data() + size - 4, 8) == 0;
  }

  Name* add(Entry& entry, std::u16string_view text, uint32_t hash);

  Arena& arena_;
  std::vector<Entry> entries_;
  uint32_t mask_;
  uint32_t count_ = 0;
};

}  // namespace shoal::frontend
