// Shared by the tests of this folder.
#pragma once

#include <gtest/gtest.h>

#include "bytecode/generate.h"

namespace shoal::bytecode {

inline std::shared_ptr<FunctionDescription> compile(std::u16string_view source,
                                                    frontend::Goal goal = frontend::Goal::Script,
                                                    bool is_lazy = false) {
  const auto tree = frontend::parse({.goal = goal, .source = source}, {.is_lazy = is_lazy});
  SHOAL_CHECK(tree.has_value());
  return *generate(**tree, {});
}

// Visits a function and all the inner ones that have code.
void for_each_function(const FunctionDescription& function, const auto& visit) {
  if (function.code == nullptr) return;
  visit(function);
  for (const auto& inner : function.code->functions) for_each_function(*inner, visit);
}

inline constexpr std::u16string_view kEveryConstruct =
    uR"(
  import a, * as b from 'a';
  export * from 'b' with {type: 'json'};
  export class C extends a { #x = 1n; static { b`${1}\u` } get #y() { return super.y } [a] = () => this.#y }
  export async function* f({p, ...q}, [r, ...s] = []) {
    outer: for await (const t of p) {
      for (const u of t) {
        try {
          await using v = yield* u;
          for (let w in v) switch (w) { case 1: continue outer; case 2: break outer; case 3: return; case 4: yield () => w }
        } catch ({message}) {
          do eval(message?.(...q)); while (await r);
        } finally {
          while (s) if (yield) continue outer;
        }
      }
    }
  }
)";

}  // namespace shoal::bytecode
