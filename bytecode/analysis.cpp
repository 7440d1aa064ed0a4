#include "bytecode/analysis.h"

#include <algorithm>
#include <ranges>

namespace shoal::bytecode {
namespace {

template <typename Visit>
void for_each_target(const FunctionCode& code, Instruction instruction, Visit visit) {
  for (const OperandInfo& operand : instruction.info().operands) {
    if (operand.type == OperandType::Target) {
      visit(instruction.offset() + instruction.read<operand::Target>(operand));
    } else if (operand.type == OperandType::JumpTable) {
      for (const Offset target : code.jump_tables[instruction.read<operand::JumpTable>(operand)].targets) visit(target);
    }
  }
}

enum class Access : uint8_t { Read, Write };

template <typename Visit>
void for_each_access(const FunctionCode& code, Instruction instruction, Access access, Visit visit) {
  const bool reads = access == Access::Read;
  const OpcodeInfo& info = instruction.info();
  if (reads ? info.reads_accumulator() : info.writes_accumulator()) visit(code.register_count);
  for (const OperandInfo& operand : info.operands) {
    if (operand.type == OperandType::InOut || operand.type == (reads ? OperandType::In : OperandType::Out)) {
      visit(index_of(instruction.read<Register>(operand)));
    } else if (operand.type == (reads ? OperandType::InRange : OperandType::OutRange)) {
      const auto range = instruction.read<RegisterRange>(operand);
      for (uint32_t i = 0; i < range.count; ++i) visit(index_of(range[i]));
    }
  }
  // The context register is the one operand that is never spelled out.
  switch (instruction.opcode()) {
    case Opcode::PushContext:
    case Opcode::PopContext:
    case Opcode::CloneContext:
      visit(index_of(Register::Context));
      break;
    case Opcode::LdaContextSlot:
    case Opcode::LdaImmutableContextSlot:
    case Opcode::StaContextSlot:
    case Opcode::CreateClosure:
      if (reads) visit(index_of(Register::Context));
      break;
    default:
      break;
  }
}

}  // namespace

Analysis::Analysis(const FunctionCode& code) : code_(code) {
  find_blocks_and_loops();
  for (bool changed = true; changed;) {
    changed = false;
    for (Block& block : std::views::reverse(blocks_)) {
      changed |= block.live_in.add_all(live_in_block(block, block.instructions.front()));
    }
  }
}

void Analysis::find_blocks_and_loops() {
  const uint32_t bits = code_.register_count + 1;
  BitSet starts(code_.instructions.size() + 1);
  starts.add(0);
  for (const Handler& handler : code_.handlers) {
    for (const Offset edge : {handler.begin, handler.end, handler.target}) starts.add(edge);
  }
  for_each_instruction(code_.instructions, [&](Instruction instruction) {
    ++instruction_count_;
    opcodes_.add(static_cast<size_t>(instruction.opcode()));
    if (instruction.info().flow == Flow::Next) return;
    starts.add(instruction.next());
    for_each_target(code_, instruction, [&](Offset target) {
      starts.add(target);
      if (instruction.opcode() == Opcode::JumpLoop) loops_.push_back({target, instruction.next(), BitSet(bits), false});
    });
  });
  std::ranges::sort(
      loops_, [](const Loop& a, const Loop& b) { return a.header != b.header ? a.header < b.header : a.end > b.end; });

  std::vector<Loop*> open;
  auto next_loop = loops_.begin();
  for_each_instruction(code_.instructions, [&](Instruction instruction) {
    if (starts.contains(instruction.offset())) blocks_.push_back({{}, BitSet(bits)});
    blocks_.back().instructions.push_back(instruction.offset());

    while (!open.empty() && !open.back()->contains(instruction.offset())) open.pop_back();
    for (; next_loop != loops_.end() && next_loop->header == instruction.offset(); ++next_loop) {
      open.push_back(&*next_loop);
    }
    for (Loop* loop : open) loop->resumes |= instruction.opcode() == Opcode::ResumeGenerator;
    for_each_access(code_, instruction, Access::Write, [&](uint32_t bit) {
      for (Loop* loop : open) loop->assigned.add(bit);
    });
  });
}

size_t Analysis::block_at(Offset offset) const {
  const auto start = [](const Block& block) { return block.instructions.front(); };
  return std::ranges::upper_bound(blocks_, offset, {}, start) - blocks_.begin() - 1;
}

BitSet Analysis::live_in_block(const Block& block, Offset from) const {
  BitSet live(code_.register_count + 1);
  const Instruction last(code_.instructions, block.instructions.back());
  for_each_target(code_, last, [&](Offset target) { live.add_all(blocks_[block_at(target)].live_in); });
  if (last.info().falls_through() && &block != &blocks_.back()) live.add_all((&block + 1)->live_in);

  // Any instruction may throw, so what the handler reads is live throughout. The handler's accumulator is its own.
  BitSet live_in_handler(code_.register_count + 1);
  if (const Handler* handler = code_.find_handler(from)) {
    live_in_handler = blocks_[block_at(handler->target)].live_in;
    live_in_handler.remove(accumulator());
  }
  for (auto offset = block.instructions.rbegin(); offset != block.instructions.rend() && *offset >= from; ++offset) {
    const Instruction instruction(code_.instructions, *offset);
    for_each_access(code_, instruction, Access::Write, [&](uint32_t bit) { live.remove(bit); });
    for_each_access(code_, instruction, Access::Read, [&](uint32_t bit) { live.add(bit); });
    live.add_all(live_in_handler);
  }
  return live;
}

BitSet Analysis::live_before(Offset offset) const {
  if (offset >= code_.instructions.size()) return BitSet(code_.register_count + 1);
  const Block& block = blocks_[block_at(offset)];
  return offset == block.instructions.front() ? block.live_in : live_in_block(block, offset);
}

}  // namespace shoal::bytecode
