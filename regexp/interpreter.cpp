#include "regexp/interpreter.h"

#include <utility>

#include "base/check.h"
#include "regexp/back_reference.h"

namespace shoal::regexp {
namespace {

// What the instruction at `index` needs in order to take its other path, or to undo itself.
struct Entry {
  uint32_t index;
  int32_t value;
  int32_t floor;  // How far a Run may give back.
};

template <typename Char>
class Interpreter {
 public:
  Interpreter(const Program& program, std::span<const Char> subject, int32_t* registers, std::span<std::byte> stack)
      : program_(program),
        subject_(subject),
        size_(static_cast<int32_t>(subject.size())),
        registers_(registers),
        bottom_(reinterpret_cast<Entry*>(stack.data())),
        limit_(bottom_ + stack.size() / sizeof(Entry)) {}

  SHOAL_INLINE Outcome search(int32_t start) {
    std::fill_n(registers_, 2 * program_.capture_count, -1);
    const int32_t last = program_.anchored ? start : size_ - static_cast<int32_t>(program_.prefix.size());
    if (program_.reach_from_end) start = std::max(start, size_ - *program_.reach_from_end);
    const Filter& first = program_.filters[0];
    for (start_ = start; start_ <= last; ++start_) {
      if (!first.admits(subject_, start_) || (kWide && program_.unicode && splits_pair(subject_, start_))) continue;
      registers_[0] = start_;
      if (const Outcome outcome = attempt(); outcome != Outcome::NoMatch) return outcome;
    }
    return Outcome::NoMatch;
  }

 private:
  static constexpr bool kWide = sizeof(Char) == 2;

  SHOAL_INLINE Outcome attempt() {
    position_ = start_;
    top_ = bottom_;
    next_ = 0;
    for (;;) {
      // No instruction pushes more than one entry.
      if (top_ == limit_) return Outcome::OutOfStack;
      const Instruction& instruction = program_.instructions[next_++];
      if (instruction.op == Op::Match) break;
      if (execute(instruction)) continue;
      do {
        if (top_ == bottom_) return Outcome::NoMatch;
      } while (!resume(*--top_));
    }
    registers_[1] = position_;
    return Outcome::Match;
  }

  // Returns false to fail.
  SHOAL_INLINE bool execute(const Instruction& instruction) {
    const uint32_t operand = instruction.operand;
    switch (instruction.op) {
      case Op::Literal:
        return consume_literal(instruction);
      case Op::Set:
        return instruction.backward ? consume_backward(program_.sets[operand]) : consume(program_.sets[operand]);
      case Op::Run:
        return run(instruction);
      case Op::LazyRun:
        return extend_lazy_run(instruction);
      case Op::BackReference:
        position_ = match_back_reference(subject_.data(), size_, position_, registers_ + operand,
                                         {instruction.backward, instruction.ignore_case, program_.unicode});
        return position_ >= 0;
      case Op::InputStart:
        return position_ == 0;
      case Op::InputEnd:
        return position_ == size_;
      case Op::LineStart:
        return position_ == 0 || is_line_terminator(subject_[position_ - 1]);
      case Op::LineEnd:
        return position_ == size_ || is_line_terminator(subject_[position_]);
      case Op::WordBoundary: {
        const bool before = position_ > 0 && program_.sets[operand].contains(subject_[position_ - 1]);
        const bool after = position_ < size_ && program_.sets[operand].contains(subject_[position_]);
        return (before != after) != instruction.negated;
      }
      case Op::Fork:
        if (!can_continue_at(next_))
          next_ = instruction.target;
        else if (can_continue_at(instruction.target))
          push(position_);
        return true;
      case Op::Jump:
        next_ = instruction.target;
        return true;
      case Op::JumpIfBelow:
        if (registers_[operand] < static_cast<int32_t>(instruction.min)) next_ = instruction.target;
        return true;
      case Op::StorePosition:
        return store(instruction, position_);
      case Op::Clear:
        return store(instruction, -1);
      case Op::Increment:
        return store(instruction, registers_[operand] + 1);
      case Op::RequireProgress:
        return registers_[operand] != position_;
      case Op::BeginLook:
        registers_[operand] = position_;
        registers_[operand + 1] = static_cast<int32_t>(top_ - bottom_);
        return true;
      case Op::EndLook:
        position_ = registers_[operand];
        top_ = bottom_ + registers_[operand + 1];
        return true;
      case Op::Fail:
      case Op::Match:
        return false;
    }
    std::unreachable();
  }

