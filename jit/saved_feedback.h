// Feedback that outlasts a run.
//
// What is plain data is saved: types, counts, which sites are megamorphic, which guesses failed, and the tier reached.
// A later run adds that to a function's feedback at its first call. Shapes and call targets are cells of one run, so
// only their number is saved; once the new run's caches hold as many, the function goes straight to its saved tier.
// Optimized code checks all that it takes from feedback, so no file can change an answer.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "base/tier.h"
#include "gc/rooted.h"
#include "runtime/function_info.h"

namespace shoal::jit {

// Counts and flags by name, such as "taken" or "left int32". What is absent is zero.
using SavedFacts = std::map<std::string, uint64_t, std::less<>>;

struct SavedFunction {
  std::string name;  // Only for people to read.
  uint64_t text_hash = 0;
  Tier tier = Tier::Interpreter;
  SavedFacts facts;
  // By position in the function's text, then by order among the instructions there, so edits elsewhere do not matter.
  std::map<std::pair<int64_t, uint32_t>, SavedFacts> instructions;
};

class FeedbackKeeper {
 public:
  FeedbackKeeper(Runtime& rt, std::vector<SavedFunction> loaded);

  // To be called whenever the function is warm, which it first is at its first call.
  void meet(FunctionInfo* function);
  // None while its caches, or those of its callees, have yet to catch up.
  std::optional<Tier> tier_due(FunctionInfo* function) const;

  size_t matched_count() const { return matched_count_; }
  // Each function that has run, in the order of first calls.
  std::vector<SavedFunction> save() const;

 private:
  bool has_caught_up(FunctionInfo* function, std::set<const FunctionInfo*>& seen) const;

  std::vector<SavedFunction> loaded_;
  // Functions with the same text are told apart by the order of their first calls.
  std::unordered_map<uint64_t, std::deque<const SavedFunction*>> unclaimed_;
  gc::RootedVector<FunctionInfo*> functions_;
  std::unordered_map<const FunctionInfo*, const SavedFunction*> saved_;  // Null for one that the file lacks.
  size_t matched_count_ = 0;
};

}  // namespace shoal::jit
