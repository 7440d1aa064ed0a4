#include "jit/deopt/exit_story.h"

#include "bytecode/printer.h"
#include "interpreter/steps.h"
#include "runtime/reporting.h"

namespace shoal::jit {
namespace {

using bytecode::Flow;
using bytecode::Instruction;
using bytecode::Opcode;
using bytecode::OperandType;
using bytecode::Register;

constexpr const char* kAccumulator = "acc";

event::NamedValue named(Runtime& rt, const FunctionInfo& function, Register reg, Value value) {
  return {print_register(*function.code, reg), summarize(rt, value)};
}

event::GuessRetried operands_of(Runtime& rt, InterpreterFrame& frame, Instruction instruction, Value acc) {
  const gc::NoCollectionScope no_collection(rt.heap);
  const FunctionInfo& function = *frame.function()->info();
  event::GuessRetried event{function.place_of(instruction.offset()), {}};
  const auto add = [&](Register reg) { event.operands.push_back(named(rt, function, reg, frame[reg])); };
  for (const bytecode::OperandInfo& operand : instruction.info().operands) {
    if (operand.type == OperandType::In || operand.type == OperandType::InOut) add(instruction.read<Register>(operand));
    if (operand.type != OperandType::InRange) continue;
    const auto range = instruction.read<bytecode::RegisterRange>(operand);
    for (uint32_t i = 0; i < range.count; ++i) add(range[i]);
  }
  if (instruction.info().reads_accumulator()) event.operands.push_back({kAccumulator, summarize(rt, acc)});
  return event;
}

// Returns the offset of the next instruction.
bytecode::Offset execute(Runtime& rt, InterpreterFrame& frame, Instruction instruction, Value& acc) {
  const FunctionInfo& function = *frame.function()->info();
  if (instruction.opcode() == Opcode::Jump) return instruction.offset() + instruction.as<bytecode::op::Jump>().target;
  // All branches begin with the same operands, and a step tells which way it went only by counting.
  const auto* branch = instruction.info().flow == Flow::Branch ? &instruction.as<bytecode::op::JumpIfTrue>() : nullptr;
  const auto taken = [&] { return branch ? function.feedback_at<BranchSite>(branch->counts).taken : 0; };
  const uint32_t taken_before = taken();
  acc = interpreter::kSteps[*frame.pc](frame.pc, frame.registers(), function.feedback, rt, acc);
  return taken() != taken_before ? instruction.offset() + branch->target : instruction.next();
}

}  // namespace

void report_frames(Runtime& rt, const ExitRecipe& recipe, std::span<const interpreter::FrameImage> frames) {
  rt.events().report([&] {
    const gc::NoCollectionScope no_collection(rt.heap);
    event::FramesRebuilt event{{}, recipe.cells.size()};
    for (size_t i = 0; i < frames.size(); ++i) {
      const interpreter::FrameImage& image = frames[i];
      const FunctionInfo& function = *image.registers[0].as<Function>()->info();
      auto& registers =
          event.frames.emplace_back(event::FramesRebuilt::Frame{function.place_of(image.offset), {}}).registers;
      for (const uint32_t index : recipe.frames[i].frame.registers) {
        registers.push_back(index == ir::Frame::kAccumulator
                                ? event::NamedValue{kAccumulator, summarize(rt, image.accumulator)}
                                : named(rt, function, static_cast<Register>(index), image.registers[index]));
      }
    }
    return event;
  });
}

interpreter::Prelude retry_guess(Runtime& rt, const Code& code, const GuardRecord& guard) {
  if (!rt.events().wants<event::GuessRetried>()) return {};
  // If the guard is in a call that was inlined after the state was taken, stop at that call.
  const uint32_t resumed = code.exits.exits[guard.exit].frames.back().frame.origin.inlining;
  ir::Origin goal = guard.origin;
  while (goal.inlining != resumed && goal.inlining != 0) goal = code.call_sites[goal.inlining];
  if (goal.inlining != resumed) return {};

  return [&rt, goal](InterpreterFrame& frame, Value acc) {
    const FunctionInfo& function = *frame.function()->info();
    for (;;) {
      const Instruction instruction(function.code->instructions, frame.pc - function.instructions);
      // What a branch goes by is only a boolean, so the test before it says more.
      const bool decides_goal = instruction.next() == goal.offset && instruction.info().name.starts_with("Test") &&
                                Instruction(function.code->instructions, goal.offset).info().flow == Flow::Branch;
      if (instruction.offset() == goal.offset || decides_goal)
        rt.events().report([&] { return operands_of(rt, frame, instruction, acc); });
      if (instruction.offset() >= goal.offset || decides_goal || instruction.info().flow == Flow::Stop ||
          instruction.opcode() == Opcode::JumpLoop || instruction.opcode() == Opcode::Switch)
        return acc;
      const bytecode::Offset next = execute(rt, frame, instruction, acc);
      if (acc.is_thrown()) return acc;
      frame.pc = function.instructions + next;
    }
  };
}

}  // namespace shoal::jit
