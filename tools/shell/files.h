// Whole files, and paths as text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/engine.h"

namespace shoal::shell {

// The error is an errno.
tl::expected<std::string, int> read_all(int descriptor);
tl::expected<std::string, int> read_file(const std::string& path);
// The next line of standard input, without its ending. None at the end of the input.
std::optional<std::string> read_line();
// Zero, or an errno.
int write_all(int descriptor, std::string_view bytes);

// Decodes UTF-8, and drops a byte order mark.
Source decode_source(std::string name, std::string_view bytes);

bool is_file(const std::string& path);
std::string current_directory();
// Without ".", ".." and repeated slashes. Keeps a trailing slash.
std::string normalize_path(std::string_view path);
// `path` as seen from the absolute folder `base`, with no trailing slash.
std::string resolve_path(std::string_view base, std::string_view path);
std::string directory_of(std::string_view path);
// Absolute, with links followed as far as the file exists.
std::string real_path(const std::string& path);

}  // namespace shoal::shell
