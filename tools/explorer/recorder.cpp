#include "tools/explorer/recorder.h"

#include <algorithm>
#include <ranges>

#include "base/unicode.h"
#include "runtime/runtime.h"

namespace shoal::explorer {
namespace {

constexpr size_t kMostSourceLength = 16 << 20;
constexpr size_t kMostDeopts = 5'000;
constexpr size_t kMostShapes = 50'000;
constexpr size_t kMostCaches = 200'000;
constexpr size_t kMostCollections = 100'000;
constexpr size_t kLongestHistory = 12;

std::tuple<Index, bool, uint32_t> entry_of(const CompileRecord& compile) {
  return {compile.spot.function, compile.tier != Tier::Baseline, compile.is_osr ? compile.spot.offset : listing::kNone};
}

}  // namespace

Recorder::Recorder(Runtime& rt, const Interests& interests) : interests_(interests) {
  using namespace event;
  EventLog& log = rt.events();
  listen<ScriptLoaded, FunctionLinked, CompileStarted, GraphBuilt, Compiled, CodeMapped, CompileAbandoned, Deoptimized,
         Invalidated, Discarded, Evicted, Collected>(log);
  if (interests.graphs) listen<GraphListed>(log);
  if (interests.everything) {
    listen<FunctionParsed, FeedbackRead, Remark, FramesRebuilt, GuessRetried, CacheChanged, ShapeChanged,
           ElementsChanged>(log);
  }
  if (interests.samples) profiler_.emplace(rt, clock_, run_);
}

template <typename... Events>
void Recorder::listen(EventLog& log) {
  const auto listener = [this](const auto& event) {
    const std::scoped_lock lock(mutex_);
    if (!is_stopped_) on(event);
  };
  (log.listen<Events>(listener), ...);
}

std::vector<Listings> Recorder::take_listings() {
  const std::scoped_lock lock(mutex_);
  if (profiler_ && !is_stopped_) profiler_->catch_up();
  return std::exchange(ended_listings_, {});
}

std::pair<std::string, Tier> Recorder::name_and_tier_of(Index compile) {
  const std::scoped_lock lock(mutex_);
  return {run_.functions[run_.compiles[compile].spot.function].name, run_.compiles[compile].tier};
}

Run& Recorder::stop() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_stopped_, true)) return run_;
  if (profiler_) profiler_->catch_up();
  run_.duration = clock_.now();
  return run_;
}

Index Recorder::function_of(event::Key key) const {
  const auto found = functions_.find(key);
  return found == functions_.end() ? kNoIndex : found->second;
}

Spot Recorder::spot_of(const event::Place& place) const {
  return {function_of(place.function_key), place.offset, place.position};
}

bool Recorder::has_room(size_t used, size_t limit, std::string_view what) {
  if (used >= limit) ++run_.omitted[what];
  return used < limit;
}

// Source text and bytecode

void Recorder::on(const event::ScriptLoaded& event) {
  ScriptRecord& script = run_.scripts.emplace_back(ScriptRecord{.name = std::string(event.name)});
  scripts_[event.script] = last_index(run_.scripts);
  if (!interests_.everything || !has_room(source_length_ + event.source.size(), kMostSourceLength, "scripts' texts"))
    return;
  script.source = utf16_to_utf8(event.source);
  source_length_ += event.source.size();
}

void Recorder::on(const event::FunctionParsed& event) {
  const Index script = scripts_.at(event.script);
  if (run_.scripts[script].source) trees_[{script, event.text_key}] = event.tree;
}

void Recorder::on(const event::FunctionLinked& event) {
  const Index script = scripts_.at(event.script);
  FunctionRecord& function = run_.functions.emplace_back(FunctionRecord{.name = event.place.function,
                                                                        .script = script,
                                                                        .source_begin = event.source_begin,
                                                                        .source_end = event.source_end,
                                                                        .line = event.place.line,
                                                                        .column = event.place.column,
                                                                        .first_call = clock_.now()});
  functions_[event.place.function_key] = last_index(run_.functions);
  if (profiler_) profiler_->add_bytecode(last_index(run_.functions), event.bytecode);
  if (run_.scripts[script].source) function.list_bytecode = event.list_bytecode;
  if (auto tree = trees_.extract({script, event.text_key})) function.tree = std::move(tree.mapped());
}

