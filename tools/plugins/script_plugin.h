// A plugin in JavaScript. It runs in an engine of its own, on a thread of its own, so it shares nothing with the
// program. Whoever needs a pass or a verdict hands that thread the work, and waits.
#pragma once

#include "ir/plugin.h"

namespace shoal::plugins {

// The engine lasts until the process ends.
tl::expected<void, std::string> load_script(const std::string& file, ir::Plugin& plugin);

}  // namespace shoal::plugins
