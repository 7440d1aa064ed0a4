// Puts what is in the heap into the plain data of events.
#pragma once

#include "base/event_log.h"
#include "runtime/function_info.h"
#include "runtime/shape.h"

namespace shoal {

inline event::Key key_of(const Cell* script_or_function) { return reinterpret_cast<event::Key>(script_or_function); }
// For FunctionParsed and FunctionLinked.
inline uint64_t text_key_of(const frontend::FunctionHeader& function) {
  return uint64_t{function.parameters_begin} << 8 | static_cast<uint8_t>(function.kind);
}

// Of the innermost function that is written in JavaScript.
event::Place running_place(Runtime& rt);
event::ElementsChanged elements_changed(Runtime& rt, ElementsKind from, ElementsKind to);

// Allocates nothing and changes nothing, so an object may be in the middle of a change.
event::ShapeSummary summarize(Runtime& rt, Shape* shape);
// Such as `Point #12 {x, y}`.
std::string to_string(const event::ShapeSummary& shape);
// Such as `1.5`, or an object's shape.
std::string summarize(Runtime& rt, Value value);

void report_linked(FunctionInfo* function);
void report_feedback(FunctionInfo* function, event::CodeNumber code);
// Of each function that is still alive.
void report_final_feedback(Runtime& rt);

}  // namespace shoal
