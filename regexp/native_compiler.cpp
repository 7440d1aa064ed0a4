// Each instruction becomes a few machine instructions in line, and its stack entry's handler goes out of line. Failing
// is a jump through the newest entry, or straight to its handler where that is known. The oldest entry, which is never
// popped, starts the next attempt.
#include "regexp/native_compiler.h"

#include <sys/mman.h>

#include <bit>
#include <cstring>

#include "base/check.h"
#include "regexp/back_reference.h"
#include "regexp/native_assembler.h"
#include "regexp/pattern.h"

namespace shoal::regexp {
namespace {

constexpr size_t kMostInstructions = 50'000;
constexpr uint32_t kVectorBytes = 16;

// A rough guess at how often text holds a member, for choosing which places of the prefix to test.
int commonness(const Filter& filter) {
  int sum = filter.bits[Filter::kWide] ? 20 : 0;
  for (char32_t c = 0; c < 0x80; ++c)
    if (filter.bits[c]) sum += c == ' ' ? 15 : c >= 'a' && c <= 'z' ? 4 : is_ascii_digit(c) ? 2 : 1;
  return sum;
}

std::vector<char16_t> narrow_members(const Filter& filter) {
  std::vector<char16_t> members;
  for (char16_t c = 0; c < Filter::kWide; ++c)
    if (filter.bits[c]) members.push_back(c);
  return members;
}

class NativeCompiler : NativeAssembler {
 public:
  NativeCompiler(asmjit::CodeHolder& code, const Program& program)
      : NativeAssembler(code, program.wide), program_(program), labels_(program.instructions.size()) {
    for (const Instruction& instruction : program.instructions) {
      const bool jumps = instruction.op == Op::Fork || instruction.op == Op::Jump || instruction.op == Op::JumpIfBelow;
      if (jumps && !labels_[instruction.target].isValid()) labels_[instruction.target] = newLabel();
    }
  }

  void compile() {
    emit_prologue();
    emit_search();
    for (uint32_t index = 0; index < program_.instructions.size(); ++index) {
      if (labels_[index].isValid()) {
        bind(labels_[index]);
        fail_ = backtrack_;
      }
      emit_instruction(index);
    }
    emit_exits();
    finish();
  }

 private:
  static constexpr x86::Gpq kCalleeSaved[] = {kConstants, kFloor, kCeiling};

  void emit_prologue() {
    push(x86::rbp);
    mov(x86::rbp, x86::rsp);
    for (const x86::Gpq& saved : kCalleeSaved) push(saved);
    push(x86::rax);  // Aligns the stack.
    load_constants_address();
    for (uint32_t capture = 1; capture < program_.capture_count; ++capture)
      mov(x86::qword_ptr(kRegisters, static_cast<int32_t>(8 * capture)), -1);
    lea(kScratch, x86::ptr(next_attempt_));
    mov(kEntryHandler, kScratch);
  }

  void emit_return(Outcome outcome) {
    mov(x86::eax, static_cast<int32_t>(outcome));
    pop(kScratch);
    for (size_t i = std::size(kCalleeSaved); i-- > 0;) pop(kCalleeSaved[i]);
    pop(x86::rbp);
    ret();
  }

  void emit_exits() {
    bind(backtrack_);
    jmp(kEntryHandler);
    if (program_.anchored) bind(next_attempt_);
    bind(no_match_);
    emit_return(Outcome::NoMatch);
    bind(out_of_stack_);
    emit_return(Outcome::OutOfStack);
  }

  // Advances kStart to where the prefix fits, and begins an attempt there.
  void emit_search() {
    if (!program_.anchored) {
      std::vector<int32_t> offsets(program_.prefix.size());
      for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = static_cast<int32_t>(i);
      std::ranges::sort(offsets, {}, [&](int32_t offset) { return commonness(program_.prefix[offset]); });

      if (program_.reach_from_end) {
        lea(kScratch, x86::ptr(kSize, -*program_.reach_from_end));
        cmp(kStart, kScratch);
        cmovl(kStart, kScratch);
      }
      dec(kStart);
      bind(next_attempt_);
      inc(kStart);
      emit_vector_scan(offsets);
      lea(kScratch, x86::ptr(kStart, static_cast<int32_t>(program_.prefix.size())));
      cmp(kScratch, kSize);
      ja(no_match_);
      for (const int32_t offset : std::span(offsets).first(std::min<size_t>(offsets.size(), 3))) {
        load_unit(kStart, offset);
        jump_unless_in(program_.prefix[offset], next_attempt_);
      }
      if (program_.unicode) {
        const Label whole = newLabel();
        jump_unless_splits_pair(kStart, whole);
        jmp(next_attempt_);
        bind(whole);
      }
    }
    mov(kPosition, kStart);
    mov(register_at(0), kStart.r32());
  }

