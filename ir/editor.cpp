#include "ir/editor.h"

#include "ir/parser.h"
#include "ir/text_format.h"
#include "ir/verifier.h"

namespace shoal::ir {

Node* Editor::fail(std::string_view why) {
  graph().pass.fail(graph().pass.visited, why);
  return nullptr;
}

Editor::Analyses& Editor::analyses() {
  if (analyses_) return *analyses_;
  analyses_ = std::make_unique<Analyses>(graph());
  for (Node* node : analyses_->schedule.live_nodes()) {
    if (node->joins_paths()) continue;
    for (const Node* input : node->inputs()) analyses_->uses[input].push_back(node);
  }
  return *analyses_;
}

void Editor::rewrite(const std::function<Node*(Node*)>& visit) {
  if (graph().pass.visited) fail("a rewrite cannot start inside another");
  if (const auto verdict = verify(graph()); !verdict) fail("it left an invalid graph: " + verdict.error().message);
  if (!graph().pass.failure.empty()) return;
  for (const Block* block : flow().blocks()) {
    set_control(block->head);
    for (Node* phi : block->phis) {
      visit_one(phi, visit);
      if (control() != block->head) graph().pass.fail(phi, "nothing can be chained in front of a phi");
    }
    rewrite_block(*this, *block, [&](Node* node) { visit_one(node, visit); });
    if (!block->tail) continue;
    visit_one(block->tail, visit);
    block->tail->set_control(control());
  }
  set_control(nullptr);
  analyses_.reset();
}

void Editor::visit_one(Node* node, const std::function<Node*(Node*)>& visit) {
  RunningPass& pass = graph().pass;
  if (!pass.failure.empty() || node->describes_state()) return;
  origin = node->origin;
  pass.visited = node;
  Node* better = pass.attempt(node, "rewrite", [&] { return visit(node); });
  if (better && (better = better->current()) != node) {
    if (node->placement() == Placement::Tail) {
      fail("the end of a block cannot be replaced, but its inputs can be set");
    } else if (node->rep() != Rep::None && better->rep() != node->rep()) {
      fail(fmt::format("its {} cannot be replaced by the {} of {}", name_of(node->rep()), name_of(better->rep()),
                       better->info().name));
    } else {
      node->replace_with(better);
    }
  }
  pass.visited = nullptr;
}

Match Editor::match(Node* node, std::string_view pattern) {
  auto known = patterns_.find(pattern);
  if (known == patterns_.end()) {
    Parsed<Pattern> parsed = Pattern::parse(pattern);
    if (!parsed) {
      fail(
          fmt::format("in the pattern '{}', at column {}: {}", pattern, parsed.error().column, parsed.error().message));
      return {};
    }
    known = patterns_.emplace(pattern, std::move(*parsed)).first;
  }
  return known->second.match(node);
}

Node* Editor::emit(std::string_view text, std::span<Node* const> operands) {
  if (const auto literal = parse_literal(text.substr(text.starts_with('#') ? 1 : 0), text.starts_with('#')))
    return constant(literal->rep, static_cast<int64_t>(literal->bits));
  const Parsed<Node*> parsed = parse_operation(text, graph(), operands);
  if (!parsed)
    return fail(fmt::format("in '{}', at column {}: {}", text, parsed.error().column, parsed.error().message));
  Node* node = *parsed;
  if (const auto verdict = verify_inputs(node); !verdict) return fail(verdict.error().message);
  if (node->placement() != Placement::Floating && !is_reachable()) return fail("only a rewrite has a place to add it");
  // Equal constants are to be one node.
  for (uint32_t i = 0; i < node->input_count(); ++i) {
    if (node->input(i)->is_constant()) node->set_input(i, improve(node->input(i)));
  }
  node->origin = origin;
  return place(node);
}

Node* Editor::choose(Node* condition, const std::function<Node*()>& then, const std::function<Node*()>& otherwise) {
  if (condition->rep() != Rep::Bool || !is_reachable())
    return fail("a choice needs a bool, and a rewrite to be part of");
  if (condition->is_constant()) return condition->integer() ? then() : otherwise();
  Label done;
  Node* other_path = branch(negation(condition), 0.5);
  Node* first = then();
  jump(done, {first});
  set_control(other_path);
  Node* second = otherwise();
  if (first && second && first->rep() == second->rep()) return join(done, second);
  return fail("both sides of a choice must give values of one representation");
}

Node* Editor::before_loop(const Loop& loop, const std::function<Node*(Node* state)>& add) {
  Node* entry = loop.entry();
  const Node* visited = graph().pass.visited;
  if (!visited || !loop.contains(block_of(visited))) return fail("only a rewrite in a loop can add in front of it");
  if (!entry) return nullptr;
  Node* const here = control();
  set_control(entry->control());
  Node* result = add(entry->state());
  for (const Node* added = control(); added != entry->control() && added->placement() == Placement::Chained;
       added = added->control())
    analyses().added_before[added] = &loop;
  if (result) analyses().added_before[result] = &loop;
  entry->set_control(control());
  set_control(here);
  return result;
}

const std::vector<Node*>& Editor::uses(const Node* node) { return analyses().uses[node]; }

bool Editor::dominates(const Node* a, const Node* b) {
  const Block* block = block_of(a);
  if (!Schedule::is_scheduled(a) || a == b) return true;
  if (!block || !block_of(b)) return false;
  if (block != block_of(b)) return block->dominates(block_of(b));
  const auto position = [&](const Node* node) {
    return node->is(Op::Phi) ? -1 : std::ranges::find(block->nodes, node) - block->nodes.begin();
  };
  return position(a) <= position(b);
}

bool Editor::is_invariant(const Node* node, const Loop& loop) {
  if (is_analysed(node)) return analyses().invariants.try_emplace(&loop, graph(), loop).first->second.contains(node);
  if (const auto added = analyses().added_before.find(node); added != analyses().added_before.end())
    return added->second->contains(loop.header);
  return node->placement() == Placement::Floating &&
         std::ranges::all_of(node->inputs(), [&](const Node* input) { return is_invariant(input, loop); });
}

bool Editor::may_change(const Node* node, const Loop& loop) {
  std::map<const Loop*, Writes>& writes = analyses().writes;
  if (!writes.contains(&loop)) writes.emplace(&loop, writes_of(graph(), flow(), loop));
  return writes.at(&loop).may_change(reads_of(graph(), node));
}

}  // namespace shoal::ir
