#include "regexp/regexp.h"

#include <algorithm>

#include "regexp/compiler.h"
#include "regexp/interpreter.h"
#include "regexp/native_compiler.h"
#include "regexp/parser.h"

namespace shoal::regexp {
namespace {

constexpr size_t kInitialStackBytes = size_t{16} << 10;
constexpr size_t kKeptStackBytes = size_t{4} << 20;

// Heat is counted in characters of subject. Interpreting this many costs about as much as compiling.
constexpr size_t kHot = 2000;
constexpr size_t kHeatOfOneCall = 30;

}  // namespace

struct RegExp::Code {
  Program program;
  NativeCode native;
  size_t heat = 0;
};

std::optional<std::string> check_syntax(std::u16string_view pattern, std::u16string_view flags) {
  const std::optional<Flags> parsed_flags = parse_flags(flags);
  if (!parsed_flags) return "Invalid regular expression flags";
  auto parsed = Parser(pattern, *parsed_flags, Parser::Purpose::CheckSyntax).parse();
  if (parsed) return std::nullopt;
  return std::move(parsed.error());
}

tl::expected<std::unique_ptr<RegExp>, std::string> RegExp::create(std::u16string_view pattern, Flags flags) {
  // Not inside the `new`, which allocates before it looks at its arguments.
  std::unique_ptr<Pattern> parsed = TRY(Parser(pattern, flags, Parser::Purpose::Compile).parse());
  return std::unique_ptr<RegExp>(new RegExp(std::move(parsed)));
}

RegExp::RegExp(std::unique_ptr<Pattern> pattern)
    : pattern_(std::move(pattern)),
      flags_(pattern_->flags),
      capture_count_(pattern_->capture_count),
      group_names_(pattern_->group_names) {}

RegExp::~RegExp() = default;

void Matcher::resize_stack(size_t bytes) {
  stack_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  stack_bytes_ = bytes;
}

template <typename Char>
Outcome Matcher::run(RegExp::Code& code, std::span<const Char> subject, uint32_t start) {
  std::byte* stack = stack_.get();
  if (!code.native) return interpret(code.program, subject, start, registers_.data(), {stack, stack_bytes_});
  return code.native.entry()(subject.data(), subject.size(), start, registers_.data(), stack, stack + stack_bytes_);
}

template <typename Char>
Outcome Matcher::prepare_and_match(RegExp& regexp, std::span<const Char> subject, uint32_t start) {
  constexpr bool kWide = sizeof(Char) == 2;
  std::unique_ptr<RegExp::Code>& slot = regexp.code_[kWide];
  if (!slot) [[unlikely]]
    slot = std::make_unique<RegExp::Code>(RegExp::Code{.program = compile(*regexp.pattern_, kWide)});
  RegExp::Code& code = *slot;

  if (code.heat < kHot && policy_ != NativeCompilation::Never) [[unlikely]] {
    code.heat += kHeatOfOneCall + (code.program.anchored ? 0 : subject.size() - start);
    if (policy_ == NativeCompilation::Always) code.heat = kHot;
    if (code.heat >= kHot) code.native = compile_native(code.program);
  }
  if (registers_.size() < code.program.register_count) [[unlikely]]
    registers_.resize(code.program.register_count);
  if (!stack_) [[unlikely]]
    resize_stack(kInitialStackBytes);
  if (code.program.unicode) {
    if (splits_pair(subject, start)) --start;
  } else if (code.native) {
    regexp.shortcuts_[kWide] = {this, code.native.entry()};
  }

  Outcome outcome = run(code, subject, start);
  if (outcome != Outcome::OutOfStack) [[likely]]
    return outcome;
  // Starting over on a larger stack wastes a constant factor at most, and spares both matchers from moving one.
  while (outcome == Outcome::OutOfStack && stack_bytes_ < kMaxStackBytes) {
    resize_stack(std::min(stack_bytes_ * 8, kMaxStackBytes));
    outcome = run(code, subject, start);
  }
  if (stack_bytes_ > kKeptStackBytes) resize_stack(kKeptStackBytes);
  return outcome;
}

template Outcome Matcher::prepare_and_match(RegExp&, std::span<const Latin1Char>, uint32_t);
template Outcome Matcher::prepare_and_match(RegExp&, std::span<const char16_t>, uint32_t);

}  // namespace shoal::regexp
