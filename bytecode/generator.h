// Walks the tree of one function and emits its bytecode. Each generate_*.cpp has one part of the language.
//
// An expression leaves its value in the accumulator. Registers are handed out like a stack: a scope's variables, then
// the temporaries of whatever is being evaluated. So at any point the registers in use are the first next_register_,
// which is all that a generator has to save.
#pragma once

#include "bytecode/emitter.h"
#include "bytecode/generate.h"
#include "bytecode/runtime_functions.h"

namespace shoal::bytecode {

namespace ast = frontend;

// What the generators of one tree's functions share.
struct TreeState {
  ast::SyntaxTree& tree;
  const GenerateOptions& options;
  ast::ScopeDescriber describer;
  std::optional<ast::SyntaxError> error;
};

// A lambda, borrowed for the length of a call.
template <typename... Parameters>
class Borrowed {
 public:
  template <typename Lambda>
  Borrowed(const Lambda& lambda)
      : lambda_(&lambda), call_([](const void* erased, Parameters... arguments) {
          (*static_cast<const Lambda*>(erased))(arguments...);
        }) {}
  void operator()(Parameters... arguments) const { call_(lambda_, arguments...); }

 private:
  const void* lambda_;
  void (*call_)(const void*, Parameters...);
};

using Body = Borrowed<>;
using Pass = Borrowed<RegisterRange>;

class Generator : Emitter {
 public:
  // Fills in the description's code. A module takes two runs: one to set its context up, and one for its body.
  static void generate(TreeState& state, const ast::FunctionLiteral& function, FunctionDescription& description,
                       bool is_module_body = false);

 private:
  using Text = ast::Text;

  Generator(TreeState& state, const ast::FunctionLiteral& function, FunctionCode& code, bool is_module_body)
      : Emitter(code),
        state_(state),
        names_(state.tree.names),
        function_(function),
        header_(function.header),
        code_(code),
        is_module_body_(is_module_body) {}

  // Frees the registers that were allocated during its life.
  class Temporaries {
   public:
    explicit Temporaries(Generator* generator) : next_(generator->next_register_), saved_(next_) {}
    Temporaries(const Temporaries&) = delete;
    ~Temporaries() { next_ = saved_; }

   private:
    uint32_t& next_;
    uint32_t saved_;
  };

  // An argument of a runtime function.
  struct Argument {
    Argument(Register value) : value(value) {}
    Argument(Text text) : value(text) {}
    Argument(const char16_t* text) : value(Text(text)) {}
    Argument(bool flag) : value(flag) {}
    Argument(uint32_t number) : value(number) {}
    Argument(const ast::Node* expression) : value(expression) {}

    struct Accumulator {};
    Argument(Accumulator tag) : value(tag) {}

    std::variant<Accumulator, Register, Text, bool, uint32_t, const ast::Node*> value;
  };
  static constexpr Argument::Accumulator kAccumulator{};

  // What an anonymous function or class is to be called: a text, or else the property key in a register.
  struct Naming {
    Text text;
    std::optional<Register> key;
    Text prefix;
    bool is_only_for_traces;
  };

  // A variable or property whose parts have been evaluated, ready to be read or written.
  struct Place {
    const ast::Node* node;
    Register object{};         // For a variable: the binding object that has it, or undefined.
    std::optional<Text> name;  // Or else:
    Register key{};
    Register receiver{};  // For `super`.
    bool is_dynamic = false;
  };

  enum class Store : bool { Assign, Initialize };

  struct Callee {
    Register function;
    std::optional<Register> receiver;
  };

  // `index` is an int32 while an array is walked with no iterator, undefined for a real one, and null once either is
  // past closing.
  struct Iteration {
    Register object;
    Register next;
    Register index;
    bool is_async = false;
  };

  struct ForIn {
    const ast::Name* object;
    const ast::Name* key;
    Register state;
  };

  // A break, continue or return on its way out. A return's value is in the accumulator.
  struct Control;
  struct Exit {
    enum class Kind : uint8_t { Break, Continue, Return } kind;
    Control* target = nullptr;

    bool operator==(const Exit&) const = default;
  };

  // A statement that exits may leave or must pass through. Each links itself into controls_ for its lifetime.
  struct Control {
    enum class Kind : uint8_t { Labelled, Switch, Loop, Cleanup };

    Control(Generator* generator, Kind kind)
        : top(generator->controls_),
          outer(std::exchange(top, this)),
          kind(kind),
          context_depth(generator->context_depth_) {}
    Control(const Control&) = delete;
    ~Control() { leave(); }
    void leave() { top = outer; }

