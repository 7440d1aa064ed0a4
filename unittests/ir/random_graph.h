// Random graphs for property tests. RapidCheck makes each choice, so it can shrink a graph that fails.
#pragma once

#include <rapidcheck.h>

#include "ir/assembler.h"
#include "ir/text_format.h"

namespace shoal::ir {

// Arithmetic, guards, loads, stores, allocations, branches and loops, typed but not folded. Each value is written to
// memory, where the evaluator's trace shows it, through a Narrow, so that the evaluator checks its type.
class RandomGraph {
 public:
  RandomGraph() {
    graph.inlinings.push_back({"random", {}});
    graph.pass.limit = &no_rewrites_;
    a_.set_control(graph.start());
    for (int i = 0; i < 3; ++i) add_parameter();
    state_ = a_.add(Op::FrameState, {}, graph.add_frame({{}, false, {}}));
    for (int count = *rc::gen::inRange(1, 30); count > 0; --count) add_statement(2);
    a_.return_value(a_.add(Op::BoxNumber, {any(floats_)}));
    graph.pass.limit = nullptr;
  }

  Graph graph;
  std::vector<std::string> arguments;

 private:
  template <typename T>
  static T one_of(std::initializer_list<T> choices) {
    return *rc::gen::elementOf(std::vector(choices));
  }

  static int32_t any_int32() {
    return *rc::gen::oneOf(rc::gen::resize(100, rc::gen::inRange(-9, 34)),
                           rc::gen::resize(100, rc::gen::arbitrary<int32_t>()),
                           rc::gen::element(INT32_MIN, INT32_MIN + 1, -1, 0, 1, 255, 65536, INT32_MAX - 1, INT32_MAX));
  }

  // By index, since shrinking replays the choices in a new graph.
  static Node* any(const std::vector<Node*>& values) {
    return values[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, 1000)) % values.size()];
  }
  Node* integer() { return *rc::gen::inRange(0, 3) == 1 ? a_.int32(any_int32()) : any(integers_); }
  Node* number() {
    return *rc::gen::inRange(0, 4) == 1 ? a_.float64(one_of({0.0, -0.0, 1.0, 0.5, 4.0, -3.0, 1e300})) : any(floats_);
  }
  ExitPlan plan() const { return {state_, ExitReason::Overflow}; }

  void add_parameter() {
    std::array<int32_t, 3> points = {any_int32(), any_int32(), any_int32()};
    std::ranges::sort(points);
    graph.parameters.push_back(Rep::Int32);
    integers_.push_back(a_.add(Op::Parameter, Rep::Int32, {}, arguments.size(), Range{points[0], points[2]}));
    floats_.push_back(a_.add(Op::IntToFloat, {integers_.back()}));
    arguments.push_back(std::to_string(*rc::gen::elementOf(points)));
  }

  Node* condition() {
    if (*rc::gen::arbitrary<bool>()) return a_.add(one_of({Op::Less, Op::Equal, Op::Below}), {integer(), integer()});
    return a_.add(one_of({Op::FloatLess, Op::FloatEqual, Op::FloatLessOrEqual}), {number(), number()});
  }

  Access field() { return {one_of({16, 24}), graph.alias_class(".x"), MemoryType::Int32}; }

  Node* value() {
    switch (*rc::gen::resize(100, rc::gen::inRange(0, 14))) {
      case 0:
        return a_.add(one_of({Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightLogical}), {integer(), integer()});
      case 1:
        return a_.add(one_of({Op::Div, Op::Mod}), {integer(), a_.add(Op::Max, {integer(), a_.int32(1)})});
      case 2:
        return a_.add_guard(one_of({Op::CheckedAdd, Op::CheckedSub, Op::CheckedMul}), {integer(), integer()}, plan());
      case 11:
        // A length is never negative.
        return a_.add_guard(Op::GuardBounds, {integer(), a_.add(Op::Max, {integer(), a_.int32(0)})}, plan());
      case 3:
        return a_.add(Op::WrapToInt32, {number()});
      case 4:
        return a_.add(Op::IntToFloat, {integer()});
      case 5:
      case 6:
        return a_.add(one_of({Op::FloatAdd, Op::FloatSub, Op::FloatMul, Op::FloatDiv, Op::FloatMin, Op::FloatMax}),
                      {number(), number()});
      case 7:
        return a_.add(
            one_of({Op::FloatNegate, Op::FloatAbs, Op::FloatFloor, Op::FloatCeil, Op::FloatTrunc, Op::FloatToSingle}),
            {number()});
      case 8:
        return a_.select(condition(), integer(), integer());
      case 9:
        return a_.add(Op::UnboxNumber, {a_.add(Op::BoxNumber, {number()})});
      case 10:
        return cells_.empty() ? integer() : a_.load(any(cells_), field());
      default:
        return a_.add(one_of({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max}),
                      {integer(), integer()});
    }
  }

  void show(Node* value) {
    const bool is_integer = value->rep() == Rep::Int32;
    (is_integer ? integers_ : floats_).push_back(value);
    const Access slot{8 * shown_++, graph.alias_class("out"), is_integer ? MemoryType::Int32 : MemoryType::Float64};
    a_.store(a_.address(1, "out"), slot, a_.narrow(value));
  }

  // Gives an integer from it, and forgets its other values.
  Node* add_block(int depth) {
    const auto outer = std::tuple(integers_, floats_, cells_);
    for (int count = *rc::gen::inRange(1, 5); count > 0; --count) add_statement(depth - 1);
    Node* result = integer();
    std::tie(integers_, floats_, cells_) = outer;
    return result;
  }

  void add_branch(int depth) {
    Label done;
    Node* other_path = a_.branch(condition(), one_of({0.5, 0.001, 1.0 / 3}));
    a_.jump(done, {add_block(depth)});
    a_.set_control(other_path);
    show(a_.join(done, add_block(depth)));
  }

  void add_loop(int depth) {
    Node* limit = a_.add(Op::And, {integer(), a_.int32(3)});
    Node* initial = integer();
    a_.add(Op::LoopEntry, {state_});
    Node* loop = a_.begin_loop();
    Node* counter = integers_.emplace_back(a_.loop_phi(loop, a_.int32(0)));
    Node* carried = integers_.emplace_back(a_.loop_phi(loop, initial));
    Node* after = a_.branch(a_.negation(a_.add(Op::Less, {counter, limit})), 0.1);
    carried->set_input(1, add_block(depth));
    counter->set_input(1, a_.add_guard(Op::CheckedAdd, {counter, a_.int32(1)}, plan()));
    a_.end_loop(loop);
    a_.set_control(after);
  }

  void add_statement(int depth) {
    const int choice = *rc::gen::resize(100, rc::gen::inRange(0, 12));
    if (choice == 8 && depth > 0) return add_branch(depth);
    if (choice == 9 && depth > 0) return add_loop(depth);
    if (choice == 10 && !cells_.empty()) return a_.store(any(cells_), field(), integer());
    if (choice != 11) return show(value());
    cells_.push_back(a_.add(Op::New, {a_.int32(7)}, graph.add_layout({cell_kinds::kFirstObject, 4, {kShapeAccess}})));
    if (*rc::gen::arbitrary<bool>()) a_.add(Op::Call, Rep::Tagged, {a_.address(2, "f"), any(cells_)});
  }

  RewriteLimit no_rewrites_;
  Assembler a_{graph};
  Node* state_ = nullptr;
  std::vector<Node*> integers_;
  std::vector<Node*> floats_;
  std::vector<Node*> cells_;
  int32_t shown_ = 0;
};

}  // namespace shoal::ir
