#include "runtime/runtime.h"

#include "base/event_log.h"
#include "runtime/allocation.h"
#include "runtime/cell_layouts.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"
#include "runtime/library.h"
#include "runtime/options.h"
#include "runtime/shape_tree.h"
#include "runtime/state.h"

namespace shoal {
namespace {

gc::HeapOptions heap_options(const Options& options) {
  const gc::HeapOptions defaults;
  gc::Switches switches = options.collector;
  if (options.predictable) switches.threads = 0;
  return {.max_old_space_bytes = options.max_old_space_bytes.value_or(defaults.max_old_space_bytes),
          .max_semi_space_bytes = options.max_semi_space_bytes.value_or(defaults.max_semi_space_bytes),
          .stress_interval = options.stress_gc,
          .verify = options.verify,
          .switches = switches};
}

event::Collected event_for(const gc::CollectionReport& report) {
  using gc::HeapSizes;
  const auto space = [&](std::string_view name, size_t HeapSizes::* bytes) {
    return event::Collected::Space{name, report.before.*bytes, report.after.*bytes};
  };
  const gc::MarkingReport& marking = report.marking;
  return {report.kind == gc::CollectionKind::Major,
          report.pause_ms,
          report.before.cell_bytes(),
          report.after.cell_bytes(),
          {space("young", &HeapSizes::young_bytes), space("old", &HeapSizes::old_bytes),
           space("data", &HeapSizes::data_bytes), space("fixed", &HeapSizes::fixed_bytes),
           space("large", &HeapSizes::large_bytes), space("code", &HeapSizes::code_bytes),
           space("external", &HeapSizes::external_bytes)},
          report.threads,
          report.compacted_bytes,
          {marking.steps, marking.steps_ms, marking.longest_step_ms, marking.background_ms}};
}

// They must be the first shapes, to get the ids that cell.h promises.
void make_primitive_shapes(Runtime& rt) {
  for (const CellKind kind : {CellKind::FlatString, CellKind::Symbol, CellKind::BigInt, CellKind::Record,
                              CellKind::Record, CellKind::Record, CellKind::Record}) {
    const Shape like{.object_kind = kind, .elements_kind = ElementsKind::Exotic};
    auto* shape = static_cast<TreeShape*>(allocate_shape(rt, like, sizeof(TreeShape)));
    rt.state().primitive_shapes.push_back(shape->root = shape);
  }
  SHOAL_CHECK(rt.state().primitive_shapes.back()->id == kDeadShape);
  rt.shape(kDeadShape)->is_deprecated = true;
}

void make_names(Runtime& rt) {
  for (size_t unit = 0; unit < std::size(rt.single_characters); ++unit) {
    const auto character = static_cast<uint8_t>(unit);
    rt.single_characters[unit] = intern(rt, std::span(&character, 1));
  }
#define X(member, text) rt.names.member = PropertyKey::from_name(intern(rt, text));
  SHOAL_NAMES(X)
#undef X
#define X(member, text) rt.symbols.member = make_symbol(rt, intern(rt, "Symbol." text));
  SHOAL_WELL_KNOWN_SYMBOLS(X)
#undef X
  rt.state().stack_slot = make_symbol(rt, Value::undefined(), Symbol::Role::Hidden);
}

// For anything made of values and keys alone.
template <typename T>
void visit_words(gc::Visitor& visitor, T& aggregate) {
  for (uint64_t& word : std::span(reinterpret_cast<uint64_t*>(&aggregate), sizeof(T) / sizeof(uint64_t)))
    visitor.visit_word(word);
}

}  // namespace

Runtime::Runtime(const Options& engine_options)
    : options(engine_options),
      heap(heap_options(options)),
      allocation_sites(1),
      events_(std::make_unique<EventLog>()),
      state_(std::make_unique<RuntimeState>()) {
  stack_limit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - options.stack_bytes;

  set_runtime_layouts(heap);
  set_code_layouts(*this);
  heap.add_roots([this](gc::Visitor& visitor) { visit_roots(visitor); });
  heap.add_weak_callback([this](gc::WeakVisitor& visitor) {
    state_->recent_strings.clear();
    if (!visitor.is_major()) return;
    state_->strings.remove_dead(visitor);
    state_->load_cache.clear();
    state_->store_cache.clear();
    state_->recent_initial_shapes = {};
    std::erase_if(state_->dynamic_functions, [&](auto entry) { return !visitor.update(entry.second.info); });
    std::erase_if(state_->functions_to_report, [&](FunctionInfo* function) { return !visitor.update(function); });
  });
  heap.set_observer([this](const gc::CollectionReport& report) { events_->report([&] { return event_for(report); }); });

  const gc::NoCollectionScope scope(heap);
  make_primitive_shapes(*this);
  make_names(*this);
  empty_store = allocate_fixed<ValueArray>(*this);
  state_->always_holds = Assumption::make(*this);
  for (Assumption*& protector : protectors_) protector = Assumption::make(*this);
}

Runtime::~Runtime() = default;

void Runtime::visit_roots(gc::Visitor& visitor) {
  RuntimeState& state = *state_;
  visit_words(visitor, exception);
  for (Job& job : state.jobs) visit_words(visitor, job.values);
  // The rest are fixed cells.
  if (!visitor.is_major()) return;
  visit_words(visitor, names);
  visit_words(visitor, symbols);
  visit_words(visitor, single_characters);
  visit_words(visitor, protectors_);
  visit_words(visitor, state.stack_slot);
  visitor.visit(empty_store);
  visitor.visit(state.entered_realm);
  visitor.visit(state.always_holds);
  visitor.visit(state.throw_place.script);
  for (Shape*& shape : state.primitive_shapes) visitor.visit(shape);
  for (TreeShape*& shape : state.roots_without_prototype) visitor.visit(shape);
}

void Runtime::enter_realm(Realm* realm) { state_->entered_realm = realm; }

Realm& Runtime::find_realm() {
  if (state_->building_realm) return *state_->building_realm;
  Realm* realm = state_->entered_realm;
  walk_stack(*this, [&](const FrameSummary& frame) {
    realm = frame.function ? frame.function->realm : frame.native->executable->realm;
    return false;
  });
  return *realm;
}

void Runtime::enqueue_job(JobCode code, Value a, Value b, Value c) { state_->jobs.push_back({code, {a, b, c}}); }

Result<void> Runtime::run_jobs() {
  while (!state_->jobs.empty()) {
    const Job job = state_->jobs.front();
    state_->jobs.pop_front();
    TRY(job.code(*this, job.values[0], job.values[1], job.values[2]));
  }
  return {};
}

void Runtime::add_builtins(std::span<const BuiltinObject> objects) {
  for (const BuiltinObject& object : objects) state_->builtins[static_cast<size_t>(object.id)] = &object;
}

}  // namespace shoal
