#include "jit/x64/disassembler.h"

#include <Zydis/Zydis.h>

extern "C" [[gnu::visibility("default")]] void shoal_disassemble(
    std::span<const uint8_t> code, std::vector<shoal::jit::MachineInstruction>& instructions) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisFormatter formatter;
  ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, 4);

  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  for (uint32_t offset = 0; ZYAN_SUCCESS(
           ZydisDecoderDecodeFull(&decoder, code.data() + offset, code.size() - offset, &instruction, operands));
       offset += instruction.length) {
    char line[256];
    ZydisFormatterFormatInstruction(&formatter, &instruction, operands, instruction.operand_count_visible, line,
                                    sizeof line, offset, nullptr);
    instructions.push_back({offset, line});
  }
}