    Control*& top;
    Control* outer;
    Kind kind;
    uint32_t context_depth;
    const ast::Name* label = nullptr;
    Control* continued_loop = nullptr;  // Of a label: its loop. Of a cleanup: the for-of that stays inside it.
    Label break_target;
    Label continue_target;
    std::vector<std::pair<Exit, Label>> detours;  // Of a cleanup: the exits that it has caught.
  };

  // generate_functions.cpp
  void generate_function();
  void generate_module_setup();
  void generate_parameters_and_body();
  void bind_fixed_registers(ast::Scope& scope);
  void bind_parameters();
  void bind_arguments_object();
  void generate_constructor_prologue();
  void generate_derived_constructor_result();
  void emit_return();
  void create_closure(const ast::FunctionLiteral& function, const Naming& naming = {});
  void create_method(const ast::FunctionLiteral& function, Register home_object, const Naming& naming = {});
  void load_named(const ast::Node& value, const Naming& naming);
  static bool is_anonymous_definition(const ast::Node& value);

  Register new_register() { return new_registers(1).first; }
  RegisterRange new_registers(size_t count);
  Register save();  // The accumulator, in a new register.
  void call_runtime(RuntimeFunction function, std::initializer_list<Argument> arguments);
  void throw_with(RuntimeFunction function, std::initializer_list<Argument> arguments);
  bool is_too_deep(const ast::Node& node);

  // generate_variables.cpp
  void in_scope(ast::Scope* scope, Body body);
  void in_context(ast::Scope* scope, Body body);
  void push_context(ast::Scope& scope);
  void allocate_registers(ast::Scope& scope);
  void instantiate_declarations(ast::Scope& scope, std::optional<ast::Location> only = {});
  void declare_outside_variables(ast::Scope& scope);
  const ast::Scope* outside_var_scope() const;
  void store_outside_var(const ast::Variable& variable, bool is_block_function);
  uint16_t depth_of(const ast::Scope* scope) const;
  void load_slot(const ast::Scope* scope, uint32_t slot);
  void store_slot(const ast::Scope* scope, uint32_t slot);
  void load_variable(const ast::Variable& variable);
  void store_variable(const ast::Variable& variable);
  void load_static(const ast::Identifier& identifier, bool is_inside_typeof = false);
  void store_static(const ast::Identifier& identifier, Store store);
  bool is_dynamic(const ast::Identifier& identifier) const;
  Register find_binding_object(const ast::Identifier& identifier, std::optional<Register> receiver = {});
  void load_identifier(const Place& place, bool is_inside_typeof = false);
  void store_identifier(const Place& place, Store store);
  void delete_identifier(const ast::Identifier& identifier);
  std::optional<Register> register_of(const ast::Node& node) const;
  // In the heritage or a computed key of a class in sloppy code. The instructions that store go by their function.
  bool is_stricter_than_function() const { return scope_->is_strict && !header_.is_strict; }
  bool is_global(const ast::Node& node, Text name) const;

  // generate_expressions.cpp
  using Emitter::load;
  void load(const ast::Node& node);
  void load_into(const ast::Node& node, Register target);
  Register in_register(const ast::Node& node, bool may_be_assigned_meanwhile);
  void evaluate_for_effect(const ast::Node& node);
  void jump_if(bool truthy, const ast::Node& condition, Label& target);
  void jump_on_value(bool truthy, const ast::Node& source, Label& target);
  void jump_if_short_circuit(ast::Token op, const ast::Node& left, Label& target);
  void emit_operator(const ast::Node& node, ast::Token op, std::optional<Register> left, const ast::Node& right);
  void load_inside_typeof(const ast::Node& operand);
  void load_indexed(const ast::Index& node, Register object);
  void emit_test(const ast::Binary& node);
  const ast::Node* nullish_operand(const ast::Binary& node, Opcode& test) const;
  void generate_delete(const ast::Node& operand);
  void in_optional_chain(Body chain, Body otherwise);
#define X(Type) void visit(const ast::Type& node);
  SHOAL_AST_EXPRESSIONS(X)
  SHOAL_AST_STATEMENTS(X)
#undef X

  // generate_calls.cpp
  Callee prepare_callee(const ast::Node& node, bool arguments_assign);
  RegisterRange load_arguments(ast::List<> arguments);
  static bool fit_in_registers(ast::List<> arguments);
  void pass_arguments(ast::List<> arguments, uint32_t position, Pass pass, Body pass_array);
  void pass_short_array(RegisterRange arguments, Register array, Pass pass, Label& done, Label& is_too_long);
  Register resolve_eval(Register callee);
  void construct(Register callee, Register new_target, ast::List<> arguments, uint32_t position);
  void construct(Register callee, Register new_target, RegisterRange arguments);
  void run_initializer(const ast::Identifier& initializer, Register receiver);
  void generate_default_derived_constructor();

