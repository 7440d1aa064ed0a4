// What an operation that may throw returns: a T, or the news that an exception waits in the Runtime.
//
// It reads like a tl::expected, and TRY unwraps it. But GCC copies that class's union through memory, in a way that
// stalls the processor, and nearly every function of the runtime returns one of these. So a value or a pointer is a
// single word here, with one bit pattern set aside for failure.
#pragma once

#include <bit>
#include <concepts>
#include <optional>

#include "base/boxing.h"
#include "base/result.h"

namespace shoal {

class Value;

struct Thrown {};

// Converts to any Result, so `return throw_type_error(...)` works everywhere.
using Failure = tl::unexpected<Thrown>;

namespace detail {

// Each has as much of std::optional as Result needs.
template <typename T>
struct OneWord {
  OneWord(std::nullopt_t) : value(std::bit_cast<T>(boxing::kThrown)) {}
  OneWord(std::in_place_t, T given) : value(given) {}
  bool has_value() const { return std::bit_cast<uint64_t>(value) != boxing::kThrown; }
  auto& operator*(this auto& self) { return self.value; }

  T value;
};

template <typename T>
struct Flagged {
  Flagged(std::nullopt_t) : value(), is_present(false) {}
  Flagged(std::in_place_t, T given) : value(given), is_present(true) {}
  bool has_value() const { return is_present; }
  auto& operator*(this auto& self) { return self.value; }

  T value;
  // As wide as fills the gap after the value.
  std::conditional_t<alignof(T) == 8, uint64_t, std::conditional_t<alignof(T) == 4, uint32_t, uint8_t>> is_present;
};

template <typename T>
using ResultStorage =
    std::conditional_t<std::is_pointer_v<T> || std::is_same_v<T, Value>, OneWord<T>,
                       std::conditional_t<std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>,
                                          Flagged<T>, std::optional<T>>>;

template <typename T>
concept IsResult = std::same_as<typename std::remove_cvref_t<T>::error_type, Thrown>;

}  // namespace detail

template <typename T>
class [[nodiscard]] Result {
 public:
  using value_type = T;
  using error_type = Thrown;

  Result() : storage_(std::in_place, T()) {}
  Result(Failure) : storage_(std::nullopt) {}
  template <typename U = T>
    requires(!detail::IsResult<U> && !std::same_as<std::remove_cvref_t<U>, Failure> && std::convertible_to<U, T>)
  Result(U&& value) : storage_(std::in_place, static_cast<T>(std::forward<U>(value))) {}
  template <typename U>
    requires(!std::same_as<U, T> && std::convertible_to<U, T>)
  Result(Result<U> other) : Result(other ? Result(std::move(*other)) : Failure(Thrown{})) {}

  bool has_value() const { return storage_.has_value(); }
  explicit operator bool() const { return has_value(); }
  T& operator*() { return *storage_; }
  const T& operator*() const { return *storage_; }
  auto* operator->(this auto&& self) { return &*self; }
  T value_or(T fallback) const { return has_value() ? **this : fallback; }
  Thrown error() const { return {}; }

 private:
  detail::ResultStorage<T> storage_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  using value_type = void;
  using error_type = Thrown;

  Result() = default;
  Result(Failure) : has_value_(false) {}

  bool has_value() const { return has_value_; }
  explicit operator bool() const { return has_value_; }
  Thrown error() const { return {}; }

 private:
  bool has_value_ = true;
};

}  // namespace shoal