void Recorder::on(const event::FeedbackRead& event) {
  const Index function = function_of(event.function);
  run_.functions[function].feedback = event.sites;
  if (event.code != 0) open_listings_[compiles_.at(event.code)].feedback[function] = event.sites;
}

// Compiling

void Recorder::on(const event::CompileStarted& event) {
  run_.compiles.push_back(
      {.spot = spot_of(event.place), .tier = event.tier, .is_osr = event.is_osr, .started = clock_.now()});
  compiles_[event.code] = last_index(run_.compiles);
}

void Recorder::on(const event::GraphBuilt& event) {
  const Index index = compiles_.at(event.code);
  for (const auto& [function, call] : event.inlinings)
    run_.compiles[index].inlinings.push_back({function_of(function), call});
  if (profiler_) profiler_->reassign(run_.compiles[index].started, Activity::Compiling);
  if (event.is_awaited) awaited_compile_ = index;
}

void Recorder::on(const event::Remark& event) {
  open_listings_[compiles_.at(event.code)].remarks.push_back(
      {spot_of(event.place), event.step, std::string(event.pass), event.is_done, event.text});
}

void Recorder::on(const event::GraphListed& event) {
  open_listings_[compiles_.at(event.code)].graph = event.compilation;
}

void Recorder::on(const event::Compiled& event) {
  const double now = clock_.now();
  // Baseline code is made on the spot, and only reported when it is done.
  if (event.tier == Tier::Baseline) {
    on(event::CompileStarted{event.place, event.tier, false});
    run_.compiles.back().started = now - event.milliseconds;
    run_.compiles.back().inlinings = {{function_of(event.place.function_key), {}}};
    awaited_compile_ = last_index(run_.compiles);
  }
  const Index index = compiles_.at(event.code);
  CompileRecord& compile = run_.compiles[index];
  compile.installed = now;
  compile.milliseconds = event.milliseconds;
  compile.nodes = event.nodes;
  compile.code_bytes = event.code_bytes;
  const auto [entry, is_first] = installed_.try_emplace(entry_of(compile), index);
  if (!is_first) run_.compiles[std::exchange(entry->second, index)].ended = now;
}

void Recorder::on(const event::CodeMapped& event) {
  const Index index = compiles_.at(event.code);
  if (profiler_) profiler_->add_code(index, event);
  if (interests_.everything) {
    open_listings_[index].code.assign(event.bytes.begin(), event.bytes.end());
    open_listings_[index].ranges.assign(event.ranges.begin(), event.ranges.end());
  }
  end_compile(index);
}

void Recorder::on(const event::CompileAbandoned& event) {
  if (event.tier == Tier::Baseline) on(event::CompileStarted{event.place, event.tier, false});
  const Index index = compiles_.at(event.code);
  run_.compiles[index].ended = clock_.now();
  run_.compiles[index].abandoned_because = event.reason;
  end_compile(index);
}

void Recorder::end_compile(Index compile) {
  if (profiler_ && compile == awaited_compile_)
    profiler_->reassign(run_.compiles[compile].started, Activity::Compiling);
  if (interests_.everything && run_.compiles[compile].tier > Tier::Baseline && !open_listings_[compile].graph)
    ++run_.omitted["compiles' graphs, by --filter"];
  if (auto listings = open_listings_.extract(compile))
    ended_listings_.emplace_back(std::move(listings.mapped())).compile = compile;
}

// Deoptimizing

void Recorder::on(const event::Deoptimized& event) {
  last_deopt_ = nullptr;
  if (!has_room(run_.deopts.size(), kMostDeopts, "later deoptimizations")) return;
  last_deopt_ = &run_.deopts.emplace_back(DeoptRecord{.time = clock_.now(),
                                                      .compile = compiles_.at(event.code),
                                                      .reason = event.reason,
                                                      .origin = event.origin,
                                                      .was_hoisted = event.was_hoisted});
  for (const event::Place& place : event.frames) last_deopt_->calls.push_back(spot_of(place));
}

void Recorder::on(const event::FramesRebuilt& event) {
  if (!last_deopt_) return;
  for (const auto& [place, registers] : event.frames) last_deopt_->frames.push_back({spot_of(place), registers});
  last_deopt_->objects = event.objects;
}

