// The registers, stack and character tests of native matchers.
#pragma once

#include <asmjit/x86.h>

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "regexp/program.h"

namespace shoal::regexp {

namespace x86 = asmjit::x86;
using asmjit::Label;

// The first six arrive as arguments.
inline constexpr x86::Gpq kSubject = x86::rdi;
inline constexpr x86::Gpq kSize = x86::rsi;
inline constexpr x86::Gpq kStart = x86::rdx;  // The next attempt starts after this.
inline constexpr x86::Gpq kRegisters = x86::rcx;
inline constexpr x86::Gpq kTop = x86::r8;  // The newest stack entry.
inline constexpr x86::Gpq kLimit = x86::r9;
inline constexpr x86::Gpq kPosition = x86::r10;
inline constexpr x86::Gpq kCharacter = x86::rax;
inline constexpr x86::Gpq kScratch = x86::r11;  // Any method of NativeAssembler may overwrite it.

// These three must be saved for the caller. The last two belong to one instruction at a time.
inline constexpr x86::Gpq kConstants = x86::rbx;
inline constexpr x86::Gpq kFloor = x86::r12;
inline constexpr x86::Gpq kCeiling = x86::r13;

// A stack entry is the address of the code that acts on it, which also pops it, and two 32-bit values.
inline constexpr int32_t kEntrySize = 16;
inline constexpr x86::Mem kEntryHandler = x86::qword_ptr(kTop);
inline constexpr x86::Mem kEntryValue = x86::dword_ptr(kTop, 8);
inline constexpr x86::Mem kEntryFloor = x86::dword_ptr(kTop, 12);

class NativeAssembler : public x86::Assembler {
 public:
  NativeAssembler(asmjit::CodeHolder& code, bool wide) : x86::Assembler(&code), wide_(wide) {}

  uint32_t unit_size() const { return wide_ ? 2 : 1; }
  x86::Mem subject_at(const x86::Gp& index, int32_t offset, uint32_t bytes) const;
  static x86::Mem register_at(uint32_t index) { return x86::dword_ptr(kRegisters, static_cast<int32_t>(4 * index)); }

  // Loads into kCharacter the code unit at index + offset.
  void load_unit(const x86::Gp& index, int32_t offset = 0);

  // Loads into kCharacter the code point at kPosition, which is within the subject.
  void load_code_point();

  void jump_unless_splits_pair(const x86::Gp& index, const Label& target);

  // Tests of kCharacter, which they preserve.
  void jump_unless_in(const CharacterSet& set, const Label& target);
  void jump_unless_in(const Filter& filter, const Label& target);

  // Leaves the result in kScratch, and preserves all else. Arguments are set up by `pass_arguments`, which may
  // overwrite any register that C++ may.
  void call_helper(const void* function, const std::function<void()>& pass_arguments);

  // Read-only data, 16-byte aligned and reached through kConstants.
  x86::Mem constant(const std::string& bytes);
  void load_constants_address() { lea(kConstants, x86::ptr(constants_label_)); }

  // Returns a label for code that is emitted out of line, by finish().
  Label defer(std::function<void()> emit_code);
  void finish();

 private:
  bool try_simple_test(std::span<const Range> members, char32_t limit, const Label& target);
  void jump_unless_in(const Filter& narrow, std::span<const Range> wide_ranges, const CharacterSet* set,
                      const Label& target);
  void compare_with_range(Range range);

  bool wide_;
  Label constants_label_ = newLabel();
  std::string constants_;
  std::map<std::string, int32_t> constant_offsets_;
  std::vector<std::pair<Label, std::function<void()>>> deferred_;
};

}  // namespace shoal::regexp
