// Statements and declarations (ECMA-262 14).
#include <algorithm>

#include "frontend/parser.h"

namespace shoal::frontend {

// Adds the string statements at the start of a body to the current list.
void Parser::parse_directives() {
  uint32_t legacy_octal = kNever;
  while (at(Token::String)) {
    const Lexeme directive = lexeme();
    const Expression expression = parse_expression();
    expect_semicolon();
    add(make<ExpressionStatement>(directive.begin, expression.node));
    if (expression.form != Form::String) return;
    if (directive.is_legacy_octal) legacy_octal = std::min(legacy_octal, directive.begin);
    if (scanner_.text(directive.begin + 1, directive.end - 1) != u"use strict") continue;
    function_.is_strict = true;
    if (scopes_.current()->joins_parent) {
      fail_from(directive.begin, "Illegal 'use strict' directive in function with non-simple parameter list");
    } else if (legacy_octal != kNever) {
      scanner_.seek(legacy_octal);
      check_legacy_octal();
    }
  }
}

void Parser::parse_statement_list(Token closer) {
  while (before(closer)) add(parse_statement_list_item());
}

Node* Parser::parse_statement_list_item() {
  switch (token()) {
    case Token::Function:
      return parse_function_declaration();
    case Token::Class:
      return parse_class_declaration();
    case Token::Async:
      if (next_on_line_is(Token::Function)) return parse_function_declaration();
      break;
    case Token::Var:
    case Token::Const:
    case Token::Let:
    case Token::Using:
    case Token::Await:
      if (const std::optional<DeclarationKind> kind = declaration_ahead(false)) {
        const ScopeKind scope = scopes_.current()->kind;
        if (*kind >= DeclarationKind::Using &&
            (scope == ScopeKind::Script || scope == ScopeKind::Eval || scope == ScopeKind::Switch)) {
          fail("A 'using' declaration must be in a block, a function or a module");
        }
        Node* declaration = parse_declaration(*kind, Placement::List);
        expect_semicolon();
        return declaration;
      }
      break;
    default:
      break;
  }
  return parse_statement(true);
}

Node* Parser::parse_statement(bool allows_labelled_function) {
  if (is_too_deep()) return nullptr;
  const uint32_t begin = position();
  switch (token()) {
    case Token::LeftBrace:
      return parse_block();
    case Token::Semicolon:
      advance();
      return make<Empty>(begin);
    case Token::Debugger:
      advance();
      expect_semicolon();
      return make<Empty>(begin);
    case Token::Var: {
      Node* declaration = parse_declaration(DeclarationKind::Var, Placement::Substatement);
      expect_semicolon();
      return declaration;
    }
    case Token::If:
      return parse_if();
    case Token::While:
      return parse_while();
    case Token::Do:
      return parse_do_while();
    case Token::For:
      return parse_for();
    case Token::Switch:
      return parse_switch();
    case Token::Break:
    case Token::Continue:
      return parse_break_or_continue();
    case Token::Return:
      return parse_return();
    case Token::Throw:
      return parse_throw();
    case Token::Try:
      return parse_try();
    case Token::With:
      return parse_with();
    case Token::Async:
      if (!next_on_line_is(Token::Function)) break;
      [[fallthrough]];
    case Token::Function:
    case Token::Class:
      return fail("A declaration cannot appear in a single-statement context").node;
    case Token::Let:
      if (scanner_.peek().token == Token::LeftBracket) {
        return fail("Lexical declaration cannot appear in a single-statement context").node;
      }
      break;
    case Token::Import:
      if (const Token next = scanner_.peek().token; next == Token::LeftParen || next == Token::Dot) break;
      [[fallthrough]];
    case Token::Export:
      if (is_module_) return fail_unexpected().node;
      return fail("Cannot use {} statement outside a module", scanner_.text(), SyntaxError::Cause::ModuleSyntax).node;
    default:
      break;
  }
  if (is_identifier(token()) && scanner_.colon_follows()) return parse_labelled(allows_labelled_function);
  return parse_expression_statement();
}

Node* Parser::parse_expression_statement() {
  const uint32_t begin = position();
  Node* expression = parse_expression().node;
  expect_semicolon();
  return make<ExpressionStatement>(begin, expression);
}

// `let`, `using` and `await` may also start an expression.
std::optional<DeclarationKind> Parser::declaration_ahead(bool in_for_head) {
  switch (token()) {
    case Token::Var:
      return DeclarationKind::Var;
    case Token::Const:
      return DeclarationKind::Const;
    case Token::Let: {
      const Token next = scanner_.peek().token;
      if (is_identifier(next) || next == Token::LeftBracket || next == Token::LeftBrace) return DeclarationKind::Let;
      return std::nullopt;
    }
    case Token::Using:
    case Token::Await: {
      const bool is_await = at(Token::Await);
      if (is_await && !(function_.is_async && next_on_line_is(Token::Using))) return std::nullopt;
      const Scanner start = scanner_;
      if (is_await) advance();
      advance();
      bool declares = is_identifier(token()) && !lexeme().newline_before;
      // `for (using of x)` assigns to `using`, but `for (using of = x;;)` declares `of`.
      if (in_for_head && !is_await && at(Token::Of)) declares &= scanner_.peek().token == Token::Assign;
      scanner_.restore(start);
      if (declares) return is_await ? DeclarationKind::AwaitUsing : DeclarationKind::Using;
      return std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

// In the head of a `for`, stops after one binding if `in` or `of` follows, and then leaves its dead zone open.
Declaration* Parser::parse_declaration(DeclarationKind kind, Placement placement, bool* is_for_each) {
  const bool in_for_head = placement == Placement::ForHead;
  const uint32_t begin = position();
  Scope* scope = scopes_.current();
  if (kind == DeclarationKind::AwaitUsing) {
    advance();
    scope->has_await_using = true;
    ++function_.suspend_count;
  }
  scope->has_using |= kind >= DeclarationKind::Using;
  advance();

  const bool is_var = kind == DeclarationKind::Var;
  const Declares declares = is_var ? Declares::Var : kind == DeclarationKind::Let ? Declares::Let : Declares::Const;
  const auto at_in_or_of = [&] { return in_for_head && (at(Token::In) || at(Token::Of)); };
  const size_t list = begin_list();
  bool is_first = true;
  do {
    const uint32_t binding_begin = position();
    const Variable* last_before = scope->last_variable;
    const bool is_pattern = !is_identifier(token());
    Node* target = nullptr;
    Name* name = nullptr;
    if (is_pattern && kind >= DeclarationKind::Using) {
      fail_unexpected();
    } else if (is_var && !is_pattern) {
      name = parse_binding_identifier();
      target = declare_var(name, binding_begin, at(Token::Assign) || at_in_or_of());
    } else {
      target = parse_target(declares);
    }
    const bool has_initializer = accept(Token::Assign);
    Node* initializer = has_initializer ? parse_assignment(in_for_head ? AllowIn::No : AllowIn::Yes).node : nullptr;
    add(make<Binding>(binding_begin, target, initializer));

    if (is_first && at_in_or_of()) {
      *is_for_each = true;
      // Annex B keeps `for (var x = 0 in y)`.
      if (has_initializer && (!is_var || is_pattern || function_.is_strict || at(Token::Of))) {
        fail_from(binding_begin, "The variable of a for-in or for-of loop may not have an initializer");
      } else if (kind >= DeclarationKind::Using && at(Token::In)) {
        fail_from(begin, "A 'using' declaration is not allowed in a for-in loop");
      }
      break;
    }
    if (!has_initializer && (is_pattern || declares == Declares::Const)) {
      at(Token::EndOfSource) ? fail_unexpected()
                             : fail_from(binding_begin, is_pattern ? "Missing initializer in destructuring declaration"
                                                                   : "Missing initializer in const declaration");
    }
    if (!is_var) {
      mark_initialized_after(last_before);
    } else if (Variable* variable = name != nullptr ? scopes_.declared_here(name) : nullptr;
               variable != nullptr && has_initializer && placement == Placement::List && scope->holds_vars()) {
      // Nothing can bypass a statement at the top of a function.
      variable->initialized_at = std::min(variable->initialized_at, scanner_.previous_end());
    }
    is_first = false;
  } while (accept(Token::Comma));
  return make<Declaration>(begin, kind, end_list<Binding>(list));
}

Node* Parser::parse_block(bool joins_parent) {
  const uint32_t begin = position();
  Scope* scope = open_scope(ScopeKind::Block);
  scope->joins_parent = joins_parent;
  const size_t body = begin_list();
  expect(Token::LeftBrace);
  parse_statement_list(Token::RightBrace);
  expect(Token::RightBrace);
  scopes_.close();
  return make<Block>(begin, scope, end_list(body));
}

Node* Parser::parse_condition() {
  expect(Token::LeftParen);
  Node* condition = parse_expression().node;
  expect(Token::RightParen);
  return condition;
}

Node* Parser::parse_if() {
  const uint32_t begin = position();
  advance();
  Node* condition = parse_condition();
  Node* if_true = parse_if_branch();
  Node* if_false = accept(Token::Else) ? parse_if_branch() : nullptr;
  return make<If>(begin, condition, if_true, if_false);
}

// Annex B lets a branch be a function declaration, as if in a block.
Node* Parser::parse_if_branch() {
  if (!at(Token::Function) || function_.is_strict || scanner_.peek().token == Token::Mul) return parse_statement();
  const uint32_t begin = position();
  Scope* scope = open_scope(ScopeKind::Block);
  const size_t body = begin_list();
  add(parse_function_declaration());
  scopes_.close();
  return make<Block>(begin, scope, end_list(body));
}

Node* Parser::parse_loop_body() {
  ++function_.loop_depth;
  ++function_.breakable_depth;
  Node* body = parse_statement();
  --function_.breakable_depth;
  --function_.loop_depth;
  return body;
}

Node* Parser::parse_while() {
  const uint32_t begin = position();
  const uint32_t suspends_before = function_.suspend_count;
  advance();
  Node* condition = parse_condition();
  Node* body = parse_loop_body();
  return make<For>(begin, nullptr, nullptr, condition, nullptr, body, function_.suspend_count != suspends_before);
}

Node* Parser::parse_do_while() {
  const uint32_t begin = position();
  const uint32_t suspends_before = function_.suspend_count;
  advance();
  Node* body = parse_loop_body();
  expect(Token::While);
  Node* condition = parse_condition();
  accept(Token::Semicolon);
  return make<DoWhile>(begin, body, condition, function_.suspend_count != suspends_before);
}

Node* Parser::parse_for() {
  const uint32_t begin = position();
  const uint32_t suspends_before = function_.suspend_count;
  advance();
  const bool is_await = function_.is_async && accept(Token::Await);
  expect(Token::LeftParen);
  Scope* scope = open_scope(ScopeKind::Block);

  Node* initializer = nullptr;
  bool is_for_each = false;
  const uint32_t head_begin = position();
  if (const std::optional<DeclarationKind> kind = declaration_ahead(true)) {
    // A `var` here may be stored on every iteration.
    ++function_.loop_depth;
    initializer = parse_declaration(*kind, Placement::ForHead, &is_for_each);
    --function_.loop_depth;
  } else if (known_reading() == Reading::Pattern) {
    initializer = parse_pattern(Declares::Nothing);
    is_for_each = true;
  } else if (!at(Token::Semicolon)) {
    const Checkpoint start = checkpoint();
    const bool starts_with_let = at(Token::Let);
    const Expression head = is_await ? parse_left_hand_side() : parse_expression(AllowIn::No);
    initializer = head.node;
    is_for_each = at(Token::In) || at(Token::Of);
    if (!is_for_each) {
      initializer = make<ExpressionStatement>(head_begin, head.node);
    } else if (starts_with_let && at(Token::Of)) {
      fail_from(head_begin, "The left-hand side of a for-of loop may not be 'let'");
    } else if (head.form == Form::Literal && !head.is_parenthesized) {
      rewind(start, Reading::Pattern);
      initializer = parse_pattern(Declares::Nothing);
    } else {
      check_assignment_target(head, head_begin, true, "Invalid left-hand side in for-loop");
    }
  }
  if (is_await && !(is_for_each && at(Token::Of))) fail_unexpected();
  if (is_for_each) return parse_for_each(begin, scope, initializer, is_await, suspends_before);

  expect(Token::Semicolon);
  Node* condition = at(Token::Semicolon) ? nullptr : parse_expression().node;
  expect(Token::Semicolon);
  Node* update = at(Token::RightParen) ? nullptr : parse_expression().node;
  expect(Token::RightParen);
  Node* body = parse_loop_body();
  scopes_.close();
  return make<For>(begin, scope, initializer, condition, update, body, function_.suspend_count != suspends_before);
}

// From `in` or `of` on. The subject sees the loop's variables, in their dead zone.
Node* Parser::parse_for_each(uint32_t begin, Scope* scope, Node* target, bool is_await, uint32_t suspends_before) {
  const ForEachKind kind = at(Token::In) ? ForEachKind::In : is_await ? ForEachKind::AwaitOf : ForEachKind::Of;
  function_.suspend_count += is_await;
  advance();
  Node* subject = kind == ForEachKind::In ? parse_expression().node : parse_assignment().node;
  expect(Token::RightParen);
  mark_initialized_after(nullptr);
  Node* body = parse_loop_body();
  scopes_.close();
  return make<ForEach>(begin, kind, function_.suspend_count != suspends_before, scope, target, subject, body);
}

Node* Parser::parse_switch() {
  const uint32_t begin = position();
  advance();
  Node* subject = parse_condition();
  Scope* scope = open_scope(ScopeKind::Switch);
  const size_t cases = begin_list();
  bool has_default = false;
  ++function_.breakable_depth;
  expect(Token::LeftBrace);
  while (before(Token::RightBrace)) {
    const uint32_t case_begin = position();
    Node* label = nullptr;
    if (accept(Token::Default)) {
      if (std::exchange(has_default, true)) fail_from(case_begin, "More than one default clause in switch statement");
    } else {
      expect(Token::Case);
      label = parse_expression().node;
    }
    expect(Token::Colon);
    const Variable* last_before = scope->last_variable;
    const size_t body = begin_list();
    while (before(Token::RightBrace) && !at(Token::Case) && !at(Token::Default)) add(parse_statement_list_item());
    add(make<Case>(case_begin, label, end_list(body)));

    // A later clause can be entered without this one's declarations.
    Variable* variable = last_before != nullptr ? last_before->next : scope->first_variable;
    for (; variable != nullptr; variable = variable->next) variable->initialized_until = position();
  }
  expect(Token::RightBrace);
  --function_.breakable_depth;
  scopes_.close();
  return make<Switch>(begin, subject, scope, end_list<Case>(cases));
}

// A label may be `arguments` even where no variable may.
Name* Parser::parse_label() {
  if (!is_identifier(token()) || lexeme().name != names_.arguments) return parse_identifier();
  advance();
  return names_.arguments;
}

Node* Parser::parse_break_or_continue() {
  const uint32_t begin = position();
  const bool is_break = at(Token::Break);
  advance();
  Name* label = at_statement_end() ? nullptr : parse_label();
  if (label != nullptr) {
    const auto found = std::ranges::find(labels_.begin() + function_.first_label, labels_.end(), label, &Label::name);
    if (found == labels_.end()) {
      fail_from(begin, "Undefined label '{}'", label->text());
    } else if (!is_break && !found->is_loop) {
      fail_from(begin, "Illegal continue statement: '{}' does not denote an iteration statement", label->text());
    }
  } else if ((is_break ? function_.breakable_depth : function_.loop_depth) == 0) {
    fail_from(begin,
              is_break ? "Illegal break statement" : "Illegal continue statement: no surrounding iteration statement");
  }
  expect_semicolon();
  return is_break ? static_cast<Node*>(make<Break>(begin, label)) : make<Continue>(begin, label);
}

Node* Parser::parse_return() {
  const uint32_t begin = position();
  if (!function_.allows_return) return fail("Illegal return statement").node;
  advance();
  // An async generator awaits what it returns.
  function_.suspend_count += function_.is_async && function_.is_generator;
  Node* value = at_statement_end() ? nullptr : parse_expression().node;
  expect_semicolon();
  return make<Return>(begin, value);
}

Node* Parser::parse_throw() {
  const uint32_t begin = position();
  advance();
  if (lexeme().newline_before) return fail_from(begin, "Illegal newline after throw").node;
  Node* value = parse_expression().node;
  expect_semicolon();
  return make<Throw>(begin, value);
}

Node* Parser::parse_try() {
  const uint32_t begin = position();
  advance();
  Node* body = parse_block();
  if (before(Token::Catch) && !at(Token::Finally)) return fail("Missing catch or finally after try").node;

  Scope* scope = nullptr;
  Node* parameter = nullptr;
  Node* catch_body = nullptr;
  if (!at(Token::Finally)) {
    expect(Token::Catch);
    scope = open_scope(ScopeKind::Block);
    if (accept(Token::LeftParen)) {
      const bool is_name = is_identifier(token());
      parameter = parse_target(Declares::CatchPattern);
      // Annex B lets the block declare a `var` with the name of a parameter that is no pattern.
      if (is_name && scope->first_variable != nullptr) scope->first_variable->kind = VariableKind::CatchParameter;
      mark_initialized_after(nullptr);
      expect(Token::RightParen);
    }
    catch_body = parse_block(true);
    scopes_.close();
  }
  Node* finally_body = accept(Token::Finally) ? parse_block() : nullptr;
  return make<Try>(begin, body, scope, parameter, catch_body, finally_body);
}

Node* Parser::parse_with() {
  const uint32_t begin = position();
  if (function_.is_strict) return fail("Strict mode code may not include a with statement").node;
  advance();
  Node* object = parse_condition();
  Scope* scope = open_scope(ScopeKind::With);
  Node* body = parse_statement();
  scopes_.close();
  return make<With>(begin, object, scope, body);
}

// A run of labels and the statement that they share.
Node* Parser::parse_labelled(bool allows_function) {
  const uint32_t begin = position();
  const size_t first = labels_.size();
  while (is_identifier(token()) && scanner_.colon_follows()) {
    const uint32_t label_begin = position();
    Name* label = parse_label();
    if (std::ranges::find(labels_.begin() + function_.first_label, labels_.end(), label, &Label::name) !=
        labels_.end()) {
      fail_from(label_begin, "Label '{}' has already been declared", label->text());
    }
    labels_.push_back({label, false});
    advance();
  }
  for (size_t i = first; i < labels_.size(); ++i)
    labels_[i].is_loop = at(Token::For) || at(Token::While) || at(Token::Do);

  const bool is_function =
      at(Token::Function) && allows_function && !function_.is_strict && scanner_.peek().token != Token::Mul;
  Node* statement = is_function ? parse_function_declaration() : parse_statement();
  for (; labels_.size() > first; labels_.pop_back()) statement = make<Labelled>(begin, labels_.back().name, statement);
  return statement;
}

}  // namespace shoal::frontend
