// A for-in loop over an object that keeps its shape needs no lookups.
#include "jit/builder/builder.h"

namespace shoal::jit {

Node* Builder::start_for_in(Node* value, const std::function<Node*()>& in_full) {
  Node* state = call_leaf(HELPER(ForInState::try_make), {value}, types::kInternal | types::kHole);
  return choose(a_.is(state, types::kHole), in_full, [&] { return state; }, 0.1);
}

Node* Builder::keeps_for_in_shape(Node* state) {
  Node* object = a_.load(state, heap_.immutable("for-in", offsetof(ForInState, object)), types::kObject);
  Node* expected =
      a_.load(state, heap_.immutable("for-in", offsetof(ForInState, shape_id)), types::kInt32 | types::kHole);
  return a_.add(Op::Equal, {box(a_.load(object, ir::kShapeAccess)), expected});
}

Node* Builder::next_for_in(Node* state, const std::function<Node*()>& in_full) {
  state = a_.narrow(state, types::kInternal);
  const ir::Access next_index = heap_.field("for-in index", offsetof(ForInState, next_index));
  Node* index = a_.add(Op::UnboxInt32, {a_.load(state, next_index, types::kInt32)});
  Node* keys = a_.load(state, heap_.immutable("for-in", offsetof(ForInState, keys)), types::kInternal);
  const auto step = [&] {
    Node* checked = a_.narrow(index, ir::Range{0, INT32_MAX - 1});
    store(state, nullptr, next_index, box(a_.add(Op::Add, {checked, a_.int32(1)}, ir::kNeverWraps)));
    return a_.load(keys, checked, heap_.immutable("for-in keys", sizeof(ValueArray)), types::kString);
  };
  const auto if_any_is_left = [&] { return choose(keeps_for_in_shape(state), step, in_full, 0.9); };
  Node* key = choose(
      a_.add(Op::Less, {index, a_.load(keys, heap_.capacity())}), if_any_is_left, [&] { return undefined(); }, 0.8);
  if (key->underlying()->is(Op::Phi)) building_.for_in_states[key->underlying()] = state;
  return a_.narrow(key, types::kString | types::kUndefined);
}

// The loop's own object has the loop's key, and needs no lookup to say so.
Node* Builder::has_own_in_for_in(const Call& call, Node* object, Node* key) {
  const auto state = building_.for_in_states.find(key->underlying());
  if (state == building_.for_in_states.end() || !may_guess(ExitReason::WrongValue)) return nullptr;
  Node* iterated = a_.load(state->second, heap_.immutable("for-in", offsetof(ForInState, object)), types::kObject);
  checkpoint();
  return choose(
      a_.add(Op::And, {a_.add(Op::Equal, {object, iterated}), keeps_for_in_shape(state->second)}),
      [&] { return heap_.constant(Value::boolean(true)); }, [&] { return call_as_leaf(call); }, 0.9);
}

Node* Builder::load_in_for_in(const std::vector<Node*>& arguments, const std::function<Node*()>& in_full) {
  Node* value = call_leaf(HELPER(helpers::load_in_for_in), arguments, types::kValue | types::kHole);
  return choose(a_.is(value, types::kHole), in_full, [&] { return assume_type(value, types::kValue); }, 0.1);
}

}  // namespace shoal::jit
