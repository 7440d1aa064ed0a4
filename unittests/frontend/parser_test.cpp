// The grammar and its early errors. Every case runs through the parser and, inside a function, the pre-parser.
#include <gtest/gtest.h>

#include "base/unicode.h"
#include "frontend/ast_printer.h"
#include "frontend/parse.h"

namespace shoal::frontend {
namespace {

std::optional<SyntaxError> error_in(std::string_view text, Goal goal = Goal::Script, ParseOptions options = {}) {
  const std::u16string source = utf8_to_utf16(text);
  const auto tree = parse({.goal = goal, .source = source}, options);
  return tree ? std::nullopt : std::optional(tree.error());
}

// The message, or "" for none. The parser and the pre-parser must agree on it.
std::string verdict(const std::string& body) {
  const std::string text = "function f() {\n" + body + "\n}";
  const SyntaxError parsed = error_in(text, Goal::Script, {.is_lazy = false}).value_or(SyntaxError());
  const SyntaxError skipped = error_in(text).value_or(SyntaxError());
  EXPECT_EQ(parsed.message, skipped.message) << body;
  EXPECT_EQ(parsed.begin, skipped.begin) << body;
  return parsed.message;
}

std::string tree_of(std::string_view text) {
  const std::u16string source = utf8_to_utf16(text);
  const auto tree = parse({.source = source}, {});
  return tree ? print_ast(*(*tree)->function) : tree.error().message;
}

std::string repeat(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Parser, AcceptsTheGrammarsCorners) {
  for (const char* body : {
           "a = b ? (c) => d : e",
           "async (a, ...[b]) => { await a }; async(a, ...b); async\nx => x",
           "({a = 1, b: [c = 2], ...d} = e); [{a = 1}] = b; for ({a = 1} of b);",
           "[a][0] = 1; [[a].b] = c; [(a), (b.c)] = d; ({__proto__: a, __proto__: b} = c)",
           "x = a / b / c; y = /[/]\\/=/gu; a++ / 2; if (a) /b/.test(c)",
           "`a${`b${{c: 1}.c}`}d`; tag`\\unicode`",
           "a?.[0]?.(1)?.b; a?.5:1",
           "var let, yield, await, async, of, get, static; let\nx; for (async of => 1;;); for (let in a);",
           "for (var a = 1 in b); if (a) function g() {} l: function h() {}",
           "{ function g() {} function g() {} } try {} catch (e) { var e }",
           "class A extends B { #a; static #b() {} get #c() {} set #c(v) {} static {} }",
           "class A { #a; static; get; m() { #a in this } }",
           "0b1_0 + 0o7 + 0xF_Fn + 1_0.5e-3 + .5 + 5. + 017 + 089.5",
           "var \\u0061b, \\u{62}, ünï, 𠮷; a.\\u0063lass",
           "a <!-- comment\n--> another",
           "do ; while (0) a; a\n++\nb",
           "{ using a = b, c = d; } for (using of of); using\nx",
           "f() = 1; import(a, b,)",
       }) {
    EXPECT_EQ(verdict(body), "") << body;
  }
}

TEST(Parser, ReportsEarlyErrors) {
  const std::pair<const char*, const char*> cases[] = {
      {"let a; var a", "Identifier 'a' has already been declared"},
      {"{ { var a } let a }", "Identifier 'a' has already been declared"},
      {"function g(a) { let a }", "Identifier 'a' has already been declared"},
      {"try {} catch ([e]) { var e }", "Identifier 'e' has already been declared"},
      {"const a", "Missing initializer in const declaration"},
      {"({a = 1})", "Invalid shorthand property initializer"},
      {"({__proto__: a, '__proto__': b})", "Duplicate __proto__ fields are not allowed in object literals"},
      {"a + b = c", "Invalid left-hand side in assignment"},
      {"a?.b = c", "Invalid left-hand side in assignment"},
      {"[a + b] = c", "Unexpected token '+'"},
      {"(a, a) => 1", "Duplicate parameter name not allowed in this context"},
      {"(a, b)\n=> 1", "Unexpected token '=>'"},
      {"(a,)", "Unexpected token ')'"},
      {"function eval() { 'use strict' }", "Unexpected 'eval' as a name in strict mode"},
      {"'\\1'; 'use strict'", "Octal escape sequences are not allowed in strict mode"},
      {"function* g(a = yield) {}", "Yield expression not allowed in formal parameter"},
      {"await x", "await is only valid in async functions and the top level bodies of modules"},
      {"a: { continue a }", "Illegal continue statement: 'a' does not denote an iteration statement"},
      {"a: while (1) () => { break a }", "Undefined label 'a'"},
      {"class A { m() { this.#a } }", "Private field '#a' must be declared in an enclosing class"},
      {"class A { constructor() { super() } }", "'super' keyword unexpected here"},
      {"a ?? b || c", "Mixing '?\?' with '&&' or '||' needs parentheses"},
      {"1__0", "Invalid or unexpected token"},
      {"v\\u0061r a", "Keyword must not contain escaped characters"},
      {"@decorated class A {}", "Decorators are not supported"},
      {"import.source(a)", "import.source is not supported"},
      {"%DebugPrint(a)", "Unexpected token '%'"},
  };
  for (const auto& [body, message] : cases) EXPECT_EQ(verdict(body), message) << body;
}

TEST(Parser, PrintsPrecedence) {
  EXPECT_EQ(tree_of("a = 1 + 2 * -b.c"), R"(FunctionLiteral script
  ExpressionStatement
    Assignment =
      Identifier a (global)
      Binary +
        NumberLiteral 1
        Binary *
          NumberLiteral 2
          Unary -
            Member c
              Identifier b (global)
)");
}

TEST(Parser, SaysWhyAScriptFailed) {
  using enum SyntaxError::Cause;
  EXPECT_EQ(error_in("import a from 'a'")->cause, ModuleSyntax);
  EXPECT_EQ(error_in("if (a) {")->cause, UnexpectedEnd);
  EXPECT_EQ(error_in("`text")->cause, UnexpectedEnd);
  EXPECT_EQ(error_in("a b")->cause, Grammar);
}

TEST(Parser, AsksTheCallerAboutRegularExpressions) {
  const auto refuse = [](std::u16string_view pattern, std::u16string_view flags) {
    return std::optional(utf16_to_utf8(pattern) + " with " + utf16_to_utf8(flags));
  };
  EXPECT_EQ(error_in("() => /a/g", Goal::Script, {.validate_regexp = refuse})->message, "a with g");
}

TEST(Parser, RefusesDeepNesting) {
  const ParseOptions options{.stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - (256 << 10)};
  for (const char* opening :
       {"(", "[", "{", "({a:", "!", "new ", "a=>", "a**", "function f(){", "if(a)", "`${", "(class extends "}) {
    EXPECT_EQ(error_in(repeat(opening, 100'000), Goal::Script, options)->cause, SyntaxError::Cause::NestingTooDeep)
        << opening;
  }
  EXPECT_EQ(error_in("let " + repeat("[", 100'000), Goal::Script, options)->cause, SyntaxError::Cause::NestingTooDeep);
}

// If each level were read twice, these would never end.
TEST(Parser, RereadsNestedArrowsAndPatternsOnlyOnce) {
  EXPECT_EQ(verdict(repeat("(a = ", 100) + "0" + repeat(") => 0", 100)), "");
  EXPECT_EQ(verdict(repeat("[a = ", 100) + "0" + repeat("] = b", 100)), "");
  EXPECT_EQ(verdict(repeat("[[a = ", 100) + "0" + repeat("]] = b", 100)), "");
  EXPECT_EQ(verdict(repeat("for ([a = () => {", 100) + repeat("}] of b);", 100)), "");
}

TEST(Parser, ListsAModulesImportsAndExports) {
  const std::u16string source =
      u"import a, {b as c} from 'x'; import j from 'x' with {type: 'json'}; export * from 'y'; export {c as 'd'};"
      u"export let e = await 1; export default function () {}";
  const auto tree = parse({.goal = Goal::Module, .source = source}, {});
  ASSERT_TRUE(tree);
  const ModuleDescription& module = *(*tree)->module;
  EXPECT_EQ(module.requests.size(), 3);
  EXPECT_EQ(module.imports.size(), 3);
  EXPECT_EQ(module.star_exports, std::vector<uint32_t>{2});
  ASSERT_EQ(module.indirect_exports.size(), 1);
  EXPECT_TRUE(module.indirect_exports[0].source.name == u"b");
  ASSERT_EQ(module.local_exports.size(), 2);
  EXPECT_TRUE(module.local_exports[1].name == u"default");
  EXPECT_TRUE(module.has_top_level_await);
  EXPECT_EQ(error_in("export {missing}", Goal::Module)->message, "Export 'missing' is not defined in module");
}

TEST(SyntaxError, ShowsItsLineAndColumn) {
  const std::u16string source = u"#!/bin/shoal\r\nlet a;\r\n\tlet b = 1 two;\r\n";
  const auto outcome = parse({.source = source}, {});
  ASSERT_FALSE(outcome);
  const SyntaxError& error = outcome.error();
  EXPECT_EQ(show_source("a.js", source, error.begin, error.end), "a.js:3:12\n\tlet b = 1 two;\n\t          ^^^\n");
}

}  // namespace
}  // namespace shoal::frontend
