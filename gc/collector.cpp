#include "gc/collector.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>

#include "gc/scavenger.h"
#include "gc/wholesale_promotion.h"

namespace shoal::gc {
namespace {

// Memory outside the heap that young cells may acquire between scavenges.
constexpr size_t kFreshExternalLimit = size_t{16} << 20;
constexpr uint32_t kPretenuringScavenges = 16;

const uintptr_t* current_thread_stack_base() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  SHOAL_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return static_cast<const uintptr_t*>(lowest) + size / sizeof(uintptr_t);
}

}  // namespace

Collector::Collector(Heap& heap, const HeapOptions& options)
    : heap_(heap),
      state_(options, heap.rooted_),
      policy_(options),
      major_(state_),
      verifier_(state_),
      ordinary_{.buffer = heap.buffer_},
      pretenured_{.buffer = heap.pretenured_buffer_} {}

Collector::~Collector() {
  state_.workers.stop();
  for (Cell* cell : state_.young_listed) state_.finalize(cell);
  for (Cell* cell : state_.old_listed) state_.finalize(cell);
}

Cell* Collector::allocate_young(size_t bytes, Lane lane) {
  Nursery& nursery = lane == Lane::Ordinary ? ordinary_ : pretenured_;
  AllocationBuffer& buffer = nursery.buffer;
  collect_if_due(buffer.top + bytes > nursery.block_end ? kBlockSize : 0, 0);
  if (buffer.top + bytes > nursery.block_end) {
    close_block(nursery);
    const BlockIndex index = state_.pool.acquire(BlockState::Young, BlockPool::Contents::Zeroed);
    nursery.blocks.push_back(index);
    fresh_bytes_ += kBlockSize;
    buffer.top = state_.pool.start_of(index);
    nursery.block_end = buffer.top + kBlockSize;
  }
  auto* cell = reinterpret_cast<Cell*>(buffer.top);
  buffer.top += bytes;
  buffer.limit = options_.stress_interval ? buffer.top : nursery.block_end;
  return cell;
}

Cell* Collector::allocate_young_large(size_t bytes) {
  if (bytes > options_.max_old_space_bytes) fail_out_of_memory("an object is larger than the heap");
  collect_if_due(bytes, bytes > policy_.capacity() ? bytes : 0);
  const BlockIndex index = state_.pool.acquire_large(BlockState::Young, bytes);
  state_.young_blocks.push_back(index);
  fresh_bytes_ += bytes;
  return state_.pool.large_cell(index);
}

Cell* Collector::allocate_fixed(size_t bytes) {
  if (bytes > options_.max_old_space_bytes) fail_out_of_memory("an object is larger than the heap");
  collect_if_due(0, bytes);
  Cell* cell = state_.old_space.allocate_fixed(bytes);
  if (options_.verify && major_.marker()) verifier_.note_shaded(cell);
  return cell;
}

void Collector::close_block(Nursery& nursery) {
  if (!nursery.block_end) return;
  const BlockIndex index = nursery.blocks.back();
  state_.pool.block(index).cursor = (nursery.buffer.top - state_.pool.start_of(index)) / kWordSize;
  nursery.buffer = {};
  nursery.block_end = 0;
}

void Collector::shade(Cell* cell) {
  major_.marker()->tracer(0).shade(reinterpret_cast<uint64_t>(cell));
  if (options_.verify) verifier_.note_shaded(cell);
}

// External memory counts once its owner has survived a scavenge.
size_t Collector::heap_bytes() const {
  return state_.old_space.bytes() + code_bytes() + external_bytes_ - std::min(external_bytes_, fresh_external_bytes_);
}

bool Collector::is_external_scavenge_due() const {
  return fresh_external_bytes_ > std::max(kFreshExternalLimit, policy_.capacity());
}

Goal Collector::goal_of_major(size_t extra_bytes) {
  const size_t bytes = heap_bytes() + extra_bytes;
  if (Marker* marker = major_.marker()) {
    if (major_.has_outrun_marking(bytes)) return Goal::FinishMarking;
    return marker->is_finished() ? Goal::TryToFinishMarking : Goal::Nothing;
  }
  if (bytes <= major_.policy().marking_threshold()) return Goal::Nothing;
  const Switches& switches = options_.switches;
  const bool can_wait = switches.incremental_marking || (switches.concurrent_marking && state_.workers.count() > 0);
  if (!can_wait || state_.old_space.bytes() + extra_bytes > options_.max_old_space_bytes) return Goal::Everything;
  return Goal::StartMarking;
}

