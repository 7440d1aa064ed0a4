// What the engine did, as typed events. Traces and statistics are listeners; nothing else is instrumented.
// Events are reported on the engine's own thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shoal {

enum class Tier : uint8_t { Interpreter, Baseline, Quick, Llvm };
inline constexpr std::string_view kTierNames[] = {"interpreter", "baseline", "quick", "llvm"};
inline constexpr size_t kTierCount = std::size(kTierNames);
constexpr std::string_view name_of(Tier tier) { return kTierNames[static_cast<size_t>(tier)]; }

namespace event {

struct Place {
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct BytecodeLinked {
  Place place;
  size_t bytes;
};

struct CompileStarted {
  Place place;
  Tier tier;
  bool is_osr;
};

struct Compiled {
  Place place;
  Tier tier;
  bool is_osr;
  double milliseconds;
  size_t nodes;
  size_t code_bytes;
};

struct CompileAbandoned {
  Place place;
  Tier tier;
  std::string reason;
};

struct Inlined {
  Place call;
  std::string callee;
};

struct EnteredLoop {
  Place place;
  Tier tier;
};

struct Deoptimized {
  std::vector<Place> frames;  // Innermost first.
  Tier tier;
  std::string_view reason;
};

struct Invalidated {
  Place place;
  std::string reason;
};

struct Evicted {
  Place place;
  Tier tier;
  size_t code_bytes;
};

struct CacheChanged {
  Place place;
  std::string key;
  std::string_view from;
  std::string_view to;
  uint32_t shape;
};

struct ShapeChanged {
  uint32_t from;
  uint32_t to;
  std::string change;
};

struct Collected {
  bool is_major;
  double milliseconds;
  size_t bytes_before;
  size_t bytes_after;
};

}  // namespace event

using Event = std::variant<event::BytecodeLinked, event::CompileStarted, event::Compiled, event::CompileAbandoned,
                           event::Inlined, event::EnteredLoop, event::Deoptimized, event::Invalidated, event::Evicted,
                           event::CacheChanged, event::ShapeChanged, event::Collected>;

class EventLog {
 public:
  template <typename E>
  void listen(std::function<void(const E&)> listener) {
    wanted_ |= bit<E>();
    listeners_.push_back([listener = std::move(listener)](const Event& event) {
      if (const E* specific = std::get_if<E>(&event)) listener(*specific);
    });
  }

  // `make` returns the event, and only runs if someone listens for its type.
  template <typename Make>
  void report(Make&& make) const {
    if (wanted_ & bit<decltype(make())>()) [[unlikely]] {
      const Event event = make();
      for (const auto& listener : listeners_) listener(event);
    }
  }

 private:
  template <typename E, size_t kIndex = 0>
  static constexpr uint32_t bit() {
    if constexpr (std::is_same_v<E, std::variant_alternative_t<kIndex, Event>>) {
      return 1U << kIndex;
    } else {
      return bit<E, kIndex + 1>();
    }
  }

  uint32_t wanted_ = 0;
  std::vector<std::function<void(const Event&)>> listeners_;
};

}  // namespace shoal
