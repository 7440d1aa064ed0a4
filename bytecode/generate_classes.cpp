// Class definitions, their initializers, and private members.
//
// A private field is a property whose key is a private name. A private method is a variable of the class's scope; an
// object may use it if it has the class's brand, which is one more private name.
#include <algorithm>

#include "bytecode/generator.h"

namespace shoal::bytecode {

using ast::PropertyKind;
using ast::VariableKind;

namespace {

const ast::Variable& variable_of(const ast::Node& private_member) {
  return *private_member.as<ast::PrivateMember>().name->variable;
}

bool has_private_methods(const ast::Scope& scope, bool is_static) {
  for (const ast::Variable* variable = scope.first_variable; variable != nullptr; variable = variable->next) {
    if (variable->kind >= VariableKind::PrivateMethod && variable->is_static == is_static) return true;
  }
  return false;
}

}  // namespace

void Generator::visit(const ast::ClassLiteral& node) { generate_class(node, {}); }

// ECMA-262 15.7.14
void Generator::generate_class(const ast::ClassLiteral& node, const Naming& naming) {
  const Temporaries temporaries(this);
  const Naming class_naming = !node.name.empty() ? Naming{.text = node.name} : naming;
  const RegisterRange parts = new_registers(node.heritage != nullptr ? 3 : 2);
  const Register constructor = parts[0];
  const Register prototype = parts[1];

  const auto define_members = [&] {
    create_private_names(node, class_naming.text);
    create_method(*node.constructor, prototype, class_naming);
    store(constructor);
    emit<op::CallRuntime>(RuntimeFunction::LinkClass, parts);
    for (const ast::Property* member : node.members) {
      const Register home_object = member->is_static ? constructor : prototype;
      if (member->key_variable != nullptr) {
        load_key(*member->key);
        store_variable(*member->key_variable);
      } else if (member->property_kind < PropertyKind::Field) {
        const bool is_private = member->key->is<ast::Identifier>() && !member->is_computed;
        is_private ? define_private_method(*member, home_object) : define_member(*member, home_object, false);
      }
    }
    if (node.instance_initializer != nullptr) {
      create_method(*node.instance_initializer, prototype);
      store_variable(*node.initializer_variable);
    }
    if (!node.name.empty()) {
      load(constructor);
      store_variable(*node.name_scope->first_variable);
    }
    if (has_private_methods(*node.body_scope, true)) add_brand(node.body_scope, ast::kStaticBrandSlot, constructor);
    if (node.static_initializer != nullptr) {
      create_method(*node.static_initializer, constructor);
      set_position(node.position);
      emit<op::CallProperty>(save(), constructor, RegisterRange{});
    }
  };
  in_context(node.name_scope, [&] {
    if (node.heritage != nullptr) load_into(*node.heritage, parts[2]);
    set_position(node.heritage != nullptr ? node.heritage->position : node.position);
    emit<op::CallRuntime>(RuntimeFunction::CreateClassPrototype,
                          RegisterRange{parts[parts.count - 1], static_cast<uint16_t>(parts.count - 2)});
    store(prototype);
    in_context(node.body_scope, define_members);
  });
  load(constructor);
}

void Generator::create_private_names(const ast::ClassLiteral& node, Text class_name) {
  const ast::Scope& scope = *node.body_scope;
  for (const bool is_static : {false, true}) {
    if (!has_private_methods(scope, is_static)) continue;
    call_runtime(RuntimeFunction::CreatePrivateName, {class_name.empty() ? u"anonymous" : class_name});
    store_slot(&scope, is_static ? ast::kStaticBrandSlot : ast::kInstanceBrandSlot);
  }
  for (const ast::Variable* variable = scope.first_variable; variable != nullptr; variable = variable->next) {
    if (variable->kind != VariableKind::PrivateField) continue;
    call_runtime(RuntimeFunction::CreatePrivateName, {variable->name->text()});
    store_variable(*variable);
  }
}

void Generator::define_private_method(const ast::Property& member, Register home_object) {
  const ast::Variable& variable = *member.key->as<ast::Identifier>().variable;
  const bool is_setter = member.property_kind == PropertyKind::Setter;
  const Text prefix = is_setter ? u"set " : member.property_kind == PropertyKind::Getter ? u"get " : u"";
  create_method(member.value->as<ast::FunctionLiteral>(), home_object,
                {.text = variable.name->text(), .prefix = prefix});
  store_slot(variable.scope, variable.index + is_setter);
}

void Generator::add_brand(const ast::Scope* scope, uint32_t slot, Register object) {
  const Temporaries temporaries(this);
  load_slot(scope, slot);
  const Register brand = save();
  emit<op::LdaUndefined>();
  emit<op::DefineKeyedProperty>(object, brand);
}

void Generator::generate_class_initializer() {
  const ast::Scope* class_scope = function_.home_scope->parent;
  const bool is_static = !function_.body.empty() && function_.body[0]->as<ast::Property>().is_static;
  if (!is_static && has_private_methods(*class_scope, false))
    add_brand(class_scope, ast::kInstanceBrandSlot, Register::This);
  for (const ast::Node* node : function_.body) {
    const auto& member = node->as<ast::Property>();
    member.property_kind == PropertyKind::Field ? define_property(member, Register::This) : execute(*member.value);
  }
}

// The key that an object must have: a field's own name, or the brand of a method's class.
void Generator::load_private_key(const ast::Variable& member) {
  if (member.kind == VariableKind::PrivateField) return load_variable(member);
  load_slot(member.scope, member.is_static ? ast::kStaticBrandSlot : ast::kInstanceBrandSlot);
}

void Generator::load_private(const Place& place) {
  const ast::Variable& member = variable_of(*place.node);
  load_private_key(member);
  emit<op::LdaKeyedProperty>(place.object);
  if (member.kind == VariableKind::PrivateField) return;
  if (member.kind == VariableKind::PrivateSetter) {
    return throw_with(RuntimeFunction::ThrowTypeError, {u"{} was defined without a getter", member.name->text()});
  }
  load_slot(member.scope, member.index);
  if (member.kind != VariableKind::PrivateMethod) emit<op::CallProperty>(save(), place.object, RegisterRange{});
}

void Generator::store_private(const Place& place) {
  const ast::Variable& member = variable_of(*place.node);
  const Register value = save();
  load_private_key(member);
  if (member.kind == VariableKind::PrivateField) {
    const Register key = save();
    load(value);
    return emit<op::StaKeyedProperty>(place.object, key);
  }
  emit<op::LdaKeyedProperty>(place.object);
  if (member.kind <= VariableKind::PrivateGetter) {
    const Text message = member.kind == VariableKind::PrivateMethod ? u"Private method {} is not writable"
                                                                    : u"{} was defined without a setter";
    return throw_with(RuntimeFunction::ThrowTypeError, {message, member.name->text()});
  }
  load_slot(member.scope, member.index + 1);
  emit<op::CallProperty>(save(), place.object, RegisterRange{value, 1});
  load(value);
}

void Generator::visit(const ast::PrivateIn& node) {
  load_private_key(*node.name->variable);
  const Register key = save();
  load(*node.object);
  set_position(node.position);
  emit<op::TestIn>(key);
}

}  // namespace shoal::bytecode
