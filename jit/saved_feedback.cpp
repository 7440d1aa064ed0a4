#include "jit/saved_feedback.h"

#include <xxhash.h>

#include "jit/function_record.h"
#include "runtime/cache_sites.h"

namespace shoal::jit {
namespace {

// Leaves room for a 32-bit counter to go on counting.
constexpr uint64_t kLargestCount = 1 << 30;

uint64_t hash_of_text(const FunctionInfo* function) {
  const std::u16string_view source = function->script->source;
  const uint32_t begin = function->description->source_begin;
  const std::u16string_view text =
      source.substr(std::min<size_t>(begin, source.size()), function->description->source_end - begin);
  return XXH3_64bits(text.data(), text.size() * sizeof(char16_t));
}

// `exchange` below lists each fact once. It is given one of these three, to save it, to load it, or to compare it.
struct Saver {
  void count(std::string_view name, uint64_t value) const {
    if (value != 0) facts.emplace(name, value);
  }
  void flag(std::string_view name, bool value, const auto& /*set*/) const { count(name, value); }
  void cells(std::string_view name, uint64_t value) const { count(name, value); }

  SavedFacts& facts;
};

uint64_t fact(const SavedFacts& facts, std::string_view name) {
  const auto found = facts.find(name);
  return found == facts.end() ? 0 : std::min(found->second, kLargestCount);
}

struct Loader {
  void count(std::string_view name, auto& value) const { value += fact(facts, name); }
  void flag(std::string_view name, bool /*value*/, const auto& set) const {
    if (fact(facts, name) != 0) set();
  }
  void cells(std::string_view /*name*/, uint64_t /*value*/) const {}

  const SavedFacts& facts;
};

struct Comparer {
  void count(std::string_view /*name*/, uint64_t /*value*/) const {}
  void flag(std::string_view /*name*/, bool /*value*/, const auto& /*set*/) const {}
  void cells(std::string_view name, uint64_t value) const { has_caught_up &= value >= fact(facts, name); }

