// The reference in docs/bytecode.md is made from the two tables. With SHOAL_UPDATE_DOCS set, this test rewrites it.
#include <gtest/gtest.h>

#include <fstream>

#include "bytecode/runtime_functions.h"

namespace shoal::bytecode {
namespace {

constexpr std::string_view kHeading = "## Reference\n";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text)
    result += std::string_view("|*_<").find(c) == std::string_view::npos ? std::string{c} : std::string{'\\', c};
  return result;
}

std::string reference() {
  std::string text = "\n| instruction | operands | bytes | meaning |\n| --- | --- | --- | --- |\n";
  for (const OpcodeInfo& opcode : opcode_table()) {
    std::string operands;
    for (const OperandInfo& operand : opcode.operands) {
      const std::string name(operand.name);
      operands += (operands.empty() ? "" : ", ") + (operand.type >= OperandType::TypeSite ? "[" + name + "]" : name);
    }
    text += "| `" + std::string(opcode.name) + "` | " + escaped(operands) + " | " + std::to_string(opcode.size) +
            " | " + escaped(opcode.meaning) + " |\n";
  }
  text += "\n| runtime function | arguments and meaning |\n| --- | --- |\n";
#define RUNTIME(Name, function, meaning) text += "| `" #Name "` | " + escaped(meaning) + " |\n";
#include "bytecode/runtime_functions.def"
#undef RUNTIME
  return text;
}

TEST(Reference, MatchesTheTables) {
  std::ifstream file(SHOAL_BYTECODE_PAGE);
  const std::string page(std::istreambuf_iterator<char>(file), {});
  ASSERT_NE(page.find(kHeading), std::string::npos);
  const std::string expected = page.substr(0, page.find(kHeading) + kHeading.size()) + reference();
  if (std::getenv("SHOAL_UPDATE_DOCS") != nullptr) {
    std::ofstream(SHOAL_BYTECODE_PAGE) << expected;
    GTEST_SKIP() << "rewrote the page instead of checking it";
  }
  EXPECT_EQ(page, expected) << "run this test with SHOAL_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace shoal::bytecode
