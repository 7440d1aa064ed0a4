#include "ir/evaluator.h"

#include <fmt/format.h>

#include <cmath>

#include "base/arithmetic.h"
#include "ir/evaluate.h"
#include "ir/model_arguments.h"
#include "ir/printer.h"
#include "ir/schedule.h"
#include "ir/text_format.h"

namespace shoal::ir {
namespace {

constexpr uint64_t kMostSteps = 10'000'000;
constexpr uint32_t kDeepestCall = 1000;
// Far above any limit that a stack check may load.
constexpr uint64_t kStackPointer = uint64_t{1} << 62;

// As the deoptimizer does it.
uint64_t boxed(Rep rep, uint64_t bits) {
  if (rep == Rep::Int32) return boxing::kInt32Tag | static_cast<uint32_t>(bits);
  if (rep == Rep::Bool) return boxing::kFalse | bits;
  if (rep != Rep::Float64) return bits;
  return (__builtin_isnan(std::bit_cast<double>(bits)) ? boxing::kCanonicalNaN : bits) + boxing::kDoubleOffset;
}

class Evaluator final : Machine {
 public:
  explicit Evaluator(const Graph& graph) : graph_(graph), schedule_(graph), result_types_(graph) {
    for (const Node* node : schedule_.live_nodes()) {
      if (node->is(Op::GuardReturned)) result_types_[node->input(0)] = node->type;
    }
  }

  tl::expected<Trace, std::string> run(std::span<const std::string> arguments) {
    const std::vector<uint64_t> parameters = TRY(make_arguments(graph_, arguments, heap_));
    const uint64_t result = run_function(parameters);
    if (!has_stopped_) record("return", {heap_.show(Rep::Tagged, result)});
    return std::move(trace_);
  }

 private:
  struct Activation {
    InputBits parameters;
    NodeMap<uint64_t> values;
    uint32_t depth;
  };

  uint64_t fault(const Node* node, std::string_view what) {
    if (!std::exchange(has_stopped_, true)) {
      trace_.fault = fmt::format("{} {}", node->info().name, what);
      trace_.node = node;
    }
    return 0;
  }

  void record(std::string_view what, const std::vector<std::string>& operands) {
    // The operands were shown first, and may have named cells that the writes mention.
    trace_.lines += fmt::format("{}{} {}\n", heap_.show_writes(), what, fmt::join(operands, ", "));
  }

  uint64_t value_of(const Node* node) {
    if (node->is_constant()) return node->payload();
    if (!node->is(Op::Reference)) return current_->values[node];
    const std::string name =
        fmt::format("{}\"{}\"", node->rep() == Rep::Tagged ? '#' : '&', graph_.reference_of(node).name);
    const auto [entry, is_new] = references_.try_emplace({node->payload(), node->rep()});
    if (is_new) entry->second = heap_.invent(name, node->rep(), node->type & types::kCell);
    return entry->second;
  }

  std::string show(const Node* node) { return heap_.show(node->rep(), value_of(node)); }

  uint64_t run_function(InputBits parameters) {
    Activation activation{parameters, NodeMap<uint64_t>(graph_), current_ ? current_->depth + 1 : 0};
    Activation* const caller = std::exchange(current_, &activation);
    const Block* block = schedule_.blocks()[0];
    while (run_nodes(*block) && !block->successors.empty()) block = follow(*block);
    if (!has_stopped_ && block->tail->is(Op::Exit)) exit(block->tail);
    const uint64_t result = has_stopped_ ? 0 : value_of(block->tail->input(0));
    current_ = caller;
    return result;
  }

  // False once the run has stopped.
  bool run_nodes(const Block& block) {
    if ((steps_ += block.nodes.size() + 1) > kMostSteps)
      fault(block.head, fmt::format("is still running after {} steps", kMostSteps));
    std::vector<uint64_t> inputs;
    for (const Node* node : block.nodes) {
      if (has_stopped_) break;
      inputs.clear();
      for (const Node* input : node->inputs()) inputs.push_back(value_of(input));
      if (const std::optional<uint64_t> result = evaluate(node, inputs, this)) {
        define(node, *result);
      } else {
        node->is_guard() ? exit(node) : static_cast<void>(fault(node, "is not defined for these inputs"));
      }
    }
    return !has_stopped_;
  }

