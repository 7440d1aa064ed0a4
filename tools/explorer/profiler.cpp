#include "tools/explorer/profiler.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace shoal::explorer {
namespace {

// Code that belongs to no instruction, such as a loop's phis, counts for the one before it.
listing::Origin origin_at(std::span<const listing::CodeRange> ranges, uint32_t offset) {
  auto range = std::ranges::upper_bound(ranges, offset, {}, &listing::CodeRange::start);
  while (range != ranges.begin()) {
    if ((--range)->origin.offset != listing::kNone) return range->origin;
  }
  return {0, 0};
}

}  // namespace

void Profiler::add_bytecode(Index function, std::span<const uint8_t> bytecode) {
  add_region(bytecode, {.function = function, .compile = kNoIndex});
}

void Profiler::add_code(Index compile, const event::CodeMapped& code) {
  add_region(code.bytes, {.function = run_.compiles[compile].spot.function,
                          .compile = compile,
                          .ranges = {code.ranges.begin(), code.ranges.end()},
                          .exits = code.exits});
}

void Profiler::add_region(std::span<const uint8_t> bytes, Region region) {
  catch_up();
  const auto start = reinterpret_cast<uintptr_t>(bytes.data());
  region.end = start + bytes.size();
  for (auto old = regions_.upper_bound(region.end); old != regions_.end() && old->second.end > start;)
    old = regions_.erase(old);
  regions_.emplace(start, std::move(region));
}

void Profiler::catch_up() {
  sampler_.take([&](const StackOutline& outline) {
    const std::vector<Call> calls = outline.is_in_event ? std::vector<Call>() : calls_in(outline);
    Index node =
        calls.empty() ? node_for({0, kNoIndex, outline.is_in_event ? Activity::Recording : Activity::Other}) : 0;
    for (const Call& call : std::views::reverse(calls))
      node = node_for({node, call.function, static_cast<Activity>(call.tier)});
    run_.profile.samples.push_back({outline.time, node, calls.empty() ? 0 : calls[0].offset});
  });
}

void Profiler::reassign(double since, Activity activity) {
  catch_up();
  for (Profile::Sample& sample : std::views::reverse(run_.profile.samples)) {
    if (sample.time < since) break;
    sample.node = node_for({0, kNoIndex, activity});
  }
}

// Innermost first.
std::vector<Profiler::Call> Profiler::calls_in(const StackOutline& outline) const {
  std::vector<Call> calls;
  // Baseline code comes up twice: as an address, and further up as its interpreter frame.
  bool awaits_frame = false;
  for (const StackOutline::Item& item : std::span(outline.items, outline.count)) {
    const auto found = regions_.lower_bound(item.address);
    if (found == regions_.end() || item.address >= found->second.end) continue;
    const Region& region = found->second;
    if (item.is_bytecode != (region.compile == kNoIndex)) continue;
    const auto offset = static_cast<uint32_t>(item.address - found->first);
    const bool is_same_call = std::exchange(awaits_frame, false) && calls.back().function == region.function;
    if (item.is_bytecode) {
      if (!is_same_call) calls.push_back({region.function, Tier::Interpreter, offset});
      continue;
    }
    const CompileRecord& compile = run_.compiles[region.compile];
    listing::Origin origin = origin_at(region.ranges, offset);
    if (compile.tier == Tier::Baseline) {
      // It may have called one of its own stubs.
      if (is_same_call) calls.pop_back();
      calls.push_back({region.function, Tier::Baseline, origin.offset});
      awaits_frame = true;
    } else if (!std::ranges::binary_search(region.exits, offset + 1)) {
      for (;; origin = compile.inlinings[origin.inlining].call) {
        calls.push_back({compile.inlinings[origin.inlining].function, compile.tier, origin.offset});
        if (origin.inlining == 0) break;
      }
    }
  }
  return calls;
}

Index Profiler::node_for(const Profile::Node& node) {
  const auto [entry, is_new] = node_indices_.try_emplace(node, run_.profile.nodes.size());
  if (is_new) run_.profile.nodes.push_back(node);
  return entry->second;
}

}  // namespace shoal::explorer