  // Acts on a popped entry. Returns false to go on failing.
  SHOAL_INLINE bool resume(Entry entry) {
    const Instruction& instruction = program_.instructions[entry.index];
    next_ = entry.index + 1;
    position_ = entry.value;
    if (instruction.op == Op::Fork) {
      next_ = instruction.target;
      return true;
    }
    if (instruction.op == Op::Run) return give_back(instruction, entry.floor);
    if (instruction.op == Op::LazyRun)
      return consume(program_.sets[instruction.operand]) && extend_lazy_run(instruction);
    registers_[instruction.operand] = entry.value;
    return false;
  }

  SHOAL_INLINE void push(int32_t value, int32_t floor = 0) { *top_++ = {next_ - 1, value, floor}; }
  SHOAL_INLINE bool can_continue_at(uint32_t index) const {
    return program_.filters[index].admits(subject_, position_);
  }

  SHOAL_INLINE bool store(const Instruction& instruction, int32_t value) {
    if (instruction.undoable) push(registers_[instruction.operand]);
    registers_[instruction.operand] = value;
    return true;
  }

  SHOAL_INLINE bool consume_literal(const Instruction& instruction) {
    const auto length = static_cast<int32_t>(instruction.length);
    const int32_t from = instruction.backward ? position_ - length : position_;
    if (from < 0 || length > size_ - from) return false;
    position_ = instruction.backward ? from : from + length;
    for (int32_t i = 0; i < length; ++i)
      if (subject_[from + i] != program_.literals[instruction.operand + i]) return false;
    return true;
  }

  SHOAL_INLINE bool consume(const CharacterSet& set) {
    if (position_ == size_) return false;
    const char32_t c = kWide && set.decodes ? code_point_at(subject_, position_) : char32_t{subject_[position_]};
    if (!set.contains(c)) return false;
    position_ += static_cast<int32_t>(code_unit_count(c));
    return true;
  }

  SHOAL_INLINE void step_back(const CharacterSet& set) {
    --position_;
    if (kWide && set.decodes && splits_pair(subject_, position_)) --position_;
  }

  SHOAL_INLINE bool consume_backward(const CharacterSet& set) {
    if (position_ == 0) return false;
    step_back(set);
    return set.contains(kWide && set.decodes ? code_point_at(subject_, position_) : char32_t{subject_[position_]});
  }

  SHOAL_INLINE bool run(const Instruction& instruction) {
    const CharacterSet& set = program_.sets[instruction.operand];
    const int64_t floor = int64_t{position_} + instruction.min;
    const int64_t ceiling = int64_t{position_} + instruction.max;
    while (position_ < ceiling && consume(set)) continue;
    if (instruction.leading) start_ = position_;
    if (position_ < floor) return false;
    if (instruction.undoable && position_ > floor) push(position_, static_cast<int32_t>(floor));
    return true;
  }

  SHOAL_INLINE bool give_back(const Instruction& instruction, int32_t floor) {
    do {
      if (position_ == floor) return false;
      step_back(program_.sets[instruction.operand]);
    } while (!can_continue_at(next_));
    push(position_, floor);
    return true;
  }

  SHOAL_INLINE bool extend_lazy_run(const Instruction& instruction) {
    while (!can_continue_at(next_))
      if (!consume(program_.sets[instruction.operand])) return false;
    push(position_);
    return true;
  }

  const Program& program_;
  const std::span<const Char> subject_;
  const int32_t size_;
  int32_t* const registers_;
  Entry* const bottom_;
  Entry* const limit_;
  Entry* top_ = nullptr;
  int32_t start_ = 0;  // The next attempt starts after this.
  int32_t position_ = 0;
  uint32_t next_ = 0;
};

}  // namespace

template <typename Char>
Outcome interpret(const Program& program, std::span<const Char> subject, uint32_t start, int32_t* registers,
                  std::span<std::byte> stack) {
  return Interpreter<Char>(program, subject, registers, stack).search(static_cast<int32_t>(start));
}

template Outcome interpret(const Program&, std::span<const Latin1Char>, uint32_t, int32_t*, std::span<std::byte>);
template Outcome interpret(const Program&, std::span<const char16_t>, uint32_t, int32_t*, std::span<std::byte>);

}  // namespace shoal::regexp
