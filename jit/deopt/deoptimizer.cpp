#include "jit/deopt/deoptimizer.h"

#include <cstring>

#include "base/event_log.h"
#include "interpreter/interpreter.h"
#include "jit/deopt/exit_story.h"
#include "jit/function_record.h"
#include "runtime/compiler.h"
#include "runtime/options.h"

namespace shoal::jit {
namespace {

using interpreter::Resumption;
using ir::ExitReason;
using ir::Rep;

uint64_t read(const Location& location, Rep rep, SavedRegisters& registers) {
  if (location.kind == Location::Kind::Constant) return location.value;
  const uint64_t in_register = registers.at(location.dwarf_register);
  if (location.kind == Location::Kind::Register) return in_register;
  uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(in_register + location.value),
              rep == Rep::Int32 || rep == Rep::Bool ? 4 : 8);
  return bits;
}

// Follows the recipes of one exit. Nothing may be collected between this and the interpreter's copying the frames.
class FrameRebuilder {
 public:
  FrameRebuilder(Runtime& rt, const Code& code, const ExitRecipe& recipe, const ExitSite& site,
                 SavedRegisters& registers)
      : site_(site), registers_(registers) {
    const gc::NoCollectionScope no_collection(rt.heap);
    // Cells may point to each other, so all are made before any is filled.
    for (const CellRecipe& cell : recipe.cells) {
      const auto shape = static_cast<ShapeId>(bits_of(cell.fields[0]));
      cells_[cell.layout.identity] = rt.heap.allocate(cell.layout.kind, shape, cell.layout.words * gc::kWordSize);
    }
    for (const CellRecipe& cell : recipe.cells) {
      for (size_t i = 1; i < cell.fields.size(); ++i)
        fill(cells_[cell.layout.identity], cell.layout.fields[i], cell.fields[i]);
    }
    for (const FrameRecipe& frame : recipe.frames) add_frame(frame, code.functions[frame.frame.origin.inlining]);
  }

  std::span<const interpreter::FrameImage> frames() const { return images_; }

 private:
  uint64_t bits_of(const ValueRecipe& value) {
    switch (value.source) {
      case ValueRecipe::Source::Constant:
        return value.payload;
      case ValueRecipe::Source::Live:
        return read(site_.locations[value.payload + 1], value.rep, registers_);
      case ValueRecipe::Source::Cell:
        return reinterpret_cast<uint64_t>(cells_.at(value.payload));
    }
    SHOAL_UNREACHABLE();
  }

  Value value_of(const ValueRecipe& value) {
    const uint64_t bits = bits_of(value);
    if (value.rep == Rep::Int32) return Value::int32(static_cast<int32_t>(bits));
    if (value.rep == Rep::Bool) return Value::boolean((bits & 1) != 0);
    return value.rep == Rep::Float64 ? Value::from_untrusted_double(std::bit_cast<double>(bits))
                                     : Value::from_bits(bits);
  }

  void fill(gc::Cell* cell, ir::Access field, const ValueRecipe& value) {
    const uint64_t bits = field.type == ir::MemoryType::Tagged ? value_of(value).bits() : bits_of(value);
    std::memcpy(reinterpret_cast<uint8_t*>(cell) + field.offset, &bits, size_of(field.type));
  }

  void add_frame(const FrameRecipe& recipe, const FunctionInfo* function) {
    std::vector<Value>& values = values_.emplace_back(function->register_count, Value::undefined());
    Value accumulator = Value::undefined();
    for (size_t i = 0; i < recipe.registers.size(); ++i) {
      Value value = value_of(recipe.registers[i]);
      // The graph may have held as a double what the interpreter would have as an int32.
      if (recipe.registers[i].rep == Rep::Float64) value = Value::number(value.as_double());
      (recipe.frame.registers[i] == ir::Frame::kAccumulator ? accumulator : values[recipe.frame.registers[i]]) = value;
    }
    images_.push_back({values, accumulator, recipe.frame.origin.offset});
  }

  const ExitSite& site_;
  SavedRegisters& registers_;
  std::map<uint64_t, gc::Cell*> cells_;
  std::vector<std::vector<Value>> values_;
  std::vector<interpreter::FrameImage> images_;
};

}  // namespace

