// What the generator makes of one function. Plain data: nothing here points into the heap.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "bytecode/opcodes.h"

namespace shoal::bytecode {

struct BigIntConstant {
  std::string digits;
  int radix;
};

// Strings become interned when the function is linked, so they also serve as property names.
using Constant = std::variant<double, std::u16string, BigIntConstant>;

// Exceptions thrown in [begin, end) go to target.
struct Handler {
  Offset begin;
  Offset end;
  Offset target;
};

struct JumpTable {
  int32_t first_value;
  std::vector<Offset> targets;
};

struct SourcePosition {
  Offset offset;
  uint32_t position;  // In UTF-16 units from the start of the script.
};

// The variables of a scope that lives in a context.
struct ScopeDescription {
  uint32_t slot_count = 0;
};

// What is known of a function before it is compiled.
struct FunctionDescription {
  std::u16string name;
  uint32_t source_begin = 0;
  uint32_t source_end = 0;
  uint16_t length = 0;  // The value of its `length` property.
  bool is_strict = false;
};

struct FunctionCode {
  std::vector<uint8_t> instructions;
  std::vector<Constant> constants;
  std::vector<Handler> handlers;  // Inner ranges come first.
  std::vector<JumpTable> jump_tables;
  std::vector<SourcePosition> positions;  // Sorted by offset.
  std::vector<std::shared_ptr<const ScopeDescription>> scopes;
  std::vector<std::shared_ptr<const FunctionDescription>> functions;

  uint32_t register_count = 0;   // The fixed registers and the parameters included.
  uint32_t parameter_count = 0;  // Without a rest parameter.
  uint32_t feedback_words = 0;

  // Frames do not keep the argument list. Entering the function puts an unmapped arguments object, and an array of
  // the arguments past parameter_count, in these registers.
  std::optional<Register> arguments_register;
  std::optional<Register> rest_register;

  const Handler* find_handler(Offset offset) const {
    for (const Handler& handler : handlers) {
      if (handler.begin <= offset && offset < handler.end) return &handler;
    }
    return nullptr;
  }

  // The source position of the instruction at offset.
  uint32_t position_at(Offset offset) const;
};

}  // namespace shoal::bytecode