  // Sets each lane of `result` in which the subject holds one of the units.
  void emit_vector_compare(const x86::Xmm& result, const x86::Mem& units_in_subject, std::span<const char16_t> units) {
    movdqu(x86::xmm2, units_in_subject);
    for (const char16_t& unit : units) {
      std::string lanes;
      while (lanes.size() < kVectorBytes) lanes.append(reinterpret_cast<const char*>(&unit), unit_size());
      const x86::Xmm equal = &unit == units.data() ? result : x86::xmm3;
      movdqa(equal, constant(lanes));
      program_.wide ? pcmpeqw(equal, x86::xmm2) : pcmpeqb(equal, x86::xmm2);
      if (equal != result) por(result, equal);
    }
  }

  // Advances `index` to the first place where `compare` sets a lane of xmm0, or else to within a vector and `margin`
  // units of the end.
  void emit_vector_loop(const x86::Gp& index, int32_t margin, const std::function<void()>& compare) {
    const auto lanes = static_cast<int32_t>(kVectorBytes / unit_size());
    const Label loop = newLabel();
    const Label done = newLabel();
    sub(index, lanes);
    bind(loop);
    add(index, lanes);
    lea(kScratch, x86::ptr(index, lanes + margin));
    cmp(kScratch, kSize);
    ja(done);
    compare();
    pmovmskb(kScratch.r32(), x86::xmm0);
    test(kScratch.r32(), kScratch.r32());
    jz(loop);
    tzcnt(kScratch.r32(), kScratch.r32());
    if (program_.wide) shr(kScratch.r32(), 1);
    add(index, kScratch);
    bind(done);
  }

  // As emit_vector_compare, for any set of bytes. It may take one above ASCII for the one 128 below, or the reverse.
  // The low half of a byte picks a row of bits, and the high half picks one of them.
  void emit_vector_lookup(const x86::Xmm& result, const x86::Mem& bytes_in_subject, const Filter& filter) {
    std::string rows(kVectorBytes, 0);
    std::string columns(kVectorBytes, 0);
    for (uint32_t half = 0; half < kVectorBytes; ++half) columns[half] = static_cast<char>(1 << (half % 8));
    for (const char16_t c : narrow_members(filter)) rows[c % 16] |= columns[c / 16];
    const x86::Mem low_halves = constant(std::string(kVectorBytes, 0x0f));
    movdqu(x86::xmm2, bytes_in_subject);
    movdqa(x86::xmm3, x86::xmm2);
    psrlw(x86::xmm3, 4);
    pand(x86::xmm2, low_halves);
    pand(x86::xmm3, low_halves);
    movdqa(result, constant(rows));
    pshufb(result, x86::xmm2);
    movdqa(x86::xmm2, constant(columns));
    pshufb(x86::xmm2, x86::xmm3);
    pand(result, x86::xmm2);
    pcmpeqb(result, x86::xmm2);
  }

  // Tests a vector of starts at once, at those offsets of the prefix that admit only a few characters, or rare ones.
  void emit_vector_scan(std::vector<int32_t> offsets) {
    constexpr int kMostCommonLookedUp = 40;
    const auto is_few = [](const Filter& filter) {
      return !filter.bits[Filter::kWide] && filter.bits.any() && filter.bits.count() <= 5;
    };
    const bool can_look_up = !program_.wide && __builtin_cpu_supports("ssse3");
    std::erase_if(offsets, [&](int32_t offset) {
      const Filter& filter = program_.prefix[offset];
      return !is_few(filter) && !(can_look_up && commonness(filter) <= kMostCommonLookedUp);
    });
    if (offsets.empty()) return;
    offsets.resize(std::min<size_t>(offsets.size(), 3));
    emit_vector_loop(kStart, static_cast<int32_t>(program_.prefix.size()), [&] {
      for (const int32_t offset : offsets) {
        const Filter& filter = program_.prefix[offset];
        const x86::Xmm result = offset == offsets[0] ? x86::xmm0 : x86::xmm1;
        const x86::Mem units = subject_at(kStart, offset, kVectorBytes);
        is_few(filter) ? emit_vector_compare(result, units, narrow_members(filter))
                       : emit_vector_lookup(result, units, filter);
        if (result != x86::xmm0) pand(x86::xmm0, result);
      }
    });
  }

