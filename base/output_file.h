// Files that Shoal writes for its user. An old one is only ever replaced by a whole new one. Errors are messages.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace shoal {

// Changes nothing. It is for the start of a run, so that a bad name does not come to light only at its end.
tl::expected<void, std::string> check_writable(const std::string& path);

tl::expected<void, std::string> write_whole(const std::string& path, std::string_view bytes);

}  // namespace shoal