void Collector::collect_if_due(size_t young_bytes, size_t old_bytes) {
  SHOAL_CHECK(!is_collecting_);
  if (heap_.no_collection_depth_ > 0) return;
  if (options_.stress_interval) return collect_under_stress();
  // Many small cells come here one by one, and share the steps that a block's worth of allocation gets.
  unpaced_bytes_ += std::max({young_bytes, old_bytes, kWordSize});
  Goal goal = Goal::Nothing;
  const bool is_scavenge_due =
      (young_bytes && fresh_bytes_ + young_bytes > policy_.capacity()) || is_external_scavenge_due();
  if (unpaced_bytes_ >= kBlockSize || is_scavenge_due) {
    major_.keep_pace(heap_bytes(), std::exchange(unpaced_bytes_, 0));
    goal = goal_of_major(old_bytes);
  }
  if (goal != Goal::Nothing || is_scavenge_due) pause(goal);
}

// Goes round a cycle that spends half its collections marking, and pretenures in every other one.
void Collector::collect_under_stress() {
  constexpr uint64_t kCycle = 16;
  constexpr uint64_t kStart = 3;
  constexpr uint64_t kFinish = 11;
  constexpr size_t kStep = 16 << 10;
  if (++stress_count_ % options_.stress_interval != 0) return;
  const uint64_t stage = stress_count_ / options_.stress_interval % kCycle;
  if (major_.marker()) major_.mark_step(kStep);
  pretenuring_scavenges_ = stage % 2;
  pause(stage == 0         ? Goal::Everything
        : stage == kStart  ? Goal::StartMarking
        : stage == kFinish ? Goal::FinishMarking
                           : Goal::Nothing);
}

void Collector::report_external(ptrdiff_t bytes) {
  if (bytes < 0) {
    external_bytes_ -= std::min<size_t>(external_bytes_, -bytes);
    return;
  }
  external_bytes_ += bytes;
  fresh_external_bytes_ += bytes;
  if (is_external_scavenge_due()) heap_.buffer_.limit = heap_.buffer_.top;
}

// Returns the number of words scanned.
[[gnu::noinline, gnu::no_sanitize_address]] size_t Collector::find_stack_roots(BlockState least) {
  if (!stack_base_) stack_base_ = current_thread_stack_base();
  // Spills the callee-saved registers into this frame.
  __builtin_unwind_init();
  const uintptr_t* top = nullptr;
  asm volatile("mov %%rsp, %0" : "=r"(top) : : "memory");
  state_.stack_roots.clear();
  for (const uintptr_t* word = top; word < stack_base_; ++word) {
    if (!state_.pool.contains(*word)) continue;
    if (Cell* cell = state_.pool.find_cell(*word, least)) state_.stack_roots.push_back(cell);
  }
  return stack_base_ - top;
}

void Collector::pause(Goal goal) {
  SHOAL_CHECK(!is_collecting_ && heap_.no_collection_depth_ == 0);
  const auto start = std::chrono::steady_clock::now();
  const bool was_marking = major_.marker() != nullptr;
  if (goal != Goal::Everything && (goal == Goal::StartMarking) == was_marking) goal = Goal::Nothing;
  CollectionReport report{.kind = CollectionKind::Scavenge, .before = sizes()};
  is_collecting_ = true;
  close_block(ordinary_);
  close_block(pretenured_);
  if (goal != Goal::Nothing || options_.verify) major_.finish_sweeping();
  const size_t stack_words =
      find_stack_roots(was_marking || goal != Goal::Nothing ? BlockState::Old : BlockState::Young);
  if (options_.verify) verifier_.check();

  collect_young(goal, stack_words, report);
  collect_old(goal, report);

  heap_.is_marking_ = major_.marker() != nullptr;
  if (options_.verify) verifier_.take_snapshot(heap_.is_marking_);
  major_.resume();
  is_collecting_ = false;
  report.after = sizes();
  report.pause_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  if (observer_) observer_(report);
}