  void emit_instruction(uint32_t index) {
    const Instruction& instruction = program_.instructions[index];
    const x86::Mem operand = register_at(instruction.operand);
    switch (instruction.op) {
      case Op::Literal:
        return emit_literal(instruction);
      case Op::Set:
        if (instruction.backward) return emit_consume_backward(program_.sets[instruction.operand]);
        return emit_consume(program_.sets[instruction.operand], kSize, fail_);
      case Op::Run:
        return emit_run(instruction, program_.filters[index + 1]);
      case Op::LazyRun:
        return emit_lazy_run(program_.sets[instruction.operand], program_.filters[index + 1]);
      case Op::BackReference:
        return emit_back_reference(instruction);
      case Op::InputStart:
        test(kPosition, kPosition);
        return void(jnz(fail_));
      case Op::InputEnd:
        cmp(kPosition, kSize);
        return void(jne(fail_));
      case Op::LineStart:
      case Op::LineEnd:
        return emit_line_boundary(instruction.op == Op::LineStart);
      case Op::WordBoundary:
        return emit_word_boundary(instruction);
      case Op::Fork:
        return emit_fork(program_.filters[index + 1], program_.filters[instruction.target],
                         labels_[instruction.target]);
      case Op::Jump:
        return void(jmp(labels_[instruction.target]));
      case Op::JumpIfBelow:
        cmp(operand, instruction.min);
        return void(jl(labels_[instruction.target]));
      case Op::StorePosition:
        if (instruction.undoable) emit_push_register(operand);
        return void(mov(operand, kPosition.r32()));
      case Op::Clear:
        emit_push_register(operand);
        return void(mov(operand, -1));
      case Op::Increment:
        emit_push_register(operand);
        return void(inc(operand));
      case Op::RequireProgress:
        cmp(operand, kPosition.r32());
        return void(je(fail_));
      case Op::BeginLook:
        mov(operand, kPosition.r32());
        return void(mov(register_at(instruction.operand + 1), kTop.r32()));
      case Op::EndLook:
        // The stack is smaller than 4 GB, so the low half of an address tells how far it has grown.
        mov(kPosition.r32(), operand);
        mov(kScratch.r32(), kTop.r32());
        sub(kScratch.r32(), register_at(instruction.operand + 1));
        sub(kTop, kScratch);
        fail_ = backtrack_;
        return;
      case Op::Fail:
        return void(jmp(fail_));
      case Op::Match:
        mov(register_at(1), kPosition.r32());
        return emit_return(Outcome::Match);
    }
  }

  void emit_push(const Label& handler, const x86::Gp& value) {
    add(kTop, kEntrySize);
    cmp(kTop, kLimit);
    jae(out_of_stack_);
    lea(kScratch, x86::ptr(handler));
    mov(kEntryHandler, kScratch);
    mov(kEntryValue, value.r32());
  }

  void emit_pop(const x86::Gp& value) {
    mov(value.r32(), kEntryValue);
    sub(kTop, kEntrySize);
  }

  void emit_push_register(const x86::Mem& saved) {
    fail_ = defer([=, this, beneath = fail_] {
      emit_pop(kScratch);
      mov(saved, kScratch.r32());
      beneath == backtrack_ ? jmp(kEntryHandler) : jmp(beneath);
    });
    mov(kCharacter.r32(), saved);
    emit_push(fail_, kCharacter);
  }

  void jump_unless_admitted(const Filter& filter, const Label& target) {
    if (filter.is_everything()) return;
    const Label admitted = newLabel();
    cmp(kPosition, kSize);
    jae(filter.bits[Filter::kEnd] ? admitted : target);
    load_unit(kPosition);
    jump_unless_in(filter, target);
    bind(admitted);
  }

  void emit_fork(const Filter& preferred, const Filter& other, const Label& target) {
    jump_unless_admitted(preferred, target);
    if (!preferred.overlaps(other)) return;
    const Label handler = defer([=, this] {
      emit_pop(kPosition);
      jmp(target);
    });
    const bool always_pushes = (preferred.bits & ~other.bits).none();
    const Label pushed = newLabel();
    if (!always_pushes) jump_unless_admitted(other, pushed);
    emit_push(handler, kPosition);
    bind(pushed);
    fail_ = always_pushes ? handler : backtrack_;
  }

