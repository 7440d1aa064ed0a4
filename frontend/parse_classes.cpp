// Classes (ECMA-262 15.7).
//
// A class has two scopes: one for its own name, which the heritage sees, and one for private names, which it does
// not. Field initializers and static blocks are gathered into two made-up methods, one for instances and one for the
// class, which are never skipped.
#include <string>

#include "frontend/parser.h"

namespace shoal::frontend {

struct Parser::ClassState {
  struct Initializer {
    FunctionLiteral* function = nullptr;
    std::vector<Node*> members;
    bool is_needed = false;
  };

  uint32_t begin = 0;
  bool is_derived = false;
  bool has_constructor = false;
  uint32_t computed_field_count = 0;
  FunctionLiteral* constructor = nullptr;
  Initializer initializers[2];  // Indexed by is_static.
};

// All of a class is strict code, its name too.
Name* Parser::parse_class_name() {
  const bool was_strict = std::exchange(function_.is_strict, true);
  Name* name = parse_binding_identifier();
  function_.is_strict = was_strict;
  return name;
}

Parser::Expression Parser::parse_class_expression() {
  const uint32_t begin = position();
  advance();
  return {parse_class(begin, at(Token::Extends) || at(Token::LeftBrace) ? nullptr : parse_class_name())};
}

Node* Parser::parse_class_declaration(bool is_default_export) {
  const uint32_t begin = position();
  advance();
  const uint32_t name_begin = position();
  Name* name = is_default_export && (at(Token::Extends) || at(Token::LeftBrace)) ? nullptr : parse_class_name();
  const Variable* last_before = scopes_.current()->last_variable;
  Identifier* target = declare(name != nullptr ? name : names_.default_export, Declares::Let, name_begin);
  ClassLiteral* literal = parse_class(begin, name);
  mark_initialized_after(last_before);
  const size_t list = begin_list();
  add(make<Binding>(name_begin, target, literal));
  return make<Declaration>(begin, DeclarationKind::Let, end_list<Binding>(list));
}

// Runs parse inside one of the two initializers.
template <typename Parse>
void Parser::in_initializer(ClassState& state, bool is_static, Parse parse) {
  ClassState::Initializer& initializer = state.initializers[is_static];
  initializer.is_needed = true;
  const FunctionHeader header = begin_function(FunctionKind::ClassInitializer, state.begin);
  const FunctionState outer = enter_function(header);
  function_.allows_return = false;
  if (FunctionLiteral* function = initializer.function) {
    scopes_.reopen(function->home_scope);
    scopes_.reopen(function->scope);
  } else {
    Scope* home_scope = open_home_scope();
    Scope* scope = open_function_scope(header);
    const Text name = is_static ? u"<static_initializer>" : u"<instance_members_initializer>";
    initializer.function = make<FunctionLiteral>(state.begin, header, false, name, home_scope, scope, scope);
  }
  if (Node* member = parse()) initializer.members.push_back(member);
  scopes_.close();
  scopes_.close();
  function_ = outer;
}

ClassLiteral* Parser::parse_class(uint32_t begin, Name* name) {
  if (is_too_deep()) return nullptr;
  const bool was_strict = std::exchange(function_.is_strict, true);
  Scope* name_scope = open_scope(ScopeKind::Block);
  if (name != nullptr) scopes_.declare(name_scope, name, VariableKind::Const);
  ClassState state{.begin = begin, .is_derived = accept(Token::Extends)};
  Node* heritage = state.is_derived ? parse_left_hand_side().node : nullptr;

  Scope* body_scope = open_scope(ScopeKind::Class);
  Variable* initializer = scopes_.declare(body_scope, names_.initializer, VariableKind::Implicit);
  const size_t members = begin_list();
  expect(Token::LeftBrace);
  while (before(Token::RightBrace)) {
    if (!accept(Token::Semicolon)) parse_class_member(state);
  }
  const uint32_t end = lexeme().end;
  if (!state.has_constructor) state.constructor = make_default_constructor(state);
  initializer->has_initializer = state.initializers[false].is_needed;
  scopes_.close();
  scopes_.close();
  function_.is_strict = was_strict;
  expect(Token::RightBrace);

  const List<Property> member_list = end_list<Property>(members);
  if (!building_) return nullptr;
  state.constructor->header.source_begin = begin;
  state.constructor->header.source_end = end;
  for (ClassState::Initializer& each : state.initializers) {
    if (each.function != nullptr) each.function->body = tree_.arena.copy<Node*>(each.members);
  }
  return make<ClassLiteral>(begin, name != nullptr ? name->text() : Text(), name_scope, body_scope, heritage,
                            state.constructor, member_list, state.initializers[false].function,
                            state.initializers[true].function, initializer);
}

FunctionLiteral* Parser::make_default_constructor(const ClassState& state) {
  const FunctionKind kind = state.is_derived ? FunctionKind::DerivedConstructor : FunctionKind::BaseConstructor;
  FunctionHeader header = begin_function(kind, state.begin);
  header.parameters_begin = state.begin;
  auto* function = make<FunctionLiteral>(state.begin, header, true);
  Scope* scope = open_function_scope(header);
  use_implicit(names_.this_name, state.begin);
  Identifier* initializer = use_implicit(names_.initializer, state.begin);
  scopes_.close();
  if (function == nullptr) return nullptr;
  function->scope = function->body_scope = scope;
  function->initializer = initializer;
  function->is_default_constructor = true;
  return function;
}

void Parser::parse_class_member(ClassState& state) {
  bool is_static = false;
  if (at(Token::Static)) {
    const Token next = scanner_.peek().token;
    if (next == Token::LeftBrace) return parse_static_block(state);
    is_static =
        next != Token::LeftParen && next != Token::Assign && next != Token::Semicolon && next != Token::RightBrace;
    if (is_static) advance();
  }
  PropertyHead head = parse_property_head();
  const bool is_method = head.has_modifier() || at(Token::LeftParen);
  const bool is_constructor = head.text == u"constructor" && !(is_static && is_method);
  if (is_static && head.text == u"prototype") {
    fail_from(head.lexeme.begin, "Classes may not have a static property named 'prototype'");
  } else if (is_constructor && (!is_method || head.has_modifier())) {
    fail_from(head.lexeme.begin, "A class's 'constructor' must be a plain method");
  } else if (is_constructor && std::exchange(state.has_constructor, true)) {
    fail_from(head.lexeme.begin, "A class may only have one constructor");
  }
  if (is_constructor) {
    state.constructor =
        parse_method(head, state.is_derived ? FunctionKind::DerivedConstructor : FunctionKind::BaseConstructor);
    return;
  }

  if (head.kind == PropertyKind::Value) head.kind = is_method ? PropertyKind::Method : PropertyKind::Field;
  const bool is_private = head.lexeme.token == Token::PrivateName;
  if (is_private) declare_private_name(head, is_static);
  if (!is_method) return parse_field(state, head, is_static);

  // The initializer gives each instance the brand that admits it to the private methods.
  if (is_private && !is_static) in_initializer(state, false, []() -> Node* { return nullptr; });
  FunctionLiteral* method = parse_method(head, FunctionKind::Method);
  add(make<Property>(head.begin, head.kind, is_static, head.is_computed, head.key, method));
}

void Parser::declare_private_name(const PropertyHead& head, bool is_static) {
  Name* name = head.lexeme.name;
  if (head.text == u"#constructor") fail_from(head.lexeme.begin, "Classes may not have a field named '#constructor'");
  const VariableKind kind = head.kind == PropertyKind::Field    ? VariableKind::PrivateField
                            : head.kind == PropertyKind::Method ? VariableKind::PrivateMethod
                            : head.kind == PropertyKind::Getter ? VariableKind::PrivateGetter
                                                                : VariableKind::PrivateSetter;
  scopes_.current()->has_private_methods |= kind != VariableKind::PrivateField;
  Variable* other = scopes_.declared_here(name);
  if (other == nullptr) {
    scopes_.declare(scopes_.current(), name, kind)->is_static = is_static;
  } else if (other->is_static == is_static && std::min(kind, other->kind) == VariableKind::PrivateGetter &&
             std::max(kind, other->kind) == VariableKind::PrivateSetter) {
    other->kind = VariableKind::PrivateAccessor;
  } else {
    check_declared(nullptr, name, head.lexeme.begin);
  }
}

void Parser::parse_field(ClassState& state, const PropertyHead& head, bool is_static) {
  Variable* key_variable = nullptr;
  if (head.is_computed) {
    const std::string digits = std::to_string(state.computed_field_count++);
    Name* name = names_.intern(u".key" + std::u16string(digits.begin(), digits.end()));
    key_variable = scopes_.declare(scopes_.current(), name, VariableKind::Implicit);
    key_variable->is_captured = true;
  }
  in_initializer(state, is_static, [&]() -> Node* {
    use_implicit(names_.this_name, head.begin);
    Node* value = accept(Token::Assign) ? parse_assignment().node : nullptr;
    auto* field =
        make<Property>(head.begin, PropertyKind::Field, is_static, head.is_computed, head.key, value, key_variable);
    add(field);
    return field;
  });
  expect_semicolon();
}

void Parser::parse_static_block(ClassState& state) {
  const uint32_t begin = position();
  advance();
  in_initializer(state, true, [&]() -> Node* {
    function_.reserves_await = true;
    Scope* scope = open_scope(ScopeKind::Body);
    const size_t body = begin_list();
    expect(Token::LeftBrace);
    parse_statement_list(Token::RightBrace);
    expect(Token::RightBrace);
    scopes_.close();
    Node* block = make<Block>(begin, scope, end_list(body));
    auto* member = make<Property>(begin, PropertyKind::StaticBlock, true, false, nullptr, block);
    add(member);
    return member;
  });
}

}  // namespace shoal::frontend
