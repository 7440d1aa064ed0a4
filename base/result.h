// Failure travels in return types: tl::expected, unwrapped by TRY.
#pragma once

#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace shoal::detail {

template <typename Expected>
[[gnu::always_inline]] inline typename Expected::value_type unwrap(Expected&& result) {
  if constexpr (!std::is_void_v<typename Expected::value_type>) return std::move(*result);
}

}  // namespace shoal::detail

// Evaluates to the value of a tl::expected, or returns its error from the enclosing function.
#define TRY(...)                                                   \
  __extension__({                                                  \
    auto try_result = (__VA_ARGS__);                               \
    if (!try_result) [[unlikely]]                                  \
      return ::tl::make_unexpected(std::move(try_result).error()); \
    ::shoal::detail::unwrap(std::move(try_result));                \
  })
