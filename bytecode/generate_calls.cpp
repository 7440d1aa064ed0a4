// Calls, `new` and `super(...)`.
#include <algorithm>

#include "bytecode/generator.h"

namespace shoal::bytecode {
namespace {

// More arguments than this travel in an array.
constexpr size_t kMaxRegisterArguments = 512;

// A spread of an array with up to this many elements is unpacked into registers.
constexpr uint16_t kMaxUnpackedElements = 4;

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

// Emits pass(arguments), which ends in a Call or Construct, and leaves the result in the accumulator. If the arguments
// cannot be in registers, they go to pass_array, in the accumulator.
void Generator::pass_arguments(ast::List<> arguments, uint32_t position, Pass pass, Body pass_array) {
  if (fit_in_registers(arguments)) {
    const RegisterRange range = load_arguments(arguments);
    set_position(position);
    return pass(range);
  }
  const ast::List<> leading = arguments.first(arguments.size() - 1);
  if (!fit_in_registers(leading) || !arguments.back()->is<ast::Spread>()) {
    create_array(arguments);
    set_position(position);
    return pass_array();
  }

  const RegisterRange range = new_registers(leading.size() + kMaxUnpackedElements);
  const RegisterRange leading_range{range.first, static_cast<uint16_t>(leading.size())};
  for (uint32_t i = 0; i < leading.size(); ++i) load_into(*leading[i], range[i]);
  const Register iterable = in_register(*arguments.back()->as<ast::Spread>().operand, false);
  set_position(position);
  Label needs_array;
  Label done;
  emit<op::TestArrayIterable>(iterable);
  jump(Opcode::JumpIfFalse, needs_array);
  pass_short_array(leading_range, iterable, pass, done, needs_array);
  bind(needs_array);
  emit<op::CreateArrayLiteral>(leading_range);
  const Register array = save();
  call_runtime(RuntimeFunction::AppendSpread, {array, iterable});
  load(array);
  pass_array();
  bind(done);
}

// Has one pass for each length, so that the optimizer sees ordinary calls, which it can inline. The elements go in the
// kMaxUnpackedElements registers after the leading arguments.
void Generator::pass_short_array(RegisterRange arguments, Register array, Pass pass, Label& done, Label& is_too_long) {
  emit<op::LdaIterationLength>(array);
  const Register length = save();
  const auto jump_if_longer = [&](uint16_t count, Label& target) {
    load_number(count);
    emit<op::TestGreaterThan>(length);
    jump(Opcode::JumpIfTrue, target);
  };
  jump_if_longer(kMaxUnpackedElements, is_too_long);
  for (uint16_t count = 0; count < kMaxUnpackedElements; ++count) {
    Label has_more;
    jump_if_longer(count, has_more);
    pass(arguments);
    jump(done);
    bind(has_more);
    load_number(count);
    emit<op::LdaKeyedProperty>(array);
    store(arguments[arguments.count++]);
  }
  pass(arguments);
  jump(done);
}

void Generator::visit(const ast::Call& node) {
  const Callee callee = prepare_callee(*node.callee, node.assigns);
  const auto pass = [&](RegisterRange arguments) {
    const Temporaries temporaries(this);
    Register function = callee.function;
    if (node.may_be_direct_eval && arguments.count != 0) {
      load(arguments.first);
      function = resolve_eval(function);
    }
    if (callee.receiver) return emit<op::CallProperty>(function, *callee.receiver, arguments);
    emit<op::CallUndefinedReceiver>(function, arguments);
  };
  pass_arguments(node.arguments, node.position, pass, [&] {
    const Register array = save();
    Register function = callee.function;
    if (node.may_be_direct_eval) {
      load_number(0);
      emit<op::LdaKeyedProperty>(array);
      function = resolve_eval(function);
    }
    callee.receiver ? load(*callee.receiver) : emit<op::LdaUndefined>();
    call_runtime(RuntimeFunction::CallWithArray, {function, kAccumulator, array});
  });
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
  pass_arguments(
      arguments, position, [&](RegisterRange range) { construct(callee, new_target, range); },
      [&] { call_runtime(RuntimeFunction::ConstructWithArray, {callee, new_target, kAccumulator}); });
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

// It passes its arguments on without iterating over them.
void Generator::generate_default_derived_constructor() {
  const Register rest = *code_.rest_register;
  load(Register::Callee);
  emit<op::LdaPrototype>();
  const Register parent = save();
  Label is_too_long;
  Label done;
  pass_short_array(
      {new_registers(kMaxUnpackedElements).first, 0}, rest,
      [&](RegisterRange arguments) { construct(parent, Register::NewTarget, arguments); }, done, is_too_long);
  bind(is_too_long);
  call_runtime(RuntimeFunction::ConstructWithArray, {parent, Register::NewTarget, rest});
  bind(done);
  const Register instance = save();
  run_initializer(*function_.initializer, instance);
  load(instance);
  emit<op::Return>();
}

}  // namespace shoal::bytecode
