// What the shell adds to the language: each function here is the entry point of one file.
#pragma once

#include "tools/shell/host.h"

namespace shoal::shell {

// These define globals in the current realm.
void install_basic_functions(Runtime& rt);
void install_console(Runtime& rt);
void install_process(Runtime& rt, std::span<const std::string> argv);
void install_timers(Runtime& rt);
void install_text_coding(Runtime& rt);
void install_gc(Runtime& rt);
void install_natives(Runtime& rt);
void install_test262(Runtime& rt);

// These make the exports of built-in modules.
Object* make_assert_module(Runtime& rt);
Object* make_fs_module(Runtime& rt);
Object* make_os_module(Runtime& rt);
Object* make_path_module(Runtime& rt);
Object* make_util_module(Runtime& rt);

// For a call that failed with this errno.
Failure throw_system_error(Runtime& rt, int error, std::string_view operation, std::string_view path = {});

}  // namespace shoal::shell
