#include "bytecode/emitter.h"

#include <cstring>

#include "base/arithmetic.h"

namespace shoal::bytecode {

void Emitter::append(const void* instruction, size_t size) {
  const auto* bytes = static_cast<const uint8_t*>(instruction);
  if (code_.positions.empty() || code_.positions.back().position != position_) {
    code_.positions.push_back({offset(), position_});
  }
  code_.instructions.insert(code_.instructions.end(), bytes, bytes + size);
  is_reachable_ = opcode_table()[*bytes].falls_through();
  in_accumulator_.reset();
}

void Emitter::load(Register source) {
  if (in_accumulator_ != source) emit<op::Ldar>(source);
  in_accumulator_ = source;
}

void Emitter::store(Register target) {
  if (in_accumulator_ != target) emit<op::Star>(target);
  in_accumulator_ = target;
}

void Emitter::move(Register source, Register target) {
  if (source != target) emit<op::Mov>(source, target);
}

void Emitter::load_number(double value) {
  if (const std::optional<int32_t> integer = exact_int32(value)) return emit<op::LdaSmi>(*integer);
  emit<op::LdaConstant>(add_constant(value));
}

void Emitter::jump(Opcode opcode, Label& label) {
  if (!is_reachable_) return;
  const std::optional<Register> in_accumulator = in_accumulator_;
  const int32_t previous = std::exchange(label.last_jump_, static_cast<int32_t>(offset()));
  if (opcode == Opcode::Jump) {
    emit<op::Jump>(previous);
  } else if (opcode == Opcode::JumpIfToBooleanTrue || opcode == Opcode::JumpIfToBooleanFalse) {
    emit_as<op::JumpIfToBooleanTrue>(opcode, previous);
  } else {
    emit_as<op::JumpIfTrue>(opcode, previous);
  }
  in_accumulator_ = in_accumulator;
}

Offset Emitter::bind(Label& label) {
  if (!label.is_used()) return offset();
  for (int32_t jump = label.last_jump_; jump != Label::kNone;) {
    uint8_t* target = &code_.instructions[jump + offsetof(op::Jump, target)];
    const int32_t distance = static_cast<int32_t>(offset()) - jump;
    std::memcpy(&jump, target, sizeof jump);
    std::memcpy(target, &distance, sizeof distance);
  }
  return bind_entry();
}

Offset Emitter::bind_entry() {
  is_reachable_ = true;
  in_accumulator_.reset();
  return offset();
}

Offset Emitter::begin_loop() {
  in_accumulator_.reset();
  return offset();
}

void Emitter::jump_back(Offset header) { emit<op::JumpLoop>(static_cast<int32_t>(header - offset())); }

uint32_t Emitter::emit_switch(int32_t first_value) {
  const auto table = static_cast<uint32_t>(code_.jump_tables.size());
  code_.jump_tables.push_back({first_value, {}});
  emit<op::Switch>(table);
  return table;
}

uint32_t Emitter::string_constant(std::u16string_view text) {
  const auto [entry, is_new] = strings_.try_emplace(text);
  if (is_new) entry->second = add_constant(std::u16string(text));
  return entry->second;
}

uint32_t Emitter::add_constant(Constant constant) {
  code_.constants.push_back(std::move(constant));
  return static_cast<uint32_t>(code_.constants.size() - 1);
}

}  // namespace shoal::bytecode
