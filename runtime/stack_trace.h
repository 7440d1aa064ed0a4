// Where things happened. An error records its frames when it is made, and formats them when `stack` is first read.
#pragma once

#include "runtime/object.h"

namespace shoal {

struct Script;

struct SourcePlace {
  Script* script = nullptr;  // Null if the place is unknown.
  uint32_t position = 0;
};

// Of the innermost function that is written in JavaScript.
SourcePlace current_place(Runtime& rt);

// Where an error was made, or where any other exception was last thrown.
SourcePlace place_of_exception(Runtime& rt, Value exception);
// Makes an error point at source text that is not running.
void set_place_of_error(Runtime& rt, Object* error, SourcePlace place);

// For make_error, which leaves out the frames of the error's own constructors.
void attach_stack_trace(Runtime& rt, Object* error, Value message);

}  // namespace shoal
