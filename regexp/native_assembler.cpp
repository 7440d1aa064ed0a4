#include "regexp/native_assembler.h"

#include <bit>

namespace shoal::regexp {
namespace {

constexpr Range kLeadSurrogates{0xd800, 0xdbff};
constexpr Range kTrailSurrogates{0xdc00, 0xdfff};
constexpr Range kWideUnits{0x100, 0xffff};
constexpr size_t kMostRangesTestedInline = 8;

bool set_contains(const CharacterSet* set, char32_t c) { return set->contains(c); }

std::vector<Range> list_ranges(const Filter& narrow, std::span<const Range> wide_ranges) {
  std::vector<Range> ranges;
  const auto add = [&](Range range) {
    if (!ranges.empty() && ranges.back().last + 1 == range.first)
      ranges.back().last = range.last;
    else
      ranges.push_back(range);
  };
  for (char32_t c = 0; c < Filter::kWide; ++c)
    if (narrow.bits[c]) add({c, c});
  std::ranges::for_each(wide_ranges, add);
  return ranges;
}

}  // namespace

x86::Mem NativeAssembler::subject_at(const x86::Gp& index, int32_t offset, uint32_t bytes) const {
  return x86::ptr(kSubject, index, wide_ ? 1 : 0, offset * static_cast<int32_t>(unit_size()), bytes);
}

void NativeAssembler::load_unit(const x86::Gp& index, int32_t offset) {
  movzx(kCharacter.r32(), subject_at(index, offset, unit_size()));
}

// Sets the flags so that "below or equal" means within the range.
void NativeAssembler::compare_with_range(Range range) {
  lea(kScratch.r32(), x86::ptr(kCharacter, -static_cast<int32_t>(range.first)));
  cmp(kScratch.r32(), static_cast<uint32_t>(range.last - range.first));
}

void NativeAssembler::load_code_point() {
  const Label done = newLabel();
  load_unit(kPosition);
  compare_with_range(kLeadSurrogates);
  jbe(defer([=, this] {
    lea(kScratch, x86::ptr(kPosition, 1));
    cmp(kScratch, kSize);
    jae(done);
    movzx(kScratch.r32(), subject_at(kPosition, 1, 2));
    sub(kScratch.r32(), static_cast<uint32_t>(kTrailSurrogates.first));
    cmp(kScratch.r32(), 0x3ff);
    ja(done);
    shl(kCharacter.r32(), 10);
    lea(kCharacter.r32(), x86::ptr(kCharacter, kScratch, 0, 0x10000 - (0xd800 << 10)));
    jmp(done);
  }));
  bind(done);
}

void NativeAssembler::jump_unless_splits_pair(const x86::Gp& index, const Label& target) {
  test(index, index);
  jz(target);
  cmp(index, kSize);
  jae(target);
  mov(kScratch.r32(), subject_at(index, -1, 4));
  and_(kScratch.r32(), static_cast<int32_t>(0xfc00'fc00));
  cmp(kScratch.r32(), static_cast<int32_t>(kTrailSurrogates.first << 16 | kLeadSurrogates.first));
  jne(target);
}

// Handles the sets that one comparison can: a range, all but a range, and the two cases of a letter.
bool NativeAssembler::try_simple_test(std::span<const Range> members, char32_t limit, const Label& target) {
  const auto is_single = [](Range range) { return range.first == range.last; };
  if (members.empty()) {
    jmp(target);
  } else if (members.size() == 1 && is_single(members[0])) {
    cmp(kCharacter.r32(), static_cast<uint32_t>(members[0].first));
    jne(target);
  } else if (members.size() == 1) {
    if (members[0].first == 0 && members[0].last == limit) return true;
    compare_with_range(members[0]);
    ja(target);
  } else if (members.size() == 2 && members[0].first == 0 && members[1].last == limit) {
    compare_with_range({members[0].last + 1, members[1].first - 1});
    jbe(target);
  } else if (members.size() == 2 && std::ranges::all_of(members, is_single) &&
             std::has_single_bit<uint32_t>(members[0].first ^ members[1].first)) {
    mov(kScratch.r32(), kCharacter.r32());
    or_(kScratch.r32(), static_cast<uint32_t>(members[0].first ^ members[1].first));
    cmp(kScratch.r32(), static_cast<uint32_t>(members[1].first));
    jne(target);
  } else {
    return false;
  }
  return true;
}

void NativeAssembler::jump_unless_in(const Filter& narrow, std::span<const Range> wide_ranges, const CharacterSet* set,
                                     const Label& target) {
  const char32_t limit = set && set->decodes ? kMaxCodePoint : wide_ ? 0xffff : 0xff;
  if (try_simple_test(list_ranges(narrow, wide_ranges), limit, target)) return;

  const Label member = newLabel();
  if (wide_) {
    cmp(kCharacter.r32(), 0xff);
    ja(wide_ranges.empty() ? target : defer([=, this] {
      if (wide_ranges.size() > kMostRangesTestedInline) {
        call_helper(reinterpret_cast<const void*>(&set_contains), [&] {
          mov(x86::rdi, reinterpret_cast<uintptr_t>(set));
          mov(x86::esi, kCharacter.r32());
        });
        test(kScratch.r8(), kScratch.r8());
        jnz(member);
      } else {
        for (const Range range : wide_ranges) {
          compare_with_range(range);
          jbe(member);
        }
      }
      jmp(target);
    }));
  }
  std::string table(Filter::kWide, 0);
  for (size_t c = 0; c < table.size(); ++c) table[c] = narrow.bits[c];
  cmp(x86::byte_ptr(kConstants, kCharacter, 0, constant(table).offsetLo32()), 0);
  je(target);
  bind(member);
}

void NativeAssembler::jump_unless_in(const CharacterSet& set, const Label& target) {
  jump_unless_in(set.filter, set.wide_ranges, &set, target);
}

void NativeAssembler::jump_unless_in(const Filter& filter, const Label& target) {
  jump_unless_in(filter, std::span(&kWideUnits, wide_ && filter.bits[Filter::kWide] ? 1 : 0), nullptr, target);
}

void NativeAssembler::call_helper(const void* function, const std::function<void()>& pass_arguments) {
  // An even number, which keeps the native stack aligned.
  constexpr x86::Gpq kSaved[] = {kSubject, kSize, kStart, kRegisters, kTop, kLimit, kPosition, kCharacter};
  for (const x86::Gpq& saved : kSaved) push(saved);
  pass_arguments();
  mov(x86::rax, reinterpret_cast<uintptr_t>(function));
  call(x86::rax);
  mov(kScratch.r32(), x86::eax);
  for (size_t i = std::size(kSaved); i-- > 0;) pop(kSaved[i]);
}

x86::Mem NativeAssembler::constant(const std::string& bytes) {
  const auto [entry, is_new] = constant_offsets_.try_emplace(bytes, static_cast<int32_t>(constants_.size()));
  if (is_new) constants_ += bytes;
  return x86::ptr(kConstants, entry->second);
}

Label NativeAssembler::defer(std::function<void()> emit_code) {
  return deferred_.emplace_back(newLabel(), std::move(emit_code)).first;
}

void NativeAssembler::finish() {
  // Deferred code may defer more.
  while (!deferred_.empty()) {
    for (const auto& [label, emit_code] : std::exchange(deferred_, {})) {
      bind(label);
      emit_code();
    }
  }
  align(asmjit::AlignMode::kData, 64);
  bind(constants_label_);
  embed(constants_.data(), constants_.size());
}

}  // namespace shoal::regexp