  void emit_literal(const Instruction& instruction) {
    const auto length = static_cast<int32_t>(instruction.length);
    if (instruction.backward) {
      sub(kPosition, length);
      jb(fail_);
    } else {
      add(kPosition, length);
      cmp(kPosition, kSize);
      ja(fail_);
    }
    // Compares up to four bytes at a time.
    for (uint32_t done = 0, count = 0; done < instruction.length; done += count) {
      count = std::bit_floor(std::min(instruction.length - done, 4 / unit_size()));
      uint32_t expected = 0;
      for (uint32_t i = 0; i < count; ++i)
        expected |= uint32_t{program_.literals[instruction.operand + done + i]} << (8 * unit_size() * i);
      const x86::Mem found =
          subject_at(kPosition, static_cast<int32_t>(done) - (instruction.backward ? 0 : length), count * unit_size());
      found.size() == 4 ? mov(kCharacter.r32(), found) : movzx(kCharacter.r32(), found);
      cmp(kCharacter.r32(), static_cast<int32_t>(expected));
      jne(fail_);
    }
  }

  void emit_load(const CharacterSet& set) { set.decodes ? load_code_point() : load_unit(kPosition); }

  // Leaves the position as it was if it fails.
  void emit_consume(const CharacterSet& set, const x86::Gp& end, const Label& failure) {
    cmp(kPosition, end);
    jae(failure);
    emit_load(set);
    jump_unless_in(set, failure);
    if (!set.decodes) return void(inc(kPosition));
    cmp(kCharacter.r32(), 0x10000);
    sbb(kPosition, -2);
  }

  void emit_step_back(const CharacterSet& set) {
    dec(kPosition);
    if (!set.decodes) return;
    const Label whole = newLabel();
    jump_unless_splits_pair(kPosition, whole);
    dec(kPosition);
    bind(whole);
  }

  void emit_consume_backward(const CharacterSet& set) {
    test(kPosition, kPosition);
    jz(fail_);
    emit_step_back(set);
    emit_load(set);
    jump_unless_in(set, fail_);
  }

  // Skips ahead through a set such as [^"\\] or the dot, which only a few characters end.
  void emit_vector_run(const CharacterSet& set) {
    std::vector<char16_t> stops = narrow_members({~set.filter.bits});
    constexpr size_t kMostStops = 4;
    if (program_.wide) {
      char32_t next = Filter::kWide;
      for (const Range range : set.wide_ranges) {
        for (; next < range.first && stops.size() <= kMostStops; ++next) stops.push_back(static_cast<char16_t>(next));
        next = range.last + 1;
      }
      if (next <= (set.decodes ? kMaxCodePoint : 0xffff)) return;
    }
    if (stops.empty()) return void(mov(kPosition, kSize));
    if (stops.size() > kMostStops || set.decodes) return;
    emit_vector_loop(kPosition, 0,
                     [&] { emit_vector_compare(x86::xmm0, subject_at(kPosition, 0, kVectorBytes), stops); });
  }

  void emit_run(const Instruction& instruction, const Filter& following) {
    const CharacterSet& set = program_.sets[instruction.operand];
    const bool bounded = instruction.max != kUnbounded;
    if (instruction.min > 0 || instruction.undoable)
      lea(kFloor, x86::ptr(kPosition, static_cast<int32_t>(instruction.min)));
    if (bounded) {
      lea(kCeiling, x86::ptr(kPosition, static_cast<int32_t>(instruction.max)));
      cmp(kCeiling, kSize);
      cmova(kCeiling, kSize);
    } else {
      emit_vector_run(set);
    }
    const Label loop = newLabel();
    const Label done = newLabel();
    bind(loop);
    emit_consume(set, bounded ? kCeiling : kSize, done);
    if (instruction.max > 1) jmp(loop);
    bind(done);
    if (instruction.leading) mov(kStart, kPosition);
    if (instruction.min > 0) {
      cmp(kPosition, kFloor);
      jb(fail_);
    }
    if (!instruction.undoable) return;

    const Label resumed = newLabel();
    fail_ = defer([=, this, &set, &following, beneath = fail_] {
      const Label give_back = newLabel();
      const Label exhausted = newLabel();
      mov(kPosition.r32(), kEntryValue);
      bind(give_back);
      cmp(kPosition.r32(), kEntryFloor);
      jbe(exhausted);
      emit_step_back(set);
      load_unit(kPosition);
      jump_unless_in(following, give_back);
      mov(kEntryValue, kPosition.r32());
      jmp(resumed);
      bind(exhausted);
      sub(kTop, kEntrySize);
      jmp(beneath);
    });
    emit_push(fail_, kPosition);
    mov(kEntryFloor, kFloor.r32());
    bind(resumed);
  }

