#include "runtime/string_table.h"

#include <algorithm>
#include <cstring>

#include "runtime/state.h"

namespace shoal {
namespace {

uint64_t mix(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a ^ 0xa076'1d64'78bd'642f) * (b ^ 0xe703'7ed1'a0b4'28db);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

template <typename T>
uint64_t load(const uint8_t* bytes) {
  T word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The last step overlaps the one before rather than reading past the end.
uint64_t hash_bytes(const uint8_t* bytes, size_t length) {
  uint64_t hash = length * 0x9e37'79b9'7f4a'7c15;
  if (length < 4) return length ? mix(bytes[0] | bytes[length / 2] << 8 | bytes[length - 1] << 16, hash) : 0;
  if (length < 8) return mix(load<uint32_t>(bytes) | load<uint32_t>(bytes + length - 4) << 32, hash);
  const uint8_t* end = bytes + length;
  for (; end - bytes > 16; bytes += 16) hash = mix(load<uint64_t>(bytes), load<uint64_t>(bytes + 8) ^ hash);
  return mix(load<uint64_t>(length < 16 ? bytes : end - 16), load<uint64_t>(end - 8) ^ hash);
}

[[gnu::noinline]] uint64_t hash_utf16(std::span<const char16_t> units) {
  if (!fits_latin1(units)) return hash_bytes(reinterpret_cast<const uint8_t*>(units.data()), units.size_bytes());
  const std::string narrow(units.begin(), units.end());
  return hash_bytes(reinterpret_cast<const uint8_t*>(narrow.data()), narrow.size());
}

[[gnu::noinline]] FlatString* add_interned(Runtime& rt, StringView text, uint32_t hash) {
  const bool is_two_byte = text.is_two_byte() && !fits_latin1(text.utf16());
  const size_t bytes = sizeof(FlatString) + (size_t{text.length()} << (is_two_byte ? 1 : 0));
  auto* string =
      static_cast<FlatString*>(rt.heap.allocate_fixed(static_cast<uint8_t>(CellKind::FlatString), kStringShape, bytes));
  string->length = text.length();
  string->flags = hash << String::kHashShift | String::kInterned | (is_two_byte ? String::kTwoByte : 0) |
                  (parse_array_index(text) ? String::kArrayIndex : 0);
  string->write(0, text);
  rt.state().strings.add(string, hash);
  return string;
}

FlatString* look_up(Runtime& rt, String* string) {
  const StringView text = string->view(rt);
  auto* slice = string->try_as<SlicedString>();
  if (slice && slice->parent->is_interned() && slice->parent->length == slice->length) return slice->parent;

  const uint32_t hash = string->hash(rt);
  FlatString* interned = rt.state().strings.find(hash, [&](StringView other) { return have_same_text(other, text); });
  if (!interned) interned = add_interned(rt, text, hash);
  // The slice may as well show the interned copy, which spares it the next lookup.
  if (slice && interned->is_two_byte() == slice->is_two_byte()) {
    rt.store(slice, slice->parent, interned);
    slice->offset = Value::int32(0);
  }
  return interned;
}

}  // namespace

uint32_t hash_text(StringView text) {
  const uint64_t hash = text.is_two_byte() ? hash_utf16(text.utf16()) : hash_bytes(text.latin1().data(), text.length());
  return std::max<uint32_t>(1, (hash * 0x9e37'79b9'7f4a'7c15) >> (32 + String::kHashShift));
}

void StringTable::add(FlatString* string, uint32_t hash) {
  if (++count_ > slots_.size() / 2) rehash(slots_.size() * 4);
  place(string, hash);
}

void StringTable::place(FlatString* string, uint32_t hash) {
  const size_t mask = slots_.size() - 1;
  size_t index = hash & mask;
  while (!slots_[index].is_empty()) index = (index + 1) & mask;
  slots_[index] = {string, hash};
}

void StringTable::rehash(size_t capacity) {
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(capacity))) {
    if (!slot.is_empty()) place(slot.string(), slot.string()->flags >> String::kHashShift);
  }
}

void StringTable::remove_dead(gc::WeakVisitor& visitor) {
  const size_t old_count = count_;
  for (Slot& slot : slots_) {
    FlatString* string = slot.string();
    if (!string || visitor.update(string)) continue;
    slot = {};
    --count_;
  }
  if (count_ != old_count) rehash(std::max(kInitialCapacity, std::bit_ceil(count_ * 3)));
}

FlatString* intern(Runtime& rt, StringView text) {
  const uint32_t hash = hash_text(text);
  FlatString* found = rt.state().strings.find(hash, [&](StringView other) { return other == text; });
  return found ? found : add_interned(rt, text, hash);
}

FlatString* intern(Runtime& rt, String* string) {
  if (string->is_interned()) return string->as<FlatString>();
  return rt.state().recent_strings.find_or_make(string, [&] { return look_up(rt, string); })->as<FlatString>();
}

}  // namespace shoal
