// A function of the source text: its bytecode, linked to the heap, with the feedback gathered by running it.
#pragma once

#include <memory>
#include <string>

#include "bytecode/function_code.h"
#include "runtime/function.h"

namespace shoal {

namespace event {
struct Place;
}

// A piece of source text. Never moves.
struct Script : Cell {
  static constexpr CellKind kKind = CellKind::Script;

  // For a file, the name is its path.
  static Script* make(Runtime& rt, std::string name, std::u16string source);

  struct LineAndColumn {
    uint32_t line;  // Both count from 1.
    uint32_t column;
  };
  LineAndColumn locate(uint32_t position);

  std::string name;
  std::u16string source;
  std::vector<uint32_t> line_starts;  // Empty until the first call of locate.
  Script* origin;  // For eval code and the like: the script that import() resolves against. Else null.
  Runtime* runtime;
};

// Whatever the compilers keep about one function. It dies with the function.
class CompilerData {
 public:
  virtual ~CompilerData() = default;
  virtual void trace(gc::Visitor& visitor) = 0;
  virtual void prune(gc::WeakVisitor& visitor) = 0;
};

// The most parameters that optimized code passes in registers to a function it knows.
inline constexpr uint32_t kDirectParameters = 4;

// The second way in, for those calls: no count, no new.target, and all of the first parameter_count arguments present.
using DirectEntry = Value (*)(Function* callee, Value receiver, Value, Value, Value, Value);

// Never moves. Call Heap::write_barrier on it after putting a cell in its feedback.
struct FunctionInfo : Executable {
  static constexpr CellKind kKind = CellKind::FunctionInfo;

  // Its entry generates the bytecode on the first call, then becomes Runtime::interpreter_entry.
  static FunctionInfo* make(Runtime& rt, Script* script,
                            std::shared_ptr<const bytecode::FunctionDescription> description);

  bool is_compiled() const { return code != nullptr; }
  // Fails only if the function is too deeply nested or too large.
  Result<void> compile();

  // The site must be of type T: see feedback.h.
  template <typename T>
  T& feedback_at(typename T::Operand site) const {
    return *reinterpret_cast<T*>(feedback + site.word);
  }

  PropertyKey name_at(uint32_t constant) const { return PropertyKey::from_name(constants[constant].as<FlatString>()); }

  // Whether `new` makes the object, for this function's body to fill: a plain function or a base class.
  bool is_base_constructor() const { return constructs == Constructs::Base; }
  bool is_derived_constructor() const { return constructs == Constructs::Derived; }

  std::string name() const;
  event::Place place_of(bytecode::Offset offset) const;

  // These are set together with `code`, and mirror its tables.
  const uint8_t* instructions;
  Value* constants;
  uint64_t* feedback;  // Starts as zeros.
  ScopeInfo** scopes;
  FunctionInfo** functions;
  uint32_t register_count;
  uint32_t parameter_count;

  // Each interpreted call takes one off. Below zero it calls Compiler::function_is_warm, which winds it up again.
  int32_t countdown;
  enum class Constructs : uint8_t { Nothing, Base, Derived } constructs;
  bool keeps_arguments;  // Its code has an arguments_register or a rest_register.
  // Set by the compiler before any code calls through them. The second takes some of the arguments as raw numbers.
  DirectEntry direct_entry;
  const void* unboxed_entry;

  Shape* closure_shape;
  NativeFunction* stands_in_for;  // Usually null: see stand_ins.h.
  Function* model;                // Null until model_of makes it.
  Script* script;
  std::shared_ptr<const bytecode::FunctionDescription> description;
  std::shared_ptr<const bytecode::FunctionCode> code;
  std::unique_ptr<CompilerData> compiler_data;
};

// A closure that stands for all those of its function, so that feedback and compiled code need keep none of them alive.
// It is never called. Its contexts have the right scopes but no variables. Never collects.
Function* model_of(Runtime& rt, Function* closure);

// For Script, FunctionInfo, ScopeInfo and Module.
void set_code_layouts(Runtime& rt);

}  // namespace shoal
