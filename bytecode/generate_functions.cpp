// Whole functions: prologues, parameters, returns and closures.
#include "bytecode/generator.h"

namespace shoal::bytecode {

using ast::FunctionKind;
using ast::Location;
using ast::VariableKind;

namespace {

constexpr uint32_t kMaxRegisters = UINT16_MAX;

std::shared_ptr<FunctionDescription> describe(const ast::FunctionLiteral& function) {
  auto description = std::make_shared<FunctionDescription>();
  static_cast<ast::FunctionHeader&>(*description) = function.header;
  description->name = function.name;
  return description;
}

}  // namespace

tl::expected<std::shared_ptr<FunctionDescription>, ast::SyntaxError> generate(ast::SyntaxTree& tree,
                                                                              const GenerateOptions& options) {
  TreeState state{tree, options, {}, {}};
  std::shared_ptr<FunctionDescription> description = describe(*tree.function);
  Generator::generate(state, *tree.function, *description);
  if (state.error) return tl::make_unexpected(std::move(*state.error));
  return description;
}

tl::expected<std::shared_ptr<const FunctionCode>, ast::SyntaxError> compile_skipped(
    const FunctionDescription& function, std::u16string_view source, const ast::ParseOptions& parse_options,
    const GenerateOptions& options) {
  const std::unique_ptr<ast::SyntaxTree> tree = TRY(ast::parse({.goal = ast::Goal::SkippedFunction,
                                                                .source = source,
                                                                .header = function,
                                                                .name = function.name,
                                                                .outer_scope = function.outer_scope.get(),
                                                                .summaries = function.summaries},
                                                               parse_options));
  return TRY(generate(*tree, options))->code;
}

void Generator::generate(TreeState& state, const ast::FunctionLiteral& function, FunctionDescription& description,
                         bool is_module_body) {
  auto code = std::make_shared<FunctionCode>();
  Generator generator(state, function, *code, is_module_body);
  if (function.header.kind == FunctionKind::Module && !is_module_body) {
    description.is_async = false;
    generator.generate_module_setup();
  } else {
    if (state.options.observe) state.options.observe(function, description);
    generator.generate_function();
  }
  description.code = std::move(code);
}

// Linking calls this with the module record. It makes the context, with the functions that other modules may call
// before this one has run, and returns the body as a closure over it.
void Generator::generate_module_setup() {
  ast::Scope& scope = *function_.scope;
  code_.parameter_count = 1;
  code_.module = state_.tree.module;
  new_registers(index_of(parameter(1)));
  push_context(scope);
  load(parameter(0));
  store_slot(&scope, ast::kModuleRecordSlot);
  bind_fixed_registers(scope);
  instantiate_declarations(scope, Location::Context);

  const std::shared_ptr<FunctionDescription> body = describe(function_);
  generate(state_, function_, *body, true);
  code_.functions.push_back(body);
  emit<op::CreateClosure>(static_cast<uint32_t>(code_.functions.size() - 1));
  emit<op::Return>();
}

void Generator::generate_function() {
  code_.parameter_count = static_cast<uint32_t>(function_.parameters.size());
  new_registers(index_of(parameter(code_.parameter_count)));
  if (function_.scope->arguments != nullptr) code_.arguments_register = new_register();
  code_.arguments_have_callee = !header_.is_strict && function_.scope->has_simple_parameters;
  const bool forwards_arguments = function_.is_default_constructor && header_.kind == FunctionKind::DerivedConstructor;
  if (function_.rest_parameter != nullptr || forwards_arguments) code_.rest_register = new_register();
  if (header_.kind == FunctionKind::Script || header_.kind == FunctionKind::Eval) completion_ = new_register();
  scope_ = function_.scope->parent;
  set_position(header_.parameters_begin);

  if (header_.is_resumable()) dispatch_resumption();
  if (is_plain_generator()) return try_catch([&] { generate_parameters_and_body(); }, [&] { complete_by_throwing(); });
  if (!header_.is_async || header_.is_generator) return generate_parameters_and_body();

  begin_resumable();
  try_catch([&] { generate_parameters_and_body(); },
            [&] {
              call_runtime(RuntimeFunction::RejectAsync, {Register::NewTarget, kAccumulator});
              emit<op::Return>();
            });
}

void Generator::generate_parameters_and_body() {
  ast::Scope& scope = *function_.scope;
  if (header_.is_class_constructor()) generate_constructor_prologue();
  if (function_.is_default_constructor && header_.kind == FunctionKind::DerivedConstructor) {
    return generate_default_derived_constructor();
  }
  scope_ = &scope;
  if (!is_module_body_) push_context(scope);
  allocate_registers(scope);
  bind_fixed_registers(scope);
  if (function_.initializer != nullptr) run_initializer(*function_.initializer, Register::This);
  bind_parameters();

  const auto run_body = [&] {
    if (header_.is_generator) begin_resumable();
    header_.kind == FunctionKind::ClassInitializer ? generate_class_initializer() : execute(function_.body);
  };
  if (function_.body_scope != &scope) {
    in_scope(function_.body_scope, run_body);
  } else {
    instantiate_declarations(scope, is_module_body_ ? std::optional(Location::Register) : std::nullopt);
    disposing_resources(scope, run_body);
  }

  set_position(std::max(header_.body_end, 1U) - 1);
  completion_ ? load(*completion_) : emit<op::LdaUndefined>();
  bind(epilogue_);
  if (header_.kind == FunctionKind::DerivedConstructor) {
    generate_derived_constructor_result();
  } else if (header_.is_async && !header_.is_generator) {
    call_runtime(RuntimeFunction::ResolveAsync, {Register::NewTarget, kAccumulator});
  } else if (is_plain_generator()) {
    complete_by_returning();
  }
  emit<op::Return>();
}

// Once all cleanups have run. The value is in the accumulator.
void Generator::emit_return() {
  if (header_.kind == FunctionKind::DerivedConstructor) {
    for (uint32_t depth = context_depth_; depth > function_.scope->has_context(); --depth) emit<op::PopContext>();
  } else if (header_.is_async == header_.is_generator) {
    return emit<op::Return>();
  }
  jump(epilogue_);
}

// `this`, `new.target` and the function itself stay where the frame has them, unless they are captured.
void Generator::bind_fixed_registers(ast::Scope& scope) {
  for (ast::Variable* variable = scope.first_variable; variable != nullptr; variable = variable->next) {
    if (variable->location == Location::Unused) continue;
    Register source = Register::Callee;
    if (variable->name == names_.this_name) {
      source = Register::This;
      if (!header_.is_strict && !header_.is_top_level()) emit<op::ConvertThis>(source);
    } else if (variable->name == names_.new_target) {
      // That register holds the generator of a function that can be resumed.
      source = Register::NewTarget;
      if (header_.is_resumable()) {
        emit<op::LdaUndefined>();
        source = save();
      }
    } else if (variable->name != names_.callee && variable->kind != VariableKind::OwnName) {
      continue;
    }
    if (variable->location == Location::Register) {
      variable->index = index_of(source);
    } else if (variable->kind != VariableKind::DerivedThis && !is_module_body_) {
      load(source);
      store_variable(*variable);
    }
  }
}

void Generator::bind_parameters() {
  const ast::Scope& scope = *function_.scope;
  if (!scope.has_mapped_arguments) bind_arguments_object();
  for (uint32_t i = 0; i < code_.parameter_count; ++i) {
    const ast::Binding& binding = *function_.parameters[i];
    const auto* identifier = binding.target->as_if<ast::Identifier>();
    ast::Variable* variable = identifier != nullptr ? identifier->variable : nullptr;
    if (variable != nullptr && variable->location == Location::Register && !variable->is_checked) {
      variable->index = index_of(parameter(i));
      if (binding.initializer == nullptr) continue;
    }
    bind_target(*binding.target, binding.initializer, Store::Initialize, [&] { load(parameter(i)); });
  }
  if (function_.rest_parameter != nullptr) {
    bind_target(*function_.rest_parameter, nullptr, Store::Initialize, [&] { load(*code_.rest_register); });
  }
  if (scope.has_mapped_arguments) bind_arguments_object();
}

void Generator::bind_arguments_object() {
  const ast::Scope& scope = *function_.scope;
  if (scope.arguments == nullptr) return;
  if (scope.has_mapped_arguments) {
    // Of parameters that share a name, only the last has an alias.
    std::vector<bool> is_taken(scope.slot_count);
    code_.mapped_slots.resize(code_.parameter_count);
    for (uint32_t i = code_.parameter_count; i-- > 0;) {
      const uint32_t slot = function_.parameters[i]->target->as<ast::Identifier>().variable->index;
      code_.mapped_slots[i] = is_taken[slot] ? -1 : static_cast<int32_t>(slot);
      is_taken[slot] = true;
    }
    call_runtime(RuntimeFunction::MapArguments, {Register::Callee, *code_.arguments_register, Register::Context});
  } else if (scope.arguments->location == Location::Register) {
    scope.arguments->index = index_of(*code_.arguments_register);
    return;
  } else {
    load(*code_.arguments_register);
  }
  store_variable(*scope.arguments);
}

void Generator::generate_constructor_prologue() {
  Label is_construct;
  load(Register::NewTarget);
  jump(Opcode::JumpIfNotUndefined, is_construct);
  throw_with(RuntimeFunction::ThrowCalledWithoutNew, {Register::Callee});
  bind(is_construct);
}

// ECMA-262 10.2.2, steps 10 to 12.
void Generator::generate_derived_constructor_result() {
  Label done;
  if (epilogue_.is_used()) {
    Label is_undefined;
    jump(Opcode::JumpIfObject, done);
    jump(Opcode::JumpIfUndefined, is_undefined);
    throw_with(RuntimeFunction::ThrowTypeError, {u"Derived constructors may only return object or undefined"});
    bind(is_undefined);
  }
  load_variable(*function_.scope->find(names_.this_name));
  emit<op::ThrowIfHole>(string_constant(u"this"));
  bind(done);
}

void Generator::create_closure(const ast::FunctionLiteral& function, const Naming& naming) {
  if (!is_reachable() || is_too_deep(function)) return;
  const std::shared_ptr<FunctionDescription> description = describe(function);
  if (function.is_anonymous && !naming.key) {
    (naming.is_only_for_traces ? description->inferred_name : description->name)
        .append(naming.prefix)
        .append(naming.text);
  }
  if (function.scope != nullptr) {
    generate(state_, function, *description);
  } else {
    description->outer_scope = state_.describer.describe(scope_);
    description->summaries = state_.tree.summaries;
  }
  code_.functions.push_back(description);
  emit<op::CreateClosure>(static_cast<uint32_t>(code_.functions.size() - 1));
  if (naming.key) call_runtime(RuntimeFunction::SetFunctionName, {kAccumulator, *naming.key, naming.prefix});
}

void Generator::create_method(const ast::FunctionLiteral& function, Register home_object, const Naming& naming) {
  in_context(function.home_scope, [&] {
    if (function.home_scope != nullptr && function.home_scope->has_context()) {
      load(home_object);
      store_variable(*function.home_scope->first_variable);
    }
    create_closure(function, naming);
  });
}

bool Generator::is_anonymous_definition(const ast::Node& value) {
  if (const auto* function = value.as_if<ast::FunctionLiteral>()) return function->is_anonymous;
  return value.is<ast::ClassLiteral>() && value.as<ast::ClassLiteral>().name.empty();
}

// NamedEvaluation
void Generator::load_named(const ast::Node& value, const Naming& naming) {
  if (!is_anonymous_definition(value)) return load(value);
  if (value.is<ast::ClassLiteral>()) return generate_class(value.as<ast::ClassLiteral>(), naming);
  create_closure(value.as<ast::FunctionLiteral>(), naming);
}

RegisterRange Generator::new_registers(size_t count) {
  if (next_register_ + count > kMaxRegisters && !state_.error) {
    state_.error = {"Function has too many variables and temporary values (only 65535 allowed)", header_.source_begin,
                    header_.source_begin};
  }
  const RegisterRange range{register_at(next_register_), static_cast<uint16_t>(count)};
  next_register_ += count;
  code_.register_count = std::max(code_.register_count, next_register_);
  return range;
}

Register Generator::save() {
  const Register saved = new_register();
  store(saved);
  return saved;
}

void Generator::call_runtime(RuntimeFunction function, std::initializer_list<Argument> arguments) {
  if (const Register* only = arguments.size() == 1 ? std::get_if<Register>(&arguments.begin()->value) : nullptr) {
    return emit<op::CallRuntime>(function, RegisterRange{*only, 1});
  }
  const Temporaries temporaries(this);
  const RegisterRange range = new_registers(arguments.size());
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    if (std::holds_alternative<Argument::Accumulator>(arguments.begin()[i].value)) store(range[i]);
  }
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    const auto& value = arguments.begin()[i].value;
    if (const auto* source = std::get_if<Register>(&value)) {
      move(*source, range[i]);
    } else if (const auto* expression = std::get_if<const ast::Node*>(&value)) {
      load_into(**expression, range[i]);
    } else if (const auto* text = std::get_if<Text>(&value)) {
      load_string(*text);
      store(range[i]);
    } else if (const auto* flag = std::get_if<bool>(&value)) {
      emit_as<op::LdaTrue>(*flag ? Opcode::LdaTrue : Opcode::LdaFalse);
      store(range[i]);
    } else if (const auto* number = std::get_if<uint32_t>(&value)) {
      load_number(*number);
      store(range[i]);
    }
  }
  emit<op::CallRuntime>(function, range);
}

// The ReThrow is never reached. It tells whoever reads the bytecode that the path ends here.
void Generator::throw_with(RuntimeFunction function, std::initializer_list<Argument> arguments) {
  call_runtime(function, arguments);
  emit<op::ReThrow>();
}

bool Generator::is_too_deep(const ast::Node& node) {
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < state_.options.stack_limit && !state_.error) {
    state_.error = {"Maximum call stack size exceeded", node.position, node.position,
                    ast::SyntaxError::Cause::NestingTooDeep};
  }
  return state_.error.has_value();
}

}  // namespace shoal::bytecode
