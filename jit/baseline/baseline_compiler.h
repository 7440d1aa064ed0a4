// Each instruction becomes a fast path, and a call of the interpreter's own handler (a "step") for everything else.
//
// The feedback so far picks which fast paths are worth their size, and a type that it already holds need not be
// recorded again. Nothing else relies on it: caches are read as data, each time. Slow paths go in separate sections,
// after the function's main line.
#pragma once

#include <asmjit/x86.h>

#include <functional>
#include <map>

#include "interpreter/steps.h"
#include "jit/baseline/baseline.h"
#include "runtime/function_info.h"
#include "runtime/operators.h"
#include "runtime/runtime.h"

namespace shoal::jit::baseline {

using namespace asmjit::x86;
using asmjit::Label;
using bytecode::Offset;
using bytecode::Register;
namespace op = bytecode::op;

// The accumulator always holds a value, since a step may be called at any point. rcx, rdx, rsi, rdi and r8 to r11 are
// scratch.
inline constexpr Gpq kAcc = rax;
inline constexpr Gpq kFrame = rbx;  // The frame's address plus kFrameBias.
inline constexpr Gpq kFeedback = r13;
inline constexpr Gpq kInt32Tag = r14;  // Also the negated offset of doubles.
inline constexpr Gpq kNotCellMask = r15;

// Lets twice as many registers have one-byte displacements.
inline constexpr int32_t kFrameBias = 128;

class BaselineCompiler : Assembler {
 public:
  BaselineCompiler(asmjit::CodeHolder& holder, Runtime& rt, FunctionInfo& function);

  // Returns the label of each loop's entry. The function's own entry is at offset 0.
  std::map<Offset, Label> compile();

  // If this is set, it gets the start of each stretch of code, with the instruction that it is for.
  std::vector<std::pair<Label, Offset>>* ranges = nullptr;

 private:
#define OP(Name, ...) void visit(const op::Name& instruction);
#include "bytecode/opcodes.def"
#undef OP

  // Code that the function has at most one copy of. Each is called, and keeps the accumulator.
  enum class Stub : uint8_t { Step, FindEntry, Admit, Barrier, ExpectCallee, Count };

  // baseline.cpp
  void emit_prologue();
  void save_registers();
  void load_constants();
  void copy_arguments();
  void emit_epilogue();
  void emit_stubs();
  void call_stub(Stub stub);
  Label label_at(Offset offset);
  Label on_exception();
  void step();
  void save_position();
  void call_function(auto* function) {
    mov(r11, reinterpret_cast<uint64_t>(function));
    call(r11);
  }

  // Emits code out of line, under a new label.
  Label aside(const auto& emit) {
    const Label start = newLabel();
    enter_section(depth_ + 1);
    bind(start);
    begin_range(offset_);
    emit();
    enter_section(depth_ - 1);
    return start;
  }
  void enter_section(size_t depth);
  void begin_range(Offset offset) {
    if (ranges) bind(ranges->emplace_back(newLabel(), offset).first);
  }

  // Emits fast(slow), which jumps to `slow`, with the accumulator untouched, to have a step do the instruction instead.
  void with_slow_path(const auto& fast) {
    const Label done = newLabel();
    fast(aside([&] {
      step();
      jmp(done);
    }));
    bind(done);
  }

  static Mem frame_field(size_t offset) { return qword_ptr(kFrame, static_cast<int32_t>(offset) - kFrameBias); }
  static Mem slot(Register reg) { return frame_field(sizeof(InterpreterFrame) + index_of(reg) * sizeof(Value)); }
  static Mem site_field(auto site, size_t offset, uint32_t size) {
    return ptr(kFeedback, static_cast<int32_t>(site.word * sizeof(uint64_t) + offset), size);
  }
  static Mem kind_of(const Gp& cell) { return byte_ptr(cell, offsetof(Cell, raw_kind)); }
  template <typename Site>
  Site& so_far(typename Site::Operand site) const {
    return function_.feedback_at<Site>(site);
  }

  // arithmetic.cpp
  enum class Side : uint8_t { Left, Right, Result };
  struct Operands;
  void record(bytecode::operand::TypeSite site, Side side, TypeSet type);
  void jump_unless_type(const Gpq& value, TypeSet type, Label otherwise);
  void jump_unless_among(const Gpq& value, TypeSet types, Label otherwise);
  void jump_unless_int32s(const Operands& operands, Label otherwise);
  void load_double(const Operands& operands, Side side, const Xmm& target, Label slow);
  void load_truncated(const Operands& operands, Side side, const Gpq& target, Label slow);
  void box_double(const Xmm& source);
  void emit_arithmetic(BinaryOperator kind, const Operands& operands);
  void emit_int32_arithmetic(BinaryOperator kind, const Operands& operands, Label fails);
  void emit_bitwise(BinaryOperator kind, const Operands& operands);
  void emit_comparison(CondCode condition, const op::TestEqual& instruction);
  void compare_doubles(CondCode condition, const Operands& operands, Label if_true, Label if_false, Label slow);
  void emit_identity(const op::ToNumber& instruction, TypeSet unchanged);

  // control.cpp
  void emit_branch(CondCode condition, const op::JumpIfTrue& instruction);
  void emit_truth_branch(bool jumps_if, const op::JumpIfToBooleanTrue& instruction);
  void count_and_jump(const op::JumpIfTrue& branch, Offset offset);
  void count_fall_through(const op::JumpIfTrue& branch);
  void emit_test(const std::function<CondCode(Label if_true, Label if_false)>& test);
  void materialize(CondCode condition);
  void compare_nullish();
  void emit_call(const auto& instruction, const asmjit::Operand& receiver, const asmjit::Operand& new_target);
  void emit_expect_callee_stub();

  // properties.cpp
  void find_entry(bytecode::operand::PropertySite site, Label slow);
  void jump_unless_applies(Label slow);
  template <typename T>
  void choose(std::span<const T> items, Label slow, const auto& compare, const auto& body);
  void emit_load(Register object, bytecode::operand::PropertySite site,
                 std::initializer_list<CacheEntry::Action> likely);
  void emit_store(const op::StaNamedProperty& instruction);
  void load_element(ElementsKind kind, const Mem& element, Label slow);
  void store_element(ElementsKind kind, const Mem& element, bool may_fill_holes, Label slow);
  void access_element(bytecode::operand::PropertySite site, CacheEntry::Action action,
                      std::span<const ElementsKind> kinds, Label slow,
                      const std::function<void(ElementsKind, Mem)>& access);
  void admit(const Mem& type, FieldType expected, Label slow);
  void write_barrier(const Gpq& owner, const Mem& field);
  void emit_find_entry_stub();
  void emit_admit_stub();
  void emit_barrier_stub();

  // variables.cpp
  Mem context_slot(uint32_t depth, uint32_t index);

  Runtime& rt_;
  FunctionInfo& function_;
  const bytecode::FunctionCode& code_;
  std::vector<asmjit::Section*> sections_;
  size_t depth_ = 0;

  Offset offset_ = 0;  // Of the current instruction.
  Offset next_ = 0;    // Of the first one that has not been compiled.
  std::map<Offset, Label> labels_;
  std::map<Offset, Label> landings_;  // By the offset of the handler.
  Label epilogue_;
  Label stubs_[static_cast<size_t>(Stub::Count)];
};

}  // namespace shoal::jit::baseline
