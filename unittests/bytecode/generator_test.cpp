#include <algorithm>

#include "bytecode/analysis.h"
#include "bytecode/printer.h"
#include "unittests/bytecode/compile.h"

namespace shoal::bytecode {
namespace {

// The instructions of the script's first function.
std::string listing(std::u16string_view source) {
  const auto script = compile(source);
  const FunctionCode& code = *script->code->functions[0]->code;
  std::string text;
  for_each_instruction(code.instructions,
                       [&](Instruction instruction) { text += print_instruction(code, instruction) + "; "; });
  return text;
}

TEST(Generator, UsesVariablesInTheirRegisters) {
  EXPECT_EQ(listing(u"function f(a, b) { return a.x + b * 2 }"),
            "LdaNamedProperty a0, \"x\", [0]; Star r0; Ldar a1; MulSmi 2, [8]; Add r0, [9]; Return; ");
  EXPECT_EQ(listing(u"function f(g, a, b) { return g(a, b) }"), "CallUndefinedReceiver a0, (a1-a2), [0]; Return; ");
}

TEST(Generator, CopiesAnOperandThatALaterOneAssigns) {
  EXPECT_EQ(listing(u"function f(a) { return a + (a = 1) }"), "Mov a0, r0; LdaSmi 1; Star a0; Add r0, [0]; Return; ");
}

TEST(Generator, DropsDeadCodeAndRedundantLoads) {
  EXPECT_EQ(listing(u"function f() { let a = 1; return a; f() }"), "LdaSmi 1; Star r0; Return; ");
}

TEST(Generator, GivesASkippedFunctionTheSameCode) {
  const std::u16string_view source =
      u"(function () { let a = 1, b = 2; return function g(c) { b++; return () => a + c } })";
  const auto eager = compile(source);
  const auto lazy = compile(source, frontend::Goal::Script, true);
  const FunctionDescription& skipped = *lazy->code->functions[0]->code->functions[0];
  ASSERT_EQ(skipped.code, nullptr);
  EXPECT_EQ(print_bytecode(skipped, **compile_skipped(skipped, source, {}, {})),
            print_bytecode(skipped, *eager->code->functions[0]->code->functions[0]->code));
}

TEST(Generator, RefusesAFunctionWithTooManyRegisters) {
  std::u16string source = u"(function () { let v";
  for (char16_t i = 0; i < 20'000; ++i) {
    for (const char16_t first : {u'a', u'b', u'c', u'd'}) source += {u',', first, static_cast<char16_t>(0x4e00 + i)};
  }
  source += u"})";
  const auto result = generate(**frontend::parse({.source = source}, {}), {});
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().message, "Function has too many variables and temporary values (only 65535 allowed)");
}

// The first two promises in opcodes.def.
void check_structure(const FunctionCode& code) {
  const Analysis analysis(code);
  const auto check_edge = [&](Offset from, Offset to) {
    EXPECT_GT(to, from);
    EXPECT_LT(to, code.instructions.size());
    for (const Loop& loop : analysis.loops()) {
      EXPECT_TRUE(loop.contains(from) || !loop.contains(to) || to == loop.header) << from << " enters a loop at " << to;
    }
  };
  for_each_instruction(code.instructions, [&](Instruction instruction) {
    if (instruction.opcode() == Opcode::Switch) {
      for (const Offset target : code.jump_tables[instruction.as<op::Switch>().table].targets)
        check_edge(instruction.offset(), target);
    } else if (instruction.opcode() != Opcode::JumpLoop &&
               (instruction.info().flow == Flow::Jump || instruction.info().flow == Flow::Branch)) {
      check_edge(instruction.offset(), instruction.offset() + instruction.as<op::Jump>().target);
    }
  });
  for (const Handler& handler : code.handlers) {
    EXPECT_GE(handler.target, handler.end);
    check_edge(handler.begin, handler.target);
  }
}

TEST(Generator, KeepsControlFlowStructured) {
  size_t loops = 0;
  for_each_function(*compile(kEveryConstruct, frontend::Goal::Module), [&](const FunctionDescription& function) {
    check_structure(*function.code);
    loops += Analysis(*function.code).loops().size();
  });
  EXPECT_GE(loops, 7);
}

}  // namespace
}  // namespace shoal::bytecode
