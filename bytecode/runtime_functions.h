#pragma once

#include "bytecode/opcodes.h"

namespace shoal::bytecode {

enum class RuntimeFunction : uint16_t {
#define RUNTIME(Name, ...) Name,
#include "bytecode/runtime_functions.def"
#undef RUNTIME
};

// The last argument of DefineMember.
struct MemberFlags {
  static constexpr int32_t kGetter = 1 << 0;
  static constexpr int32_t kSetter = 1 << 1;
  static constexpr int32_t kEnumerable = 1 << 2;
};

constexpr std::string_view name_of(RuntimeFunction function) {
  constexpr std::string_view kNames[] = {
#define RUNTIME(Name, ...) #Name,
#include "bytecode/runtime_functions.def"  // NOLINT(readability-duplicate-include)
#undef RUNTIME
  };
  return kNames[static_cast<size_t>(function)];
}

}  // namespace shoal::bytecode
