// Calls, `new` and `super(...)`.
#include <algorithm>

#include "bytecode/generator.h"

namespace shoal::bytecode {
namespace {

// More arguments than this travel in an array.
constexpr size_t kMaxRegisterArguments = 512;

// A default constructor passes up to this many arguments on with a plain Construct.
constexpr uint16_t kMaxForwardedArguments = 4;

}  // namespace

bool Generator::fit_in_registers(ast::List<> arguments) {
  return arguments.size() <= kMaxRegisterArguments && std::ranges::none_of(arguments, &ast::Node::is<ast::Spread>);
}

RegisterRange Generator::load_arguments(ast::List<> arguments) {
  // Variables that happen to be neighbours need no copying.
  const std::optional<Register> first = arguments.empty() ? std::nullopt : register_of(*arguments[0]);
  uint16_t in_place = first ? 1 : 0;
  while (first && in_place < arguments.size() &&
         register_of(*arguments[in_place]) == register_at(index_of(*first) + in_place)) {
    ++in_place;
  }
  if (first && in_place == arguments.size()) return {*first, in_place};

  const RegisterRange range = new_registers(arguments.size());
  for (uint32_t i = 0; i < arguments.size(); ++i) load_into(*arguments[i], range[i]);
  return range;
}

Generator::Callee Generator::prepare_callee(const ast::Node& node, bool arguments_assign) {
  if (is_too_deep(node)) return {};
  switch (node.kind) {
    case ast::NodeKind::Index: {
      const auto& index = node.as<ast::Index>();
      const Register object = in_register(*index.object, arguments_assign || index.assigns);
      load_indexed(index, object);
      return {save(), object};
    }
    case ast::NodeKind::Member:
    case ast::NodeKind::PrivateMember:
    case ast::NodeKind::SuperMember: {
      const Place place = prepare(node, arguments_assign);
      load(place);
      return {save(), node.is<ast::SuperMember>() ? place.receiver : place.object};
    }
    case ast::NodeKind::OptionalLink: {
      const Callee callee = prepare_callee(*node.as<ast::OptionalLink>().operand, arguments_assign);
      load(callee.function);
      jump(Opcode::JumpIfNullish, *optional_chain_end_);
      return callee;
    }
    case ast::NodeKind::OptionalChain: {
      // `(a?.b)()` keeps its receiver.
      const Callee result{new_register(), new_register()};
      const auto take = [&](Callee callee) {
        callee.receiver ? load(*callee.receiver) : emit<op::LdaUndefined>();
        store(*result.receiver);
        load(callee.function);
      };
      in_optional_chain([&] { take(prepare_callee(*node.as<ast::OptionalChain>().chain, false)); },
                        [&] {
                          emit<op::LdaUndefined>();
                          store(*result.receiver);
                        });
      store(result.function);
      return result;
    }
    default:
      if (!node.is<ast::Identifier>() || !is_dynamic(node.as<ast::Identifier>())) {
        return {in_register(node, arguments_assign), std::nullopt};
      }
      const Register receiver = new_register();
      load_identifier(
          {.node = &node, .object = find_binding_object(node.as<ast::Identifier>(), receiver), .is_dynamic = true});
      return {save(), receiver};
  }
}

void Generator::visit(const ast::Call& node) {
  Callee callee = prepare_callee(*node.callee, node.assigns);
  const ast::List<> arguments = node.arguments;
  if (fit_in_registers(arguments)) {
    const RegisterRange range = load_arguments(arguments);
    set_position(node.position);
    if (node.may_be_direct_eval && range.count != 0) {
      load(range.first);
      callee.function = resolve_eval(callee.function);
    }
    if (callee.receiver) return emit<op::CallProperty>(callee.function, *callee.receiver, range);
    return emit<op::CallUndefinedReceiver>(callee.function, range);
  }

  const ast::List<> leading = arguments.first(arguments.size() - 1);
  const bool only_ends_in_spread =
      fit_in_registers(leading) && arguments.back()->is<ast::Spread>() && !node.may_be_direct_eval;
  const RegisterRange range = new_registers(only_ends_in_spread ? arguments.size() + 2 : 3);
  move(callee.function, range[0]);
  callee.receiver ? load(*callee.receiver) : emit<op::LdaUndefined>();
  store(range[1]);
  if (only_ends_in_spread) {
    for (uint32_t i = 0; i < leading.size(); ++i) load_into(*leading[i], range[2 + i]);
    load(*arguments.back()->as<ast::Spread>().operand);
  } else {
    create_array(arguments);
  }
  store(range[range.count - 1]);
  set_position(node.position);
  if (node.may_be_direct_eval) {
    load_number(0);
    emit<op::LdaKeyedProperty>(range[2]);
    move(resolve_eval(range[0]), range[0]);
  }
  emit<op::CallRuntime>(only_ends_in_spread ? RuntimeFunction::CallWithSpread : RuntimeFunction::CallWithArray, range);
}

// With the first argument in the accumulator. Returns the register of the function to call.
Register Generator::resolve_eval(Register callee) {
  const auto site = static_cast<uint32_t>(code_.eval_sites.size());
  code_.eval_sites.push_back({state_.describer.describe(scope_), scope_->is_strict});
  call_runtime(RuntimeFunction::ResolveEval, {callee, kAccumulator, Register::Callee, Register::Context, site});
  return save();
}

// The shell defines each native as a global function whose name has the percent sign.
void Generator::visit(const ast::NativeCall& node) {
  set_position(node.position);
  emit<op::LdaGlobal>(add_constant(u"%" + std::u16string(node.name)));
  const Register callee = save();
  if (!fit_in_registers(node.arguments))
    return throw_with(RuntimeFunction::ThrowTypeError, {u"A native takes plain arguments"});
  emit<op::CallUndefinedReceiver>(callee, load_arguments(node.arguments));
}

void Generator::visit(const ast::New& node) {
  const Register callee = in_register(*node.callee, node.assigns);
  construct(callee, callee, node.arguments, node.position);
}

void Generator::construct(Register callee, Register new_target, ast::List<> arguments, uint32_t position) {
  if (fit_in_registers(arguments)) {
    const RegisterRange range = load_arguments(arguments);
    set_position(position);
    return construct(callee, new_target, range);
  }
  create_array(arguments);
  set_position(position);
  call_runtime(RuntimeFunction::ConstructWithArray, {callee, new_target, kAccumulator});
}

void Generator::construct(Register callee, Register new_target, RegisterRange arguments) {
  const Temporaries temporaries(this);
  emit<op::CreateThis>(callee, new_target);
  const Register receiver = save();
  emit<op::Construct>(callee, new_target, receiver, arguments);
  emit<op::SelectConstructResult>(receiver);
}

void Generator::visit(const ast::SuperCall& node) {
  const Register new_target = in_register(*node.new_target, false);
  load_variable(*node.callee->variable);
  emit<op::LdaPrototype>();
  construct(save(), new_target, node.arguments, node.position);
  const Register instance = save();

  const ast::Variable& receiver = *node.receiver->variable;
  Label is_bound;
  Label done;
  load_variable(receiver);
  jump(Opcode::JumpIfNotHole, is_bound);
  load(instance);
  store_variable(receiver);
  jump(done);
  bind(is_bound);
  throw_with(RuntimeFunction::ThrowReferenceError, {u"Super constructor may only be called once"});
  bind(done);
  run_initializer(*node.initializer, instance);
  load(instance);
}

void Generator::run_initializer(const ast::Identifier& initializer, Register receiver) {
  if (initializer.variable->location != ast::Location::Context) return;
  const Temporaries temporaries(this);
  load_variable(*initializer.variable);
  emit<op::CallProperty>(save(), receiver, RegisterRange{});
}

// A short argument list is passed on by an ordinary Construct, which the optimizer can inline.
void Generator::generate_default_derived_constructor() {
  const Register rest = *code_.rest_register;
  load(Register::Callee);
  emit<op::LdaPrototype>();
  const Register parent = save();
  emit<op::LdaNamedProperty>(rest, string_constant(u"length"));
  const uint32_t table = emit_switch(0);
  Label done;
  call_runtime(RuntimeFunction::ConstructWithArray, {parent, Register::NewTarget, rest});
  for (uint16_t count = 0; count <= kMaxForwardedArguments; ++count) {
    jump(done);
    code_.jump_tables[table].targets.push_back(bind_entry());
    const Temporaries temporaries(this);
    const RegisterRange arguments = new_registers(count);
    for (uint32_t i = 0; i < count; ++i) {
      load_number(i);
      emit<op::LdaKeyedProperty>(rest);
      store(arguments[i]);
    }
    construct(parent, Register::NewTarget, arguments);
  }
  bind(done);
  const Register instance = save();
  run_initializer(*function_.initializer, instance);
  load(instance);
  emit<op::Return>();
}

}  // namespace shoal::bytecode
