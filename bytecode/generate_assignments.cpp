// Places, and all that stores to them: assignment, update and destructuring.
#include "bytecode/generator.h"

namespace shoal::bytecode {

using ast::NodeKind;
using ast::Token;

namespace {

bool is_pattern(const ast::Node& node) { return node.is<ast::ArrayPattern>() || node.is<ast::ObjectPattern>(); }

bool is_surely_primitive(const ast::Node& node) {
  return node.is<ast::NumberLiteral>() || node.is<ast::StringLiteral>() || node.is<ast::TemplateLiteral>() ||
         node.is<ast::Binary>() || node.is<ast::Unary>() || node.is<ast::Update>();
}

}  // namespace

Generator::Place Generator::prepare(const ast::Node& node, bool may_be_assigned_meanwhile) {
  Place place{.node = &node};
  switch (node.kind) {
    case NodeKind::Identifier:
      place.is_dynamic = is_dynamic(node.as<ast::Identifier>());
      if (place.is_dynamic) place.object = find_binding_object(node.as<ast::Identifier>());
      break;
    case NodeKind::Member:
      place.object = in_register(*node.as<ast::Member>().object, may_be_assigned_meanwhile);
      place.name = node.as<ast::Member>().name;
      break;
    case NodeKind::PrivateMember:
      place.object = in_register(*node.as<ast::PrivateMember>().object, may_be_assigned_meanwhile);
      break;
    case NodeKind::Index: {
      const auto& index = node.as<ast::Index>();
      place.object = in_register(*index.object, may_be_assigned_meanwhile || index.assigns);
      place.name = name_of_key(index.key);
      if (!place.name) place.key = in_register(*index.key, may_be_assigned_meanwhile);
      break;
    }
    case NodeKind::SuperMember: {
      const auto& member = node.as<ast::SuperMember>();
      place.receiver = in_register(*member.receiver, false);
      place.name = name_of_key(member.key);
      if (!place.name) place.key = in_register(*member.key, may_be_assigned_meanwhile);
      load_variable(*member.home_object->variable);
      emit<op::LdaPrototype>();
      place.object = save();
      break;
    }
    default:
      load(node);
      throw_with(RuntimeFunction::ThrowReferenceError, {u"Invalid left-hand side in assignment"});
  }
  return place;
}

// For a place that is read and then written, whose key must be converted only once.
Generator::Place Generator::prepare_for_update(const ast::Node& node, bool may_be_assigned_meanwhile) {
  Place place = prepare(node, may_be_assigned_meanwhile);
  const ast::Node* key = node.is<ast::Index>()         ? node.as<ast::Index>().key
                         : node.is<ast::SuperMember>() ? node.as<ast::SuperMember>().key
                                                       : nullptr;
  if (key == nullptr || is_surely_primitive(*key)) return place;
  Label is_object;
  Label done;
  load(place.key);
  jump(Opcode::JumpIfObject, is_object);
  jump(done);
  bind(is_object);
  set_position(node.position);
  call_runtime(RuntimeFunction::ToKeyOf, {place.object, place.key});
  bind(done);
  place.key = save();
  return place;
}

void Generator::load(const Place& place) {
  const ast::Node& node = *place.node;
  if (node.is<ast::Identifier>()) return load_identifier(place);
  set_position(node.position);
  if (node.is<ast::PrivateMember>()) return load_private(place);
  if (node.is<ast::SuperMember>()) {
    if (!place.name) return call_runtime(RuntimeFunction::LoadFromSuper, {place.object, place.key, place.receiver});
    load(place.object);
    return emit<op::LdaNamedPropertyFromSuper>(place.receiver, string_constant(*place.name));
  }
  if (place.name) return emit<op::LdaNamedProperty>(place.object, string_constant(*place.name));
  load(place.key);
  emit<op::LdaKeyedProperty>(place.object);
}

// An assignment leaves the value in the accumulator.
void Generator::store(const Place& place, Store store) {
  const ast::Node& node = *place.node;
  if (node.is<ast::Identifier>()) return store_identifier(place, store);
  set_position(node.position);
  if (node.is<ast::PrivateMember>()) return store_private(place);
  if (node.is<ast::SuperMember>() || is_stricter_than_function()) {
    const Register receiver = node.is<ast::SuperMember>() ? place.receiver : place.object;
    const Argument key = place.name ? Argument(*place.name) : Argument(place.key);
    return call_runtime(RuntimeFunction::StoreToSuper, {place.object, key, receiver, kAccumulator, scope_->is_strict});
  }
  if (place.name) return emit<op::StaNamedProperty>(place.object, string_constant(*place.name));
  emit<op::StaKeyedProperty>(place.object, place.key);
}

Generator::Naming Generator::naming_after(const ast::Node& target) {
  if (const auto* identifier = target.as_if<ast::Identifier>()) {
    const Text name = identifier->name->text();
    return {.text = name == u"*default*" ? u"default" : name, .is_only_for_traces = target.is_parenthesized};
  }
  const auto* member = target.as_if<ast::Member>();
  return {.text = member != nullptr ? member->name : Text(), .is_only_for_traces = true};
}

void Generator::visit(const ast::Assignment& node) {
  const ast::Node& target = *node.target;
  if (is_pattern(target)) {
    load(*node.value);
    const Register value = save();
    bind_target(target, nullptr, Store::Assign, [&] { load(value); });
    return load(value);
  }
  if (node.op == Token::Assign) {
    const Place place = prepare(target, node.assigns);
    load_named(*node.value, naming_after(target));
    return store(place);
  }

  const Place place = prepare_for_update(target, node.assigns);
  Label done;
  if (is_logical(node.op)) {
    load(place);
    jump_if_short_circuit(node.op, target, done);
    load_named(*node.value, naming_after(target));
  } else if (register_of(target)) {
    emit_operator(node, node.op, in_register(target, node.assigns), *node.value);
  } else {
    load(place);
    emit_operator(node, node.op, std::nullopt, *node.value);
  }
  store(place);
  bind(done);
}

void Generator::visit(const ast::Update& node) { generate_update(node, true); }

void Generator::generate_update(const ast::Update& node, bool needs_value) {
  const Place place = prepare_for_update(*node.target, false);
  load(place);
  set_position(node.position);
  std::optional<Register> old_value;
  if (needs_value && !node.is_prefix) {
    emit<op::ToNumeric>();
    old_value = save();
  }
  emit_as<op::Inc>(node.op == Token::Increment ? Opcode::Inc : Opcode::Dec);
  store(place);
  if (old_value) load(*old_value);
}

// Evaluates the target, then the value, then the fallback if the value is undefined, and stores.
void Generator::bind_target(const ast::Node& target, const ast::Node* fallback, Store store, Body load_value) {
  if (is_too_deep(target)) return;
  const Temporaries temporaries(this);
  const Place place = is_pattern(target) || store == Store::Initialize ? Place{.node = &target} : prepare(target, true);
  load_value();
  if (fallback != nullptr) {
    Label has_value;
    jump(Opcode::JumpIfNotUndefined, has_value);
    load_named(*fallback, naming_after(target));
    bind(has_value);
  }
  if (const auto* object = target.as_if<ast::ObjectPattern>()) return destructure(*object, store);
  if (const auto* array = target.as_if<ast::ArrayPattern>()) return destructure(*array, store);
  this->store(place, store);
}

void Generator::destructure(const ast::ObjectPattern& pattern, Store store) {
  const Register source = save();
  Label is_coercible;
  jump(Opcode::JumpIfNotNullish, is_coercible);
  set_position(pattern.position);
  throw_with(RuntimeFunction::ThrowTypeError, {u"Cannot destructure {}", source});
  bind(is_coercible);

  // A rest property needs every key again, after the new object and the source.
  const bool has_rest = pattern.rest != nullptr;
  const RegisterRange kept = new_registers(has_rest ? pattern.properties.size() + 2 : 1);
  for (uint32_t i = 0; i < pattern.properties.size(); ++i) {
    const ast::Binding& property = *pattern.properties[i];
    const std::optional<Text> name = name_of_key(property.key);
    const Register key = kept[has_rest ? i + 2 : 0];
    if (has_rest || !name) {
      load_key(*property.key);
      this->store(key);
    }
    bind_target(*property.target, property.initializer, store, [&] {
      set_position(property.position);
      if (name) return emit<op::LdaNamedProperty>(source, string_constant(*name));
      load(key);
      emit<op::LdaKeyedProperty>(source);
    });
  }
  if (!has_rest) return;
  bind_target(*pattern.rest, nullptr, store, [&] {
    create_object_with_leading_values({});
    this->store(kept[0]);
    move(source, kept[1]);
    emit<op::CallRuntime>(RuntimeFunction::CopyProperties, kept);
    load(kept[0]);
  });
}

void Generator::destructure(const ast::ArrayPattern& pattern, Store store) {
  set_position(pattern.position);
  const Iteration iteration = open_iteration(false, true);
  const Register value = new_register();
  const auto load_next = [&](bool needs_value) {
    Label is_exhausted;
    Label done;
    step(iteration, value, is_exhausted, needs_value, true);
    jump(done);
    bind(is_exhausted);
    emit<op::LdaNull>();
    this->store(iteration.index);
    emit<op::LdaUndefined>();
    this->store(value);
    bind(done);
    load(value);
  };
  const auto load_rest = [&] {
    create_array({});
    const Register array = save();
    Label is_exhausted;
    in_loop(false, [&] {
      step(iteration, value, is_exhausted, true, true);
      call_runtime(RuntimeFunction::AppendElements, {array, value});
    });
    bind(is_exhausted);
    load(array);
  };
  const auto bind_all = [&] {
    for (const ast::Binding* element : pattern.elements) {
      element == nullptr ? load_next(false)
                         : bind_target(*element->target, element->initializer, store, [&] { load_next(true); });
    }
    if (pattern.rest != nullptr) bind_target(*pattern.rest, nullptr, store, load_rest);
  };
  closing_on_exit(iteration, save_context(), bind_all, [&] {
    if (pattern.rest == nullptr) close(iteration);
  });
}

}  // namespace shoal::bytecode
