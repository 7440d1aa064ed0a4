// The layout of each kind of cell, and the one definition of which words of a cell are values.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/check.h"
#include "gc/cell.h"

namespace shoal::gc {

// A cell's values, on either side of its raw words.
struct ValueWords {
  template <typename Function>
  SHOAL_INLINE void for_each(Function function) const {
    for (uint64_t& slot : before) function(&slot);
    for (uint64_t& slot : after) function(&slot);
  }

  std::span<uint64_t> before;
  std::span<uint64_t> after;
};

class LayoutTable {
 public:
  // Most kinds have one run of values and no hook, which the tracing loops handle with less ado.
  struct Run {
    bool is_plain() const { return begin != 0; }
    std::span<uint64_t> in(Cell* cell, size_t words) const {
      auto* base = reinterpret_cast<uint64_t*>(cell);
      return {base + std::min<size_t>(begin, words), base + std::min<size_t>(end, words)};
    }

    uint16_t begin;
    uint16_t end;
  };

  LayoutTable() {
    for (size_t kind = 0; kind < layouts_.size(); ++kind) set(kind, {});
  }

  void set(uint8_t kind, CellLayout layout) {
    layout.raw_begin = std::max<uint32_t>(layout.raw_begin, 1);
    layout.raw_end = std::max(layout.raw_end, layout.raw_begin);
    layouts_[kind] = layout;
    is_leaf_[kind] = layout.raw_begin == 1 && layout.raw_end == CellLayout::kToEnd && !layout.trace;
    runs_[kind] = {};
    if (layout.trace || layout.holds_ephemerons) return;
    const auto clamped = [](uint32_t word) { return static_cast<uint16_t>(std::min<uint32_t>(word, UINT16_MAX)); };
    if (layout.raw_end == CellLayout::kToEnd) {
      runs_[kind] = {1, clamped(layout.raw_begin)};
    } else if (layout.raw_begin == 1) {
      runs_[kind] = {clamped(layout.raw_end), UINT16_MAX};
    }
  }

  const CellLayout& of(const Cell* cell) const { return layouts_[cell->raw_kind]; }
  // Holds no reference, apart from its shape.
  bool is_leaf(uint8_t kind) const { return is_leaf_[kind]; }
  // For small cells.
  Run run_of(uint8_t kind) const { return runs_[kind]; }

  ValueWords values(Cell* cell, size_t words) const { return values(cell, words, of(cell)); }
  static ValueWords values(Cell* cell, size_t words, const CellLayout& layout) {
    auto* base = reinterpret_cast<uint64_t*>(cell);
    const size_t raw_end = layout.raw_end == CellLayout::kToEnd ? words : std::min<size_t>(layout.raw_end, words);
    return {{base + 1, base + std::min<size_t>(layout.raw_begin, words)}, {base + raw_end, base + words}};
  }

 private:
  std::array<CellLayout, 256> layouts_;
  std::array<bool, 256> is_leaf_;
  std::array<Run, 256> runs_;
};

}  // namespace shoal::gc
