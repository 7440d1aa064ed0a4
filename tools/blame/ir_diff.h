#pragma once

#include <string>

namespace shoal::blame {

// The lines in which two IR texts differ, marked - and +, with a few around them. One new node renumbers all that
// follow it, so lines that differ only in numbers of values and blocks count as the same, unless nothing else differs.
std::string diff_ir(std::string_view before, std::string_view after);

}  // namespace shoal::blame
