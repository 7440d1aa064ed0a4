// Listens to the event log, and keeps what it hears in a Run.
#pragma once

#include <mutex>
#include <unordered_map>

#include "tools/explorer/profiler.h"

namespace shoal::explorer {

// Some events cost the engine time to make, so only those are asked for that will be shown.
struct Interests {
  bool samples = false;
  bool graphs = false;
  bool everything = false;
};

class Recorder {
 public:
  // On the engine's thread. It must outlive the log's last event.
  Recorder(Runtime& rt, const Interests& interests);

  // Any thread may call these.

  // Catches up with the sampler, and gives up the listings of the compiles that have ended since the last call.
  std::vector<Listings> take_listings();
  std::pair<std::string, Tier> name_and_tier_of(Index compile);
  // Later events are ignored.
  Run& stop();

 private:
  template <typename... Events>
  void listen(EventLog& log);

  void on(const event::ScriptLoaded& event);
  void on(const event::FunctionParsed& event);
  void on(const event::FunctionLinked& event);
  void on(const event::FeedbackRead& event);
  void on(const event::CompileStarted& event);
  void on(const event::GraphBuilt& event);
  void on(const event::Remark& event);
  void on(const event::GraphListed& event);
  void on(const event::Compiled& event);
  void on(const event::CodeMapped& event);
  void on(const event::CompileAbandoned& event);
  void on(const event::Deoptimized& event);
  void on(const event::FramesRebuilt& event);
  void on(const event::GuessRetried& event);
  void on(const event::Invalidated& event);
  void on(const event::Discarded& event);
  void on(const event::Evicted& event);
  void on(const event::CacheChanged& event);
  void on(const event::ShapeChanged& event);
  void on(const event::ElementsChanged& event);
  void on(const event::Collected& event);

  Index function_of(event::Key key) const;
  Spot spot_of(const event::Place& place) const;
  Index shape_of(const event::ShapeSummary& summary);
  Index add_shape(ShapeRecord shape);
  // If not, counts one more of `what` as left out.
  bool has_room(size_t used, size_t limit, std::string_view what);
  void end_compile(Index compile);

  const Interests interests_;
  const Clock clock_;
  std::mutex mutex_;
  bool is_stopped_ = false;
  Run run_;
  std::optional<Profiler> profiler_;

  std::unordered_map<event::Key, Index> scripts_;
  std::unordered_map<event::Key, Index> functions_;
  std::unordered_map<event::CodeNumber, Index> compiles_;  // Number 0 is the latest baseline code.
  std::unordered_map<uint32_t, Index> shapes_;
  std::map<std::pair<Index, uint32_t>, Index> caches_;  // By function and offset.
  std::map<std::tuple<Index, uint32_t, std::string_view, std::string_view>, Index> elements_;
  // The compiles whose code is in use, by function, whether it is optimized, and the header of its loop, if any.
  std::map<std::tuple<Index, bool, uint32_t>, Index> installed_;
  std::map<std::pair<Index, uint64_t>, std::vector<listing::SyntaxNode>> trees_;  // By script and text key.

  size_t source_length_ = 0;
  DeoptRecord* last_deopt_ = nullptr;
  Index awaited_compile_ = kNoIndex;
  std::map<Index, Listings> open_listings_;
  std::vector<Listings> ended_listings_;
};

}  // namespace shoal::explorer
