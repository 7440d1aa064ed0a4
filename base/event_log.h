// What the engine did, as typed events. Traces, statistics, profiles and the explorer are listeners; nothing else is
// instrumented. Events are reported on the engine's own thread, and a view or a span in one lasts only until the
// listener returns.
//
// Include this only where events are reported or heard, so that adding one rebuilds little.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/listings.h"
#include "base/tier.h"

namespace shoal {
namespace event {

// A key names a function from its FunctionLinked on, or a script from its ScriptLoaded on. It is used again once that
// has died.
using Key = uintptr_t;
// Numbers the compiles of the optimizing tiers, from 1. Baseline code has 0.
using CodeNumber = uint64_t;

struct Place {
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  Key function_key = 0;  // 0 if no JavaScript was running.
  uint32_t offset = 0;   // In the function's bytecode.
  uint32_t position = 0;
};

// Source text and bytecode

struct ScriptLoaded {
  Key script;
  std::string_view name;
  std::u16string_view source;
};

struct FunctionParsed {
  Key script;
  uint64_t text_key;  // Tells it from the other functions of its script.
  std::vector<listing::SyntaxNode> tree;
};

// Comes just before its first call.
struct FunctionLinked {
  Place place;
  Key script;
  uint64_t text_key;
  uint32_t source_begin;
  uint32_t source_end;
  std::span<const uint8_t> bytecode;
  // May be kept, and called on any thread.
  std::function<std::vector<listing::Instruction>()> list_bytecode;
};

struct FeedbackRead {
  Key function;
  CodeNumber code;  // The compile that read it, or 0 at the end of the run.
  std::vector<listing::Feedback> sites;
};

// Compiling

struct CompileStarted {
  Place place;
  Tier tier;
  bool is_osr;
  CodeNumber code = 0;
};

struct Inlined {
  Place call;
  std::string callee;
};

struct GraphBuilt {
  struct Inlining {
    Key function;
    listing::Origin call;
  };

  CodeNumber code;
  std::vector<Inlining> inlinings;
  bool is_awaited;  // The engine's thread does nothing else until the compile has ended.
};

struct GraphListed {
  CodeNumber code;
  std::shared_ptr<const listing::Compilation> compilation;
};

struct Compiled {
  Place place;
  Tier tier;
  bool is_osr;
  double milliseconds;
  size_t nodes;
  size_t code_bytes;
  CodeNumber code = 0;
};

// Follows Compiled.
struct CodeMapped {
  CodeNumber code;
  std::span<const uint8_t> bytes;
  std::span<const listing::CodeRange> ranges;
  // A frame that would return to one of these offsets has been deoptimized.
  std::vector<uint32_t> exits;
};

struct CompileAbandoned {
  Place place;
  Tier tier;
  std::string reason;
  CodeNumber code = 0;
};

// What a pass did, or why it could not.
struct Remark {
  Place place;
  Place compiled;  // The function whose graph it was.
  Tier tier;
  CodeNumber code;
  size_t step;  // In the pipeline, where 0 is the builder.
  std::string pass;
  bool is_done;
  std::string text;
};

struct EnteredLoop {
  Place place;
  Tier tier;
};

// Deoptimizing

struct Deoptimized {
  std::vector<Place> frames;  // Innermost first.
  Tier tier;
  std::string_view reason;
  CodeNumber code = 0;
  listing::Origin origin;
  bool was_hoisted = false;
};

struct NamedValue {
  std::string name;
  std::string value;
};

// Follows Deoptimized.
struct FramesRebuilt {
  struct Frame {
    Place place;
    std::vector<NamedValue> registers;
  };

