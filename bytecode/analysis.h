// The control flow of a function's bytecode: its loops, and which registers are live where.
#pragma once

#include <vector>

#include "base/bit_set.h"
#include "bytecode/function_code.h"

namespace shoal::bytecode {

struct Loop {
  Offset header;
  Offset end;       // The offset after its JumpLoop.
  BitSet assigned;  // The registers that the loop writes.
  bool resumes;     // A generator comes back into it.

  bool contains(Offset offset) const { return header <= offset && offset < end; }
};

// In every set, the bit after the last register stands for the accumulator.
class Analysis {
 public:
  explicit Analysis(const FunctionCode& code);

  uint32_t accumulator() const { return code_.register_count; }

  // What the instruction at offset, or anything after it, may read before writing it.
  BitSet live_before(Offset offset) const;

  uint32_t instruction_count() const { return instruction_count_; }
  bool has_opcode(Opcode opcode) const { return opcodes_.contains(static_cast<size_t>(opcode)); }

  // Sorted by header; of two with one header, the outer comes first.
  std::span<const Loop> loops() const { return loops_; }

 private:
  struct Block {
    std::vector<Offset> instructions;
    BitSet live_in;
  };

  void find_blocks_and_loops();
  size_t block_at(Offset offset) const;
  BitSet live_in_block(const Block& block, Offset from) const;

  const FunctionCode& code_;
  uint32_t instruction_count_ = 0;
  BitSet opcodes_{opcode_table().size()};
  std::vector<Block> blocks_;
  std::vector<Loop> loops_;
};

}  // namespace shoal::bytecode
