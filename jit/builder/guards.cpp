// Frame states, guards, and the facts that guards establish and effects destroy.
#include "jit/builder/builder.h"

namespace shoal::jit {
namespace {

// Each branch copies the facts, so keep only the recent ones.
constexpr size_t kMaxFacts = 48;

template <typename Fact>
void remember(std::vector<Fact>& facts, Fact fact) {
  std::erase_if(facts, [&](const Fact& old) { return old.value == fact.value; });
  if (facts.size() == kMaxFacts) facts.erase(facts.begin());
  facts.push_back(std::move(fact));
}

}  // namespace

Node* Builder::box(Node* raw) {
  return a_.add(raw->rep() == Rep::Int32 ? Op::BoxInt32 : raw->rep() == Rep::Bool ? Op::BoxBool : Op::BoxDouble, {raw});
}

std::vector<Node*> Builder::values_of(bytecode::RegisterRange range) {
  const auto first = registers_.begin() + index_of(range.first);
  return range.count == 0 ? std::vector<Node*>() : std::vector(first, first + range.count);
}

Node* Builder::frame_state(bool is_in_call) {
  BitSet live = analysis_.live_before(is_in_call ? instruction_.next() : instruction_.offset());
  if (is_in_call) {
    const bool keeps_accumulator = live.contains(analysis_.accumulator()) && !instruction_.info().writes_accumulator();
    if (const bytecode::Handler* handler = code_.find_handler(instruction_.offset()))
      live.add_all(analysis_.live_before(handler->target));
    if (!keeps_accumulator) live.remove(analysis_.accumulator());
  }

  // The interpreter finds its code through the callee, for which any closure will do.
  const bool needs_own_callee = live.contains(index_of(Register::Callee)) || !callee_.sample;
  ir::Frame frame{{inlining_, instruction_.offset()}, is_in_call, {index_of(Register::Callee)}};
  std::vector<Node*> values = {needs_own_callee ? callee_.node : heap_.constant(model_of(rt_, callee_.sample))};
  for (uint32_t i = 1; i < registers_.size(); ++i) {
    if (!live.contains(i) || registers_[i]->is_constant(boxing::kUndefined)) continue;
    frame.registers.push_back(i == analysis_.accumulator() ? ir::Frame::kAccumulator : i);
    values.push_back(registers_[i]);
  }
  if (caller_state_) values.push_back(caller_state_);
  return a_.add_list(Op::FrameState, Rep::State, values, a_.graph().add_frame(std::move(frame)));
}

Node* Builder::checkpoint() {
  if (!facts_.checkpoint) facts_.checkpoint = frame_state(false);
  return facts_.checkpoint;
}

ir::ExitPlan Builder::plan(ExitReason reason) {
  return {checkpoint(), reason, failures().forbids_hoisting ? ir::Hoisting::Forbidden : ir::Hoisting::Allowed};
}

bool Builder::exit_if_unreached(bool has_run) {
  if (has_run || !building_.prunes || !may_guess(ExitReason::Unreached)) return false;
  a_.exit(plan(ExitReason::Unreached));
  return true;
}

Node* Builder::narrowed(Node* value) {
  const auto fact = std::ranges::find(facts_.types, value->underlying(), &Facts::Narrowed::value);
  return fact != facts_.types.end() && (fact->narrowed->type & value->type) == fact->narrowed->type ? fact->narrowed
                                                                                                    : value;
}

void Builder::learn_type(Node* narrowed) {
  if (narrowed->narrows() && a_.is_reachable()) remember(facts_.types, {narrowed->underlying(), narrowed});
}

Node* Builder::expect(Node* value, TypeSet types, ExitReason reason) {
  value = narrowed(value);
  if (value->type.is(types)) return value;
  Node* guarded = a_.add_guard(Op::GuardType, {value}, plan(reason), types, types);
  learn_type(guarded);
  return guarded;
}

Node* Builder::assume_type(Node* value, TypeSet types) {
  value = narrowed(value);
  if (value->type.is(types)) return value;
  Node* pinned = a_.narrow(value, types);
  learn_type(pinned);
  return pinned;
}

Node* Builder::expect_kind(Node* value, CellKind kind) {
  Node* object = expect(value, types::kObject);
  Node* has_kind = a_.add(Op::Equal, {a_.load(object, heap_.kind()), a_.int32(static_cast<int32_t>(kind))});
  return a_.add_guard(Op::GuardThat, {object, has_kind}, plan(ExitReason::WrongValue));
}

Node* Builder::expect_value(Node* value, Value expected, ExitReason reason) {
  Node* constant = heap_.constant(expected);
  guard(a_.add(Op::Equal, {value, constant}), reason);
  return constant;
}

std::optional<Facts::Shaped> Builder::known_shapes(Node* value) {
  value = narrowed(value);
  const auto fact = std::ranges::find(facts_.shapes, value->underlying(), &Facts::Shaped::value);
  if (fact != facts_.shapes.end()) return *fact;
  Shape* shape = nullptr;
  if (value->type.is(types::kString)) shape = rt_.shape(kStringShape);
  if (value->type.is(types::kObject) && value->type.shape) shape = rt_.shape(value->type.shape);
  if (Object* object = heap_.constant_as<Object>(value); object && heap_.is_stable(rt_.shape_of(object)))
    shape = rt_.shape_of(object);
  if (!shape) return std::nullopt;
  return Facts::Shaped{value->underlying(), value, {shape}};
}

void Builder::learn_shapes(Node* guarded, std::vector<Shape*> shapes) {
  if (!a_.is_reachable()) return;
  learn_type(guarded);
  remember(facts_.shapes, {guarded->underlying(), guarded, std::move(shapes)});
}

ir::Payload Builder::shape_list(std::span<Shape* const> shapes) {
  std::vector<ShapeId> ids;
  for (Shape* shape : shapes) ids.push_back(heap_.use_shape(shape));
  return a_.graph().add_shapes(std::move(ids));
}

Node* Builder::expect_shapes(Node* value, std::vector<Shape*> shapes) {
  const auto is_expected = [&](const Shape* shape) { return std::ranges::count(shapes, shape) != 0; };
  if (const auto known = known_shapes(value); known && std::ranges::all_of(known->shapes, is_expected))
    return known->guarded;
  TypeSet types;
  for (const Shape* shape : shapes) types |= type_of_shape(shape);
  Node* guarded = a_.add_guard(Op::GuardShape, {expect(value, types::kCell, ExitReason::WrongShape)},
                               plan(ExitReason::WrongShape), shape_list(shapes), types);
  learn_shapes(guarded, std::move(shapes));
  return guarded;
}

void Builder::forget_unstable_shapes() {
  std::erase_if(facts_.shapes, [&](const Facts::Shaped& fact) {
    return !std::ranges::all_of(fact.shapes, [&](Shape* shape) { return heap_.is_stable(shape); });
  });
}

// `owner` is the object that the base belongs to, if it is not the base itself.
void Builder::store(Node* base, Node* index, ir::Access access, Node* value, Node* owner) {
  index ? a_.store(base, index, access, value) : a_.store(base, access, value);
  // Nobody can have seen a cell that is younger than the checkpoint, so going back undoes the store along with the
  // cell.
  const Node* target = (owner ? owner : base)->underlying();
  if (facts_.checkpoint && !(target->is(Op::New) && target->id() > facts_.checkpoint->id()))
    facts_.checkpoint = nullptr;
}

void Builder::change_shape(Node* object, Shape* shape) {
  const std::optional<Facts::Shaped> before = known_shapes(object);
  std::erase_if(facts_.shapes, [&](const Facts::Shaped& fact) {
    if (fact.value->is(Op::New) && object->underlying()->is(Op::New)) return false;
    return !before || std::ranges::find_first_of(fact.shapes, before->shapes) != fact.shapes.end();
  });
  store(object, nullptr, ir::kShapeAccess, a_.int32(static_cast<int32_t>(heap_.use_shape(shape))));
  // The new node keeps later accesses below the store.
  learn_shapes(a_.narrow(object, {type_of_shape(shape), heap_.is_stable(shape) ? shape->id : 0}), {shape});
}

}  // namespace shoal::jit
