// Frames: making one for a call or for the deoptimizer, and leaving one by an exception.
#include "interpreter/interpreter.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "interpreter/handlers.h"
#include "runtime/array.h"
#include "runtime/compiler.h"
#include "runtime/conversions.h"

namespace shoal::interpreter {

const Handler kHandlers[] = {
#define OP(Name, ...) handle_##Name,
#include "bytecode/opcodes.def"
#undef OP
};

HANDLER_FUNCTION(unwind) {
  const FunctionInfo* info = info_of(registers);
  const bytecode::Handler* handler = info->code->find_handler(pc - info->instructions);
  if (handler == nullptr) return Value::thrown();
  acc = rt.take_exception();
  pc = info->instructions + handler->target;
  DISPATCH();
}

namespace {

// Registers are cleared four at a time, so a frame has room for three more.
constexpr size_t kClearedTogether = 4;

size_t frame_size(size_t register_count) {
  return sizeof(InterpreterFrame) + (register_count + kClearedTogether) * sizeof(Value);
}

}  // namespace

[[gnu::noinline]] void finish_entering(InterpreterFrame& frame, std::span<const Value> arguments) {
  Function* function = frame.function();
  FunctionInfo* info = function->info();
  Runtime& rt = *info->runtime;
  const bytecode::FunctionCode& code = *info->code;
  if (code.arguments_register) frame[*code.arguments_register] = make_arguments(rt, function, arguments);
  if (code.rest_register) {
    frame[*code.rest_register] = make_rest_array(rt, arguments, code.parameter_count);
  }
  if (info->countdown >= 0) return;
  if (rt.compiler != nullptr) return rt.compiler->function_is_warm(function);
  info->countdown = INT32_MAX;
}

Value offer_loop(InterpreterFrame& frame, const uint8_t* pc) {
  frame.pc = pc;
  const FunctionInfo* info = frame.function()->info();
  Runtime& rt = *info->runtime;
  if (rt.compiler == nullptr) {
    info->feedback_at<LoopSite>(reinterpret_cast<const op::JumpLoop*>(pc)->site).countdown = INT32_MAX;
  } else if (const LoopEntry entry = rt.compiler->loop_is_warm(&frame)) {
    rt.top_frame = frame.caller;
    return entry(&frame);
  }
  return Value::hole();
}

bool test_truth(TypeSite& site, Value value) {
  record(site, value.type());
  return to_boolean(value);
}

Value to_case_label(TypeSite& site, Value value) {
  record(site, value.type());
  // Adding zero turns -0, which matches 0, into 0.
  const std::optional<int32_t> integer = value.is_number() ? exact_int32(value.as_number() + 0.0) : std::nullopt;
  return integer ? Value::int32(*integer) : Value::hole();
}

Value enter(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target) {
  auto* function = callee->as<Function>();
  FunctionInfo* info = function->info();
  Runtime& rt = *info->runtime;
  const size_t size = frame_size(info->register_count);
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - size < rt.stack_limit) [[unlikely]] {
    return to_word(throw_stack_overflow(rt));
  }

  auto& frame = *static_cast<InterpreterFrame*>(__builtin_alloca(size));
  frame.caller = std::exchange(rt.top_frame, &frame);
  frame.pc = info->instructions;
  frame[Register::Callee] = callee;
  frame[Register::NewTarget] = new_target;
  frame[Register::Context] = function->context;
  frame[Register::This] = receiver;

  // The empty statements keep these short loops from becoming calls of memcpy, or long vector code.
  Value* next = &frame[Register::FirstParameter];
  for (const Value argument : std::span(arguments, std::min(count, info->parameter_count))) {
    *next++ = argument;
    asm("" : "+r"(next));
  }
  for (const Value* end = frame.registers() + info->register_count; next < end; next += kClearedTogether) {
    std::fill_n(next, kClearedTogether, Value::undefined());
    asm("" : "+r"(next));
  }
  if (--info->countdown < 0 || info->keeps_arguments) [[unlikely]]
    finish_entering(frame, {arguments, count});

  const Value result = kHandlers[*frame.pc](frame.pc, frame.registers(), info->feedback, rt, Value::undefined());
  rt.top_frame = frame.caller;
  return result;
}

Value resume(Runtime& rt, std::span<const FrameImage> frames, Resumption how, Value result, const Prelude& prelude) {
  const FrameImage& image = frames.front();
  auto& frame = *static_cast<InterpreterFrame*>(__builtin_alloca(frame_size(image.registers.size())));
  std::ranges::copy(image.registers, frame.registers());
  const FunctionInfo* info = frame.function()->info();
  const uint8_t* pc = frame.pc = info->instructions + image.offset;
  frame.caller = std::exchange(rt.top_frame, &frame);

  // The images may be gone, or stale, once any JavaScript has run.
  Value acc = image.accumulator;
  if (frames.size() > 1) {
    result = resume(rt, frames.subspan(1), how, result, prelude);
    how = result.is_thrown() ? Resumption::Throw : Resumption::After;
  } else if (prelude) {
    acc = prelude(frame, acc);
    pc = frame.pc;
    if (acc.is_thrown()) how = Resumption::Throw;
  }
  if (how == Resumption::After) {
    const bytecode::OpcodeInfo& opcode = bytecode::opcode_table()[*pc];
    if (opcode.writes_accumulator()) acc = result;
    pc += opcode.size;
  }
  result = (how == Resumption::Throw ? unwind : kHandlers[*pc])(pc, frame.registers(), info->feedback, rt, acc);
  rt.top_frame = frame.caller;
  return result;
}

}  // namespace shoal::interpreter
