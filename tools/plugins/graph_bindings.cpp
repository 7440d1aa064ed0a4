#include "tools/plugins/graph_bindings.h"

#include "base/boxing.h"
#include "ir/aliasing.h"
#include "ir/printer.h"
#include "runtime/array.h"
#include "tools/shell/host.h"

namespace shoal::plugins {
namespace {

using ir::Node;

// One call from the script: its arguments as parts of the graph, and the way back.
class Request {
 public:
  Request(Runtime& rt, const CallInfo& call, GraphSession& session)
      : rt_(rt), call_(call), session_(session), editor_(session.editor), graph_(editor_.graph()) {}

  // Nodes
  Result<Value> op() { return text(TRY(node(0))->info().name); }
  Result<Value> rep() { return text(name_of(TRY(node(0))->rep())); }
  Result<Value> reason() { return text(name_of(TRY(node(0))->reason)); }
  Result<Value> payload() { return text(ir::print_payload(graph_, TRY(node(0)))); }
  Result<Value> type() { return text(ir::print_type(TRY(node(0)))); }
  Result<Value> underlying() { return id(TRY(node(0))->underlying()); }
  Result<Value> inputs() { return ids(TRY(node(0))->inputs()); }
  Result<Value> uses() { return ids(editor_.uses(TRY(node(0)))); }
  Result<Value> floats() { return Value::boolean(TRY(node(0))->placement() == ir::Placement::Floating); }
  Result<Value> is_guard() { return Value::boolean(TRY(node(0))->is_guard()); }
  Result<Value> may_run_early() { return Value::boolean(TRY(node(0))->hoisting != ir::Hoisting::Forbidden); }
  Result<Value> type_is() { return Value::boolean(TRY(node(0))->type.is(TRY(type_set(1)))); }
  Result<Value> type_may_be() { return Value::boolean(TRY(node(0))->type.may_be(TRY(type_set(1)))); }

  Result<Value> effect() {
    constexpr std::string_view kNames[] = {"none", "read", "write", "exit", "trap", "allocate", "leaf", "any"};
    static_assert(std::size(kNames) == static_cast<size_t>(ir::Effect::Any) + 1);
    return text(kNames[static_cast<size_t>(TRY(node(0))->info().effect)]);
  }

  Result<Value> fields() {
    ValueList items(rt_.heap);
    for (const std::string& field : ir::print_fields(graph_, TRY(node(0)))) items.push_back(text(field));
    return make_array(rt_, items);
  }

  Result<Value> range() {
    const ir::Range range = TRY(node(0))->type.range;
    return make_array(rt_, {{Value::number(range.min == INT64_MIN ? -INFINITY : static_cast<double>(range.min)),
                             Value::number(range.max == INT64_MAX ? INFINITY : static_cast<double>(range.max))}});
  }

  Result<Value> value() {
    const Node* constant = TRY(node(0))->underlying();
    if (!constant->is_constant()) return Value::undefined();
    if (constant->rep() == ir::Rep::Bool) return Value::boolean(constant->integer() != 0);
    if (constant->rep() == ir::Rep::Float64)
      return Value::number(std::isnan(constant->number()) ? NAN : constant->number());
    if (constant->rep() != ir::Rep::Tagged) return Value::number(static_cast<double>(constant->integer()));
    const bool is_plain = constant->type.is(types::kNumber | types::kOddball);
    return is_plain ? Value::from_bits(constant->payload()) : Value::undefined();
  }

