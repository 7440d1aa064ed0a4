#include <gtest/gtest.h>

#include "ir/parser.h"
#include "ir/printer.h"
#include "ir/verifier.h"

namespace shoal::ir {
namespace {

constexpr std::string_view kHeader = "ir 1\ngraph \"f\"\n";

// "line:column: message" for malformed text, the verifier's message for a malformed graph, else the text printed again.
std::string read(std::string_view text) {
  Graph graph;
  if (const auto parsed = parse(text, graph); !parsed) {
    return std::to_string(parsed.error().line) + ":" + std::to_string(parsed.error().column) + ": " +
           parsed.error().message;
  }
  const auto verdict = verify(graph);
  return verdict ? print(graph) : verdict.error().message;
}

std::string read_body(std::string_view body) { return read(std::string(kHeader) + std::string(body)); }

TEST(Text, PrintsWhatItRead) {
  const std::string text = std::string(kHeader) + R"(stable 7
cell "a \"b\"" : function
b0:
  v0 = Parameter[0] : raw int32 0 to 9
  Switch v0 -> 1=b1, b2
b1:
  s1 = FrameState["f" at 3] r0=#"a \"b\"", acc=#-0.0
  v2 = GuardShape[7 9] #"a \"b\"", s1 else shape hoisted : object
  Goto -> b3
b2:
  Goto -> b3
b3: Merge b1, b2
  v3 = Phi v2, #-1 : int32|object shape 7
  Return v3
)";
  EXPECT_EQ(read(text), text);
}

TEST(Text, TakesAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(read("\xef\xbb\xbfir 1\r\ngraph \"f\"\r\nb0:\r\n  Return #1 ; done\r\n"),
            std::string(kHeader) + "b0:\n  Return #1\n");
}

TEST(Text, LocatesItsErrors) {
  EXPECT_EQ(read("ir 2\n"), "1:4: this release reads IR text up to version 1");
  EXPECT_EQ(read_body("b0:\n  Return v9\n"), "4:10: there is no value 'v9'");
  EXPECT_EQ(read_body("b0:\n  v0 = Frobnicate\n"), "4:8: 'Frobnicate' is not an operation that can stand here");
  EXPECT_EQ(read_body("b0:\n  Goto -> b7\n"), "4:11: there is no block 'b7'");
  EXPECT_EQ(read_body("b0:\n  v0 = Is[thing] #1\n"), "4:11: expected a type");
}

TEST(Verifier, FindsWrongInputs) {
  EXPECT_NE(read_body("b0:\n  Return 1\n").find("wants value:tagged but has the int32"), std::string::npos);
  EXPECT_NE(read_body("b0:\n  v0 = BoxInt32\n  Return v0\n").find("lacks its input"), std::string::npos);
}

TEST(Verifier, FindsAUseOnAPathThatSkipsTheValue) {
  const std::string verdict = read_body(R"(b0:
  c = Parameter[0] : raw bool
  Branch c -> b1, b2
b1:
  x = Load["x" +8] &"p"
  Return x
b2:
  Return x
)");
  EXPECT_NE(verdict.find("may not have been computed"), std::string::npos) << verdict;
}

TEST(Scheduler, TakesWorkOutOfLoopsAndIntoBranches) {
  const std::string text = read_body(R"(b0:
  x = Parameter[0] : raw int32
  late = BoxInt32 x
  Goto -> b1
b1: Loop b0, b2
  i = Phi 0, next
  limit = Mul x, x
  more = Less i, limit
  Branch more -> b2, b3
b2:
  next = Add i, 1
  Goto -> b1
b3:
  Return late
)");
  EXPECT_LT(text.find("Mul"), text.find("Loop"));
  EXPECT_GT(text.find("BoxInt32"), text.find("b3:"));
}

}  // namespace
}  // namespace shoal::ir
