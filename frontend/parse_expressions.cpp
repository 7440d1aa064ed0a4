// Operators, calls and property accesses (ECMA-262 13).
#include "frontend/parser.h"

namespace shoal::frontend {
namespace {

// Arguments sit in registers, which have 16-bit numbers.
constexpr uint32_t kMaxArguments = 65535;

constexpr bool starts_suffix(Token token) { return in_range(token, Token::Template, Token::QuestionDot); }

constexpr bool is_prefix_operator(Token token) {
  return in_range(token, Token::Not, Token::Decrement) || in_range(token, Token::Add, Token::Sub) ||
         token >= Token::Delete;
}

}  // namespace

Parser::Expression Parser::parse_expression(AllowIn allow_in) {
  const uint32_t begin = position();
  const Expression first = parse_assignment(allow_in);
  if (!at(Token::Comma)) return first;
  const size_t list = begin_list();
  add(first.node);
  while (accept(Token::Comma)) add(parse_assignment(allow_in).node);
  return {make<Sequence>(begin, end_list(list))};
}

SHOAL_INLINE Parser::Expression Parser::parse_unary() {
  if (is_prefix_operator(token()) || (at(Token::Await) && function_.is_async)) return parse_prefix_operator();
  const uint32_t begin = position();
  Expression operand;
  if (at(Token::Identifier) && !lexeme().has_escape) {
    operand = use(lexeme().name, begin);
    advance();
  } else {
    operand = parse_primary();
  }
  if (starts_suffix(token())) operand = parse_suffixes(operand, begin, true);
  if (!in_range(token(), Token::Increment, Token::Decrement) || lexeme().newline_before) return operand;

  check_assignment_target(operand, begin, true, "Invalid left-hand side expression in postfix operation");
  const Token op = token();
  advance();
  return {make<Update>(begin, op, false, operand.node)};
}

Parser::Expression Parser::parse_assignment(AllowIn allow_in) {
  if (is_too_deep()) return {};
  if (at(Token::Yield) && function_.is_generator) return parse_yield(allow_in);
  const Checkpoint start = checkpoint();
  if (const Reading known = known_reading(); known == Reading::Arrow || known == Reading::PatternAssignment)
      [[unlikely]] {
    return parse_reinterpreted(allow_in, known == Reading::Arrow);
  }
  if (at(Token::Async)) {
    const Lexeme next = scanner_.peek();
    if (is_identifier(next.token) && !next.newline_before) return parse_arrow_function(allow_in);
  }

  Expression left = at(Token::PrivateName) ? parse_binary(1, allow_in) : parse_unary();
  if (precedence_of(token()) != 0) left = parse_operators(left, 1, allow_in);
  if (at(Token::Question)) {
    const uint32_t question = position();
    advance();
    Node* if_true = parse_assignment().node;
    expect(Token::Colon);
    Node* if_false = parse_assignment(allow_in).node;
    return {make<Conditional>(question, left.node, if_true, if_false)};
  }
  if (!in_range(token(), Token::Arrow, Token::AssignExp)) return left;

  const bool is_arrow = at(Token::Arrow);
  if (is_arrow || (at(Token::Assign) && left.form == Form::Literal && !left.is_parenthesized)) {
    rewind(start, is_arrow ? Reading::Arrow : Reading::PatternAssignment);
    return parse_reinterpreted(allow_in, is_arrow);
  }

  const Token op = at(Token::Assign) ? Token::Assign : operator_of_assignment(token());
  const uint32_t operator_position = position();
  check_assignment_target(left, start.position, !is_logical(op), "Invalid left-hand side in assignment");
  advance();
  Node* value = parse_assignment(allow_in).node;
  return {make<Assignment>(operator_position, op, left.node, value)};
}

Parser::Expression Parser::parse_reinterpreted(AllowIn allow_in, bool is_arrow) {
  if (is_arrow) return parse_arrow_function(allow_in);
  Node* pattern = parse_pattern(Declares::Nothing);
  const uint32_t operator_position = position();
  expect(Token::Assign);
  Node* value = parse_assignment(allow_in).node;
  return {make<Assignment>(operator_position, Token::Assign, pattern, value)};
}

// Sloppy code may assign to a call, for the web's sake. That throws when it runs.
void Parser::check_assignment_target(Expression target, uint32_t begin, bool allows_call, std::string_view message) {
  note_more_than_read(target);
  if (target.form == Form::Identifier) {
    Reference& reference = scopes_.reference(target.reference);
    reference.is_assigned = true;
    last_assignment_ = position();
    if (function_.is_strict && is_eval_or_arguments(reference.name->token)) {
      fail_from(begin, "Unexpected eval or arguments in strict mode");
    }
  } else if (target.form != Form::Property && target.form != Form::PrivateProperty &&
             !(target.form == Form::Call && allows_call && !function_.is_strict)) {
    fail_from(begin, message);
  }
}

Parser::Expression Parser::parse_yield(AllowIn allow_in) {
  if (function_.in_parameters) return fail("Yield expression not allowed in formal parameter");
  const uint32_t begin = position();
  advance();
  ++function_.suspend_count;
  if (at_statement_end() || at(Token::RightParen) || at(Token::RightBracket) || at(Token::Comma) || at(Token::Colon) ||
      at(Token::In)) {
    return {make<Yield>(begin)};
  }
  const bool delegates = accept(Token::Mul);
  Node* operand = parse_assignment(allow_in).node;
  return {make<Yield>(begin, operand, delegates)};
}

Parser::Expression Parser::parse_binary(int lowest_precedence, AllowIn allow_in) {
  if (is_too_deep()) return {};
  Expression left;
  if (at(Token::PrivateName)) {
    const int precedence = precedence_of(Token::In);
    if (allow_in == AllowIn::No || precedence < lowest_precedence || scanner_.peek().token != Token::In) {
      return fail_unexpected();
    }
    const uint32_t begin = position();
    Identifier* name = use_implicit(lexeme().name, begin);
    advance();
    advance();
    Node* object = parse_binary(precedence + 1, allow_in).node;
    left = {make<PrivateIn>(begin, name, object)};
  } else {
    left = parse_unary();
  }
  return precedence_of(token()) >= lowest_precedence ? parse_operators(left, lowest_precedence, allow_in) : left;
}

Parser::Expression Parser::parse_operators(Expression left, int lowest_precedence, AllowIn allow_in) {
  const auto is_bare = [](Expression operand, Form form) { return operand.form == form && !operand.is_parenthesized; };
  while (true) {
    const Token op = token();
    const int precedence = precedence_of(op);
    if (precedence < lowest_precedence || (op == Token::In && allow_in == AllowIn::No)) return left;
    if (op == Token::Exp && is_bare(left, Form::Unary)) {
      return fail("Unary operator used immediately before exponentiation expression; use parentheses");
    }
    const uint32_t operator_position = position();
    advance();
    const Expression right = parse_binary(op == Token::Exp ? precedence : precedence + 1, allow_in);
    if (!is_logical(op)) {
      left = {make<Binary>(operator_position, op, left.node, right.node)};
      continue;
    }
    if (op == Token::Nullish && (is_bare(left, Form::AndOr) || is_bare(right, Form::AndOr))) {
      return fail_from(operator_position, "Mixing '?\?' with '&&' or '||' needs parentheses");
    }
    left = {make<Logical>(operator_position, op, left.node, right.node), 0,
            op == Token::Nullish ? Form::Other : Form::AndOr};
  }
}

Parser::Expression Parser::parse_prefix_operator() {
  if (is_too_deep()) return {};
  const Token op = token();
  const uint32_t begin = position();
  if (op == Token::Await && function_.in_parameters) return fail("Await expression not allowed in formal parameter");
  advance();
  if (op == Token::Not && at(Token::Function)) eager_function_at_ = position();
  const uint32_t operand_begin = position();
  const Expression operand = parse_unary();
  switch (op) {
    case Token::Await:
      ++function_.suspend_count;
      return {make<Await>(begin, operand.node), 0, Form::Unary};
    case Token::Increment:
    case Token::Decrement:
      check_assignment_target(operand, operand_begin, true, "Invalid left-hand side expression in prefix operation");
      return {make<Update>(begin, op, true, operand.node)};
    case Token::Delete:
      note_more_than_read(operand);
      if (operand.form == Form::Identifier && function_.is_strict) {
        return fail_from(operand_begin, "Delete of an unqualified identifier in strict mode");
      }
      if (operand.form == Form::PrivateProperty || operand.form == Form::PrivateOptionalChain) {
        return fail_from(operand_begin, "Private fields can not be deleted");
      }
      [[fallthrough]];
    default:
      return {make<Unary>(begin, op, operand.node), 0, Form::Unary};
  }
}

Parser::Expression Parser::parse_left_hand_side() {
  const uint32_t begin = position();
  return parse_suffixes(parse_primary(), begin, true);
}

// Returns the reference of the Property, for note_more_than_read to take this back.
SHOAL_INLINE uint32_t Parser::note_property_read(Expression object) {
  if (!building_ || object.form != Form::Identifier || object.node->as<Identifier>().name != names_.arguments) return 0;
  scopes_.reference(object.reference).only_reads_property = true;
  return object.reference + 1;
}

Parser::Expression Parser::parse_suffixes(Expression object, uint32_t begin, bool allows_call) {
  bool is_chain = false;
  uint32_t call_position = begin;
  while (starts_suffix(token())) {
    const bool is_optional = at(Token::QuestionDot);
    if (is_optional) {
      if (!allows_call) return fail("Invalid optional chain from new expression");
      is_chain = true;
      note_more_than_read(object);
      object = {make<OptionalLink>(position(), object.node)};
      advance();
    }
    if (at(Token::LeftParen)) {
      if (!allows_call) break;
      note_more_than_read(object);
      object = parse_call(object, call_position, is_optional);
      call_position = position();
    } else if (at(Token::LeftBracket)) {
      const uint32_t bracket = position();
      advance();
      Node* key = parse_expression().node;
      expect(Token::RightBracket);
      object = {make<Index>(bracket, object.node, key), note_property_read(object), Form::Property};
      call_position = position();
    } else if (at(Token::Template)) {
      if (is_chain) return fail("Invalid tagged template on optional chain");
      note_more_than_read(object);
      object = parse_tagged_template(object.node);
    } else {
      if (!is_optional) scanner_.advance_to_property_name();
      call_position = position();
      const uint32_t reference = note_property_read(object);
      object = parse_property_access(object.node);
      object.reference = reference;
    }
  }
  if (!is_chain) return object;
  return {make<OptionalChain>(begin, object.node), 0,
          object.form == Form::PrivateProperty ? Form::PrivateOptionalChain : Form::OptionalChain};
}

// The name after a dot.
SHOAL_INLINE Parser::Expression Parser::parse_property_access(Node* object) {
  const uint32_t begin = position();
  Expression result;
  if (is_word(token())) {
    result = {make<Member>(begin, object, lexeme().has_escape ? lexeme().name->text() : scanner_.text()), 0,
              Form::Property};
  } else if (at(Token::PrivateName)) {
    result = {make<PrivateMember>(begin, object, use_implicit(lexeme().name, begin)), 0, Form::PrivateProperty};
  } else {
    return fail_unexpected();
  }
  advance();
  return result;
}

Parser::Expression Parser::parse_call(Expression callee, uint32_t position, bool is_optional) {
  const bool may_be_direct_eval =
      callee.form == Form::Identifier && !is_optional && scopes_.reference(callee.reference).name->token == Token::Eval;
  if (may_be_direct_eval) scopes_.note_direct_eval(position, function_.is_strict);
  const List<> arguments = parse_arguments();
  return {make<Call>(position, callee.node, arguments, may_be_direct_eval), 0, Form::Call};
}

List<> Parser::parse_arguments() {
  const size_t list = begin_list();
  expect(Token::LeftParen);
  for (uint32_t count = 1; before(Token::RightParen); ++count) {
    const uint32_t begin = position();
    if (count > kMaxArguments) fail("Too many arguments in function call (only 65535 allowed)");
    const bool is_spread = accept(Token::Ellipsis);
    Node* argument = parse_assignment().node;
    add(is_spread ? make<Spread>(begin, argument) : argument);
    if (!accept(Token::Comma)) break;
  }
  if (!accept(Token::RightParen)) {
    at(Token::EndOfSource) || at(Token::Illegal) ? fail_unexpected() : fail("missing ) after argument list");
  }
  return end_list(list);
}

Parser::Expression Parser::parse_primary() {
  const uint32_t begin = position();
  switch (token()) {
    case Token::This:
      advance();
      return {use_implicit(names_.this_name, begin)};
    case Token::Null:
      advance();
      return {make<NullLiteral>(begin)};
    case Token::True:
    case Token::False: {
      const bool value = at(Token::True);
      advance();
      return {make<BooleanLiteral>(begin, value)};
    }
    case Token::Number:
    case Token::BigInt:
      return {parse_number()};
    case Token::String:
      return {parse_string(), 0, Form::String};
    case Token::Template:
      return parse_template();
    case Token::Div:
    case Token::AssignDiv:
      return parse_regexp();
    case Token::LeftBracket:
      return parse_array_literal();
    case Token::LeftBrace:
      return parse_object_literal();
    case Token::LeftParen:
      return parse_parenthesized();
    case Token::Function:
      return parse_function_expression();
    case Token::Class:
      return parse_class_expression();
    case Token::New:
      return parse_new();
    case Token::Super:
      return parse_super(true);
    case Token::Import:
      return parse_import_expression(true);
    case Token::Mod:
      return options_.allows_natives_syntax ? parse_native_call() : fail_unexpected();
    case Token::Async:
      if (next_on_line_is(Token::Function)) return parse_function_expression();
      break;
    case Token::Await:
      if (const Lexeme next = scanner_.peek(); !function_.reserves_await && !next.newline_before &&
                                               (next.token == Token::Identifier || next.token == Token::New ||
                                                next.token == Token::Import || next.token == Token::This)) {
        return fail("await is only valid in async functions and the top level bodies of modules");
      }
      break;
    default:
      break;
  }
  return use(parse_identifier(), begin);
}

// Also lets through `()`, `(a,)` and `(...a)` where an arrow follows, for parse_assignment to read again.
Parser::Expression Parser::parse_parenthesized() {
  const uint32_t begin = position();
  advance();
  // An arrow function may itself start at this parenthesis.
  const uint32_t outer_eager_function_at = std::exchange(eager_function_at_, position());
  const size_t list = begin_list();
  Expression result;
  uint32_t count = 0;
  uint32_t only_for_arrow = kNever;
  do {
    if (at(Token::RightParen) || at(Token::Ellipsis)) only_for_arrow = std::min(only_for_arrow, position());
    if (at(Token::RightParen)) break;
    accept(Token::Ellipsis);
    result = parse_assignment();
    add(result.node);
    ++count;
  } while (accept(Token::Comma));
  expect(Token::RightParen);
  eager_function_at_ = outer_eager_function_at;

  if (count == 1) {
    list_items_.resize(list);
  } else {
    result = {make<Sequence>(begin, end_list(list))};
  }
  if (only_for_arrow != kNever && !at(Token::Arrow)) {
    if (!at(Token::EndOfSource)) scanner_.seek(only_for_arrow);
    return fail_unexpected();
  }
  if (result.node != nullptr) result.node->is_parenthesized = true;
  result.is_parenthesized = true;
  return result;
}

Parser::Expression Parser::parse_new() {
  if (is_too_deep()) return {};
  const uint32_t begin = position();
  advance();
  if (accept(Token::Dot)) {
    expect_word(u"target");
    if (!function_.permissions.new_target) return fail_from(begin, "new.target expression is not allowed here");
    return {use_implicit(names_.new_target, begin)};
  }
  const uint32_t callee_begin = position();
  const Expression primary = at(Token::Super)    ? parse_super(false)
                             : at(Token::Import) ? parse_import_expression(false)
                                                 : parse_primary();
  Node* callee = parse_suffixes(primary, callee_begin, false).node;
  const List<> arguments = at(Token::LeftParen) ? parse_arguments() : List<>();
  return {make<New>(begin, callee, arguments)};
}

Parser::Expression Parser::parse_super(bool allows_call) {
  const uint32_t begin = position();
  advance();
  Identifier* receiver = use_implicit(names_.this_name, begin);
  if (at(Token::LeftParen) && allows_call && function_.permissions.super_call) {
    const List<> arguments = parse_arguments();
    last_assignment_ = position();
    return {make<SuperCall>(begin, arguments, receiver, use_implicit(names_.callee, begin),
                            use_implicit(names_.new_target, begin), use_implicit(names_.initializer, begin))};
  }
  if (!(at(Token::Dot) || at(Token::LeftBracket)) || !function_.permissions.super_property) {
    return fail_from(begin, "'super' keyword unexpected here");
  }
  Node* key = nullptr;
  if (accept(Token::Dot)) {
    if (!is_word(token())) return fail_unexpected();
    key = make<StringLiteral>(position(), lexeme().name->text());
    advance();
  } else {
    advance();
    key = parse_expression().node;
    expect(Token::RightBracket);
  }
  return {make<SuperMember>(begin, receiver, use_implicit(names_.home_object, begin), key), 0, Form::Property};
}

Parser::Expression Parser::parse_import_expression(bool allows_call) {
  const uint32_t begin = position();
  advance();
  if (accept(Token::Dot)) {
    if (at_word(u"source") || at_word(u"defer")) return fail("import.{} is not supported", scanner_.text());
    if (!at_word(u"meta")) return fail_unexpected();
    if (!is_module_) return fail("Cannot use 'import.meta' outside a module", {}, SyntaxError::Cause::ModuleSyntax);
    advance();
    return {make<ImportMeta>(begin, use_implicit(names_.module, begin))};
  }
  if (!allows_call) return fail_from(begin, "Cannot use new with import");
  expect(Token::LeftParen);
  Node* specifier = parse_assignment().node;
  Node* options = nullptr;
  if (accept(Token::Comma) && !at(Token::RightParen)) {
    options = parse_assignment().node;
    accept(Token::Comma);
  }
  expect(Token::RightParen);
  return {make<ImportCall>(begin, specifier, options)};
}

Parser::Expression Parser::parse_native_call() {
  const uint32_t begin = position();
  advance();
  const Text name = parse_identifier()->text();
  const List<> arguments = parse_arguments();
  return {make<NativeCall>(begin, name, arguments)};
}

}  // namespace shoal::frontend
