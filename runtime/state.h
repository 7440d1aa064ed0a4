// The parts of a Runtime that only runtime/ uses.
#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "gc/rooted.h"
#include "runtime/recent_strings.h"
#include "runtime/runtime.h"
#include "runtime/shared_cache.h"
#include "runtime/stack_trace.h"
#include "runtime/string_table.h"

namespace shoal {

struct TreeShape;

struct Job {
  JobCode code;
  Value values[3];
};

struct DynamicFunction {
  FunctionInfo* info;
  uint32_t parameters_end;
};

struct RuntimeState {
  StringTable strings;
  RecentStrings recent_strings;
  SharedCache load_cache;
  SharedCache store_cache;
  std::deque<Job> jobs;

  const BuiltinObject* builtins[kIntrinsicCount] = {};
  Realm* entered_realm = nullptr;
  // Counts as the current realm while one of its built-in objects is being made.
  Realm* building_realm = nullptr;
  uint32_t realm_count = 0;

  std::vector<Shape*> primitive_shapes;
  std::vector<TreeShape*> roots_without_prototype;
  // For each kind of cell, the shape that its last new object got. Each major collection empties it.
  std::array<Shape*, 256> recent_initial_shapes = {};
  // What the Function constructor has made, by the hash of its text. It does not keep them alive.
  std::unordered_map<size_t, DynamicFunction> dynamic_functions;
  // The condition for a prototype chain that is empty.
  Assumption* always_holds = nullptr;

  // Orders the modules that are evaluated asynchronously.
  uint64_t async_module_count = 0;

  // For --print-feedback, in order of their first calls.
  std::unique_ptr<gc::RootedVector<FunctionInfo*>> functions_to_print;
  // For report_final_feedback. It does not keep them alive.
  std::vector<FunctionInfo*> functions_to_report;

  // Whether any object but a Function.prototype has ever had a @@hasInstance.
  bool has_custom_has_instance = false;

  PropertyKey stack_slot;
  // Where the last exception without a stack trace was thrown.
  SourcePlace throw_place;
};

}  // namespace shoal
