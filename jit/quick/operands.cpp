// Getting values to and from their homes.
#include "jit/quick/emitter.h"

namespace shoal::jit::quick {

using asmjit::Imm;
using asmjit::Operand;
using ir::Rep;

namespace {

bool is_vector(const Operand& operand) { return x86::Reg::isXmm(operand); }

bool are_same_place(const Operand& a, const Operand& b) {
  if (a.isReg() && b.isReg()) return a.id() == b.id() && is_vector(a) == is_vector(b);
  return a.isMem() && b.isMem() && a.as<x86::Mem>().offset() == b.as<x86::Mem>().offset() &&
         a.as<x86::Mem>().baseId() == b.as<x86::Mem>().baseId();
}

}  // namespace

Operand Emitter::place_of(const Node* value) const {
  value = Selection::holder_of(value);
  if (value->is_constant()) return Imm(value->integer());
  if (value->is(ir::Op::Reference)) return Imm(input_.graph.reference_of(value).address);
  const Home home = allocation_.home_of(value);
  if (home.reg == kNoRegister) return slot(home.slot);
  return home.reg >= kFirstVector ? Operand(x86::xmm(home.reg - kFirstVector)) : Operand(x86::gpq(home.reg));
}

x86::Mem Emitter::pooled(uint64_t bits) {
  Label& label = pool_[bits];
  if (!label.isValid()) label = a_.newLabel();
  return x86::qword_ptr(label);
}

Operand Emitter::source(const Node* value) {
  const Operand place = place_of(value);
  if (!place.isImm() || value->rep() == Rep::Float64) return source_in_register_or_memory(value);
  const int64_t bits = place.as<Imm>().value();
  return value->rep() <= Rep::Int32 || std::in_range<int32_t>(bits) ? Operand(Imm(static_cast<int32_t>(bits)))
                                                                    : Operand(pooled(bits));
}

Operand Emitter::source_in_register_or_memory(const Node* value) {
  const Operand place = place_of(value);
  if (place.isReg()) return is_vector(place) ? place : Operand(sized_like(value, place.as<x86::Gp>()));
  x86::Mem memory = place.isImm() ? pooled(place.as<Imm>().value()) : place.as<x86::Mem>();
  memory.setSize(value->rep() <= Rep::Int32 ? 4 : 8);
  return memory;
}

x86::Gp Emitter::in_register(const Node* value, x86::Gp scratch) {
  const Operand place = place_of(value);
  if (!place.isReg()) move(scratch, place);
  return sized_like(value, place.isReg() ? place.as<x86::Gp>() : scratch);
}

x86::Xmm Emitter::in_register(const Node* value, x86::Xmm scratch) {
  const Operand place = place_of(value);
  if (!place.isReg()) move(scratch, place);
  return place.isReg() ? place.as<x86::Xmm>() : scratch;
}

x86::Gp Emitter::general_result(const Node* node, const Node* kept) const {
  const Operand home = place_of(node);
  return sized_like(node,
                    home.isReg() && !(kept && are_same_place(home, place_of(kept))) ? home.as<x86::Gp>() : x86::rax);
}

x86::Xmm Emitter::vector_result(const Node* node, const Node* kept) const {
  const Operand home = place_of(node);
  return home.isReg() && !(kept && are_same_place(home, place_of(kept))) ? home.as<x86::Xmm>() : x86::xmm15;
}

void Emitter::move(const Operand& to, const Operand& from) {
  if (are_same_place(to, from)) return;
  const auto whole = [](const Operand& operand) {
    return operand.isReg() && !is_vector(operand) ? Operand(x86::gpq(operand.id())) : operand;
  };
  if (is_vector(to) && is_vector(from)) {
    a_.emit(x86::Inst::kIdMovaps, to, from);
  } else if (is_vector(to) || is_vector(from)) {
    a_.emit(x86::Inst::kIdMovq, whole(to), from.isImm() ? Operand(pooled(from.as<Imm>().value())) : whole(from));
  } else if (to.isMem() && (from.isMem() || (from.isImm() && !from.as<Imm>().isInt32()))) {
    // No general register is sure to be free.
    move(x86::xmm14, from);
    move(to, x86::xmm14);
  } else {
    a_.emit(x86::Inst::kIdMov, whole(to), whole(from));
  }
}

// As if all at once.
void Emitter::move_all(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& move) { return are_same_place(move.to, move.from); });
  while (!moves.empty()) {
    const auto is_still_read = [&](const Operand& place) {
      return std::ranges::any_of(moves, [&](const Move& move) { return are_same_place(move.from, place); });
    };
    const auto ready = std::ranges::find_if(moves, [&](const Move& move) { return !is_still_read(move.to); });
    if (ready != moves.end()) {
      move(ready->to, ready->from);
      moves.erase(ready);
      continue;
    }
    // Only cycles are left.
    const Operand blocked = moves[0].to;
    move(x86::xmm15, blocked);
    for (Move& move : moves) {
      if (are_same_place(move.from, blocked)) move.from = x86::xmm15;
    }
  }
}

// Uses r11, and rax only until it returns.
x86::Mem Emitter::address_of(const Node* access) {
  const ir::Access field = access->access();
  const uint32_t size = size_of(field.type);
  const x86::Gp base = in_register(access->base(), x86::r11);
  const std::optional<int64_t> offset = access->byte_offset();
  if (offset && std::in_range<int32_t>(*offset)) return x86::ptr(base, static_cast<int32_t>(*offset), size);

  const x86::Gp index = base == x86::r11 ? x86::rax : x86::r11;
  a_.emit(x86::Inst::kIdMov, index.r32(), source(access->index()));
  const x86::Mem address = x86::ptr(base, index, std::countr_zero(size), field.offset, size);
  if (index == x86::r11) return address;
  a_.lea(x86::r11, address);
  return x86::ptr(x86::r11, 0, size);
}

}  // namespace shoal::jit::quick
