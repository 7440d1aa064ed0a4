// Appends instructions to a FunctionCode, and looks after its labels, constants, feedback sites and source positions.
//
// It drops code that nothing can reach, and a load of a register whose value the accumulator already has.
#pragma once

#include <unordered_map>
#include <utility>

#include "bytecode/function_code.h"

namespace shoal::bytecode {

// A place that is jumped to from above.
class Label {
 public:
  bool is_used() const { return last_jump_ != kNone || is_entered_; }

  // For a place that a jump table leads to as well.
  void mark_entered() { is_entered_ = true; }

 private:
  friend class Emitter;
  static constexpr int32_t kNone = -1;

  // Until the label is bound, its jumps form a list through their Target operands.
  int32_t last_jump_ = kNone;
  bool is_entered_ = false;
};

class Emitter {
 public:
  explicit Emitter(FunctionCode& code) : code_(code) {}

  Offset offset() const { return static_cast<Offset>(code_.instructions.size()); }
  bool is_reachable() const { return is_reachable_; }

  // Feedback sites are left out of the operands: each instruction gets new ones.
  template <typename Op, typename... Operands>
  void emit(Operands... operands) {
    emit_as<Op>(Op::kOpcode, operands...);
  }

  // For an opcode that has the same operands as Op.
  template <typename Op, typename... Operands>
  void emit_as(Opcode opcode, Operands... operands) {
    if (!is_reachable_) return;
    Op instruction{opcode, operands...};
    if constexpr (requires { instruction.site; }) instruction.site = new_site<decltype(Op::site)>();
    if constexpr (requires { instruction.counts; }) instruction.counts = new_site<decltype(Op::counts)>();
    if constexpr (requires { instruction.types; }) instruction.types = new_site<decltype(Op::types)>();
    append(&instruction, sizeof instruction);
  }

  void load(Register source);
  void store(Register target);
  void move(Register source, Register target);
  void load_number(double value);
  void load_string(std::u16string_view text) { emit<op::LdaConstant>(string_constant(text)); }

  // The opcode is Jump or a branch.
  void jump(Opcode opcode, Label& label);
  void jump(Label& label) { jump(Opcode::Jump, label); }
  Offset bind(Label& label);

  // A place that a jump table or an exception leads to.
  Offset bind_entry();

  Offset begin_loop();
  void jump_back(Offset header);

  // Returns the index of its table, which starts out empty.
  uint32_t emit_switch(int32_t first_value);

  // For the instructions from here on.
  void set_position(uint32_t position) { position_ = position; }

  // The text must outlive the emitter.
  uint32_t string_constant(std::u16string_view text);
  uint32_t add_constant(Constant constant);

 private:
  template <typename Site>
  Site new_site() {
    const auto type = static_cast<OperandType>(static_cast<int>(OperandType::TypeSite) + Site::kIndex);
    if (type >= OperandType::CallSite) code_.sites_with_cells.push_back({code_.feedback_words, type});
    return {std::exchange(code_.feedback_words, code_.feedback_words + Site::kWords)};
  }
  void append(const void* instruction, size_t size);

  FunctionCode& code_;
  bool is_reachable_ = true;
  std::optional<Register> in_accumulator_;
  uint32_t position_ = 0;
  std::unordered_map<std::u16string_view, uint32_t> strings_;
};

}  // namespace shoal::bytecode
