#include "gc/compactor.h"

#include "gc/forwarding.h"

namespace shoal::gc {
namespace {

constexpr size_t kSlotsPerTask = 1024;
// About a millisecond's worth.
constexpr size_t kTasksWorthSharing = 128;
// Fewer would not free enough to pay for the trouble.
constexpr size_t kLeastBlocks = 16;

}  // namespace

void Compactor::choose_blocks(size_t budget) {
  std::vector<BlockIndex> chosen;
  if (heap_.options.stress_interval) {
    heap_.old_space.forget_blocks_with_holes();
    for (BlockIndex index = 0; index < pool_.used_blocks(); ++index) chosen.push_back(index);
  } else {
    chosen = heap_.old_space.take_sparse_blocks(budget, kLeastBlocks);
  }
  for (const BlockIndex index : chosen) {
    const BlockState space = pool_.state(index);
    if ((space != BlockState::Old && space != BlockState::Data) || pool_.block(index).has_immovable_cells) continue;
    blocks_.push_back({index, space});
    pool_.block(index).incoming_slots = 0;
    pool_.set_state(index, BlockState::Evacuating);
  }
}

void Compactor::drop_pinned_blocks() {
  std::erase_if(blocks_, [&](const Candidate& candidate) {
    Block& block = pool_.block(candidate.index);
    const bool stays = std::exchange(block.has_pinned_cells, false) || block.has_immovable_cells ||
                       block.incoming_slots > most_incoming_slots(block);
    if (stays) pool_.set_state(candidate.index, candidate.space);
    return stays;
  });
}

void Compactor::for_each_index(size_t count, const std::function<void(size_t, uint32_t)>& function) {
  std::atomic<size_t> next = 0;
  const auto job = [&](uint32_t thread) {
    for (size_t index = next++; index < count; index = next++) function(index, thread);
  };
  count >= kTasksWorthSharing || heap_.options.stress_interval ? heap_.workers.run_together(job) : job(0);
}

size_t Compactor::evacuate() {
  drop_pinned_blocks();
  std::vector<std::span<uint64_t* const>> slot_tasks;
  for (uint32_t thread = 0; thread < heap_.thread_count(); ++thread) {
    const std::span<uint64_t* const> slots = marker_.tracer(thread).slots_to_update;
    for (size_t first = 0; first < slots.size(); first += kSlotsPerTask)
      slot_tasks.push_back(slots.subspan(first, std::min(kSlotsPerTask, slots.size() - first)));
  }

  std::atomic<size_t> moved_words = 0;
  if (!blocks_.empty()) {
    heap_.old_space.start_marking(true);
    std::vector<std::vector<Cell*>> moved(blocks_.size());
    for_each_index(blocks_.size(),
                   [&](size_t index, uint32_t thread) { move_cells(blocks_[index], thread, moved[index]); });
    for_each_index(moved.size() + slot_tasks.size(), [&](size_t index, uint32_t /*thread*/) {
      if (index >= moved.size()) {
        for (uint64_t* slot : slot_tasks[index - moved.size()]) update_slot(slot);
        return;
      }
      size_t words = 0;
      for (Cell* cell : moved[index]) {
        words += cell->size_in_words;
        heap_.layouts.values(cell, cell->size_in_words).for_each([&](uint64_t* slot) { update_slot(slot); });
      }
      moved_words += words;
    });
  }
  for (uint32_t thread = 0; thread < heap_.thread_count(); ++thread) marker_.tracer(thread).slots_to_update.clear();
  return moved_words * kWordSize;
}

void Compactor::move_cells(const Candidate& block, uint32_t thread, std::vector<Cell*>& moved) {
  OldAllocator& allocator = heap_.old_space.allocator(thread);
  pool_.for_each_cell(block.index, [&](Cell* cell) {
    if (!pool_.is_marked(reinterpret_cast<uint64_t>(cell))) return;
    Cell header = *cell;
    const bool is_hashed = (header.gc_flags & Cell::kHashed) != 0;
    Cell* copy = allocator.allocate(block.space, (header.size_in_words + (is_hashed ? 1 : 0)) * kWordSize);
    copy_body(copy, cell, header.size_in_words);
    if (is_hashed) {
      copy_hash(pool_, copy, cell, header);
      header.gc_flags |= Cell::kHashAppended;
    }
    *copy = header;
    pool_.starts().set(pool_.word_of(copy));
    header_word(cell) = forwarding_header(copy);
    moved.push_back(copy);
  });
}

// A slot may have been recorded twice, have changed since, or lie in a dead cell.
void Compactor::update_slot(uint64_t* slot) const {
  const uint64_t value = load_shared(*slot);
  if (pool_.state_of_value(value) != BlockState::Evacuating) return;
  const uint64_t header = header_word(reinterpret_cast<Cell*>(value));
  if (is_forwarded(header)) store_shared(*slot, forwarding_address(header));
}

void Compactor::free_blocks() {
  for (const auto [index, space] : blocks_) {
    pool_.marks().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
    pool_.set_state(index, space);
  }
  blocks_.clear();
}

}  // namespace shoal::gc
