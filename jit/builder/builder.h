// The builder runs the bytecode abstractly, in order, with a node in each register. Every such node is a boxed value:
// an instruction guards its operands' types as the feedback says, unboxes them, computes and boxes again, and folding
// takes the boxes away.
//
// A guard exits to the last checkpoint, which may be several instructions back: nothing since then has had an effect,
// so the interpreter can simply do it again. Hence an instruction must pass all of its guards before its first effect,
// and writes the accumulator last.
#pragma once

#include <map>
#include <unordered_map>

#include "bytecode/analysis.h"
#include "jit/builder/build_graph.h"
#include "jit/function_record.h"
#include "runtime/builtin_iterators.h"
#include "runtime/library.h"

namespace shoal::jit {

using ir::ExitReason;
using ir::Node;
using ir::Op;
using ir::Rep;

// The most elements that an allocation lists one by one.
inline constexpr uint32_t kMaxInlineElements = 64;

// What the guards and branches on the current path have shown. Passes find much more, but too late for inlining.
struct Facts {
  struct Narrowed {
    Node* value;
    Node* narrowed;
  };
  struct Shaped {
    Node* value;
    Node* guarded;
    std::vector<Shape*> shapes;
  };

  std::vector<Narrowed> types;
  std::vector<Shaped> shapes;
  Node* checkpoint = nullptr;
};

// A Label that also merges facts.
struct Join {
  ir::Label label;
  std::optional<Facts> facts;
};

// A path that is put aside, to be built later.
struct Fork {
  Node* control;
  Facts facts;
};

// What is known of a context whose address is not.
struct ContextFacts {
  Context* sample = nullptr;  // Some context of the same scope.
  Node* parent = nullptr;
};

// A function that a call is known to reach.
struct Callee {
  Node* node;
  FunctionInfo* function;
  Function* sample;  // Some closure of it, or null.
};

struct Call {
  Node* callee;
  Node* receiver;
  std::vector<Node*> arguments;
  Node* new_target;
  CallSite* site = nullptr;  // Null for an accessor, or a call made for another function.
  uint32_t count = 0;        // How often the interpreter made it.
};

// What all inlinings of one graph share.
struct Building {
  Building(Runtime& rt, const BuildRequest& request, ir::Graph& graph, Dependencies& dependencies)
      : rt(rt), request(request), dependencies(dependencies), a(graph), heap(rt, a, dependencies) {}

  Runtime& rt;
  const BuildRequest& request;
  Dependencies& dependencies;
  ir::Assembler a;
  HeapView heap;
  Convention convention = Convention::Generic;
  Signature signature;
  // Whether code that has never run becomes an exit.
  bool prunes = true;
  size_t inlined_instructions = 0;
  double unrolled_instructions = 0;
  Facts facts;
  std::unordered_map<Node*, ContextFacts> contexts;
  // Of the arrays and arguments objects that the graph makes.
  std::unordered_map<Node*, uint32_t> initial_lengths;
  // For each array iterator that the graph makes, the shape that its array had.
  std::unordered_map<Node*, Shape*> iterated_shapes;
  // For each key that a for-in loop yields, the loop's state.
  std::unordered_map<Node*, Node*> for_in_states;
  std::unordered_map<FunctionInfo*, bytecode::Analysis> analyses;
};

// Builds one copy of one function.
class Builder {
 public:
  Builder(Building& building, const Callee& callee, Builder* caller, double frequency);

  // entry.cpp
  void build_function();
  void build_from_loop();
  Node* build_inlined(const Call& call);

 private:
  using Offset = bytecode::Offset;
  using Register = bytecode::Register;
  using Entries = std::vector<CacheEntry>;
  using Fields = std::vector<std::pair<ir::Access, Node*>>;

#define OP(Name, ...) void visit(const bytecode::op::Name& op);
#include "bytecode/opcodes.def"
#undef OP

  template <typename T>
  T& site(typename T::Operand operand) const {
    return function_->feedback_at<T>(operand);
  }
  Node*& reg(Register reg) { return registers_[index_of(reg)]; }
  Node*& acc() { return registers_.back(); }
  std::vector<Node*> values_of(bytecode::RegisterRange range);
  Node* undefined() { return heap_.constant(Value::undefined()); }
  Node* box(Node* raw);

  // entry.cpp
  void set_up_frame(Node* receiver, Node* new_target, std::span<Node* const> arguments);
  void make_argument_objects(Node* list, Node* count);
  void check_stack();
  // At a JumpLoop, or with null on entry.
  void count_heat(LoopSite* site);

