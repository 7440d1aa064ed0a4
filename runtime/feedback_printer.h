// What the interpreter has recorded, as text: what --print-feedback shows.
#pragma once

#include <string>

#include "base/listings.h"

namespace shoal {

class Runtime;
struct FunctionInfo;

// Each instruction that has a site, with the site's contents. The function must be compiled.
std::vector<listing::Feedback> list_feedback(FunctionInfo& function);
std::string print_feedback(FunctionInfo& function);

// The same for each function that has run and passes the filter. Needs Options::print_feedback.
std::string print_all_feedback(Runtime& rt);

}  // namespace shoal
