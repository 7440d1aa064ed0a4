// What the generator makes of one function. Plain data: nothing here points into the heap.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "bytecode/opcodes.h"
#include "frontend/function_header.h"

namespace shoal::frontend {
struct FunctionSummaries;
struct ModuleDescription;
struct ScopeDescription;
}  // namespace shoal::frontend

namespace shoal::bytecode {

struct BigIntConstant {
  std::string digits;
  int radix;
};

// The frozen array that a tagged template passes. Escapes may leave a cooked string undefined.
struct TemplateConstant {
  std::vector<std::optional<std::u16string>> cooked;
  std::vector<std::u16string> raw;
};

struct IteratorSymbol {};

// Strings become interned when the function is linked, so they also serve as property names.
using Constant = std::variant<double, std::u16string, BigIntConstant, TemplateConstant, IteratorSymbol>;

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

// A global variable that a script or eval code declares.
struct DeclaredGlobal {
  enum class Kind : uint8_t { Function, Var, BlockFunction, Let, Const };

  uint32_t name;  // A constant.
  Kind kind;
};

// A call that may be a direct eval.
struct EvalSite {
  std::shared_ptr<const frontend::ScopeDescription> scope;
  bool is_strict;
};

// A feedback site that the collector must visit.
struct SiteWithCells {
  uint32_t word;
  OperandType type;
};

struct FunctionCode;

// What is known of a function before it is compiled.
struct FunctionDescription : frontend::FunctionHeader {
  // For traces and filters: its name, or else what it was assigned to, or else a word in angle brackets.
  std::string display_name() const;

  std::u16string name;
  std::u16string inferred_name;

  // Null for a skipped function until its first call, which needs the next two.
  mutable std::shared_ptr<const FunctionCode> code;
  std::shared_ptr<const frontend::ScopeDescription> outer_scope;
  std::shared_ptr<const frontend::FunctionSummaries> summaries;
};

struct FunctionCode {
  std::vector<uint8_t> instructions;
  std::vector<Constant> constants;
  std::vector<Handler> handlers;  // Inner ranges come first.
  std::vector<JumpTable> jump_tables;
  std::vector<SourcePosition> positions;  // Sorted by offset.
  std::vector<std::shared_ptr<const frontend::ScopeDescription>> scopes;
  std::vector<std::shared_ptr<const FunctionDescription>> functions;
  std::vector<SiteWithCells> sites_with_cells;

  // For runtime functions.
  std::vector<DeclaredGlobal> globals;
  std::vector<EvalSite> eval_sites;
  std::vector<int32_t> mapped_slots;  // The context slot that each argument aliases, or -1.
  std::shared_ptr<const frontend::ModuleDescription> module;

  uint32_t register_count = 0;   // The fixed registers and the parameters included.
  uint32_t parameter_count = 0;  // Without a rest parameter.
  uint32_t feedback_words = 0;

  // Frames do not keep the argument list. Entering the function puts an unmapped arguments object, and an array of
  // the arguments past parameter_count, in these registers.
  std::optional<Register> arguments_register;
  std::optional<Register> rest_register;
  bool arguments_have_callee = false;  // As in a sloppy function with plain parameters.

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