  void emit_lazy_run(const CharacterSet& set, const Filter& following) {
    const Label extend = newLabel();
    const Label check = newLabel();
    jmp(check);
    const Label handler = newLabel();
    bind(handler);
    emit_pop(kPosition);
    bind(extend);
    emit_consume(set, kSize, fail_);
    bind(check);
    jump_unless_admitted(following, extend);
    emit_push(handler, kPosition);
    fail_ = handler;
  }

  void emit_back_reference(const Instruction& instruction) {
    const BackReferenceMode mode{instruction.backward, instruction.ignore_case, program_.unicode};
    uint32_t mode_bits = 0;
    std::memcpy(&mode_bits, &mode, sizeof(mode));
    const void* helper = program_.wide ? reinterpret_cast<const void*>(&match_back_reference<char16_t>)
                                       : reinterpret_cast<const void*>(&match_back_reference<Latin1Char>);
    call_helper(helper, [&] {
      mov(x86::edx, kPosition.r32());
      lea(x86::rcx, register_at(instruction.operand));
      mov(x86::r8d, mode_bits);
    });
    mov(kPosition.r32(), kScratch.r32());
    test(kPosition.r32(), kPosition.r32());
    js(fail_);
  }

  // Loads the unit before or after the position, or jumps if there is none.
  void load_neighbor(bool before, const Label& none) {
    before ? test(kPosition, kPosition) : cmp(kPosition, kSize);
    je(none);
    load_unit(kPosition, before ? -1 : 0);
  }

  void emit_line_boundary(bool at_start) {
    const Label holds = newLabel();
    load_neighbor(at_start, holds);
    for (const uint32_t terminator : {0x0aU, 0x0dU, 0x2028U, 0x2029U}) {
      if (terminator > 0xff && !program_.wide) break;
      cmp(kCharacter.r32(), terminator);
      je(holds);
    }
    jmp(fail_);
    bind(holds);
  }

  void emit_word_boundary(const Instruction& instruction) {
    xor_(kFloor.r32(), kFloor.r32());
    for (const bool before : {true, false}) {
      const Label counted = newLabel();
      load_neighbor(before, counted);
      jump_unless_in(program_.sets[instruction.operand], counted);
      inc(kFloor.r32());
      bind(counted);
    }
    cmp(kFloor.r32(), 1);
    instruction.negated ? je(fail_) : jne(fail_);
  }

  const Program& program_;
  std::vector<Label> labels_;  // Valid for the targets of jumps.
  const Label next_attempt_ = newLabel();
  const Label backtrack_ = newLabel();
  const Label no_match_ = newLabel();
  const Label out_of_stack_ = newLabel();
  Label fail_ = next_attempt_;  // The newest entry's handler, or backtrack_ if that is not known here.
};

struct AbortOnError : asmjit::ErrorHandler {
  void handleError(asmjit::Error, const char* message, asmjit::BaseEmitter*) override {
    fail_check(message, __FILE__, __LINE__);
  }
};

}  // namespace

NativeCode NativeCode::copy_of(std::span<const uint8_t> bytes) {
  void* address = mmap(nullptr, bytes.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return {};
  NativeCode code;
  code.mapping_ = {address, Unmap{bytes.size()}};
  std::memcpy(address, bytes.data(), bytes.size());
  if (mprotect(address, bytes.size(), PROT_READ | PROT_EXEC) != 0) return {};
  return code;
}

void NativeCode::Unmap::operator()(void* address) const { munmap(address, size); }

NativeCode compile_native(const Program& program) {
  if (program.instructions.size() + program.literals.size() > kMostInstructions) return {};
  AbortOnError error_handler;
  asmjit::CodeHolder code;
  code.init(asmjit::Environment::host());
  code.setErrorHandler(&error_handler);
  NativeCompiler(code, program).compile();
  // The code is position-independent, so it needs no relocation.
  const asmjit::CodeBuffer& buffer = code.textSection()->buffer();
  return NativeCode::copy_of({buffer.data(), buffer.size()});
}

}  // namespace shoal::regexp
