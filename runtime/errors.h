// Making and throwing errors. Messages are UTF-8, and name the thing at fault.
#pragma once

#include <string>
#include <string_view>

#include "runtime/object.h"

namespace shoal {

struct Script;

enum class ErrorType : uint8_t { Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

// With its stack captured. A hole leaves out the message. Null means the type's own prototype.
Object* make_error(Runtime& rt, ErrorType type, Value message, Object* prototype = nullptr);

// Gives the object a `stack`. If skip_through is a function, frames up to its innermost call are left out.
Result<void> capture_stack_trace(Runtime& rt, Object* object, Value skip_through = Value::undefined());

[[nodiscard]] Failure throw_value(Runtime& rt, Value exception);

// Each {} in the message stands for the next detail.
using Details = std::initializer_list<std::string_view>;
[[nodiscard]] SHOAL_COLD Failure throw_error(Runtime& rt, ErrorType type, std::string_view message,
                                             Details details = {});
[[nodiscard]] SHOAL_COLD Failure throw_type_error(Runtime& rt, std::string_view message, Details details = {});
[[nodiscard]] SHOAL_COLD Failure throw_range_error(Runtime& rt, std::string_view message, Details details = {});

// An error in source text, which the shell shows with the line at `position`.
[[nodiscard]] SHOAL_COLD Failure throw_syntax_error_at(Runtime& rt, std::string_view message, Script* script,
                                                       uint32_t position);
// Says what the value is called at the place in the running script.
[[nodiscard]] SHOAL_COLD Failure throw_not_constructor(Runtime& rt, Value callee);

[[nodiscard]] SHOAL_COLD Failure throw_stack_overflow(Runtime& rt);
// The meaning of ThrowIfHole. The name may be "this".
[[nodiscard]] SHOAL_COLD Failure throw_uninitialized(Runtime& rt, PropertyKey name);

// A short text for a message, made without running JavaScript: 42, "abc", #<Point>.
std::string describe(Runtime& rt, Value value);

}  // namespace shoal
