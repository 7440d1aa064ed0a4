#include "tools/shell/traces.h"

#include <fmt/core.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/event_log.h"

namespace shoal::shell {
namespace {

constexpr int kStatisticsVersion = 1;
constexpr double kMegabyte = 1 << 20;

std::string text_of(const event::Place& place) {
  return fmt::format("{} ({}:{}:{})", place.function.empty() ? "<anonymous>" : place.function, place.file, place.line,
                     place.column);
}

std::string_view loop_note(bool is_osr) { return is_osr ? " for a loop" : ""; }

std::string text_of(const event::CompileStarted& e) {
  return fmt::format("[opt] compiling {} with {}{}", text_of(e.place), name_of(e.tier), loop_note(e.is_osr));
}

std::string text_of(const event::Compiled& e) {
  return fmt::format("[opt] compiled {} with {}{}: {} nodes, {} bytes, {:.2f} ms", text_of(e.place), name_of(e.tier),
                     loop_note(e.is_osr), e.nodes, e.code_bytes, e.milliseconds);
}

std::string text_of(const event::CompileAbandoned& e) {
  return fmt::format("[opt] abandoned {} with {}: {}", text_of(e.place), name_of(e.tier), e.reason);
}

std::string text_of(const event::Inlined& e) {
  return fmt::format("[opt] inlined {} into {}", e.callee.empty() ? "<anonymous>" : e.callee, text_of(e.call));
}

std::string text_of(const event::Remark& e) {
  return fmt::format("{}:{}:{}: {} [{}] {} ({} code for {})", e.place.file, e.place.line, e.place.column,
                     e.is_done ? "done" : "missed", e.pass, e.text, name_of(e.tier),
                     e.compiled.function.empty() ? "<anonymous>" : e.compiled.function);
}

std::string text_of(const event::EnteredLoop& e) {
  return fmt::format("[osr] entered {} code at {}", name_of(e.tier), text_of(e.place));
}

std::string text_of(const event::Deoptimized& e) {
  std::string text = fmt::format("[deopt] left {} code: {}", name_of(e.tier), e.reason);
  for (const event::Place& frame : e.frames)
    text += (&frame == e.frames.data() ? " at " : ", inlined in ") + text_of(frame);
  return text;
}

std::string text_of(const event::Invalidated& e) {
  return fmt::format("[deopt] invalidated {}: {}", text_of(e.place), e.reason);
}

std::string text_of(const event::Evicted& e) {
  return fmt::format("[opt] evicted {} code of {}: {} bytes", name_of(e.tier), text_of(e.place), e.code_bytes);
}

std::string text_of(const event::CacheChanged& e) {
  return fmt::format("[ic] {} at {}: {} -> {}{}", e.key, text_of(e.place), e.from, e.to,
                     e.shape.id ? fmt::format(", shape {}", e.shape.id) : "");
}

std::string text_of(const event::ShapeChanged& e) {
  if (e.kind == event::ShapeChanged::Kind::Root)
    return fmt::format("[shape] {}: new root for {}", e.to.id, e.to.constructor);
  return fmt::format("[shape] {} -> {}: {}", e.from, e.to.id, e.change);
}

std::string text_of(const event::Collected& e) {
  std::string text = fmt::format("[gc] {}: {:.1f} -> {:.1f} MB, {:.2f} ms", e.is_major ? "major" : "scavenge",
                                 e.bytes_before / kMegabyte, e.bytes_after / kMegabyte, e.milliseconds);
  if (e.threads > 1) text += fmt::format(" on {} threads", e.threads);
  if (e.compacted_bytes > 0) text += fmt::format(", compacted {:.1f} MB", e.compacted_bytes / kMegabyte);
  if (e.marking.steps > 0 || e.marking.background_ms > 0) {
    text += fmt::format(", marked for {:.1f} ms in the background and {:.1f} ms in {} steps", e.marking.background_ms,
                        e.marking.steps_ms, e.marking.steps);
  }
  std::string_view separator = "; ";
  for (const event::Collected::Space& space : e.spaces)
    text += fmt::format("{}{} {:.1f}", std::exchange(separator, ", "), space.name, space.bytes_after / kMegabyte);
  return text;
}

template <typename... Events>
void trace(EventLog& log) {
  (log.listen<Events>([](const Events& event) { std::fputs((text_of(event) + '\n').c_str(), stderr); }), ...);
}

}  // namespace

void start_traces(EventLog& log, const TraceOptions& options) {
  using namespace event;
  if (options.optimization) trace<CompileStarted, Compiled, CompileAbandoned, Inlined, Evicted>(log);
  if (options.deoptimization) trace<Deoptimized, Invalidated>(log);
  if (options.remarks) trace<Remark>(log);
  if (options.osr) trace<EnteredLoop>(log);
  if (options.inline_caches) trace<CacheChanged>(log);
  if (options.shapes) trace<ShapeChanged>(log);
  if (options.collections) trace<Collected>(log);
}

void Statistics::listen_to(EventLog& log) {
  log.listen<event::Compiled>([this](const event::Compiled& event) {
    TierTotals& totals = tiers_[static_cast<size_t>(event.tier)];
    ++totals.compiles;
    totals.milliseconds += event.milliseconds;
    totals.code_bytes += event.code_bytes;
  });
  log.listen<event::FunctionLinked>([this](const event::FunctionLinked& event) {
    TierTotals& totals = tiers_[static_cast<size_t>(Tier::Interpreter)];
    ++totals.compiles;
    totals.code_bytes += event.bytecode.size();
  });
  log.listen<event::Evicted>([this](const event::Evicted&) { ++evictions_; });
  log.listen<event::EnteredLoop>([this](const event::EnteredLoop&) { ++osr_entries_; });
  log.listen<event::Deoptimized>([this](const event::Deoptimized&) { ++deopts_; });
  log.listen<event::Invalidated>([this](const event::Invalidated&) { ++invalidations_; });
  log.listen<event::Collected>([this](const event::Collected& event) {
    ++(event.is_major ? major_collections_ : scavenges_);
    pause_ms_ += event.milliseconds + event.marking.steps_ms;
    max_pause_ms_ = std::max({max_pause_ms_, event.milliseconds, event.marking.longest_step_ms});
    background_marking_ms_ += event.marking.background_ms;
    compacted_bytes_ += event.compacted_bytes;
    peak_bytes_.resize(event.spaces.size());
    for (auto peak = peak_bytes_.begin(); const event::Collected::Space& space : event.spaces) {
      *peak = {space.name, std::max({peak->second, space.bytes_before, space.bytes_after})};
      ++peak;
    }
  });
}

std::string Statistics::to_text() const {
  const TierTotals& bytecode = tiers_[static_cast<size_t>(Tier::Interpreter)];
  std::string text = fmt::format("bytecode       {} functions, {} bytes\n", bytecode.compiles, bytecode.code_bytes);
  for (size_t tier = static_cast<size_t>(Tier::Baseline); tier < tiers_.size(); ++tier) {
    const TierTotals& totals = tiers_[tier];
    text += fmt::format("{:<15}{} compiles, {:.1f} ms, {} bytes\n", kTierNames[tier], totals.compiles,
                        totals.milliseconds, totals.code_bytes);
  }
  text += fmt::format(
      "osr entries    {}\ndeopts         {}\ninvalidations  {}\nevictions      {}\n"
      "gc             {} scavenges, {} major, {:.1f} ms in all, longest pause {:.2f} ms\n",
      osr_entries_, deopts_, invalidations_, evictions_, scavenges_, major_collections_, pause_ms_, max_pause_ms_);
  if (peak_bytes_.empty()) return text;
  text += fmt::format("               {:.1f} ms of marking in the background, {:.1f} MB compacted\n",
                      background_marking_ms_, compacted_bytes_ / kMegabyte);
  std::string_view separator = "peak MB        ";
  for (const auto& [space, bytes] : peak_bytes_)
    text += fmt::format("{}{} {:.1f}", std::exchange(separator, ", "), space, bytes / kMegabyte);
  return text + '\n';
}

std::string Statistics::to_json() const {
  nlohmann::json json = {
      {"version", kStatisticsVersion},
      {"osr_entries", osr_entries_},
      {"deopts", deopts_},
      {"invalidations", invalidations_},
      {"evictions", evictions_},
      {"bytecode_bytes", tiers_[static_cast<size_t>(Tier::Interpreter)].code_bytes},
      {"gc",
       {{"scavenges", scavenges_},
        {"major", major_collections_},
        {"pause_ms", pause_ms_},
        {"max_pause_ms", max_pause_ms_},
        {"background_marking_ms", background_marking_ms_},
        {"compacted_bytes", compacted_bytes_}}},
  };
  for (const auto& [space, bytes] : peak_bytes_) json["gc"]["peak_bytes"][std::string(space)] = bytes;
  for (size_t tier = static_cast<size_t>(Tier::Baseline); tier < tiers_.size(); ++tier) {
    const std::string name(kTierNames[tier]);
    json["compiles"][name] = tiers_[tier].compiles;
    json["compile_ms"][name] = tiers_[tier].milliseconds;
    json["code_bytes"][name] = tiers_[tier].code_bytes;
  }
  return json.dump(2) + '\n';
}

}  // namespace shoal::shell
