// The walk over the bytecode: joins, loops, jumps and moves.
#include "jit/builder/builder.h"
#include "runtime/conversions.h"

namespace shoal::jit {

namespace op = bytecode::op;

void Builder::build_from(Offset start) {
  const std::span<const bytecode::Loop> loops = analysis_.loops();
  // Code that is entered at a loop starts inside the loops around it, and must not open those yet.
  const bytecode::Loop* outermost = nullptr;
  if (!caller_ && building_.request.frame) {
    const Offset end = building_.request.frame->pc - function_->instructions + sizeof(op::JumpLoop);
    outermost = &*std::ranges::find(loops, end, &bytecode::Loop::end);
  }
  for (next_ = start; next_ < code_.instructions.size();) {
    instruction_ = bytecode::Instruction(code_.instructions, next_);
    next_ = instruction_.next();
    a_.origin = {inlining_, instruction_.offset()};
    arrive();
    for (const bytecode::Loop& loop :
         std::ranges::equal_range(loops, instruction_.offset(), {}, &bytecode::Loop::header)) {
      const bool is_open = std::ranges::count(open_loops_, &loop, &OpenLoop::loop) != 0;
      if (!is_open && (!outermost || loop.end <= outermost->end)) begin_loop(loop, &loop != outermost);
    }
    if (instruction_.opcode() == bytecode::Opcode::JumpLoop && open_loops_.empty()) {
      // This ends the first, partial run of a loop around the entry. Now build it again, from its top, as a loop.
      outermost = &*std::ranges::find(loops, next_, &bytecode::Loop::end);
      if (a_.is_reachable()) next_ = outermost->header;
    } else if (a_.is_reachable() || instruction_.opcode() == bytecode::Opcode::JumpLoop) {
      visit_instruction();
      if (open_loops_.empty() && outermost && next_ == outermost->end) outermost = nullptr;
    }
  }
  SHOAL_CHECK(!a_.is_reachable() && joins_.empty());
}

void Builder::visit_instruction() {
  switch (instruction_.opcode()) {
#define OP(Name, ...)          \
  case bytecode::Opcode::Name: \
    return visit(instruction_.as<op::Name>());
#include "bytecode/opcodes.def"
#undef OP
  }
}

void Builder::jump_to(Offset target) {
  if (!a_.is_reachable()) return;
  const BitSet live = analysis_.live_before(target);
  std::vector<Node*> values;
  for (uint32_t i = 0; i < registers_.size(); ++i) {
    if (live.contains(i)) values.push_back(registers_[i]);
  }
  jump(joins_[target], std::move(values));
}

// On its way to where it left off, a generator passes joins with a context of some other scope.
bool Builder::is_resumable() const { return analysis_.has_opcode(bytecode::Opcode::ResumeGenerator); }

// Joins the paths that have jumped to the current instruction.
void Builder::arrive() {
  const auto join = joins_.find(instruction_.offset());
  if (join == joins_.end()) return;
  jump_to(instruction_.offset());
  const std::vector<Node*> values = bind(join->second);
  joins_.erase(join);
  const BitSet live = analysis_.live_before(instruction_.offset());
  auto value = values.begin();
  for (uint32_t i = 0; i < registers_.size(); ++i) registers_[i] = live.contains(i) ? *value++ : undefined();

  if (Node* context = reg(Register::Context);
      context->is(Op::Phi) && context->control() == a_.control() && !is_resumable()) {
    const auto has_same_parent = [&](Node* other) {
      return building_.contexts[other].parent == building_.contexts[context->input(0)].parent;
    };
    merge_context_facts(context, context->input(0), std::ranges::all_of(context->inputs(), has_same_parent));
  }
}

void Builder::begin_loop(const bytecode::Loop& loop, bool may_peel) {
  OpenLoop& open = open_loops_.emplace_back(&loop, nullptr);
  if (!a_.is_reachable() || (may_peel && should_peel(loop))) return;
  // Nothing is hoisted to where a resuming generator passes with its registers still unset.
  if (!loop.resumes) a_.add(Op::LoopEntry, {frame_state(false)});
  open.node = a_.begin_loop();
  forget_unstable_shapes();
  facts_.checkpoint = nullptr;

  const BitSet live = analysis_.live_before(loop.header);
  for (uint32_t i = 0; i < registers_.size(); ++i) {
    if (!live.contains(i) || !loop.assigned.contains(i)) continue;
    Node* phi = a_.loop_phi(open.node, registers_[i]);
    // An iteration may push, pop and clone contexts, but ends in the scope where it began, with the same parent.
    if (i == index_of(Register::Context) && !is_resumable()) merge_context_facts(phi, registers_[i], true);
    registers_[i] = open.phis.emplace_back(i, phi).second;
  }
}

void Builder::visit(const op::JumpLoop& op) {
  if (a_.is_reachable()) count_heat(&site<LoopSite>(op.site));
  const OpenLoop open = std::move(open_loops_.back());
  open_loops_.pop_back();
  if (!open.node) {
    if (a_.is_reachable()) next_ = open.loop->header;
    return;
  }
  if (a_.is_reachable()) {
    for (const auto& [index, phi] : open.phis) phi->set_input(1, registers_[index]);
  }
  a_.end_loop(open.node);
}

void Builder::visit(const op::Jump& op) { jump_to(instruction_.offset() + op.target); }

void Builder::visit(const op::Return& /*op*/) { caller_ ? jump(returns_, {acc()}) : a_.return_value(acc()); }

void Builder::branch_to(Node* condition, int32_t distance, bytecode::operand::BranchSite counts) {
  const Offset target = instruction_.offset() + distance;
  const auto [taken, not_taken] = site<BranchSite>(counts);
  if (!condition->is_constant() && exit_if_unreached(taken != 0 || not_taken != 0)) return;

  // The type that the condition proves on one of its paths.
  const auto learn = [&](bool holds) {
    const bool is_negated = condition->is(Op::Not);
    const Node* test = is_negated ? condition->input(0) : condition;
    if (test->is(Op::Is))
      assume_type(test->input(0), holds != is_negated ? test->types() : types::kAny - test->types());
  };
  // A loop that has not ended yet surely will, and the passes want to see its test as a branch.
  const bool leaves_loop = !open_loops_.empty() && !open_loops_.back().loop->contains(target) && not_taken != 0;
  const bool is_one_sided = (taken == 0) != (not_taken == 0);
  if (is_one_sided && !leaves_loop && !condition->is_constant() && building_.prunes &&
      may_guess(ExitReason::Unreached)) {
    Node* expected = taken ? condition : a_.negation(condition);
    const bool is_negated = expected->is(Op::Not);
    if (const Node* test = is_negated ? expected->input(0) : expected; test->is(Op::Is)) {
      expect(test->input(0), is_negated ? types::kAny - test->types() : test->types(), ExitReason::Unreached);
    } else {
      guard(expected, ExitReason::Unreached);
    }
    if (taken) jump_to(target);
    return;
  }

  Fork next = fork_unless(condition, (taken + 0.5) / (static_cast<double>(taken) + not_taken + 1));
  learn(true);
  jump_to(target);
  resume(std::move(next));
  learn(false);
}

Node* Builder::truthiness(Node* value, TypeSet seen) {
  seen = likely_types(value, seen);
  if (const std::optional<Value> constant = heap_.value_of(value)) return a_.boolean(to_boolean(*constant));
  if (seen.is(types::kBoolean)) return a_.add(Op::UnboxBool, {expect(value, types::kBoolean)});
  const auto is_not_zero = [&](Node* int32) { return a_.negation(a_.add(Op::Equal, {to_int32(int32), a_.int32(0)})); };
  const auto is_not_empty = [&](Node* string) { return a_.add(Op::Less, {a_.int32(0), string_length(string)}); };
  if (seen.is(types::kInt32)) return is_not_zero(value);
  // NaN is falsy.
  if (seen.is(types::kNumber)) return a_.add(Op::FloatLess, {a_.float64(0), a_.add(Op::FloatAbs, {to_double(value)})});
  if (seen.is(types::kString)) return is_not_empty(expect(value, types::kString));

  constexpr TypeSet kAlwaysTruthy = types::kObject | types::kSymbol;
  if (seen.is(kAlwaysTruthy | types::kNullish))
    return a_.negation(a_.is(expect(value, kAlwaysTruthy | types::kNullish), types::kNullish));
  value = narrowed(value);
  Join done;
  const auto in_case = [&](TypeSet types, const auto& answer) {
    Fork others = fork_unless(a_.is(value, types));
    jump(done, {answer()});
    resume(std::move(others));
  };
  in_case(types::kOddball, [&] { return a_.add(Op::Equal, {value, heap_.constant(Value::boolean(true))}); });
  if (seen.may_be(types::kInt32))
    in_case(types::kInt32, [&] { return is_not_zero(assume_type(value, types::kInt32)); });
  in_case(kAlwaysTruthy, [&] { return a_.boolean(true); });
  if (seen.may_be(types::kString))
    in_case(types::kString, [&] { return is_not_empty(assume_type(value, types::kString)); });
  Node* in_full = call_leaf(HELPER(helpers::is_truthy), {value}, types::kBoolean, {.may_collect = false});
  return finish(done, a_.add(Op::UnboxBool, {in_full}));
}

#define VISIT_TYPE_JUMP(Name, set) \
  void Builder::visit(const op::Name& op) { branch_to(a_.is(narrowed(acc()), set), op.target, op.counts); }
#define VISIT_NEGATED_TYPE_JUMP(Name, set) \
  void Builder::visit(const op::Name& op) { branch_to(a_.negation(a_.is(narrowed(acc()), set)), op.target, op.counts); }
VISIT_TYPE_JUMP(JumpIfNull, types::kNull)
VISIT_TYPE_JUMP(JumpIfUndefined, types::kUndefined)
VISIT_TYPE_JUMP(JumpIfNullish, types::kNullish)
VISIT_TYPE_JUMP(JumpIfObject, types::kObject)
VISIT_NEGATED_TYPE_JUMP(JumpIfNotNull, types::kNull)
VISIT_NEGATED_TYPE_JUMP(JumpIfNotUndefined, types::kUndefined)
VISIT_NEGATED_TYPE_JUMP(JumpIfNotNullish, types::kNullish)
VISIT_NEGATED_TYPE_JUMP(JumpIfNotHole, types::kHole)
#undef VISIT_TYPE_JUMP
#undef VISIT_NEGATED_TYPE_JUMP

void Builder::visit(const op::JumpIfTrue& op) { branch_to(a_.add(Op::UnboxBool, {acc()}), op.target, op.counts); }
void Builder::visit(const op::JumpIfFalse& op) {
  branch_to(a_.negation(a_.add(Op::UnboxBool, {acc()})), op.target, op.counts);
}

void Builder::visit(const op::JumpIfToBooleanTrue& op) {
  branch_to(truthiness(acc(), site<TypeSite>(op.types).left), op.target, op.counts);
}
void Builder::visit(const op::JumpIfToBooleanFalse& op) {
  branch_to(a_.negation(truthiness(acc(), site<TypeSite>(op.types).left)), op.target, op.counts);
}
void Builder::visit(const op::LogicalNot& op) {
  acc() = box(a_.negation(truthiness(acc(), site<TypeSite>(op.types).left)));
}

void Builder::visit(const op::Switch& op) {
  const bytecode::JumpTable& table = code_.jump_tables[op.table];
  Node* key = nullptr;
  if (likely_types(acc(), site<TypeSite>(op.types).left).is(types::kInt32)) {
    key = to_int32(acc());
  } else {
    Fork other = fork_unless(a_.is(narrowed(acc()), types::kNumber));
    Node* number = a_.add(Op::UnboxNumber, {assume_type(acc(), types::kNumber)});
    key = a_.add(Op::FloatToInt, Rep::Int32, {number});
    // -0 matches the case for 0.
    Fork fraction = fork_unless(a_.add(Op::FloatEqual, {a_.add(Op::IntToFloat, {key}), number}));
    Fork integer{a_.control(), facts_};
    a_.set_control(nullptr);
    for (Fork* path : {&other, &fraction}) {
      resume(std::move(*path));
      jump_to(next_);
    }
    resume(std::move(integer));
  }
  if (!a_.is_reachable()) return;

  Node* dispatch = a_.add(Op::Switch, {key});
  for (size_t i = 0; i < table.targets.size(); ++i) {
    if (table.targets[i] == next_) continue;
    a_.set_control(dispatch);
    a_.set_control(a_.add(Op::Case, {}, table.first_value + static_cast<int64_t>(i)));
    jump_to(table.targets[i]);
  }
  a_.set_control(dispatch);
  a_.set_control(a_.add(Op::Default, {}));
}

void Builder::visit(const op::LdaUndefined& /*op*/) { acc() = undefined(); }
void Builder::visit(const op::LdaNull& /*op*/) { acc() = heap_.constant(Value::null()); }
void Builder::visit(const op::LdaTrue& /*op*/) { acc() = heap_.constant(Value::boolean(true)); }
void Builder::visit(const op::LdaFalse& /*op*/) { acc() = heap_.constant(Value::boolean(false)); }
void Builder::visit(const op::LdaTheHole& /*op*/) { acc() = heap_.constant(Value::hole()); }
void Builder::visit(const op::LdaSmi& op) { acc() = heap_.constant(Value::int32(op.value)); }
void Builder::visit(const op::LdaConstant& op) { acc() = heap_.constant(function_->constants[op.value]); }
void Builder::visit(const op::Ldar& op) { acc() = reg(op.source); }
void Builder::visit(const op::Star& op) { reg(op.target) = acc(); }
void Builder::visit(const op::Mov& op) { reg(op.target) = reg(op.source); }

}  // namespace shoal::jit