  // control.cpp
  void build_from(Offset start);
  void visit_instruction();
  bool is_resumable() const;
  void jump_to(Offset target);
  void arrive();
  void begin_loop(const bytecode::Loop& loop, bool may_peel);
  void branch_to(Node* condition, int32_t distance, bytecode::operand::BranchSite counts);
  Node* truthiness(Node* value, TypeSet seen);

  // unrolling.cpp
  bool should_peel(const bytecode::Loop& loop);
  bool should_unroll(const bytecode::Loop& loop);

  // paths.cpp
  void jump(Join& join, std::vector<Node*> values = {});
  std::vector<Node*> bind(Join& join);
  Node* finish(Join& join, Node* value);
  // Goes on where the condition holds.
  Fork fork_unless(Node* condition, double probability = 0.5);
  void resume(Fork fork);
  // Builds both and joins their values.
  Node* choose(Node* condition, const std::function<Node*()>& then, const std::function<Node*()>& otherwise,
               double probability = 0.5);

  // guards.cpp
  Failures failures() const { return record_.failures_at(instruction_.offset()); }
  bool may_guess() const { return !failures().forbids_guessing(); }
  bool may_guess(ExitReason reason) const { return may_guess() && !failures().has(reason); }
  // If the instruction has never run, ends the path with an exit.
  bool exit_if_unreached(bool has_run);
  Node* frame_state(bool is_in_call);
  Node* checkpoint();
  ir::ExitPlan plan(ExitReason reason);
  void guard(Node* condition, ExitReason reason) { a_.guard(condition, plan(reason)); }
  Node* narrowed(Node* value);
  void learn_type(Node* narrowed);
  Node* expect(Node* value, TypeSet types, ExitReason reason = ExitReason::WrongType);
  // For a path on which the value is known to have this type.
  Node* assume_type(Node* value, TypeSet types);
  Node* expect_kind(Node* value, CellKind kind);
  Node* expect_value(Node* value, Value expected, ExitReason reason);
  std::optional<Facts::Shaped> known_shapes(Node* value);
  void learn_shapes(Node* guarded, std::vector<Shape*> shapes);
  ir::Payload shape_list(std::span<Shape* const> shapes);
  Node* expect_shapes(Node* value, std::vector<Shape*> shapes);
  void forget_unstable_shapes();
  void store(Node* base, Node* index, ir::Access access, Node* value, Node* owner = nullptr);
  void change_shape(Node* object, Shape* shape);

  // runtime_calls.cpp. Each helper gets the runtime first.
  Node* call_helper(Helper helper, std::vector<Node*> arguments, TypeSet result = types::kValue);
  // For one that may invalidate code but does nothing that a program could see, so that it can be done again.
  Node* call_repeatable(Helper helper, std::vector<Node*> arguments);
  Node* call_leaf(Helper helper, std::vector<Node*> arguments, ir::Type type = {}, ir::Leaf leaf = {});
  Node* call_pure(Helper helper, std::vector<Node*> arguments);
  Node* finish_call(Node* result, TypeSet types = types::kValue);
  Builder* catching_builder();
  Node* argument_list(std::span<Node* const> values);
  Node* owner() { return heap_.constant(function_); }
  Node* address_of(const void* site) { return heap_.address(site, "site"); }

  // arithmetic.cpp
  TypeSet likely_types(Node* value, TypeSet seen);
  Node* to_int32(Node* value);
  Node* to_double(Node* value, TypeSet seen = types::kNumber);
  Node* wrap_to_int32(Node* value, TypeSet seen = types::kNumber);
  Node* box_uint32(Node* bits, bool may_be_large);
  Node* exact_int32(Node* number);
  Node* arithmetic(BinaryOperator op, Node* left, Node* right, TypeSite types);
  Node* int32_arithmetic(BinaryOperator op, Node* left, Node* right);
  Node* bitwise(BinaryOperator op, Node* left, Node* right, TypeSet results);
  Node* power(Node* base, Node* exponent);
  void visit_binary(BinaryOperator op, Node* left, Node* right, TypeSite types);
  void visit_unary(UnaryOperator op, BinaryOperator equivalent, int32_t constant, TypeSite types);
  void convert(TypeSite types, TypeSet unchanged, Helper helper, TypeSet result);

