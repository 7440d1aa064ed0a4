#pragma once

#include <cstdint>
#include <string_view>

namespace shoal {

enum class Tier : uint8_t { Interpreter, Baseline, Quick, Llvm };
inline constexpr std::string_view kTierNames[] = {"interpreter", "baseline", "quick", "llvm"};
inline constexpr size_t kTierCount = std::size(kTierNames);
constexpr std::string_view name_of(Tier tier) { return kTierNames[static_cast<size_t>(tier)]; }

}  // namespace shoal
