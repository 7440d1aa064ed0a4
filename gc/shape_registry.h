// Maps the 32-bit ids in cells' headers to their shapes. An id is reused once its shape has died.
#pragma once

#include <cstdint>
#include <vector>

#include "gc/cell.h"
#include "gc/reservation.h"

namespace shoal::gc {

class ShapeRegistry {
 public:
  static constexpr uint32_t kCapacity = 1 << 27;

  Cell** table() const { return table_.as<Cell*>(); }
  // All ids are below this one.
  uint32_t end() const { return end_; }

  uint32_t add(Cell* shape) {
    if (free_ids_.empty()) {
      if (end_ == kCapacity) fail_out_of_memory("the program has too many object shapes");
      free_ids_.push_back(end_++);
    }
    const uint32_t id = free_ids_.back();
    free_ids_.pop_back();
    table()[id] = shape;
    return id;
  }

  template <typename Predicate>
  void remove_if(Predicate is_dead) {
    for (uint32_t id = end_ - 1; id > 0; --id) {
      if (!table()[id] || !is_dead(table()[id])) continue;
      table()[id] = nullptr;
      free_ids_.push_back(id);
    }
  }

 private:
  Reservation table_{kCapacity * sizeof(void*)};
  uint32_t end_ = 1;
  std::vector<uint32_t> free_ids_;
};

}  // namespace shoal::gc