  const Block* follow(const Block& block) {
    if (block.tail) {
      const uint64_t value = value_of(block.tail->input(0));
      const auto is_taken = [&](const Block* next) {
        return next->head->is(Op::Case) ? next->head->payload() == value : next->head->is(Op::IfTrue) && value != 0;
      };
      const auto taken = std::ranges::find_if(block.successors, is_taken);
      return taken == block.successors.end() ? block.successors.back() : *taken;
    }
    const Block* next = block.successors[0];
    std::vector<uint64_t> values;
    for (const Node* phi : next->phis) values.push_back(value_of(phi->input(block.index_in_successor)));
    for (size_t i = 0; i < values.size(); ++i) define(next->phis[i], values[i]);
    return next;
  }

  // A type is a promise that passes rely on. A floating node may run where its promise does not hold, and after
  // lowering none need hold.
  void define(const Node* node, uint64_t value) {
    current_->values[node] = value;
    if (graph_.is_lowered || node->placement() == Placement::Floating || has_stopped_ || has_its_type(node, value))
      return;
    fault(node, fmt::format("gives {}, which is not of its type, {}", show(node), print_type(node)));
  }

  bool has_its_type(const Node* node, uint64_t value) const {
    const Type& type = node->type;
    if (node->rep() == Rep::Int32 || node->rep() == Rep::Int64) return type.range.contains(static_cast<int64_t>(value));
    if (const auto number = std::bit_cast<double>(value); node->rep() == Rep::Float64 && type.range.is_known()) {
      return std::trunc(number) == number && !is_negative_zero(number) &&
             number >= static_cast<double>(type.range.min) && number <= static_cast<double>(type.range.max);
    }
    if (node->rep() != Rep::Tagged || value == boxing::kThrown) return true;
    const TypeSet actual = heap_.type_of(value);
    return actual.is(type.set) && (!type.shape || !actual.is(types::kObject) || heap_.shape_of(value) == type.shape);
  }

  void exit(const Node* node) {
    std::map<uint64_t, uint64_t> cells;
    std::vector<std::string> parts;
    for (const Node* state = node->state(); state;) {
      const Frame& frame = graph_.frame_of(state);
      std::string text = fmt::format("[{}]", print_payload(graph_, state));
      for (uint32_t i = 0; i < frame.registers.size(); ++i) {
        const uint32_t index = frame.registers[i];
        materialize(state->input(i), cells);
        text += fmt::format(" {}={}", index == Frame::kAccumulator ? "acc" : fmt::format("r{}", index),
                            heap_.show(Rep::Tagged, boxed(state->input(i)->rep(), value_of(state->input(i)))));
      }
      parts.push_back(std::move(text));
      state = state->input_count() > frame.registers.size() ? state->input(frame.registers.size()) : nullptr;
    }
    record(fmt::format("exit {} to", name_of(node->reason)), parts);
    has_stopped_ = true;
  }

  // Gives the nodes that describe cells their values. `cells` holds those that have been made, by identity.
  void materialize(const Node* node, std::map<uint64_t, uint64_t>& cells) {
    if (node->is(Op::VirtualAgain)) current_->values[node] = cells[node->payload()];
    if (!node->is(Op::Virtual)) return;
    const Layout& layout = graph_.layout_of(node);
    const uint64_t cell = current_->values[node] = cells[layout.identity] = heap_.make_cell("", layout.kind, 0);
    for (const Node* input : node->inputs()) materialize(input, cells);
    fill(node, cell);
  }

  uint64_t fill(const Node* node, uint64_t cell) {
    const std::vector<Access>& fields = graph_.layout_of(node).fields;
    for (uint32_t i = 0; i < fields.size(); ++i) {
      if (!heap_.contains(cell + fields[i].offset, fields[i].type)) return fault(node, "has a field outside any cell");
      const Node* input = node->input(i);
      const bool is_tagged = fields[i].type == MemoryType::Tagged;
      heap_.write(cell + fields[i].offset, fields[i].type,
                  is_tagged ? boxed(input->rep(), value_of(input)) : value_of(input));
    }
    return cell;
  }

  uint64_t environment(const Node* node, InputBits /*inputs*/) override {
    if (node->is(Op::StackPointer)) return kStackPointer;
    return node->payload() < current_->parameters.size() ? current_->parameters[node->payload()] : boxing::kUndefined;
  }

