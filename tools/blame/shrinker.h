// Hierarchical delta debugging (Misherghi and Su, 2006): deletes statements, then what is nested in those that are
// left, for as long as the fault stays.
//
// It knows only brackets, quotes and separators. A cut in the wrong place makes a syntax error, which is not the fault,
// and so is undone like any other.
#pragma once

#include <functional>
#include <string>

namespace shoal::blame {

std::string shrink(std::string program, const std::function<bool(const std::string&)>& still_fails);

}  // namespace shoal::blame