  std::vector<Frame> frames;  // Outermost first.
  size_t objects;             // Those that optimized code had never allocated.
};

// Follows FramesRebuilt when the interpreter gets to the instruction whose guard failed, or to the call that leads to
// it.
struct GuessRetried {
  Place place;
  std::vector<NamedValue> operands;
};

struct Invalidated {
  Place place;
  std::string reason;
  CodeNumber code = 0;
  Place cause;
};

// Calls no longer enter this code.
struct Discarded {
  CodeNumber code;
};

struct Evicted {
  Place place;
  Tier tier;
  size_t code_bytes;
};

// Objects and the heap

struct ShapeSummary {
  uint32_t id = 0;          // Used again once the shape has died.
  std::string constructor;  // Or the type of a primitive.
  uintptr_t prototype = 0;
  std::vector<std::string> keys;  // The first few.
  uint32_t key_count = 0;
  std::string_view elements;
  bool is_dictionary = false;
  bool is_prototype = false;
};

struct CacheChanged {
  Place place;
  std::string key;
  std::string_view from;
  std::string_view to;
  ShapeSummary shape;  // The one that missed, if that was the cause.
};

// An access found no entry for its object, neither at its site nor in the shared table.
struct CacheMissed {};

struct ShapeChanged {
  enum class Kind : uint8_t { Root, Step, Deprecation, Dictionary, DictionaryChange };

  Kind kind;
  uint32_t from;
  ShapeSummary to;
  std::string change;
  Place place;
};

// This may come for every array that is made, so it has no Place, whose names take time to copy.
struct ElementsChanged {
  Key function;  // 0 if no JavaScript was running.
  uint32_t offset;
  uint32_t position;
  std::string_view from;
  std::string_view to;
};

struct Collected {
  struct Space {
    std::string_view name;
    size_t bytes_before;
    size_t bytes_after;
  };

  // What the marking that a major collection ends took, apart from this pause.
  struct Marking {
    uint32_t steps;
    double steps_ms;
    double longest_step_ms;
    double background_ms;
  };

  bool is_major;
  double milliseconds;
  size_t bytes_before;
  size_t bytes_after;
  std::vector<Space> spaces;
  uint32_t threads;  // That took part in its scavenge.
  size_t compacted_bytes;
  Marking marking;
};

using Any = std::variant<ScriptLoaded, FunctionParsed, FunctionLinked, FeedbackRead,  //
                         CompileStarted, Inlined, GraphBuilt, GraphListed, Compiled, CodeMapped, CompileAbandoned,
                         Remark, EnteredLoop,                                                        //
                         Deoptimized, FramesRebuilt, GuessRetried, Invalidated, Discarded, Evicted,  //
                         CacheChanged, CacheMissed, ShapeChanged, ElementsChanged, Collected>;

}  // namespace event

class EventLog {
 public:
  template <typename E>
  void listen(std::function<void(const E&)> listener) {
    wanted_ |= bit<E>();
    listeners_[index_of<E>()].push_back(
        [listener = std::move(listener)](const void* event) { listener(*static_cast<const E*>(event)); });
  }

  template <typename E>
  bool wants() const {
    return (wanted_ & bit<E>()) != 0;
  }

  // `make` returns the event, and only runs if someone listens for its type.
  template <typename Make>
  void report(Make&& make) const {
    if (wants<decltype(make())>()) [[unlikely]]
      deliver(make);
  }

  // Lets a profiler's signal handler tell the time that goes to events from the program's own.
  bool is_reporting() const { return is_reporting_.load(std::memory_order_relaxed); }

 private:
  template <typename Make>
  [[gnu::cold, gnu::noinline]] void deliver(Make& make) const {
    is_reporting_ = true;
    const auto event = make();
    for (const auto& listener : listeners_[index_of<decltype(make())>()]) listener(&event);
    is_reporting_ = false;
  }

  template <typename E, size_t kIndex = 0>
  static constexpr size_t index_of() {
    if constexpr (std::is_same_v<E, std::variant_alternative_t<kIndex, event::Any>>) {
      return kIndex;
    } else {
      return index_of<E, kIndex + 1>();
    }
  }

  template <typename E>
  static constexpr uint64_t bit() {
    return uint64_t{1} << index_of<E>();
  }

  uint64_t wanted_ = 0;
  mutable std::atomic<bool> is_reporting_ = false;
  std::vector<std::function<void(const void*)>> listeners_[std::variant_size_v<event::Any>];
};

}  // namespace shoal