  // generate_literals.cpp
  void create_array(ast::List<> elements);
  size_t create_object_with_leading_values(ast::List<ast::Property> properties);
  void define_property(const ast::Property& property, Register object);
  void define_member(const ast::Property& member, Register object, bool is_enumerable);
  void load_key(const ast::Node& key);
  static std::optional<Text> name_of_key(const ast::Node* key);

  // generate_assignments.cpp
  Place prepare(const ast::Node& node, bool may_be_assigned_meanwhile);
  Place prepare_for_update(const ast::Node& node, bool may_be_assigned_meanwhile);
  void load(const Place& place);
  using Emitter::store;
  void store(const Place& place, Store store = Store::Assign);
  void generate_update(const ast::Update& node, bool needs_value);
  void bind_target(const ast::Node& target, const ast::Node* fallback, Store store, Body load_value);
  void destructure(const ast::ObjectPattern& pattern, Store store);
  void destructure(const ast::ArrayPattern& pattern, Store store);
  static Naming naming_after(const ast::Node& target);

  // generate_classes.cpp
  void generate_class(const ast::ClassLiteral& node, const Naming& naming);
  void create_private_names(const ast::ClassLiteral& node, Text class_name);
  void define_private_method(const ast::Property& member, Register home_object);
  void generate_class_initializer();
  void add_brand(const ast::Scope* scope, uint32_t slot, Register object);
  void load_private_key(const ast::Variable& member);
  void load_private(const Place& place);
  void store_private(const Place& place);

  // generate_iteration.cpp
  Iteration open_iteration(bool is_async, bool allows_index);
  void step(const Iteration& iteration, Register value, Label& done, bool needs_value = true,
            bool is_in_pattern = false);
  void check_is_object(Text message);
  void check_iterator_result() { check_is_object(u"Iterator result {} is not an object"); }
  void close(const Iteration& iteration);
  void close_async(const Iteration& iteration, bool checks_result);
  void closing_on_exit(const Iteration& iteration, Register context, Body body, Body after_body);
  void generate_for_in(const ast::ForEach& node);
  void generate_for_of(const ast::ForEach& node);
  void generate_iteration(const ast::ForEach& node, Register value);

  // generate_statements.cpp
  void execute(const ast::Node& node);
  void execute(ast::List<> statements);
  void reset_completion();
  void add_resource(ast::DeclarationKind kind);
  void disposing_resources(const ast::Scope& scope, Body body);

  // generate_control.cpp
  void perform(Exit exit);
  Offset open_loop(bool suspends);
  void close_loop(bool suspends, Offset header);
  void in_loop(bool suspends, Body body);
  void adopt_labels(Control& loop);
  Register save_context();
  void bind_handler(Offset begin, Offset end, Register context);
  void try_catch(Body body, Body handler);
  void try_finally(Body body, Body finalizer);

  // generate_suspensions.cpp
  void dispatch_resumption();
  void begin_resumable();
  void suspend(Body load_result);
  void await();
  void load_sent(uint16_t word);
  void mark_suspension();
  bool is_plain_generator() const { return header_.is_generator && !header_.is_async; }
  void make_iterator_result(bool is_done);
  void mark_completed();
  void complete_by_returning();
  void complete_by_throwing();
  void generate_delegation();

  // The function's prologue, or a loop that holds a suspension: a Switch that takes a resumed generator one step
  // nearer.
  struct ResumeLevel {
    uint32_t table;
    Offset header;
  };

  TreeState& state_;
  const ast::NameTable& names_;
  const ast::FunctionLiteral& function_;
  const ast::FunctionHeader& header_;
  FunctionCode& code_;
  const bool is_module_body_;

  uint32_t next_register_ = 0;
  ast::Scope* scope_ = nullptr;
  uint32_t context_depth_ = 0;
  Control* controls_ = nullptr;
  Label epilogue_;  // Where returns go, in a function that has more to do then.
  Label* optional_chain_end_ = nullptr;
  std::optional<Register> completion_;  // The value of a script or of eval code, so far.
  Register resources_{};                // Of the innermost scope with `using`.
  std::optional<ForIn> for_in_;         // The innermost loop, if it is over one name and into another.
  Register resume_point_{};
  int32_t resume_point_count_ = 0;
  std::vector<ResumeLevel> resume_levels_;
};

}  // namespace shoal::bytecode
