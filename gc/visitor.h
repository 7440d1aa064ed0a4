// How the collector learns of references that it cannot find from a cell's layout.
#pragma once

#include <cstdint>

#include "base/boxing.h"
#include "gc/cell.h"

namespace shoal::gc {

// Given to root callbacks and trace hooks. A visit may rewrite the reference, because its target moved.
class Visitor {
 public:
  template <typename T>
  void visit(T*& cell) {
    if (cell) visit_slot(reinterpret_cast<uint64_t*>(&cell));
  }
  void visit_word(uint64_t& value) {
    if (boxing::points_to_cell(value)) visit_slot(&value);
  }

  // Marking ignores such a reference, so the owner's prune hook must update or drop it. A scavenge takes it as strong.
  template <typename T>
  void visit_weak(T*& cell) {
    if (cell) visit_weak_slot(reinterpret_cast<uint64_t*>(&cell));
  }
  void visit_weak_word(uint64_t& value) {
    if (boxing::points_to_cell(value)) visit_weak_slot(&value);
  }
  // Keeps a cell that is held weakly alive for as long as `key`, if any, is. Both must be immovable.
  virtual void visit_dependent(Cell* /*key*/, Cell* /*value*/) {}
  // For a hook that has only the id of such a cell. Null for id 0, and in a scavenge.
  virtual Cell* shape(uint32_t /*id*/) { return nullptr; }

  virtual void visit_shape(uint32_t /*id*/) {}

  // Keeps a cell alive and unmoved. A trace hook runs too late to stop a move, so it may pass only immovable cells.
  virtual void visit_pinned(Cell* cell) = 0;

  // False in a scavenge, which frees and moves no old cell: references to fixed cells need no visit then.
  bool is_major() const { return is_major_; }

 protected:
  explicit Visitor(bool is_major) : is_major_(is_major) {}
  ~Visitor() = default;

  virtual void visit_slot(uint64_t* slot) = 0;
  virtual void visit_weak_slot(uint64_t* slot) { visit_slot(slot); }

 private:
  bool is_major_;
};

// Given to weak callbacks once tracing is over. Dead cells can still be read.
class WeakVisitor {
 public:
  // Follows a cell to its new address. False, with the reference unchanged, if it is dead or null.
  template <typename T>
  bool update(T*& cell) {
    return cell && update_slot(reinterpret_cast<uint64_t*>(&cell));
  }
  // As `update`; a value that is no cell is always alive.
  bool update_word(uint64_t& value) { return !boxing::points_to_cell(value) || update_slot(&value); }

  virtual bool is_shape_alive(uint32_t /*id*/) { return true; }

  bool is_major() const { return is_major_; }

 protected:
  explicit WeakVisitor(bool is_major) : is_major_(is_major) {}
  ~WeakVisitor() = default;

  virtual bool update_slot(uint64_t* slot) = 0;

 private:
  bool is_major_;
};

}  // namespace shoal::gc