// On its way there, the interpreter may have called code that had an exit of its own.
void Recorder::on(const event::GuessRetried& event) {
  const Spot spot = spot_of(event.place);
  for (DeoptRecord& deopt : std::views::reverse(run_.deopts)) {
    if (!last_deopt_ || deopt.frames.back().spot.function != spot.function) continue;
    if (!deopt.operands) deopt.operands = {spot, event.operands};
    return;
  }
}

void Recorder::on(const event::Invalidated& event) {
  run_.invalidations.push_back({clock_.now(), compiles_.at(event.code), event.reason, spot_of(event.cause)});
}

void Recorder::on(const event::Discarded& event) {
  CompileRecord& compile = run_.compiles[compiles_.at(event.code)];
  compile.ended = clock_.now();
  installed_.erase(entry_of(compile));
}

// A function loses all of its code at once.
void Recorder::on(const event::Evicted& event) {
  const Index function = function_of(event.place.function_key);
  auto entry = installed_.lower_bound({function, false, 0});
  for (; entry != installed_.end() && std::get<0>(entry->first) == function; entry = installed_.erase(entry)) {
    run_.compiles[entry->second].ended = clock_.now();
    run_.compiles[entry->second].was_evicted = true;
  }
}

// Objects and the heap

Index Recorder::add_shape(ShapeRecord shape) {
  const uint32_t id = shape.summary.id;
  shapes_.erase(id);
  if (!has_room(run_.shapes.size(), kMostShapes, "later shapes")) return kNoIndex;
  run_.shapes.push_back(std::move(shape));
  return shapes_[id] = last_index(run_.shapes);
}

// The shapes of primitives and of built-in objects are made with no event.
Index Recorder::shape_of(const event::ShapeSummary& summary) {
  if (summary.id == 0) return kNoIndex;
  if (const auto found = shapes_.find(summary.id); found != shapes_.end()) {
    event::ShapeSummary& known = run_.shapes[found->second].summary;
    if (known.keys == summary.keys && known.is_dictionary == summary.is_dictionary) return found->second;
  }
  return add_shape({.time = clock_.now(), .parent = kNoIndex, .summary = summary});
}

void Recorder::on(const event::ShapeChanged& event) {
  using Kind = event::ShapeChanged::Kind;
  const auto from = shapes_.find(event.from);
  const Index parent = from == shapes_.end() ? kNoIndex : from->second;
  if (event.kind == Kind::Deprecation) {
    if (parent != kNoIndex) run_.shapes[parent].deprecated_at = spot_of(event.place);
  } else if (event.kind == Kind::DictionaryChange && parent != kNoIndex) {
    shapes_[event.to.id] = parent;
    run_.shapes[parent].summary.is_prototype = event.to.is_prototype;
  } else {
    ShapeRecord shape{clock_.now(), parent, event.to, event.change, spot_of(event.place), std::nullopt};
    if (parent != kNoIndex) shape.summary.constructor = run_.shapes[parent].summary.constructor;
    add_shape(std::move(shape));
  }
}

void Recorder::on(const event::CacheChanged& event) {
  const Spot spot = spot_of(event.place);
  auto found = caches_.find({spot.function, spot.offset});
  if (found == caches_.end()) {
    if (!has_room(run_.caches.size(), kMostCaches, "changes to later inline caches")) return;
    run_.caches.push_back({.spot = spot, .key = event.key});
    found = caches_.emplace(std::pair(spot.function, spot.offset), last_index(run_.caches)).first;
  }
  CacheRecord& cache = run_.caches[found->second];
  ++cache.changes;
  if (cache.history.size() == kLongestHistory) cache.history.pop_back();
  cache.history.push_back({clock_.now(), event.to, shape_of(event.shape)});
}

void Recorder::on(const event::ElementsChanged& event) {
  const Spot spot{function_of(event.function), event.offset, event.position};
  const auto [entry, is_new] =
      elements_.try_emplace({spot.function, spot.offset, event.from, event.to}, run_.elements.size());
  if (is_new) run_.elements.push_back({clock_.now(), spot, event.from, event.to});
  ++run_.elements[entry->second].count;
}

void Recorder::on(const event::Collected& event) {
  const double started = clock_.now() - event.milliseconds;
  if (profiler_) profiler_->reassign(started, Activity::Collecting);
  if (has_room(run_.collections.size(), kMostCollections, "later collections"))
    run_.collections.push_back({started, event});
}

}  // namespace shoal::explorer
