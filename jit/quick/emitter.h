// Writes x86-64 for a lowered graph whose values have homes. rax, r11, xmm14 and xmm15 belong to the current
// instruction.
//
//   return address | caller's rbp | saved registers | slots | argument list
//                  ^ rbp                                     rsp ^
#pragma once

#include <asmjit/x86.h>

#include <map>

#include "jit/backend.h"
#include "jit/quick/linear_scan.h"

namespace shoal::jit::quick {

namespace x86 = asmjit::x86;

class Emitter {
 public:
  explicit Emitter(const BackendInput& input);

  tl::expected<MachineCode, std::string> run();

 private:
  using Node = ir::Node;
  using Label = asmjit::Label;
  using Operand = asmjit::Operand;

  struct Move {
    Operand to;
    Operand from;
  };

  // emitter.cpp
  std::vector<const ir::Block*> layout() const;
  const ir::Block* skip_empty(const ir::Block* block) const;
  void emit_prologue();
  void emit_epilogue();
  void emit_block(const ir::Block& block, const ir::Block* next);
  void emit_switch(x86::Gp key, std::span<ir::Block* const> cases, Label otherwise);
  std::vector<Move> phi_moves(const ir::Block& block) const;
  void emit_call(const Node* call);
  Label exit_of(const Node* guard);
  void emit_exits();

  // operands.cpp
  x86::Mem slot(int index) const { return x86::qword_ptr(x86::rbp, -8 * (saved_count_ + 1 + index)); }
  // A register, a slot, or the bits of a constant.
  Operand place_of(const Node* value) const;
  x86::Mem pooled(uint64_t bits);
  // As the right operand of an instruction of the value's width. The first may be an immediate.
  Operand source(const Node* value);
  Operand source_in_register_or_memory(const Node* value);
  x86::Gp in_register(const Node* value, x86::Gp scratch);
  x86::Xmm in_register(const Node* value, x86::Xmm scratch);
  // Where to compute the result, without destroying `kept`. Then `finish` takes it home.
  x86::Gp general_result(const Node* node, const Node* kept = nullptr) const;
  x86::Xmm vector_result(const Node* node, const Node* kept = nullptr) const;
  void finish(const Node* node, const Operand& result) { move(place_of(node), result); }
  // Leaves the flags alone.
  void move(const Operand& to, const Operand& from);
  void move_all(std::vector<Move> moves);
  x86::Mem address_of(const Node* access);

  // instructions.cpp
  void emit(const Node* node);
  void jump_if(const Node* condition, bool holds, Label target);
  void jump_on_test(const Node* test, bool holds, Label target);
  void emit_condition(const Node* node);
  void emit_binary(const Node* node, asmjit::InstId instruction, bool commutes);
  void emit_shift(const Node* node, asmjit::InstId instruction);
  void emit_division(const Node* node);
  void emit_select(const Node* node);
  void emit_float(const Node* node, asmjit::InstId instruction);
  void emit_float_extreme(const Node* node);
  void emit_float_unary(const Node* node);
  void emit_load(const Node* node);
  void emit_store(const Node* node);

  // The code from here on is this node's, or nobody's.
  void begin_range(const Node* node) {
    if (input_.maps_code) code_.ranges.push_back(range_from(a_.offset(), node));
  }

  const BackendInput& input_;
  const Selection selection_;
  const Allocation allocation_;
  asmjit::CodeHolder holder_;
  x86::Assembler a_;
  MachineCode code_;
  int saved_count_ = 0;
  Label entry_;
  std::vector<Label> block_labels_;
  std::vector<std::pair<Label, uint32_t>> failed_guards_;
  std::map<uint64_t, Label> pool_;
};

inline x86::Gp sized_like(const ir::Node* value, x86::Gp reg) {
  return value->rep() <= ir::Rep::Int32 ? x86::Gp(reg.r32()) : x86::Gp(reg.r64());
}

}  // namespace shoal::jit::quick
