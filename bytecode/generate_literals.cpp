// Literals, and the definitions of properties that object literals share with classes.
#include <algorithm>

#include "base/unicode.h"
#include "bytecode/generator.h"
#include "frontend/scanner.h"

namespace shoal::bytecode {

using ast::PropertyKind;

namespace {

// The most values that one instruction puts in a new object or array.
constexpr size_t kMaxLeadingValues = 64;

bool is_plain_element(const ast::Node* element) { return element != nullptr && !element->is<ast::Spread>(); }

}  // namespace

void Generator::visit(const ast::NullLiteral&) { emit<op::LdaNull>(); }
void Generator::visit(const ast::BooleanLiteral& node) {
  emit_as<op::LdaTrue>(node.value ? Opcode::LdaTrue : Opcode::LdaFalse);
}
void Generator::visit(const ast::NumberLiteral& node) { load_number(node.value); }
void Generator::visit(const ast::StringLiteral& node) { load_string(node.value); }
void Generator::visit(const ast::FunctionLiteral& node) { create_closure(node); }
void Generator::visit(const ast::ArrayLiteral& node) { create_array(node.elements); }

void Generator::visit(const ast::BigIntLiteral& node) {
  ast::Digits digits = ast::digits_of(node.literal);
  emit<op::LdaConstant>(add_constant(BigIntConstant{std::move(digits.text), digits.radix}));
}

void Generator::visit(const ast::RegExpLiteral& node) {
  set_position(node.position);
  call_runtime(RuntimeFunction::CreateRegExp, {node.pattern, node.flags});
}

void Generator::visit(const ast::TemplateLiteral& node) {
  const Register text = new_register();
  bool is_first = true;
  for (const ast::Node* part : node.parts) {
    const auto* string = part->as_if<ast::StringLiteral>();
    if (string != nullptr && string->value.empty()) continue;
    if (!is_first) store(text);
    load(*part);
    set_position(part->position);
    if (string == nullptr) emit<op::ToString>();
    if (!std::exchange(is_first, false)) emit<op::Add>(text);
  }
  if (is_first) load_string(u"");
}

void Generator::visit(const ast::TemplateObject& node) {
  TemplateConstant constant;
  for (size_t i = 0; i < node.strings.size(); i += 2) {
    const ast::StringLiteral* cooked = node.strings[i];
    constant.cooked.push_back(cooked != nullptr ? std::optional<std::u16string>(cooked->value) : std::nullopt);
    constant.raw.emplace_back(node.strings[i + 1]->value);
  }
  emit<op::LdaConstant>(add_constant(std::move(constant)));
}

void Generator::create_array(ast::List<> elements) {
  const Temporaries temporaries(this);
  const auto take_plain_run = [&] {
    const ast::List<> window = elements.first(std::min(elements.size(), kMaxLeadingValues));
    const ast::List<> run = window.first(std::ranges::find_if_not(window, is_plain_element) - window.begin());
    elements = elements.subspan(run.size());
    return run;
  };
  {
    const Temporaries values(this);
    emit<op::CreateArrayLiteral>(load_arguments(take_plain_run()));
  }
  if (elements.empty()) return;

  const Register array = save();
  while (!elements.empty()) {
    const ast::Node* element = elements.front();
    if (is_plain_element(element)) {
      const Temporaries values(this);
      const ast::List<> run = take_plain_run();
      const RegisterRange range = new_registers(run.size() + 1);
      move(array, range[0]);
      for (uint32_t i = 0; i < run.size(); ++i) load_into(*run[i], range[i + 1]);
      emit<op::CallRuntime>(RuntimeFunction::AppendElements, range);
      continue;
    }
    elements = elements.subspan(1);
    if (element == nullptr) {
      call_runtime(RuntimeFunction::AppendHole, {array});
    } else {
      load(*element->as<ast::Spread>().operand);
      set_position(element->position);
      call_runtime(RuntimeFunction::AppendSpread, {array, kAccumulator});
    }
  }
  load(array);
}

// The text of a constant key that cannot be an array index, and so can be the operand of a named access.
std::optional<ast::Text> Generator::name_of_key(const ast::Node* key) {
  const auto* string = key != nullptr ? key->as_if<ast::StringLiteral>() : nullptr;
  if (string == nullptr) return std::nullopt;
  const Text text = string->value;
  if (!text.empty() && std::ranges::all_of(text, is_ascii_digit)) return std::nullopt;
  return text;
}

void Generator::load_key(const ast::Node& key) {
  load(key);
  set_position(key.position);
  if (!key.is<ast::StringLiteral>() && !key.is<ast::NumberLiteral>()) emit<op::ToPropertyKey>();
}

// Returns how many of the properties the new object has.
size_t Generator::create_object_with_leading_values(ast::List<ast::Property> properties) {
  if (!properties.empty() && properties[0]->property_kind == PropertyKind::Spread) {
    call_runtime(RuntimeFunction::CloneObject, {properties[0]->value});
    return 1;
  }
  std::vector<Text> names;
  for (const ast::Property* property : properties.first(std::min(properties.size(), kMaxLeadingValues))) {
    const std::optional<Text> name = name_of_key(property->key);
    const bool is_plain = property->property_kind == PropertyKind::Value ||
                          (property->property_kind == PropertyKind::Method &&
                           !property->value->as<ast::FunctionLiteral>().home_scope->has_context());
    if (!is_plain || !name || std::ranges::find(names, *name) != names.end()) break;
    names.push_back(*name);
  }
  const Temporaries temporaries(this);
  const RegisterRange values = new_registers(names.size());
  for (uint32_t i = 0; i < names.size(); ++i) {
    const ast::Node& value = *properties[i]->value;
    if (is_anonymous_definition(value)) {
      load_named(value, {.text = names[i]});
      store(values[i]);
    } else {
      load_into(value, values[i]);
    }
  }
  const auto first_name = static_cast<uint32_t>(code_.constants.size());
  for (const Text name : names) add_constant(std::u16string(name));
  const auto capacity = static_cast<uint16_t>(std::min(properties.size(), kMaxLeadingValues));
  emit<op::CreateObjectLiteral>(first_name, values, capacity);
  return names.size();
}

void Generator::visit(const ast::ObjectLiteral& node) {
  const ast::List<ast::Property> rest = node.properties.subspan(create_object_with_leading_values(node.properties));
  if (rest.empty()) return;
  const Register object = save();
  for (const ast::Property* property : rest) {
    switch (property->property_kind) {
      case PropertyKind::Spread:
        call_runtime(RuntimeFunction::CopyProperties, {object, property->value});
        break;
      case PropertyKind::Prototype:
        call_runtime(RuntimeFunction::SetLiteralPrototype, {object, property->value});
        break;
      case PropertyKind::Value:
      case PropertyKind::Method:
        define_property(*property, object);
        break;
      default:
        define_member(*property, object, true);
    }
  }
  load(object);
}

// An enumerable data property: a value or method of an object literal, or a class's field.
void Generator::define_property(const ast::Property& property, Register object) {
  const Temporaries temporaries(this);
  const std::optional<Text> name = name_of_key(property.key);
  Naming naming{.text = name.value_or(Text())};
  Register key{};
  if (property.key->is<ast::Identifier>() && !property.is_computed) {
    const auto& private_name = property.key->as<ast::Identifier>();
    naming.text = private_name.name->text();
    load_variable(*private_name.variable);
    key = save();
  } else if (!name) {
    property.key_variable != nullptr ? load_variable(*property.key_variable) : load_key(*property.key);
    naming.key = key = save();
  }

  if (property.value == nullptr) {
    emit<op::LdaUndefined>();
  } else if (property.property_kind == PropertyKind::Method) {
    create_method(property.value->as<ast::FunctionLiteral>(), object, naming);
  } else {
    load_named(*property.value, naming);
  }
  set_position(property.position);
  name ? emit<op::DefineNamedProperty>(object, string_constant(*name)) : emit<op::DefineKeyedProperty>(object, key);
}

// An accessor, or a class's method.
void Generator::define_member(const ast::Property& member, Register object, bool is_enumerable) {
  const Temporaries temporaries(this);
  const bool is_getter = member.property_kind == PropertyKind::Getter;
  const bool is_setter = member.property_kind == PropertyKind::Setter;
  const RegisterRange arguments = new_registers(4);
  move(object, arguments[0]);
  load_key(*member.key);
  store(arguments[1]);
  Naming naming{.key = arguments[1], .prefix = is_getter ? u"get " : is_setter ? u"set " : u""};
  if (const auto* string = member.key->as_if<ast::StringLiteral>()) {
    naming.text = string->value;
    naming.key.reset();
  }
  create_method(member.value->as<ast::FunctionLiteral>(), object, naming);
  store(arguments[2]);
  load_number((is_getter ? MemberFlags::kGetter : 0) | (is_setter ? MemberFlags::kSetter : 0) |
              (is_enumerable ? MemberFlags::kEnumerable : 0));
  store(arguments[3]);
  set_position(member.position);
  emit<op::CallRuntime>(RuntimeFunction::DefineMember, arguments);
}

}  // namespace shoal::bytecode
