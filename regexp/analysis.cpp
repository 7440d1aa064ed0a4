#include "regexp/analysis.h"

#include <optional>

#include "regexp/pattern.h"

namespace shoal::regexp {
namespace {

constexpr uint32_t kLongestPrefix = 8;

// Where control goes from an instruction that consumes nothing. A lookaround can only rule matches out, so it is
// safe to step over.
template <typename Visit>
void for_each_successor(const Instruction& instruction, uint32_t index, Visit visit) {
  const Op op = instruction.op;
  if (op == Op::Fork || op == Op::Jump || op == Op::JumpIfBelow || op == Op::BeginLook) visit(instruction.target);
  if (op != Op::Jump && op != Op::BeginLook && op != Op::Fail) visit(index + 1);
}

bool is_unpredictable(const Instruction& instruction) {
  return instruction.backward || instruction.op == Op::Match || instruction.op == Op::EndLook ||
         instruction.op == Op::BackReference;
}

Filter compute_filter(const Program& program, uint32_t index) {
  const Instruction& instruction = program.instructions[index];
  if (is_unpredictable(instruction)) return Filter::everything();
  Filter filter;
  switch (instruction.op) {
    case Op::Literal:
      filter.add(program.literals[instruction.operand]);
      return filter;
    case Op::Set:
      return program.sets[instruction.operand].filter;
    case Op::Run:
    case Op::LazyRun:
      filter = program.sets[instruction.operand].filter;
      if (instruction.min == 0) filter.bits |= program.filters[index + 1].bits;
      return filter;
    case Op::LineEnd:
      for (const char32_t terminator : {U'\n', U'\r', U'\u2028'}) filter.add(terminator);
      [[fallthrough]];
    case Op::InputEnd:
      filter.bits[Filter::kEnd] = true;
      return filter;
    default:
      for_each_successor(instruction, index, [&](uint32_t next) { filter.bits |= program.filters[next].bits; });
      return filter;
  }
}

// A backward data-flow analysis: filters only grow, and loops make it take more than one pass.
void compute_filters(Program& program) {
  program.filters.resize(program.instructions.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (uint32_t index = program.instructions.size(); index-- > 0;) {
      const Filter filter = compute_filter(program, index);
      changed |= filter.bits != program.filters[index].bits;
      program.filters[index] = filter;
    }
  }
}

// Follows every path through the program at once, one code unit at a time.
class PrefixFinder {
 public:
  explicit PrefixFinder(const Program& program) : program_(program), visited_(program.instructions.size()) {}

  std::vector<Filter> find() {
    std::vector<Filter> prefix(kLongestPrefix);
    visit(0, 0);
    while (!pending_.empty()) {
      const auto [index, offset] = pending_.back();
      pending_.pop_back();
      step(index, offset, prefix);
    }
    prefix.resize(length_);
    return prefix;
  }

 private:
  void visit(uint32_t index, uint32_t offset) {
    if (offset >= length_ || visited_[index][offset]) return;
    visited_[index][offset] = true;
    pending_.emplace_back(index, offset);
  }

  void step(uint32_t index, uint32_t offset, std::vector<Filter>& prefix) {
    const Instruction& instruction = program_.instructions[index];
    const Op op = instruction.op;
    if (is_unpredictable(instruction)) {
      length_ = std::min(length_, offset);
    } else if (op == Op::Literal) {
      for (uint32_t i = 0; i < instruction.length && offset + i < length_; ++i)
        prefix[offset + i].add(program_.literals[instruction.operand + i]);
      visit(index + 1, offset + instruction.length);
    } else if (op == Op::Set || op == Op::Run || op == Op::LazyRun) {
      const CharacterSet& set = program_.sets[instruction.operand];
      const uint32_t min = op == Op::Set ? 1 : instruction.min;
      const uint32_t max = op == Op::Set ? 1 + set.decodes : instruction.max;
      for (uint32_t count = 0; count <= max && offset + count < length_; ++count) {
        if (count >= min) visit(index + 1, offset + count);
        if (count < max) prefix[offset + count].bits |= set.filter.bits;
      }
    } else {
      for_each_successor(instruction, index, [&](uint32_t next) { visit(next, offset); });
    }
  }

  const Program& program_;
  uint32_t length_ = kLongestPrefix;
  std::vector<std::bitset<kLongestPrefix>> visited_;
  std::vector<std::pair<uint32_t, uint32_t>> pending_;
};

// In /\d+,/ giving back a digit cannot produce a comma.
void mark_possessive_runs(Program& program) {
  for (uint32_t index = 0; index < program.instructions.size(); ++index) {
    Instruction& run = program.instructions[index];
    if (run.op != Op::Run) continue;
    run.undoable = run.min != run.max && program.sets[run.operand].filter.overlaps(program.filters[index + 1]);
  }
}

// When /\w+@/ fails at the start of a word it has tried every end that a later start in that word could reach. A loop
// begins with Fork, Jump or Clear, so the run found here executes once in an attempt.
void mark_leading_run(Program& program) {
  const auto first =
      std::ranges::find_if(program.instructions, [](const Instruction& each) { return each.op != Op::StorePosition; });
  first->leading = first->op == Op::Run && first->max == kUnbounded;
}

}  // namespace

void analyze(Program& program, bool has_back_references) {
  compute_filters(program);
  mark_possessive_runs(program);
  if (program.anchored) return;
  program.prefix = PrefixFinder(program).find();
  if (!has_back_references) mark_leading_run(program);
}

}  // namespace shoal::regexp
