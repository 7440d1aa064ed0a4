// --load-pass: plugins in C++ and in JavaScript.
#pragma once

#include "ir/pass_table.h"
#include "ir/policies.h"

namespace shoal::plugins {

// Adds the file's passes to the table. A policy of its own gets the verdict of those loaded before it.
// The error is a message that names the file.
tl::expected<void, std::string> load(const std::string& file, ir::PassTable& passes, ir::Policies& policies);

// For a failure, such as a plugin's, that may come on any thread while the program runs.
[[noreturn]] void end_process(const std::string& message);

}  // namespace shoal::plugins
