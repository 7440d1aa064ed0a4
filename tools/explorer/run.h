// All that is remembered of a run. It is plain data, so it can be written out while the engine is still running.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "base/event_log.h"

namespace shoal::explorer {

// In one of Run's lists.
using Index = int32_t;
inline constexpr Index kNoIndex = -1;

// Times are in milliseconds from the start of the run.
class Clock {
 public:
  double now() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// An instruction, and where it is in its script.
struct Spot {
  Index function = kNoIndex;
  uint32_t offset = 0;
  uint32_t position = 0;
};

struct ScriptRecord {
  std::string name;
  std::optional<std::string> source;
};

struct FunctionRecord {
  std::string name;
  Index script;
  uint32_t source_begin;
  uint32_t source_end;
  uint32_t line;
  uint32_t column;
  double first_call;
  std::vector<listing::SyntaxNode> tree;
  std::function<std::vector<listing::Instruction>()> list_bytecode;
  std::vector<listing::Feedback> feedback;  // The last that was read.
};

struct Inlining {
  Index function;
  listing::Origin call;
};

struct RemarkRecord {
  Spot spot;
  size_t step;
  std::string pass;
  bool is_done;
  std::string text;
};

// The bulky part of a compile.
struct Listings {
  Index compile;
  std::shared_ptr<const listing::Compilation> graph;
  std::vector<RemarkRecord> remarks;
  std::map<Index, std::vector<listing::Feedback>> feedback;  // By function.
  std::vector<uint8_t> code;
  std::vector<listing::CodeRange> ranges;
};

struct CompileRecord {
  Spot spot;  // The start of the function, or the header of the loop.
  Tier tier;
  bool is_osr;
  double started;
  std::optional<double> installed;
  std::optional<double> ended;  // When it was abandoned, discarded or replaced.
  std::string abandoned_because;
  bool was_evicted = false;
  double milliseconds = 0;
  size_t nodes = 0;
  size_t code_bytes = 0;
  std::vector<Inlining> inlinings;
};

struct FrameRecord {
  Spot spot;
  std::vector<event::NamedValue> registers;
};

struct DeoptRecord {
  double time;
  Index compile;
  std::string_view reason;
  listing::Origin origin;
  bool was_hoisted;
  std::vector<Spot> calls;          // Innermost first.
  std::vector<FrameRecord> frames;  // Outermost first.
  size_t objects = 0;
  std::optional<FrameRecord> operands;
};

struct InvalidationRecord {
  double time;
  Index compile;
  std::string reason;
  Spot cause;
};

struct ShapeRecord {
  double time;
  Index parent;
  event::ShapeSummary summary;
  std::string change;
  Spot spot;
  std::optional<Spot> deprecated_at;
};

struct CacheRecord {
  struct Change {
    double time;
    std::string_view state;
    Index shape;
  };

  Spot spot;
  std::string key;
  std::vector<Change> history;  // The first few, and the last.
  uint64_t changes = 0;
};

// All changes of one kind at one place.
struct ElementsRecord {
  double time;
  Spot spot;
  std::string_view from;
  std::string_view to;
  uint64_t count = 0;
};

struct CollectionRecord {
  double started;
  event::Collected event;
};

// What the engine's thread was doing when it was sampled: running one of the tiers, or one of these.
enum class Activity : uint8_t { Collecting = kTierCount, Compiling, Recording, Other };
inline constexpr size_t kActivityCount = static_cast<size_t>(Activity::Other) + 1;

// A call tree. Node 0 is its root, and a node that is no function's is a child of that.
struct Profile {
  struct Node {
    auto operator<=>(const Node&) const = default;

    Index parent;
    Index function;
    Activity activity;
  };
  struct Sample {
    double time;
    Index node;
    uint32_t offset;  // In the bytecode of the node's function.
  };

  std::vector<Node> nodes{{kNoIndex, kNoIndex, Activity::Other}};
  std::vector<Sample> samples;
};

struct Run {
  std::vector<std::string> arguments;
  double duration = 0;
  std::string ending;
  // How many there were of each thing that is not kept.
  std::map<std::string_view, uint64_t> omitted;

  std::deque<ScriptRecord> scripts;
  std::deque<FunctionRecord> functions;
  std::deque<CompileRecord> compiles;
  std::deque<DeoptRecord> deopts;
  std::deque<InvalidationRecord> invalidations;
  std::deque<ShapeRecord> shapes;
  std::deque<CacheRecord> caches;
  std::deque<ElementsRecord> elements;
  std::deque<CollectionRecord> collections;
  Profile profile;
};

struct FunctionSamples {
  std::array<uint32_t, kTierCount> by_tier{};
  std::map<uint32_t, uint32_t> by_offset;
  uint32_t with_callees = 0;
};

std::vector<FunctionSamples> samples_by_function(const Run& run);

template <typename List>
Index last_index(const List& list) {
  return static_cast<Index>(list.size()) - 1;
}

}  // namespace shoal::explorer
