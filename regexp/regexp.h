// Regular expressions, with no knowledge of the heap. docs/regexp.md describes the design.
//
//   text ─ parser ─► Pattern ─ compiler ─► Program ─┬─ interpreter
//                                                   └─ native compiler, once the program is hot
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/unicode.h"
#include "regexp/flags.h"

namespace shoal::regexp {

class Matcher;
struct Pattern;

// The message of the SyntaxError that the literal /pattern/flags raises, if any.
std::optional<std::string> check_syntax(std::u16string_view pattern, std::u16string_view flags);

struct GroupName {
  std::u16string name;
  uint32_t index;
};

// OutOfStack: the match needed more than Matcher::kMaxStackBytes of choice points.
enum class Outcome : int32_t { NoMatch, Match, OutOfStack };

// Compiled code: see NativeCode.
using NativeEntry = Outcome (*)(const void* subject, size_t size, size_t start, int32_t* registers, std::byte* stack,
                                std::byte* stack_end);

class RegExp {
 public:
  // Fails with the message of a SyntaxError.
  static tl::expected<std::unique_ptr<RegExp>, std::string> create(std::u16string_view pattern, Flags flags);
  ~RegExp();

  Flags flags() const { return flags_; }

  // Counts the whole match, which is capture 0.
  uint32_t capture_count() const { return capture_count_; }

  // In order of index. Groups in different alternatives may share a name.
  std::span<const GroupName> group_names() const { return group_names_; }

 private:
  friend class Matcher;
  struct Code;

  // Set once there is native code, and this matcher has all the memory that it needs to start.
  struct Shortcut {
    const Matcher* matcher = nullptr;
    NativeEntry entry = nullptr;
  };

  explicit RegExp(std::unique_ptr<Pattern> pattern);

  Shortcut shortcuts_[2];
  std::unique_ptr<Pattern> pattern_;
  Flags flags_;
  uint32_t capture_count_;
  std::span<const GroupName> group_names_;
  std::unique_ptr<Code> code_[2];  // For Latin-1 and for UTF-16 subjects, each made on first use.
};

enum class NativeCompilation : uint8_t { Never, WhenHot, Always };

// Runs regular expressions, and owns the memory that they share. It must outlive every use of those that it has run.
class Matcher {
 public:
  static constexpr size_t kMaxStackBytes = size_t{256} << 20;

  explicit Matcher(NativeCompilation policy) : policy_(policy) {}

  // Finds the first match at or after `start`, or only at `start` if the expression is sticky.
  template <typename Char>
  Outcome match(RegExp& regexp, std::span<const Char> subject, uint32_t start) {
    const RegExp::Shortcut& shortcut = regexp.shortcuts_[sizeof(Char) - 1];
    if (shortcut.matcher == this) [[likely]] {
      const Outcome outcome = shortcut.entry(subject.data(), subject.size(), start, registers_.data(), stack_.get(),
                                             stack_.get() + stack_bytes_);
      if (outcome != Outcome::OutOfStack) [[likely]]
        return outcome;
    }
    return prepare_and_match(regexp, subject, start);
  }

  // After a match, and until the next attempt: a start and an end for each capture, or -1 if it took no part.
  const int32_t* captures() const { return registers_.data(); }

 private:
  template <typename Char>
  Outcome prepare_and_match(RegExp& regexp, std::span<const Char> subject, uint32_t start);
  template <typename Char>
  Outcome run(RegExp::Code& code, std::span<const Char> subject, uint32_t start);
  void resize_stack(size_t bytes);

  NativeCompilation policy_;
  std::vector<int32_t> registers_;
  std::unique_ptr<std::byte[]> stack_;
  size_t stack_bytes_ = 0;
};

}  // namespace shoal::regexp
