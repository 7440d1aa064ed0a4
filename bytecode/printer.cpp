#include "bytecode/printer.h"

#include <fmt/core.h>

#include "base/number_conversion.h"
#include "base/unicode.h"
#include "bytecode/runtime_functions.h"
#include "frontend/ast_printer.h"
#include "frontend/scope_description.h"

namespace shoal::bytecode {
namespace {

std::string print_range(const FunctionCode& code, RegisterRange range) {
  if (range.count == 0) return "()";
  if (range.count == 1) return fmt::format("({})", print_register(code, range.first));
  return fmt::format("({}-{})", print_register(code, range.first), print_register(code, range[range.count - 1]));
}

std::string print_constant(const Constant& constant) {
  constexpr size_t kLongest = 60;
  if (const auto* number = std::get_if<double>(&constant)) return *number == 0 ? "-0" : number_to_string(*number);
  if (const auto* text = std::get_if<std::u16string>(&constant)) {
    return frontend::quote(std::u16string_view(*text).substr(0, kLongest)) + (text->size() > kLongest ? "..." : "");
  }
  if (const auto* bigint = std::get_if<BigIntConstant>(&constant)) {
    const int radix = bigint->radix;
    return fmt::format("{}{}n", radix == 16 ? "0x" : radix == 8 ? "0o" : radix == 2 ? "0b" : "", bigint->digits);
  }
  return std::holds_alternative<IteratorSymbol>(constant) ? "Symbol.iterator" : "<template>";
}

std::string print_table(const JumpTable& table) {
  std::string text;
  int32_t value = table.first_value;
  for (const Offset target : table.targets) text += fmt::format("{}{}: @{}", text.empty() ? "" : ", ", value++, target);
  return "{" + text + "}";
}

std::string print_operand(const FunctionCode& code, Instruction instruction, const OperandInfo& operand) {
  constexpr const char* kTypeNames[] = {"undefined", "object", "boolean", "number",
                                        "string",    "symbol", "bigint",  "function"};
  const auto word = [&] { return instruction.read<uint32_t>(operand); };
  switch (operand.type) {
    case OperandType::In:
    case OperandType::Out:
    case OperandType::InOut:
      return print_register(code, instruction.read<Register>(operand));
    case OperandType::InRange:
    case OperandType::OutRange:
      return print_range(code, instruction.read<RegisterRange>(operand));
    case OperandType::Immediate:
      return std::to_string(instruction.read<operand::Immediate>(operand));
    case OperandType::Index:
      return std::to_string(instruction.read<operand::Index>(operand));
    case OperandType::Slot:
      return std::to_string(word());
    case OperandType::Constant:
      if (instruction.opcode() == Opcode::CreateObjectLiteral) {
        std::string names;
        for (uint32_t i = 0; i < instruction.as<op::CreateObjectLiteral>().values.count; ++i) {
          names += (i == 0 ? "" : ", ") + print_constant(code.constants[word() + i]);
        }
        return "{" + names + "}";
      }
      return print_constant(code.constants[word()]);
    case OperandType::Scope:
      return fmt::format("<{} slots>", code.scopes[word()]->slot_count);
    case OperandType::Function:
      return code.functions[word()]->display_name();
    case OperandType::JumpTable:
      return print_table(code.jump_tables[word()]);
    case OperandType::Target:
      return fmt::format("@{}", instruction.offset() + word());
    case OperandType::TypeName:
      return kTypeNames[static_cast<size_t>(instruction.read<TypeName>(operand))];
    case OperandType::RuntimeFunction:
      return std::string(name_of(instruction.read<RuntimeFunction>(operand)));
    case OperandType::TypeSite:
    case OperandType::BranchSite:
    case OperandType::LoopSite:
    case OperandType::CallSite:
    case OperandType::ConstructSite:
    case OperandType::PropertySite:
    case OperandType::GlobalSite:
    case OperandType::LiteralSite:
      return fmt::format("[{}]", word());
  }
  SHOAL_UNREACHABLE();
}

// The trimmed line around a position, or a part of it if it is long.
std::u16string_view line_around(std::u16string_view source, size_t position) {
  constexpr size_t kReach = 100;
  size_t begin = std::min(position, source.size());
  size_t end = begin;
  while (begin > 0 && position - begin < kReach && !is_line_terminator(source[begin - 1])) --begin;
  while (end < source.size() && end - position < kReach && !is_line_terminator(source[end])) ++end;
  while (begin < end && is_whitespace(source[begin])) ++begin;
  return source.substr(begin, end - begin);
}

}  // namespace

std::string print_register(const FunctionCode& code, Register reg) {
  constexpr const char* kFixed[] = {"<callee>", "<new.target>", "<context>", "<this>"};
  if (reg < Register::FirstParameter) return kFixed[index_of(reg)];
  const uint32_t index = index_of(reg) - index_of(Register::FirstParameter);
  return index < code.parameter_count ? fmt::format("a{}", index) : fmt::format("r{}", index - code.parameter_count);
}

std::string print_instruction(const FunctionCode& code, Instruction instruction) {
  std::string text(instruction.info().name);
  const char* separator = " ";
  for (const OperandInfo& operand : instruction.info().operands) {
    text += std::exchange(separator, ", ") + print_operand(code, instruction, operand);
  }
  return text;
}

std::string print_bytecode(const FunctionDescription& function, const FunctionCode& code, std::u16string_view source) {
  std::string text = fmt::format("bytecode of {} (parameters: {}, registers: {}, bytes: {})\n", function.display_name(),
                                 code.parameter_count, code.register_count - index_of(parameter(code.parameter_count)),
                                 code.instructions.size());
  std::u16string_view shown;
  for_each_instruction(code.instructions, [&](Instruction instruction) {
    const std::u16string_view line = line_around(source, code.position_at(instruction.offset()));
    const bool overlaps = !shown.empty() && line.data() < shown.end() && shown.data() < line.end();
    if (!line.empty() && !overlaps) text += fmt::format("        // {}\n", utf16_to_utf8(shown = line));
    text += fmt::format("{:6}  {}\n", instruction.offset(), print_instruction(code, instruction));
  });
  for (const Handler& handler : code.handlers) {
    text += fmt::format("  exceptions in [{}, {}) go to @{}\n", handler.begin, handler.end, handler.target);
  }
  return text;
}

}  // namespace shoal::bytecode
