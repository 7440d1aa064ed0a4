#include "runtime/sparse_elements.h"

#include <algorithm>

#include "runtime/allocation.h"

namespace shoal {

static_assert(sizeof(SparseElements::Entry) == 2 * sizeof(Value));

SparseElements* SparseElements::make(Runtime& rt, uint32_t expected_count) {
  const uint32_t capacity = std::bit_ceil(2 * expected_count + 2);
  auto* table = allocate_cell<SparseElements>(rt, 0, sizeof(SparseElements) + capacity * sizeof(Entry));
  table->capacity = capacity;
  return table;
}

SparseElements::Entry& SparseElements::entry_for(uint32_t index) {
  for (uint64_t bucket = (index * 0x9e37'79b9'7f4a'7c15) >> 32;; ++bucket) {
    Entry& entry = entries()[bucket & (capacity - 1)];
    if (entry.index == index || !entry.is_used()) return entry;
  }
}

Element SparseElements::find(uint32_t index) {
  const Entry& entry = entry_for(index);
  return {entry.value, entry.attributes};
}

void SparseElements::put(Runtime& rt, uint32_t index, Element element) {
  Entry& entry = entry_for(index);
  used_count += entry.is_used() ? 0 : 1;
  live_count += entry.value.is_hole() ? 1 : 0;
  highest_index = std::max(highest_index, index);
  has_unusual_attributes |= element.attributes != kDefaultAttributes;
  entry.index = index;
  entry.attributes = element.attributes;
  entry.tag = boxing::kInt32Tag >> 48;
  rt.store(this, entry.value, element.value);
}

void SparseElements::remove(uint32_t index) {
  if (!std::exchange(entry_for(index).value, Value::hole()).is_hole()) --live_count;
}

SparseElements* SparseElements::rebuild(Runtime& rt) {
  SparseElements* copy = make(rt, live_count + live_count / 2 + 1);
  for (const Entry& entry : entries()) {
    if (!entry.value.is_hole()) copy->put(rt, entry.index, {entry.value, entry.attributes});
  }
  return copy;
}

}  // namespace shoal