  // remainders.cpp
  bool may_be_int64(Node* number) const;
  Node* to_int64(Node* number, bool minds_negative_zero);
  void guard_sign_of_zero(Node* result, Node* sign);
  void guard_sign_of_product(Node* product, Node* left, Node* right);
  Node* integer_remainder(Node* dividend, Node* divisor);
  Node* remainder(Node* x, Node* y);

  // comparisons.cpp
  Node* compare(Comparison comparison, Node* left, Node* right, TypeSite types);
  Node* numbers_equal(Node* left, Node* right, TypeSet seen);
  Node* strictly_equal(Node* left, Node* right, TypeSite types);
  Node* constant_prototype(Callable* constructor);
  Node* instance_of_constant(Node* value, Callable* constructor);

  // variables.cpp
  Node* load_global(uint32_t name, GlobalSite& site, bool is_inside_typeof);
  Node* know_context(Node* context, Context* sample);
  Node* parent_of(Node* context);
  Node* context_at(uint32_t depth);
  void merge_context_facts(Node* phi, Node* first, bool has_same_parent);
  Node* make_context(ScopeInfo* scope, Node* parent, Node* original);

  // properties.cpp
  std::optional<Entries> usable_entries(PropertySite& site, Node* receiver, bool keeps_generic = false);
  std::optional<Entries> planned_loads(Node* receiver, PropertyKey name);
  std::optional<Entries> family_loads(PropertyKey name);
  Node* dispatch(Node* receiver, Entries entries,
                 const std::function<Node*(Node* receiver, const Entries& group)>& build,
                 const std::function<Node*()>& generic = nullptr);
  Node* load_property(Node* object, Node* receiver, PropertyKey name, const Entries& entries);
  Node* load_field(Node* object, PropertyKey name, const Entries& group);
  Node* load_named(Node* object, Node* receiver, uint32_t name, PropertySite& site);
  Node* admit(Node* value, ir::Type type);
  void store_property(Node* object, PropertyKey name, Node* value, const Entries& entries);
  void store_named(Register object, uint32_t name, PropertySite& site, Helper generic);
  void store_keyed(Register object, Register key, PropertySite& site, Helper generic);
  Node* load_keyed(Node* object, Node* key, PropertySite& site, Helper generic);
  void expect_key(Node* key, PropertyKey expected);
  Node* load_cached(Node* object, PropertySite& site, Helper generic);

  // elements.cpp
  static bool has_inline_access(const CacheEntry& entry);
  Node* to_index(Node* key, const PropertySite& site);
  Node* in_bounds(Node* index, Node* length, const std::function<Node*(Node*)>& inside,
                  const std::function<Node*()>& outside);
  std::function<Node*()> past_the_end(Node* index, const PropertySite& site, Node* result, bool is_typed);
  ir::Access typed_items(ElementsKind kind);
  Node* widen(Node* array, ElementsKind from, Shape* shape);
  Node* array_length(Node* array);
  Node* typed_length(Node* array);
  Node* typed_data(Node* array);
  Node* elements_of(Node* object, bool is_array);
  Node* read_element(Node* store, Node* index, ElementsKind kind, Node* if_hole, bool may_be_int32s = false);
  Node* load_element(Node* object, Node* index, const Entries& group, const PropertySite& site);
  Node* load_typed(Node* array, Node* index, ElementsKind kind, const PropertySite& site);
  Node* to_element(Node* value, ElementsKind kind);
  void store_element(Node* object, Node* index, Node* value, const Entries& group, PropertySite& site, Helper generic);
  void store_typed(Node* array, Node* index, Node* value, ElementsKind kind, const PropertySite& site);
  Node* append(Node* array, const std::vector<Node*>& elements, ElementsKind kind);

  // data_views.cpp. Null if the call has to be made.
  Node* access_data_view(const Call& call, Known known);

  // strings.cpp
  Node* string_length(Node* string);
  Node* has_string_flag(Node* string, uint32_t flag);
  Node* code_unit_at(Node* string, Node* index);
  void expect_whole_code_point(Node* unit);
  Node* single_character(Node* unit);
  Node* only_code_unit(Node* string);
  Node* strings_equal(Node* left, Node* right);
  Node* order_of_strings(Node* left, Node* right);
  Node* concatenate(Node* left, Node* right);