  uint64_t has_type(const Node* test, InputBits inputs) override { return heap_.type_of(inputs[0]).is(test->types()); }

  uint64_t has_shape(const Node* test, InputBits inputs) override {
    return std::ranges::count(graph_.shapes_of(test), heap_.shape_of(inputs[0])) != 0;
  }

  static uint64_t address_of(const Node* node, InputBits inputs) {
    return inputs[0] + node->access().offset + (node->index() ? inputs.back() * size_of(node->access().type) : 0);
  }

  // The engine's own state starts as zeros, and is not traced.
  uint64_t load(const Node* node, InputBits inputs) override {
    const uint64_t address = address_of(node, inputs);
    if (node->access().alias == AliasClass::Engine) return engine_state_[address];
    if (heap_.contains(address, node->access().type)) return heap_.read_for(node, address);
    return fault(node, "reads outside any cell");
  }

  uint64_t store(const Node* node, InputBits inputs) override {
    const uint64_t address = address_of(node, inputs);
    if (node->access().alias == AliasClass::Engine) return engine_state_[address] = inputs[1];
    // Only `lower` has no alias class: it writes the header of a cell that it has folded behind another.
    if (graph_.is_lowered && node->access().alias == AliasClass::None)
      return current_->values[node->base()] = heap_.make_cell("", inputs[1] >> 32, inputs[1]);
    if (!heap_.contains(address, node->access().type)) return fault(node, "writes outside any cell");
    heap_.write(address, node->access().type, inputs[1]);
    return 0;
  }

  uint64_t allocate(const Node* node, InputBits inputs) override {
    if (node->is(Op::ArgumentList)) return heap_.make_list(inputs);
    if (node->is(Op::NewZeroed)) return heap_.make_cell("", node->payload(), 0);
    return fill(node, heap_.make_cell("", graph_.layout_of(node).kind, 0));
  }

  uint64_t call(const Node* node, InputBits inputs) override {
    if (node->is(Op::CallSelf)) {
      const std::vector<uint64_t> parameters(inputs.begin(), inputs.end());
      return current_->depth < kDeepestCall ? run_function(parameters) : fault(node, "recurses too deeply");
    }
    if (const std::optional<uint64_t> result = call_for_lowering(node, inputs)) return *result;
    std::vector<std::string> operands;
    for (const Node* input : node->inputs()) operands.push_back(show(input));
    if (node->is(Op::CallPure)) {
      // Any function of the arguments will do.
      const uint64_t hash = std::hash<std::string>()(fmt::format("{}", fmt::join(operands, ","))) % 1000;
      return node->rep() == Rep::Float64 ? std::bit_cast<uint64_t>(static_cast<double>(hash))
                                         : heap_.invent(fmt::format("pure{}", hash), node->rep(), node->type);
    }
    record("call", operands);
    return heap_.invent(fmt::format("result{}", ++calls_), node->rep(), node->type & result_types_[node]);
  }

  // The calls that `lower` adds are not traced, so that a graph has the same trace before and after it.
  std::optional<uint64_t> call_for_lowering(const Node* node, InputBits inputs) {
    if (!node->is(Op::CallLeaf) || !node->input(0)->is(Op::Reference)) return std::nullopt;
    const std::string& name = graph_.reference_of(node->input(0)).name;
    if (name == "allocate" && inputs.size() > 2) return heap_.make_cell("", inputs[2] >> 32, inputs[2]);
    if (name == "wrap_to_int32" && inputs.size() > 1) return double_to_int32(std::bit_cast<double>(inputs[1]));
    return name == "record_write" ? std::optional(boxing::kUndefined) : std::nullopt;
  }

  const Graph& graph_;
  const Schedule schedule_;
  NodeMap<Type> result_types_;
  ModelHeap heap_;
  std::map<uint64_t, uint64_t> engine_state_;
  std::map<std::pair<uint64_t, Rep>, uint64_t> references_;
  Activation* current_ = nullptr;
  uint64_t steps_ = 0;
  uint32_t calls_ = 0;
  bool has_stopped_ = false;
  Trace trace_;
};

}  // namespace

tl::expected<Trace, std::string> run(const Graph& graph, std::span<const std::string> arguments) {
  return Evaluator(graph).run(arguments);
}

}  // namespace shoal::ir