Deoptimizer::Deoptimizer(Runtime& rt, CodeRegistry& registry)
    : stress_countdown(static_cast<int32_t>(rt.options.stress_deopt)), rt_(rt), registry_(registry) {}

const void* Deoptimizer::stub() {
  const auto handler = [](void* context, SavedRegisters& registers) {
    auto& self = *static_cast<Deoptimizer*>(context);
    Code& code = *self.registry_.find(registers.return_address).code;
    const ExitSite& site = *code.exit_at(registers.return_address);
    registers.at(site.result_register) = self.exit(code, site, registers).bits();
  };
  if (!stub_) stub_ = make_exit_stub(registry_.space(), handler, this);
  return stub_ ? stub_->start() : nullptr;
}

Value Deoptimizer::exit(Code& code, const ExitSite& site, SavedRegisters& registers) {
  const GuardRecord& guard = code.exits.guards[static_cast<uint32_t>(read(site.locations[0], Rep::Int32, registers))];
  const ExitRecipe& recipe = code.exits.exits[guard.exit];
  Resumption how = Resumption::At;
  Value result;
  bool has_failed = false;
  if (std::exchange(registry_.invalidated_return.is_pending, 0)) {
    result = registry_.invalidated_return.result;
    if (recipe.frames.back().frame.is_in_call) how = result.is_thrown() ? Resumption::Throw : Resumption::After;
    report(code, guard, ExitReason::Invalidated);
  } else if (guard.reason == ExitReason::Thrown) {
    if (!learn_from_exception(code, recipe)) return Value::thrown();
    how = Resumption::Throw;
    report(code, guard, guard.reason);
  } else if (guard.reason == ExitReason::Hot) {
    // A loop makes its request when the interpreter gets to its JumpLoop.
    if (recipe.frames.back().frame.origin.offset == 0) rt_.compiler->function_is_warm(code.sample);
  } else {
    report(code, guard, guard.reason);
    learn_from_failure(code, guard);
    has_failed = true;
  }

  const FrameRebuilder rebuilder(rt_, code, recipe, site, registers);
  if (guard.reason != ExitReason::Hot) report_frames(rt_, recipe, rebuilder.frames());
  const uint32_t nesting = code.loop_header ? 1 : 0;
  nested_loop_exits_ += nesting;
  result =
      interpreter::resume(rt_, rebuilder.frames(), how, result, has_failed ? retry_guess(rt_, code, guard) : nullptr);
  nested_loop_exits_ -= nesting;
  return result;
}

void Deoptimizer::learn_from_failure(Code& code, const GuardRecord& guard) {
  if (guard.reason == ExitReason::Stress) {
    stress_countdown = static_cast<int32_t>(rt_.options.stress_deopt);
    return;
  }
  Failures& failures = FunctionRecord::of(code.functions[guard.origin.inlining]).failures[guard.origin.offset];
  if (guard.was_hoisted) {
    // The instruction itself may never have met the value that failed.
    if (!std::exchange(failures.forbids_hoisting, true)) ++FunctionRecord::of(code.function()).hoisting_failures;
  } else {
    failures.reasons |= 1U << static_cast<int>(guard.reason);
    if (code.serial > failures.known_since) {
      ++failures.count;
      failures.known_since = serial_;
    }
  }
  registry_.discard(code);
}

bool Deoptimizer::learn_from_exception(Code& code, const ExitRecipe& recipe) {
  for (const FrameRecipe& frame : std::views::reverse(recipe.frames)) {
    FunctionInfo* function = code.functions[frame.frame.origin.inlining];
    if (!function->code->find_handler(frame.frame.origin.offset)) continue;
    FunctionRecord::of(function).catches = true;
    registry_.discard(code);
    return true;
  }
  return false;
}

void Deoptimizer::report(const Code& code, const GuardRecord& guard, ExitReason reason) const {
  rt_.events().report([&] {
    event::Deoptimized event{
        {}, code.tier, name_of(reason), code.serial, {guard.origin.inlining, guard.origin.offset}, guard.was_hoisted};
    for (const FrameSummary& frame : code.frames_at(guard.origin))
      event.frames.push_back(frame.function->place_of(frame.offset));
    return event;
  });
}

}  // namespace shoal::jit
