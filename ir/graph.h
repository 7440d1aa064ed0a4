// A function as a sea of nodes. It holds copies of all that passes need to know, so they run without an engine.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/arena.h"
#include "ir/running_pass.h"

namespace shoal::ir {

struct Reference {
  std::string name;
  uint64_t address;
};

// What a New or a Virtual makes. Each input has a field; the first is the shape.
struct Layout {
  uint8_t kind;
  uint16_t words;
  std::vector<Access> fields;
  uint32_t identity = 0;       // Of a Virtual.
  bool is_pretenured = false;  // Expected to live long.

  bool operator==(const Layout&) const = default;
};

struct Frame {
  static constexpr uint32_t kAccumulator = UINT32_MAX;

  Origin origin;
  // The instruction is under way, and waits for the result of a call. Otherwise it has not begun.
  bool is_in_call;
  std::vector<uint32_t> registers;  // One for each input, but for the caller's state.
};

// One copy of a function's body in the graph. The first is the function being compiled.
struct Inlining {
  std::string name;
  Origin call;
  std::string file = {};
};

struct SourcePosition {
  uint32_t line;
  uint32_t column;
};

// How the engine calls compiled code.
enum class Convention : uint8_t {
  Generic,  // Entry: the callee, `this`, a count, a list of arguments and new.target.
  Direct,   // DirectEntry: the callee, `this` and each argument.
  Loop,     // LoopEntry: an interpreter's frame.
};

// What lowered code needs of the engine.
struct Engine {
  // With no engine, the first five only have to differ from each other.
  uint64_t runtime = -1;
  uint64_t allocation_buffer = -2;  // Its top, then its limit.
  uint64_t allocate = -3;           // Cold: Cell*(runtime, header, bytes).
  uint64_t record_write = -4;      // Cold: (runtime, cell, slot). It returns a word, so it does not keep that register.
  uint64_t wrap_to_int32 = -5;     // int32(double).
  uint64_t stress_countdown = 0;   // An int32. If there is one, a guard also fails each time that it runs out.
  uint64_t pretenured_buffer = 0;  // If there is one, these two serve pretenured layouts.
  uint64_t allocate_pretenured = 0;
};

class Graph {
 public:
  Graph();

  Node* start() const { return start_; }
  Node* end() const { return end_; }
  // For a Return, an Exit or a Loop.
  void keep(Node* node);

  // Makes a node as it is. The Assembler also folds, types and links it.
  Node* make(Op op, Rep rep, std::span<Node* const> inputs, Payload payload = {});
  Node* clone(const Node* node);

  // Every id is below this.
  uint32_t id_bound() const { return id_bound_; }
  // The nodes that End reaches, each after its inputs, except along the back edges of loops.
  std::vector<Node*> live_nodes() const { return nodes_reached_from({end_}); }
  // The same, from the last root to the first.
  std::vector<Node*> nodes_reached_from(std::vector<Node*> roots) const;

  // These give the payload for a node, and read it back.
  Payload add_reference(uint64_t address, std::string_view name);
  Payload add_shapes(std::vector<ShapeId> shapes);
  Payload add_layout(Layout layout);
  Payload add_frame(Frame frame);
  const Reference& reference_of(const Node* node) const { return references_[node->payload()]; }
  const std::vector<ShapeId>& shapes_of(const Node* node) const { return shape_lists_[node->payload()]; }
  const Layout& layout_of(const Node* node) const { return layouts_[node->payload()]; }
  const Frame& frame_of(const Node* node) const { return frames_[node->payload()]; }

  AliasClass alias_class(std::string_view name);
  const std::string& name_of(AliasClass alias) const { return alias_names_[static_cast<size_t>(alias)]; }
  size_t alias_class_count() const { return alias_names_.size(); }

  // No object leaves a stable shape while the code is valid.
  void declare_stable(ShapeId shape) { stable_shapes_.insert(shape); }
  bool is_stable(ShapeId shape) const { return stable_shapes_.contains(shape); }
  bool are_stable(std::span<const ShapeId> shapes) const;

  std::vector<Rep> parameters;
  std::optional<Convention> convention;  // None for a graph that was written by hand.
  std::vector<Inlining> inlinings;
  // Only kept, with the inlinings' files, for a graph that is written out or was read back.
  std::map<Origin, SourcePosition> positions;
  Engine engine;
  RunningPass pass;
  // Hoisted guards have failed here before, so hoist only those that every iteration passes.
  bool is_cautious = false;
  bool wants_vectors = false;
  bool is_lowered = false;

 private:
  Arena arena_;
  uint32_t id_bound_ = 0;
  size_t end_capacity_ = 0;
  Node* start_;
  Node* end_;
  std::deque<Reference> references_;
  std::map<uint64_t, uint32_t> reference_indices_;
  std::deque<std::vector<ShapeId>> shape_lists_;
  std::map<std::vector<ShapeId>, uint32_t> shape_list_indices_;
  std::deque<Layout> layouts_;
  std::deque<Frame> frames_;
  std::vector<std::string> alias_names_;
  std::map<std::string, AliasClass, std::less<>> alias_classes_;
  std::unordered_set<ShapeId> stable_shapes_;
};

// A value for each node, which starts as T().
template <typename T>
class NodeMap {
 public:
  explicit NodeMap(const Graph& graph) : items_(graph.id_bound()) {}

  T& operator[](const Node* node) {
    const auto index = static_cast<size_t>(node->id());
    if (index >= items_.size()) [[unlikely]]
      items_.resize(index + index / 4 + 1);
    return items_[index].value;
  }
  const T& operator[](const Node* node) const { return items_[static_cast<size_t>(node->id())].value; }

 private:
  // Keeps std::vector<bool> out.
  struct Item {
    T value{};
  };
  std::vector<Item> items_;
};

}  // namespace shoal::ir
