// What the printer and the parser of IR text share. docs/ir.md describes the format.
#pragma once

#include <string_view>

#include "base/boxing.h"
#include "ir/node.h"

namespace shoal::ir {

inline constexpr int kTextVersion = 1;

inline constexpr std::string_view kMemoryTypeNames[] = {"int8",  "uint8",   "int16",   "uint16", "int32",
                                                        "int64", "float32", "float64", "tagged"};

struct NamedBits {
  std::string_view name;
  uint64_t bits;
};

inline constexpr NamedBits kAccessFlagNames[] = {
    {"once", Access::kSetOnce}, {"untrusted", Access::kUntrusted}, {"immutable", Access::kImmutable}};

inline constexpr NamedBits kOddballNames[] = {{"hole", boxing::kHole},           {"null", boxing::kNull},
                                              {"undefined", boxing::kUndefined}, {"true", boxing::kTrue},
                                              {"false", boxing::kFalse},         {"thrown", boxing::kThrown}};

}  // namespace shoal::ir