  // Analyses
  Result<Value> nodes() { return ids(editor_.flow().live_nodes()); }
  Result<Value> block_count() { return Value::number(static_cast<double>(editor_.flow().blocks().size())); }
  Result<Value> block_of() { return index(editor_.block_of(TRY(node(0)))); }
  Result<Value> dominator() { return index(TRY(block(0))->dominator); }
  Result<Value> predecessors() { return indices(TRY(block(0))->predecessors); }
  Result<Value> successors() { return indices(TRY(block(0))->successors); }
  Result<Value> frequency() { return Value::number(TRY(block(0))->frequency); }
  Result<Value> loop_of() { return header(TRY(block(0))->loop); }
  Result<Value> parent_loop() { return header(TRY(loop(0))->parent); }
  Result<Value> loop_blocks() { return indices(TRY(loop(0))->blocks); }
  Result<Value> dominates() { return Value::boolean(editor_.dominates(TRY(node(0)), TRY(node(1)))); }
  Result<Value> is_invariant() { return Value::boolean(editor_.is_invariant(TRY(node(0)), *TRY(loop(1)))); }
  Result<Value> may_change() { return Value::boolean(editor_.may_change(TRY(node(0)), *TRY(loop(1)))); }
  Result<Value> may_alias() { return Value::boolean(ir::may_alias(TRY(node(0)), TRY(node(1)))); }

  Result<Value> block_nodes() {
    const ir::Block* here = TRY(block(0));
    std::vector<Node*> all = here->phis;
    all.insert(all.end(), here->nodes.begin(), here->nodes.end());
    if (here->tail) all.push_back(here->tail);
    return ids(all);
  }

  // [name, id, ...], or null.
  Result<Value> match() {
    const ir::Match match = editor_.match(TRY(node(0)), TRY(string(1)));
    if (!match) return Value::null();
    ValueList items(rt_.heap);
    for (const auto& [name, node] : match.nodes) {
      items.push_back(text(name));
      items.push_back(id(node));
    }
    return make_array(rt_, items);
  }

  // Editing
  Result<Value> removed() { return id(editor_.removed()); }

  Result<Value> rewrite() {
    editor_.rewrite([&](Node* visited) { return call_back(0, visited); });
    return finish(nullptr);
  }

  Result<Value> emit() {
    std::vector<Node*> operands;
    for (uint32_t i = 1; i < call_.count; ++i) operands.push_back(TRY(node(i)));
    return id(editor_.emit(TRY(string(0)), operands));
  }

  Result<Value> choose() {
    return finish(editor_.choose(TRY(node(0)), [&] { return call_back(1); }, [&] { return call_back(2); }));
  }

  Result<Value> before_loop() {
    return finish(editor_.before_loop(*TRY(loop(0)), [&](Node* state) { return call_back(1, state); }));
  }

  Result<Value> set_input() {
    Node* user = TRY(node(0));
    const uint32_t position =
        TRY(below(call_[1], user->joins_paths() ? 0 : user->input_count(), "an input's position"));
    Node* input = TRY(node(2));
    if (input->rep() != user->input(position)->rep())
      return throw_type_error(rt_, "this input of {} must be a {}",
                              {user->info().name, name_of(user->input(position)->rep())});
    user->set_input(position, input);
    return Value::undefined();
  }

  // The run
  Result<Value> name() { return text(graph_.inlinings[0].name); }
  Result<Value> parameter() { return Value::number(graph_.pass.parameter(TRY(string(0)))); }

  Result<Value> remark() {
    const std::string what = TRY(string(1));
    call_[0].is_true() ? editor_.done("{}", what) : editor_.missed("{}", what);
    return Value::undefined();
  }

 private:
  Result<uint32_t> below(Value value, size_t bound, std::string_view what) {
    if (value.is_number() && value.as_number() >= 0 && value.as_number() < static_cast<double>(bound))
      return static_cast<uint32_t>(value.as_number());
    return throw_type_error(rt_, "expected {}", {what});
  }

  Result<Node*> node_with_id(Value value) {
    Node* known = session_.nodes[TRY(below(value, session_.nodes.size(), "a node"))];
    if (!known) return throw_type_error(rt_, "expected a node");
    return known->current();
  }

  Result<Node*> node(uint32_t argument) { return node_with_id(call_[argument]); }
  Result<std::string> string(uint32_t argument) { return shell::to_text(rt_, call_[argument]); }

  Result<const ir::Block*> block(uint32_t argument) {
    const std::vector<ir::Block*>& blocks = editor_.flow().blocks();
    return blocks[TRY(below(call_[argument], blocks.size(), "a block"))];
  }

