// Destructuring, in declarations and assignments alike (ECMA-262 13.15.5 and 14.3.3), and the declaring of names.
#include "frontend/parser.h"

namespace shoal::frontend {

// A name, a pattern or, in an assignment, a property.
Node* Parser::parse_target(Declares declares) {
  const uint32_t begin = position();
  if (at(Token::LeftBracket) || at(Token::LeftBrace)) {
    if (declares != Declares::Nothing || known_reading() >= Reading::PatternAssignment) return parse_pattern(declares);
  } else if (declares != Declares::Nothing) {
    return declare(parse_binding_identifier(), declares, begin);
  }
  // Only what follows tells the pattern `[a]` from the start of `[a].b`.
  const Checkpoint start = checkpoint();
  const Expression target = parse_left_hand_side();
  if (target.form == Form::Literal && !target.is_parenthesized) {
    rewind(start, Reading::Pattern);
    return parse_pattern(declares);
  }
  check_assignment_target(target, begin, false, "Invalid destructuring assignment target");
  return target.node;
}

Node* Parser::parse_pattern(Declares declares) {
  if (is_too_deep()) return nullptr;
  return at(Token::LeftBracket) ? parse_array_pattern(declares) : parse_object_pattern(declares);
}

Binding* Parser::parse_binding(Declares declares, Node* key) {
  const uint32_t begin = position();
  return parse_default(parse_target(declares), key, begin);
}

Binding* Parser::parse_default(Node* target, Node* key, uint32_t begin) {
  Node* initializer = accept(Token::Assign) ? parse_assignment().node : nullptr;
  return make<Binding>(begin, target, initializer, key);
}

Node* Parser::parse_array_pattern(Declares declares) {
  const uint32_t begin = position();
  const size_t elements = begin_list();
  Node* rest = nullptr;
  advance();
  while (before(Token::RightBracket)) {
    if (accept(Token::Comma)) {
      add(nullptr);
    } else if (accept(Token::Ellipsis)) {
      rest = parse_target(declares);
      if (before(Token::RightBracket)) fail("Rest element must be last element");
    } else {
      add(parse_binding(declares));
      if (!accept(Token::Comma)) break;
    }
  }
  expect(Token::RightBracket);
  return make<ArrayPattern>(begin, end_list<Binding>(elements), rest);
}

Node* Parser::parse_object_pattern(Declares declares) {
  const uint32_t begin = position();
  const size_t properties = begin_list();
  Node* rest = nullptr;
  expect(Token::LeftBrace);
  while (before(Token::RightBrace)) {
    const uint32_t property_begin = position();
    if (accept(Token::Ellipsis)) {
      if (declares == Declares::Nothing) {
        const Expression target = parse_left_hand_side();
        check_assignment_target(target, property_begin, false, "`...` must be followed by an assignable reference");
        rest = target.node;
      } else {
        const uint32_t name_begin = position();
        rest = declare(parse_binding_identifier(), declares, name_begin);
      }
      if (before(Token::RightBrace)) fail("Rest element must be last element");
      break;
    }
    if (at(Token::PrivateName)) fail_unexpected();
    PropertyHead head;
    parse_property_key(head);
    if (accept(Token::Colon)) {
      add(parse_binding(declares, head.key));
    } else if (declares == Declares::Nothing || !is_identifier(head.lexeme.token)) {
      const Expression target = use_shorthand(head);
      check_assignment_target(target, property_begin, false, "Invalid destructuring assignment target");
      add(parse_default(target.node, head.key, property_begin));
    } else {
      check_binding_name(head.lexeme.name, property_begin);
      add(parse_default(declare(head.lexeme.name, declares, property_begin), head.key, property_begin));
    }
    if (!accept(Token::Comma)) break;
  }
  expect(Token::RightBrace);
  return make<ObjectPattern>(begin, end_list<Binding>(properties), rest);
}

Variable* Parser::check_declared(Variable* variable, const Name* name, uint32_t begin) {
  if (variable == nullptr) fail_from(begin, "Identifier '{}' has already been declared", name->text());
  if (variable != nullptr && declared_names_ != nullptr && variable->scope->kind == ScopeKind::Module) {
    declared_names_->push_back(variable->name);
  }
  return variable;
}

// The node of any declared name but a `var` points straight at its variable.
Identifier* Parser::declare(Name* name, Declares declares, uint32_t begin) {
  if (declares == Declares::Var) return declare_var(name, begin, true);
  Variable* variable = nullptr;
  if (declares == Declares::Parameter) {
    variable = scopes_.declared_here(name);
    if (variable != nullptr) {
      variable->is_assigned = true;
      function_.duplicate_parameter = std::min(function_.duplicate_parameter, begin);
    } else {
      variable = scopes_.declare(scopes_.current(), name, VariableKind::Parameter);
      variable->last_declared_at = begin;
    }
  } else {
    if (name->token == Token::Let && declares != Declares::CatchPattern) {
      fail_from(begin, "let is disallowed as a lexically bound name");
    }
    const VariableKind kind = declares == Declares::Const ? VariableKind::Const : VariableKind::Let;
    variable = check_declared(scopes_.declare_lexical(name, kind), name, begin);
  }
  return make<Identifier>(begin, name, variable);
}

// The initializer of a `var` is an assignment, which a `with` or a catch parameter may intercept. One that is the
// only store and runs at most once does not count as assigning, so the optimizer can take the value for a constant.
Identifier* Parser::declare_var(Name* name, uint32_t begin, bool is_stored) {
  Variable* variable = check_declared(scopes_.declare_var(name, VariableKind::Var, begin), name, begin);
  if (variable == nullptr || !is_stored) return make<Identifier>(begin, name, variable);
  const Expression target = use(name, begin);
  const bool is_first = !std::exchange(variable->has_initializer, true) && variable->kind == VariableKind::Var;
  scopes_.reference(target.reference).is_assigned |=
      !(is_first && function_.loop_depth == 0 && name->binding == variable);
  last_assignment_ = position();
  return static_cast<Identifier*>(target.node);
}

// Ends the dead zone of the variables that the current scope has gained since last_before.
void Parser::mark_initialized_after(const Variable* last_before) {
  Variable* variable = last_before != nullptr ? last_before->next : scopes_.current()->first_variable;
  for (; variable != nullptr; variable = variable->next) variable->initialized_at = scanner_.previous_end();
}

}  // namespace shoal::frontend
