// The set of interned strings. It keeps none of them alive.
#pragma once

#include <vector>

#include "gc/visitor.h"
#include "runtime/js_string.h"

namespace shoal {

// The same for equal text in either encoding. Never 0, and fits above String::kHashShift.
uint32_t hash_text(StringView text);

class StringTable {
 public:
  StringTable() : slots_(kInitialCapacity) {}

  // The string with this hash for whose text is_wanted holds, or null.
  FlatString* find(uint32_t hash, const auto& is_wanted) const {
    const size_t mask = slots_.size() - 1;
    for (size_t index = hash & mask; !slots_[index].is_empty(); index = (index + 1) & mask) {
      if (slots_[index].may_have(hash) && is_wanted(slots_[index].string()->view())) return slots_[index].string();
    }
    return nullptr;
  }
  void add(FlatString* string, uint32_t hash);
  void remove_dead(gc::WeakVisitor& visitor);

 private:
  static constexpr size_t kInitialCapacity = 2048;

  // An address, and above it 16 bits of the hash that spare most probes a look at the string.
  class Slot {
   public:
    Slot() = default;
    Slot(FlatString* string, uint32_t hash) : bits_(reinterpret_cast<uint64_t>(string) | tag_of(hash)) {}

    bool is_empty() const { return bits_ == 0; }
    bool may_have(uint32_t hash) const { return (bits_ & ~kAddressMask) == tag_of(hash); }
    FlatString* string() const { return reinterpret_cast<FlatString*>(bits_ & kAddressMask); }

   private:
    static constexpr uint64_t kAddressMask = (uint64_t{1} << 48) - 1;
    static uint64_t tag_of(uint32_t hash) { return uint64_t{hash >> 13} << 48; }

    uint64_t bits_ = 0;
  };

  void rehash(size_t capacity);
  void place(FlatString* string, uint32_t hash);

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace shoal
