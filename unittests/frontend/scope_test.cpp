// Where variables live, and what is known of them.
#include <gtest/gtest.h>

#include "base/unicode.h"
#include "frontend/ast_printer.h"
#include "frontend/parse.h"

namespace shoal::frontend {
namespace {

const FunctionLiteral& first_function(const SyntaxTree& tree) {
  return *tree.function->scope->first_function->function;
}

// What the printer says of the last `x` in the function's own text.
std::string last_use(const FunctionLiteral& function) {
  const std::string text = print_ast(function);
  const size_t begin = text.rfind("Identifier x ") + std::strlen("Identifier x ");
  return text.substr(begin, text.find('\n', begin) - begin);
}

// The answer must not depend on whether the function and its inner ones were skipped.
std::string x_in(const std::string& body) {
  const std::u16string source = utf8_to_utf16("function f(p) {" + body + "}");
  const auto eager = parse({.source = source}, {.is_lazy = false});
  const auto lazy = parse({.source = source}, {});
  const FunctionLiteral& skipped = first_function(**lazy);
  EXPECT_EQ(skipped.scope, nullptr);
  const auto later = parse(
      {.goal = Goal::SkippedFunction, .source = source, .header = skipped.header, .summaries = (*lazy)->summaries}, {});
  EXPECT_EQ(last_use(first_function(**eager)), last_use(*(*later)->function)) << body;
  return last_use(*(*later)->function);
}

TEST(Scopes, OnlyCapturedVariablesLeaveRegisters) {
  EXPECT_EQ(x_in("let x = 1; x"), "(register)");
  EXPECT_EQ(x_in("let x = 1; (function (x) { x }); x => x; x"), "(register)");
  EXPECT_EQ(x_in("let x = 1; function g() { function h() { x } } x"), "(slot 0, immutable)");
  EXPECT_EQ(x_in("{ let x } x"), "(global)");
}

TEST(Scopes, AnyAssignmentMakesASlotMutable) {
  EXPECT_EQ(x_in("let x = 1; () => () => x++; x"), "(slot 0)");
  EXPECT_EQ(x_in("let x = 1; () => { [{x}] = q }; x"), "(slot 0)");
  EXPECT_EQ(x_in("let x = 1; () => { for (x of q); }; x"), "(slot 0)");
  EXPECT_EQ(x_in("'use strict'; let x = 1; () => eval(p); x"), "(slot 1)");
}

TEST(Scopes, AVarThatIsStoredOnceIsImmutable) {
  EXPECT_EQ(x_in("var x = 1; () => x; x"), "(slot 0, immutable)");
  EXPECT_EQ(x_in("if (p) var x = 1; () => x; x"), "(slot 0, immutable) checked");
  EXPECT_EQ(x_in("var x = 1; var x = 2; () => x; x"), "(slot 0)");
  EXPECT_EQ(x_in("while (p) var x = 1; () => x; x"), "(slot 0) checked");
  EXPECT_EQ(x_in("var x = 1; function x() {} () => x; x"), "(slot 0)");
}

TEST(Scopes, DeadZoneChecksRemainOnlyWhereNeeded) {
  EXPECT_EQ(x_in("let x = x"), "(register) checked");
  EXPECT_EQ(x_in("for (let x of x);"), "(register) checked");
  EXPECT_EQ(x_in("for (let x of p) x"), "(register)");
  EXPECT_EQ(x_in("switch (p) { case 0: let x; x }"), "(register)");
  EXPECT_EQ(x_in("switch (p) { case 0: let x; case 1: x }"), "(register) checked");
}

TEST(Scopes, AClosureMadeAfterTheDeclarationNeedsNoCheck) {
  const std::u16string source = u"(function () { let x; function hoisted() { x } return () => x })";
  const auto tree = parse({.source = source}, {});
  const auto& outer = (*tree)->function->body[0]->as<ExpressionStatement>().expression->as<FunctionLiteral>();
  ASSERT_NE(outer.scope, nullptr) << "a function in parentheses is parsed at once";
  const auto scope = ScopeDescriber().describe(outer.scope);
  const auto use_in = [&](const FunctionLiteral& inner) {
    return last_use(
        *(*parse({.goal = Goal::SkippedFunction, .source = source, .header = inner.header, .outer_scope = scope.get()},
                 {}))
             ->function);
  };
  EXPECT_EQ(use_in(*outer.scope->first_function->function), "(slot 0, immutable) checked");
  EXPECT_EQ(use_in(outer.body[2]->as<Return>().value->as<FunctionLiteral>()), "(slot 0, immutable)");
}

TEST(Scopes, ASummaryStandsInForTheText) {
  std::u16string source = u"function f() { let x; function g() { x = 1 } x }";
  const auto first = parse({.source = source}, {});
  source.replace(source.find(u"x = 1"), 5, u"#####");
  const auto second = parse({.goal = Goal::SkippedFunction,
                             .source = source,
                             .header = first_function(**first).header,
                             .summaries = (*first)->summaries},
                            {});
  ASSERT_TRUE(second);
  EXPECT_EQ(last_use(*(*second)->function), "(slot 0)");
}

}  // namespace
}  // namespace shoal::frontend
