#pragma once

#include "tools/shell/shell.h"

namespace shoal::shell {

// Reads, evaluates and prints until the input ends. On a terminal it prompts, edits lines and keeps a history.
void run_repl(Shell& shell);

}  // namespace shoal::shell