void Collector::collect_young(Goal goal, size_t stack_words, CollectionReport& report) {
  const bool empties = goal > Goal::StartMarking;
  const bool is_wholesale = policy_.promotes_wholesale() && !major_.marker();
  // The oldest block of each lane has had the longest to die.
  const BlockIndex ordinary_sample = ordinary_.blocks.empty() ? 0 : ordinary_.blocks.front();
  BlockIndex pretenured_sample = 0;
  size_t pretenured_bytes = 0;
  if (is_wholesale) pretenuring_scavenges_ = 0;
  if (pretenuring_scavenges_ > 0) {
    --pretenuring_scavenges_;
    pretenured_bytes = promote_pretenured(state_, pretenured_.blocks);
    pretenured_.blocks.clear();
  } else if (!pretenured_.blocks.empty()) {
    pretenured_sample = pretenured_.blocks.front();
  }
  for (Nursery* nursery : {&ordinary_, &pretenured_}) {
    state_.young_blocks.insert(state_.young_blocks.end(), nursery->blocks.begin(), nursery->blocks.end());
    nursery->blocks.clear();
  }

  const auto sample = [&] {
    if (!options_.switches.pretenuring) return;
    if (ordinary_sample && survivor_bytes_ + promoted_bytes_ > kBlockSize) sites_.sample(state_.pool, ordinary_sample);
    if (pretenured_sample && sites_.sample(state_.pool, pretenured_sample) && policy_.is_settled())
      pretenuring_scavenges_ = kPretenuringScavenges;
  };
  ScavengeResult result;
  if (is_wholesale) {
    result.promoted_bytes = promote_wholesale(state_);
    policy_.after_wholesale_promotion();
  } else if (empties) {
    result = scavenge(state_, Promotion::Everything, major_.marker(), [] {});
    policy_.after_emptying();
  } else {
    result = scavenge(state_, policy_.promotion(), major_.marker(), sample);
    // A scavenge that comes early says little about the nursery's size.
    if (fresh_bytes_ >= policy_.capacity() / 2 || goal == Goal::Nothing)
      policy_.after_scavenge(result, pretenured_bytes, stack_words);
    else
      policy_.after_emptying();
  }
  fresh_bytes_ = fresh_external_bytes_ = 0;
  survivor_bytes_ = result.copied_bytes;
  report.promoted_bytes = promoted_bytes_ = result.promoted_bytes + pretenured_bytes;
  report.threads = result.threads;
}

void Collector::collect_old(Goal goal, CollectionReport& report) {
  if (goal == Goal::StartMarking) major_.start_marking(heap_bytes(), false);
  if (Marker* marker = major_.marker()) {
    marker->shade_roots();
    if (goal <= Goal::StartMarking || (goal == Goal::TryToFinishMarking && !major_.try_to_finish_marking())) return;
    end_marking(report);
    // Some of what that marking kept may have died meanwhile.
    if (major_.policy().is_nearly_full(state_.old_space.bytes())) goal = Goal::Everything;
  }
  if (goal != Goal::Everything) return;
  major_.finish_sweeping();
  major_.start_marking(heap_bytes(), true);
  major_.marker()->shade_roots();
  end_marking(report);
  if (major_.policy().is_nearly_full(state_.old_space.bytes())) fail_out_of_memory("live objects fill the heap");
}

void Collector::end_marking(CollectionReport& report) {
  report.kind = CollectionKind::Major;
  major_.finish_marking();
  const size_t live_bytes = major_.end_marking(report);
  policy_.after_major(live_bytes);
  major_.start_sweeping(live_bytes, external_bytes_ + code_bytes(), policy_.capacity());
  if (!options_.verify) return;
  major_.finish_sweeping();
  verifier_.take_snapshot(false);
  verifier_.check();
}

void Collector::collect_and_release() {
  pause(Goal::Everything);
  major_.finish_unmapping();
}

HeapSizes Collector::sizes() const {
  const auto unused = [](const Nursery& nursery) { return nursery.block_end - nursery.buffer.top; };
  const OldSpace& old = state_.old_space;
  return {
      .young_bytes = survivor_bytes_ + fresh_bytes_ - unused(ordinary_) - unused(pretenured_),
      .old_bytes = old.bytes(BlockState::Old),
      .data_bytes = old.bytes(BlockState::Data),
      .fixed_bytes = old.bytes(BlockState::Fixed),
      .large_bytes = old.bytes(BlockState::Large),
      .code_bytes = code_bytes(),
      .external_bytes = external_bytes_,
      .committed_bytes = state_.pool.committed_bytes(),
      .nursery_capacity = policy_.capacity(),
  };
}

}  // namespace shoal::gc
