// Saved feedback as JSON. docs/experiments.md describes the format.
#pragma once

#include "base/result.h"
#include "jit/saved_feedback.h"

namespace shoal::shell {

std::string print_feedback_file(const std::vector<jit::SavedFunction>& functions);
// The error says what is wrong, and where.
tl::expected<std::vector<jit::SavedFunction>, std::string> parse_feedback_file(std::string_view text);

}  // namespace shoal::shell
