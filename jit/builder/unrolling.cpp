// A loop that counts from one constant to another in a few steps is built once for each iteration, with no loop.
//
//   for (let k = 0; k < 3; k++) sum += a[i + k] * w[k];   =>   sum += a[i] * w[0]; sum += a[i + 1] * w[1]; ...
//
// Where hoisting has failed, a loop has only its first iteration built apart. Then the guards of the rest repeat those,
// and go with no bet at all.
#include "ir/pipeline.h"
#include "jit/builder/builder.h"

namespace shoal::jit {
namespace {

namespace op = bytecode::op;
using bytecode::Opcode;

constexpr double kMostIterations = 8;
// How many loops of the largest size one graph may unroll.
constexpr double kBudget = 3;

struct CountedLoop {
  bytecode::Register counter;
  double iterations;  // On average.
};

// If the loop starts by comparing a register with something that is likely to be a constant.
std::optional<CountedLoop> as_counted(const FunctionInfo& function, const bytecode::Loop& loop) {
  bytecode::Instruction instruction(function.code->instructions, loop.header);
  const auto advance = [&] { instruction = {function.code->instructions, instruction.next()}; };
  if (instruction.opcode() != Opcode::LdaSmi && instruction.opcode() != Opcode::LdaImmutableContextSlot &&
      instruction.opcode() != Opcode::LdaGlobal)
    return std::nullopt;
  advance();
  if (instruction.opcode() == Opcode::ThrowIfHole) advance();
  std::optional<bytecode::Register> counter;
  const auto match = [&]<typename Test>(Opcode opcode) {
    if (instruction.opcode() == opcode) counter = auto(instruction.as<Test>().left);
  };
  match.operator()<op::TestLessThan>(Opcode::TestLessThan);
  match.operator()<op::TestLessThanOrEqual>(Opcode::TestLessThanOrEqual);
  match.operator()<op::TestGreaterThan>(Opcode::TestGreaterThan);
  match.operator()<op::TestGreaterThanOrEqual>(Opcode::TestGreaterThanOrEqual);
  if (!counter) return std::nullopt;
  advance();
  if (instruction.opcode() != Opcode::JumpIfFalse) return std::nullopt;
  const auto [exits, iterations] = function.feedback_at<BranchSite>(instruction.as<op::JumpIfFalse>().counts);
  if (exits == 0 || iterations > (kMostIterations + 0.5) * exits) return std::nullopt;
  return CountedLoop{*counter, static_cast<double>(iterations) / exits};
}

// Copies of a function that would be inlined are too large to count on.
bool calls_javascript(const FunctionInfo& function, bytecode::Instruction instruction) {
  if (instruction.opcode() == Opcode::CallProperty) {
    const CallSite& site = function.feedback_at<CallSite>(instruction.as<op::CallProperty>().site);
    return site.state != CallSite::State::OneTarget || !site.target->is<NativeFunction>();
  }
  return instruction.opcode() == Opcode::CallUndefinedReceiver || instruction.opcode() == Opcode::Construct;
}

}  // namespace

// Whether to build the next iteration apart from the rest of the loop.
bool Builder::should_peel(const bytecode::Loop& loop) {
  if (!building_.request.unrolling || loop.resumes || !building_.prunes) return false;
  const ir::PassScope scope(a_.graph(), *building_.request.unrolling);
  if (std::exchange(peeled_loop_, nullptr) == &loop) return false;
  if (should_unroll(loop)) return true;
  if (FunctionRecord::of(building_.dependencies.functions[0]).hoisting_failures == 0) return false;

  ir::RunningPass& pass = a_.graph().pass;
  double size = 0;
  for (bytecode::Instruction instruction(code_.instructions, loop.header); instruction.next() < loop.end;
       instruction = {code_.instructions, instruction.next()}) {
    if (++size > pass.parameter("peeled-size") || instruction.opcode() == Opcode::JumpLoop ||
        calls_javascript(*function_, instruction))
      return false;
  }
  if ((building_.unrolled_instructions += size) > kBudget * pass.parameter("size") ||
      !pass.may_rewrite(a_.origin, "peel an iteration"))
    return false;
  pass.done(a_.origin, "peeled the first iteration off the loop");
  peeled_loop_ = &loop;
  return true;
}

bool Builder::should_unroll(const bytecode::Loop& loop) {
  const std::optional<CountedLoop> counted = as_counted(*function_, loop);
  if (!counted || !loop.assigned.contains(index_of(counted->counter))) return false;
  const Node* start = reg(counted->counter)->underlying();
  if (!(start->is(Op::BoxInt32) ? start->input(0) : start)->is_constant()) return false;

  ir::RunningPass& pass = a_.graph().pass;
  const double largest = pass.parameter("size");  // In instructions.
  double size = 0;
  double own_size = 0;
  for (bytecode::Instruction instruction(code_.instructions, loop.header); instruction.offset() < loop.end;
       instruction = {code_.instructions, instruction.next()}) {
    double copies = 1;
    for (const bytecode::Loop& around : analysis_.loops()) {
      if (around.end > loop.end || around.header < loop.header || !around.contains(instruction.offset())) continue;
      const std::optional<CountedLoop> inner = as_counted(*function_, around);
      copies *= inner ? inner->iterations : largest;
    }
    size += copies;
    ++own_size;
    if (size > largest || calls_javascript(*function_, instruction)) {
      pass.missed(a_.origin, "did not unroll the loop: {}", size > largest ? "it is too large" : "it makes a call");
      return false;
    }
    if (instruction.next() == loop.end) break;
  }
  if ((building_.unrolled_instructions += own_size) > kBudget * largest ||
      !pass.may_rewrite(a_.origin, "peel an iteration"))
    return false;
  pass.done(a_.origin, "unrolled an iteration of the loop");
  return true;
}

}  // namespace shoal::jit