  const SavedFacts& facts;
  bool& has_caught_up;
};

void exchange(const auto& io, std::string_view name, bool& value) {
  io.flag(name, value, [&] { value = true; });
}

void exchange(const auto& io, FunctionInfo* /*owner*/, TypeSite& site) {
#define X(Name, text)                                                                               \
  io.flag("left " text, site.left.may_be(types::k##Name), [&] { site.left |= types::k##Name; });    \
  io.flag("right " text, site.right.may_be(types::k##Name), [&] { site.right |= types::k##Name; }); \
  io.flag("result " text, site.result.may_be(types::k##Name), [&] { site.result |= types::k##Name; });
  SHOAL_VALUE_TYPES(X)
#undef X
}

void exchange(const auto& io, FunctionInfo* /*owner*/, BranchSite& site) {
  io.count("taken", site.taken);
  io.count("not taken", site.not_taken);
}

void exchange(const auto& io, FunctionInfo* /*owner*/, LoopSite& site) { io.count("iterations", site.iterations); }

void exchange(const auto& io, FunctionInfo* /*owner*/, CallSite& site) {
  using enum CallSite::State;
  io.count("calls", site.count);
  io.flag("many targets", site.state == Megamorphic, [&] {
    site.state = Megamorphic;
    site.target = nullptr;
    site.several = {};
  });
  io.cells("targets", site.state == Uninitialized ? 0 : site.state == OneTarget ? 1 : site.target ? 2 : 3);
}

void exchange(const auto& io, FunctionInfo* owner, PropertySite& site) {
  io.flag("many shapes", cached::is_megamorphic(site), [&] { cached::make_megamorphic(*owner->runtime, owner, site); });
  io.cells("shapes", cached::is_megamorphic(site) ? PropertySite::kMaxEntries : site.entry_count);
  exchange(io, "saw out of bounds", site.saw_out_of_bounds);
  exchange(io, "saw append", site.saw_append);
  exchange(io, "saw hole", site.saw_hole);
  exchange(io, "saw double key", site.saw_double_key);
  exchange(io, "saw deprecated shape", site.saw_deprecated_shape);
  exchange(io, "saw large uint32", site.saw_large_uint32);
}

void exchange(const auto& io, FunctionInfo* /*owner*/, ConstructSite& site) {
  io.cells("constructors", site.new_target != nullptr);
}
void exchange(const auto& io, FunctionInfo* /*owner*/, GlobalSite& site) { io.cells("globals", site.cell != nullptr); }
void exchange(const auto& io, FunctionInfo* /*owner*/, LiteralSite& site) {
  io.cells("literals", site.shape != nullptr);
}

void exchange(const auto& io, Failures& failures) {
  io.count("failures", failures.count);
  exchange(io, "failed when hoisted", failures.forbids_hoisting);
#define X(Name, text)                                            \
  io.flag("failed on " text, failures.has(ir::ExitReason::Name), \
          [&] { failures.reasons |= 1U << static_cast<int>(ir::ExitReason::Name); });
  SHOAL_EXIT_REASONS(X)
#undef X
}

void exchange(const auto& io, FunctionRecord& record) {
  io.count("calls", record.calls);
  io.count("hoisting failures", record.hoisting_failures);
  exchange(io, "catches", record.catches);
}

void for_each_site(FunctionInfo* function, bytecode::Instruction instruction, const auto& visit) {
  for (const bytecode::OperandInfo& operand : instruction.info().operands) {
#define X(Site)                                    \
  if (operand.type == bytecode::OperandType::Site) \
    visit(function->feedback_at<Site>(instruction.read<Site::Operand>(operand)));
    X(TypeSite)
    X(BranchSite)
    X(LoopSite)
    X(CallSite)
    X(ConstructSite)
    X(PropertySite)
    X(GlobalSite)
    X(LiteralSite)
#undef X
  }
}

void exchange(const auto& io, FunctionInfo* function, bytecode::Instruction instruction) {
  for_each_site(function, instruction, [&](auto& site) { exchange(io, function, site); });
  FunctionRecord& record = FunctionRecord::of(function);
  Failures failures = record.failures_at(instruction.offset());
  exchange(io, failures);
  if (failures.reasons != 0 || failures.count != 0 || failures.forbids_hoisting)
    record.failures[instruction.offset()] = failures;
}

// With its key in SavedFunction::instructions.
void for_each_keyed_instruction(FunctionInfo* function, const auto& visit) {
  std::map<int64_t, uint32_t> seen;
  bytecode::for_each_instruction(function->code->instructions, [&](bytecode::Instruction instruction) {
    const int64_t position =
        int64_t{function->code->position_at(instruction.offset())} - function->description->source_begin;
    visit(std::pair(position, seen[position]++), instruction);
  });
}

void for_each_saved_instruction(FunctionInfo* function, const SavedFunction& saved, const auto& visit) {
  for_each_keyed_instruction(function, [&](const auto& key, bytecode::Instruction instruction) {
    if (const auto found = saved.instructions.find(key); found != saved.instructions.end())
      visit(found->second, instruction);
  });
}

}  // namespace

FeedbackKeeper::FeedbackKeeper(Runtime& rt, std::vector<SavedFunction> loaded)
    : loaded_(std::move(loaded)), functions_(rt.heap) {
  for (const SavedFunction& function : loaded_) unclaimed_[function.text_hash].push_back(&function);
}

void FeedbackKeeper::meet(FunctionInfo* function) {
  if (!saved_.try_emplace(function).second) return;
  functions_.push_back(function);
  const auto candidates = unclaimed_.empty() ? unclaimed_.end() : unclaimed_.find(hash_of_text(function));
  if (candidates == unclaimed_.end() || candidates->second.empty()) return;
  const SavedFunction& saved = *(saved_[function] = candidates->second.front());
  candidates->second.pop_front();
  ++matched_count_;
  exchange(Loader{saved.facts}, FunctionRecord::of(function));
  for_each_saved_instruction(function, saved, [&](const SavedFacts& facts, bytecode::Instruction instruction) {
    exchange(Loader{facts}, function, instruction);
  });
}

bool FeedbackKeeper::has_caught_up(FunctionInfo* function, std::set<const FunctionInfo*>& seen) const {
  constexpr size_t kMostCallees = 32;
  const auto entry = saved_.find(function);
  if (entry == saved_.end() || !entry->second || seen.size() > kMostCallees || !seen.insert(function).second)
    return true;
  bool result = true;
  for_each_saved_instruction(function, *entry->second, [&](const SavedFacts& facts, bytecode::Instruction instruction) {
    if (!result) return;
    exchange(Comparer{facts, result}, function, instruction);
    for_each_site(function, instruction, [&]<typename Site>(const Site& site) {
      if constexpr (std::is_same_v<Site, CallSite>) {
        if (auto* callee = site.target ? site.target->template try_as<Function>() : nullptr)
          result = result && has_caught_up(callee->info(), seen);
      }
    });
  });
  return result;
}

std::optional<Tier> FeedbackKeeper::tier_due(FunctionInfo* function) const {
  const auto entry = saved_.find(function);
  const FunctionRecord& record = FunctionRecord::of(function);
  if (entry == saved_.end() || !entry->second || entry->second->tier <= record.tier() || record.discard_count != 0)
    return std::nullopt;
  std::set<const FunctionInfo*> seen;
  return has_caught_up(function, seen) ? std::optional(entry->second->tier) : std::nullopt;
}

std::vector<SavedFunction> FeedbackKeeper::save() const {
  std::vector<SavedFunction> all;
  for (FunctionInfo* function : functions_) {
    FunctionRecord& record = FunctionRecord::of(function);
    record.count_calls(function);
    SavedFunction& saved = all.emplace_back(
        SavedFunction{.name = function->name(), .text_hash = hash_of_text(function), .tier = record.tier()});
    exchange(Saver{saved.facts}, record);
    for_each_keyed_instruction(function, [&](const auto& key, bytecode::Instruction instruction) {
      SavedFacts facts;
      exchange(Saver{facts}, function, instruction);
      if (!facts.empty()) saved.instructions[key] = std::move(facts);
    });
  }
  return all;
}

}  // namespace shoal::jit
