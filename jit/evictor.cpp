#include "jit/evictor.h"

#include <set>

#include "base/event_log.h"
#include "jit/adapters.h"
#include "jit/function_record.h"

namespace shoal::jit {
namespace {

// In major collections.
constexpr uint32_t kOldAge = 12;
// Making this much code, or as much as is in use, counts as a third of that.
constexpr size_t kAgingBytes = size_t{4} << 20;

Value tripwire(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target) {
  FunctionInfo* function = callee->as<Function>()->info();
  FunctionRecord::of(function).connect(function);
  SHOAL_TAIL_CALL return function->entry(callee, receiver, count, arguments, new_target);
}

Value direct_tripwire(Function* callee, Value receiver, Value first, Value second, Value third, Value fourth) {
  FunctionInfo* function = callee->info();
  FunctionRecord::of(function).connect(function);
  SHOAL_TAIL_CALL return function->direct_entry(callee, receiver, first, second, third, fourth);
}

}  // namespace

Evictor::Evictor(Runtime& rt, CodeRegistry& registry) : rt_(rt), registry_(registry) {
  rt.heap.add_weak_callback([this](gc::WeakVisitor& visitor) {
    if (visitor.is_major())
      std::erase_if(functions_, [&](FunctionInfo* function) { return !visitor.update(function); });
  });
  rt.events().listen<event::Collected>([this](const event::Collected& collection) {
    if (collection.is_major) age(1);
  });
}

void Evictor::make_room_for(FunctionInfo* function) {
  const CodeSpace& space = registry_.space();
  FunctionRecord& record = FunctionRecord::of(function);
  const auto is_crowded = [&] { return space.used() > space.size() / 4 * 3; };
  if (space.ever_allocated() >= next_aging_ || is_crowded()) {
    age(kOldAge / 3);
    // A full space cannot wait to see what is cold.
    while (is_crowded() && std::ranges::any_of(functions_, [](FunctionInfo* other) {
             return FunctionRecord::of(other).code_age != 0;
           })) {
      age(kOldAge / 3);
    }
    next_aging_ = space.ever_allocated() + std::min(std::max(kAgingBytes, space.used() / 4), space.size() / 8);
  }
  record.connect(function);
  if (!std::exchange(record.is_aging, true)) functions_.push_back(function);
}

void Evictor::age(uint32_t by) {
  if (functions_.empty()) return;
  std::set<const FunctionInfo*> optimized_on_stack;
  registry_.for_each_frame(
      [&](NativeLink& /*link*/, const auto& place) { optimized_on_stack.insert(place.code->function()); });
  std::set<const void*> return_addresses;
  for_each_link(rt_, [&](NativeLink& link) { return_addresses.insert(link.return_address); });
  const auto is_on_stack = [&](const BaselineCode& code) {
    const auto next = return_addresses.lower_bound(code.block->start());
    return next != return_addresses.end() && code.contains(*next);
  };
  std::erase_if(functions_, [&](FunctionInfo* function) {
    FunctionRecord& record = FunctionRecord::of(function);
    if (optimized_on_stack.contains(function) || (record.baseline && is_on_stack(*record.baseline))) {
      record.connect(function);
      return false;
    }
    record.code_age += by;
    if (record.code_age >= kOldAge) {
      evict(function);
      return true;
    }
    function->entry = tripwire;
    function->direct_entry = direct_tripwire;
    if (record.signature) function->unboxed_entry = adapters_for(*record.signature).unboxed_to_direct;
    return false;
  });
  registry_.sweep();
}

void Evictor::evict(FunctionInfo* function) {
  FunctionRecord& record = FunctionRecord::of(function);
  const auto report = [&](Tier tier, size_t bytes) {
    rt_.events().report([&] { return event::Evicted{function->place_of(0), tier, bytes}; });
  };
  const auto retire = [&](Code& code) {
    report(code.tier, code.machine.size);
    registry_.retire(code);
  };
  if (record.baseline) report(Tier::Baseline, record.baseline->size);
  if (record.code) retire(*record.code);
  for (const auto& [header, code] : record.loop_code) retire(*code);
  record.baseline.reset();
  record.code.reset();
  record.loop_code.clear();
  record.has_tried_baseline = record.is_aging = false;
  record.wind(function, 1);
  record.heat = {};
  expire_loops(function);
  record.connect(function);
}

}  // namespace shoal::jit
