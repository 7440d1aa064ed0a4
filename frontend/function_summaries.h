// What the pre-parser learned of the functions of one script: enough to step over each one when its parent is
// compiled, so that no text is pre-parsed twice.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace shoal::frontend {

struct FunctionSummary {
  uint32_t parameters_begin;
  uint32_t body_end;
  uint32_t first_free_variable;
  uint32_t free_variable_count;
  uint16_t length;
  bool is_strict;
  bool contains_eval;
};

struct FreeVariable {
  uint32_t name : 31;
  uint32_t is_assigned : 1;
};

struct FunctionSummaries {
  std::vector<FunctionSummary> functions;  // In source order.
  std::vector<FreeVariable> free_variables;
  std::u16string name_text;
  std::vector<uint32_t> name_bounds = {0};  // Name i is name_text from bound i to bound i + 1.

  const FunctionSummary* find(uint32_t parameters_begin) const {
    const auto found = std::ranges::lower_bound(functions, parameters_begin, {}, &FunctionSummary::parameters_begin);
    return found != functions.end() && found->parameters_begin == parameters_begin ? &*found : nullptr;
  }
  std::span<const FreeVariable> free_variables_of(const FunctionSummary& function) const {
    return std::span(free_variables).subspan(function.first_free_variable, function.free_variable_count);
  }
  std::u16string_view name_of(FreeVariable variable) const {
    const uint32_t begin = name_bounds[variable.name];
    return std::u16string_view(name_text).substr(begin, name_bounds[variable.name + 1] - begin);
  }
};

}  // namespace shoal::frontend
