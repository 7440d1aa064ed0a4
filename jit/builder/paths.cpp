// Branches and joins that carry the builder's facts along.
#include "jit/builder/builder.h"

namespace shoal::jit {

void Builder::jump(Join& join, std::vector<Node*> values) {
  if (!a_.is_reachable()) return;
  a_.jump(join.label, std::move(values));
  if (!join.facts) {
    join.facts = facts_;
    return;
  }
  // A node that both paths know comes before both.
  std::erase_if(join.facts->types, [&](const Facts::Narrowed& fact) {
    return std::ranges::find(facts_.types, fact.narrowed, &Facts::Narrowed::narrowed) == facts_.types.end();
  });
  std::erase_if(join.facts->shapes, [&](const Facts::Shaped& fact) {
    const auto other = std::ranges::find(facts_.shapes, fact.guarded, &Facts::Shaped::guarded);
    return other == facts_.shapes.end() || other->shapes != fact.shapes;
  });
  if (join.facts->checkpoint != facts_.checkpoint) join.facts->checkpoint = nullptr;
}

std::vector<Node*> Builder::bind(Join& join) {
  if (join.facts) facts_ = std::move(*join.facts);
  join.facts.reset();
  return a_.bind(join.label);
}

Node* Builder::finish(Join& join, Node* value) {
  jump(join, {value});
  const std::vector<Node*> values = bind(join);
  return values.empty() ? value : values[0];
}

Fork Builder::fork_unless(Node* condition, double probability) {
  return {a_.branch(a_.negation(condition), 1 - probability), facts_};
}

void Builder::resume(Fork fork) {
  SHOAL_CHECK(!a_.is_reachable());
  a_.set_control(fork.control);
  facts_ = std::move(fork.facts);
}

Node* Builder::choose(Node* condition, const std::function<Node*()>& then, const std::function<Node*()>& otherwise,
                      double probability) {
  if (condition->is_constant()) return condition->integer() ? then() : otherwise();
  Join done;
  Fork other = fork_unless(condition, probability);
  jump(done, {then()});
  resume(std::move(other));
  return finish(done, otherwise());
}

}  // namespace shoal::jit