  // allocation.cpp
  Node* allocate(CellKind kind, Shape* shape, size_t bytes, const Fields& fields);
  Node* allocate_object(Shape* shape, const Fields& fields = {});
  Node* allocate_store(ElementsKind kind, const std::vector<Node*>& elements);
  Node* allocate_store(ElementsKind kind, Node* capacity);
  Node* allocate_array(ElementsKind kind, uint32_t allocation_site, Node* store, Node* length);
  Node* allocate_array(ElementsKind kind, uint32_t allocation_site, const std::vector<Node*>& elements);
  Node* allocate_arguments(const std::vector<Node*>& arguments);
  std::optional<std::vector<Node*>> unpack(Node* list);
  Node* array_of_length(const Call& call);

  // calls.cpp
  Node* call(const Call& call);
  Node* call_value(Call call, Value target);
  Node* call_function(const Call& call, const Callee& callee);
  Node* call_directly(const Call& call, const Callee& callee);
  Signature if_allowed(Signature signature, FunctionInfo* function, std::string_view verb);
  Node* call_one_of(Call call, std::span<Function* const> samples);
  Node* call_generic(const Call& call);
  Node* call_stand_in(const Call& call);
  std::optional<Callee> fresh_closure(Node* node);
  bool should_inline(FunctionInfo* function, double frequency);
  // Empty if there is none.
  std::string_view obstacle_to_inlining(FunctionInfo* function, double frequency);
  void visit_call(Register callee, Node* receiver, bytecode::RegisterRange arguments, Node* new_target, CallSite& site);

  // for_in.cpp
  Node* start_for_in(Node* value, const std::function<Node*()>& in_full);
  Node* next_for_in(Node* state, const std::function<Node*()>& in_full);
  Node* keeps_for_in_shape(Node* state);
  Node* has_own_in_for_in(const Call& call, Node* object, Node* key);
  Node* load_in_for_in(const std::vector<Node*>& arguments, const std::function<Node*()>& in_full);

  // iterators.cpp. Null if the call has to be made.
  Node* make_array_iterator(const Call& call, Yields yields);
  Node* make_string_iterator(const Call& call);
  Node* make_collection_iterator(const Call& call, CellKind kind, Yields yields);
  Node* allocate_iterator(CellKind kind, Intrinsic prototype, const Fields& fields);
  Node* step_array_iterator(const Call& call);
  Node* step_string_iterator(const Call& call);
  Node* step_collection_iterator(const Call& call, CellKind kind);
  bool may_step_inline() const;
  bool ignores_value_when_done() const;
  Node* yielded_value(Node* yields, Node* key, Node* value);
  Node* step_result(Node* is_done, const std::function<Node*()>& value);
  Node* iterator_result(Node* value, Node* is_done);

  // generators.cpp. Null if the runtime has to do it.
  Node* make_generator();
  Node* resume_generator(const Call& call);

  // intrinsics.cpp. Null if the call has to be made.
  Node* call_known(const Call& call, Known known);
  Node* call_math(const Call& call, Known known);
  Node* call_array_method(const Call& call, Known known);
  Node* push(const Call& call, Node* array, ElementsKind kind);
  Node* pop(Node* array, ElementsKind kind);
  Node* element_at(const Call& call, Node* array, ElementsKind kind);
  Node* call_string_method(const Call& call, Known known);
  Node* call_string_slice(const Call& call);
  Node* call_as_leaf(const Call& call);
  bool is_int32_argument(Node* value);

  Building& building_;
  Runtime& rt_;
  ir::Assembler& a_;
  HeapView& heap_;
  Facts& facts_;

  Builder* caller_;
  Node* caller_state_ = nullptr;
  Callee callee_;
  FunctionInfo* function_;
  const bytecode::FunctionCode& code_;
  FunctionRecord& record_;
  const bytecode::Analysis& analysis_;
  uint32_t inlining_;
  // What one counted run of a site in this function is worth, in runs for each entry to the compiled code.
  double weight_;

  bytecode::Instruction instruction_;
  Offset next_ = 0;
  std::vector<Node*> registers_;  // The accumulator is the last.
  std::map<Offset, Join> joins_;
  Join returns_;

  struct OpenLoop {
    const bytecode::Loop* loop;
    Node* node;  // Null if the loop is never reached, or this iteration has been peeled off it.
    std::vector<std::pair<uint32_t, Node*>> phis;
  };
  std::vector<OpenLoop> open_loops_;
  const bytecode::Loop* peeled_loop_ = nullptr;  // While its first iteration is being built.
};

}  // namespace shoal::jit
