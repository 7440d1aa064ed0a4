// JSON (25.5): json_parse.cpp reads it, and json_stringify.cpp writes it.
#pragma once

#include "builtins/support.h"

namespace shoal {

Result<Value> json_parse(Runtime& rt, const CallInfo& info);
Result<Value> json_raw(Runtime& rt, const CallInfo& info);
Result<Value> json_stringify(Runtime& rt, const CallInfo& info);

inline bool is_raw_json(Value value) { return value.is_object() && value.cell()->kind() == CellKind::RawJson; }

// The first quotation mark, backslash or control character, or `end`. With kStopsAtSurrogate, also the first of those.
template <bool kStopsAtSurrogate, typename Char>
const Char* skip_plain_text(const Char* next, const Char* end) {
  using Unit = std::conditional_t<sizeof(Char) == 1, uint8_t, uint16_t>;
  const auto is_special = [](auto units) {
    const auto special = (units == '"') | (units == '\\') | (units < ' ');
    if constexpr (kStopsAtSurrogate && sizeof(Char) == 2) return special | ((units >> 11) == (0xd800 >> 11));
    return special;
  };
  using Vector [[gnu::vector_size(16)]] = Unit;
  using Bytes [[gnu::vector_size(16)]] = char;
  for (constexpr ptrdiff_t kLanes = 16 / sizeof(Char); end - next >= kLanes; next += kLanes) {
    Vector units;
    std::memcpy(&units, next, sizeof units);
    if (const uint32_t hits = __builtin_ia32_pmovmskb128(std::bit_cast<Bytes>(is_special(units))))
      return next + std::countr_zero(hits) / sizeof(Char);
  }
  while (next != end && !is_special(Unit{*next})) ++next;
  return next;
}

}  // namespace shoal
