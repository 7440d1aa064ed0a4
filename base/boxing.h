// The bits of a JavaScript value, shared by the runtime, the collector and the compilers.
//
//   0000 pppp pppp pppp   a cell: its plain address, a multiple of 8
//   0000 0000 0000 000x   null 2, false 6, true 7, undefined 10; the hole 0; the throw sentinel 14
//   0002 .... .... ....
//    ...                  a double: its IEEE bits plus 2^49
//   fffa .... .... ....
//   fffe 0000 iiii iiii   an int32
//
// Hardware only produces the NaNs 7ff8... and fff8..., which fit. Any other NaN must be made canonical first.
#pragma once

#include <cstdint>

namespace shoal::boxing {

inline constexpr uint64_t kInt32Tag = 0xfffe'0000'0000'0000;
inline constexpr uint64_t kDoubleOffset = uint64_t{1} << 49;
inline constexpr uint64_t kOddballTag = 0x2;
inline constexpr uint64_t kNotCellMask = kInt32Tag | kOddballTag;

inline constexpr uint64_t kHole = 0x0;
inline constexpr uint64_t kNull = 0x2;
inline constexpr uint64_t kFalse = 0x6;
inline constexpr uint64_t kTrue = 0x7;
inline constexpr uint64_t kUndefined = 0xa;
inline constexpr uint64_t kThrown = 0xe;

// The one bit in which null and undefined differ.
inline constexpr uint64_t kUndefinedBit = kNull ^ kUndefined;

inline constexpr uint64_t kCanonicalNaN = 0x7ff8'0000'0000'0000;

// Marks a hole among raw doubles. No arithmetic produces this NaN.
inline constexpr uint64_t kDoubleHole = 0xffff'ffff'ffff'ffff;

// The hole passes the tag test but points nowhere, so it is excluded here.
constexpr bool points_to_cell(uint64_t word) { return (word & kNotCellMask) == 0 && word != kHole; }

}  // namespace shoal::boxing