  Result<const ir::Loop*> loop(uint32_t argument) {
    const ir::Block* header = TRY(block(argument));
    if (!header->is_loop_header()) return throw_type_error(rt_, "expected a loop");
    return header->loop;
  }

  Result<TypeSet> type_set(uint32_t argument) {
    const std::string name = TRY(string(argument));
    if (const std::optional<TypeSet> set = type_set_named(name)) return *set;
    return throw_type_error(rt_, "there is no type '{}'", {name});
  }

  Value text(std::string_view utf8) { return shell::text_value(rt_, utf8); }
  static Value index(const ir::Block* block) { return block ? Value::number(block->index) : Value::null(); }
  static Value header(const ir::Loop* loop) { return index(loop ? loop->header : nullptr); }

  Value id(Node* node) {
    if (!node) return Value::null();
    const auto id = static_cast<uint32_t>(node->id());
    if (id >= session_.nodes.size()) session_.nodes.resize(graph_.id_bound());
    session_.nodes[id] = node;
    return Value::number(id);
  }

  Value ids(const auto& nodes) {
    std::vector<Value> numbers;
    for (Node* node : nodes) numbers.push_back(id(node));
    return make_array(rt_, numbers);
  }

  Value indices(const std::vector<ir::Block*>& blocks) {
    std::vector<Value> numbers;
    for (const ir::Block* block : blocks) numbers.push_back(index(block));
    return make_array(rt_, numbers);
  }

  // A throw waits for `finish`, since the Editor must get to the end of what it has begun.
  Node* call_back(uint32_t argument, Node* node = nullptr) {
    if (has_thrown_) return nullptr;
    const Result<Node*> result = [&]() -> Result<Node*> {
      const Value value = TRY(call(rt_, call_[argument], Value::undefined(), {id(node)}));
      return value.is_null() ? nullptr : node_with_id(value);
    }();
    has_thrown_ = !result;
    if (has_thrown_) session_.thrown_at = graph_.pass.visited;
    return result.value_or(nullptr);
  }

  Result<Value> finish(Node* result) {
    if (has_thrown_) return Failure(Thrown{});
    return id(result);
  }

  Runtime& rt_;
  const CallInfo& call_;
  GraphSession& session_;
  ir::Editor& editor_;
  ir::Graph& graph_;
  bool has_thrown_ = false;
};

// Once the pass has failed, the graph may be in no state to be asked about.
template <Result<Value> (Request::*kMethod)()>
Result<Value> serve(Runtime& rt, const CallInfo& call) {
  GraphSession* session = static_cast<PluginEngine&>(rt).session;
  if (!session) return throw_type_error(rt, "a graph can only be used while its pass runs");
  const std::string& failure = session->editor.graph().pass.failure;
  if (!failure.empty()) return throw_type_error(rt, "{}", {failure});
  return (Request(rt, call, *session).*kMethod)();
}

#define ROW(method) shell::function_row(#method, serve<&Request::method>)
constexpr shell::Row kRows[] = {
    ROW(op),          ROW(rep),         ROW(reason),      ROW(payload),      ROW(type),         ROW(underlying),
    ROW(inputs),      ROW(fields),      ROW(floats),      ROW(uses),         ROW(is_guard),     ROW(may_run_early),
    ROW(type_is),     ROW(type_may_be), ROW(effect),      ROW(range),        ROW(value),        ROW(nodes),
    ROW(block_count), ROW(block_of),    ROW(dominator),   ROW(predecessors), ROW(successors),   ROW(frequency),
    ROW(loop_of),     ROW(parent_loop), ROW(loop_blocks), ROW(dominates),    ROW(is_invariant), ROW(may_change),
    ROW(may_alias),   ROW(block_nodes), ROW(match),       ROW(removed),      ROW(rewrite),      ROW(emit),
    ROW(choose),      ROW(before_loop), ROW(set_input),   ROW(name),         ROW(parameter),    ROW(remark),
};
#undef ROW

}  // namespace

Value make_graph_bindings(PluginEngine& engine) { return shell::make_host_object(engine, kRows); }

}  // namespace shoal::plugins
