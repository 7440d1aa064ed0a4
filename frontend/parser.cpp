// The goals, and what all parts of the grammar share: tokens, errors and identifiers.
#include "frontend/parser.h"

#include "base/unicode.h"

namespace shoal::frontend {

tl::expected<std::unique_ptr<SyntaxTree>, SyntaxError> parse(const ParseRequest& request, const ParseOptions& options) {
  auto tree = std::make_unique<SyntaxTree>();
  if (std::optional<SyntaxError> error = Parser(request, options, *tree).run()) {
    return tl::make_unexpected(std::move(*error));
  }
  return tree;
}

Parser::Parser(const ParseRequest& request, const ParseOptions& options, SyntaxTree& tree)
    : request_(request),
      options_(options),
      tree_(tree),
      names_(tree.names),
      is_module_(request.goal == Goal::Module ||
                 (request.goal == Goal::SkippedFunction && request.header.is_in_module)),
      scanner_(
          request.goal == Goal::SkippedFunction ? request.source.substr(0, request.header.body_end) : request.source,
          tree.arena, tree.names, is_module_),
      scopes_(tree.arena, tree.names) {}

std::optional<SyntaxError> Parser::run() {
  scopes_.open_described(request_.outer_scope);
  scanner_.seek(request_.goal == Goal::SkippedFunction ? request_.header.parameters_begin : 0);
  switch (request_.goal) {
    case Goal::Script:
      tree_.function = parse_top_level(FunctionKind::Script, ScopeKind::Script);
      break;
    case Goal::Module:
      tree_.function = parse_top_level(FunctionKind::Module, ScopeKind::Module);
      break;
    case Goal::Eval:
      tree_.function = parse_top_level(FunctionKind::Eval, ScopeKind::Eval);
      break;
    case Goal::FunctionBody:
      tree_.function = parse_whole_source_as_body();
      break;
    case Goal::DynamicFunction: {
      FunctionHeader header = parse_function_keywords();
      Name* name = parse_identifier();
      eager_function_at_ = header.source_begin;
      tree_.function = parse_function(header, name);
      break;
    }
    case Goal::SkippedFunction:
      eager_function_at_ = request_.header.source_begin;
      tree_.function = parse_function(request_.header, names_.intern(request_.name));
      break;
  }
  if (!at(Token::EndOfSource)) fail_unexpected();
  if (error_) return error_;

  if (cover_error_ != kNever) {
    scanner_.seek(cover_error_);
    fail(at(Token::Assign) ? "Invalid shorthand property initializer"
                           : "Duplicate __proto__ fields are not allowed in object literals");
  } else if (const Reference* undeclared = scopes_.finish()) {
    scanner_.seek(undeclared->position);
    fail("Private field '{}' must be declared in an enclosing class", undeclared->name->text());
  }
  tree_.summaries = request_.summaries != nullptr ? request_.summaries : summaries_;
  return error_;
}

FunctionLiteral* Parser::parse_top_level(FunctionKind kind, ScopeKind scope_kind) {
  FunctionHeader header{.kind = kind, .is_strict = is_module_, .is_in_module = is_module_};
  header.source_end = header.body_end = static_cast<uint32_t>(request_.source.size());
  if (kind == FunctionKind::Eval) {
    header.is_strict = request_.header.is_strict;
    header.permissions = request_.header.permissions;
  }
  auto* function = make<FunctionLiteral>(0, header);
  function_ = {.is_strict = header.is_strict,
               .is_async = is_module_,
               .reserves_await = is_module_,
               .permissions = header.permissions};
  function->scope = function->body_scope = scopes_.open(scope_kind, 0, header.is_strict);

  const size_t body = begin_list();
  if (is_module_) {
    parse_module_items();
  } else {
    parse_directives();
    function->scope->is_strict = function->header.is_strict = function_.is_strict;
    parse_statement_list(Token::EndOfSource);
    if (const Variable* conflict = kind == FunctionKind::Eval ? scopes_.find_eval_conflict(function->scope) : nullptr) {
      scanner_.seek(conflict->last_declared_at);
      fail("Identifier '{}' has already been declared", conflict->name->text());
    }
    scopes_.close();
  }
  function->body = end_list(body);
  function->header.is_async = function_.suspend_count != 0;
  return function;
}

void Parser::expect_word(Text word) {
  if (!at_word(word)) fail_unexpected();
  advance();
}

void Parser::expect_semicolon() {
  if (!accept(Token::Semicolon) && !at_statement_end()) fail_unexpected();
}

bool Parser::next_on_line_is(Token expected) {
  const Lexeme next = scanner_.peek();
  return next.token == expected && !next.newline_before;
}

void Parser::report(SyntaxError error, Text name) {
  if (error_) return;
  if (const size_t hole = error.message.find("{}"); hole != std::string::npos) {
    error.message.replace(hole, 2, utf16_to_utf8(name));
  }
  error_ = std::move(error);
  scanner_.stop();
  building_ = false;
}

Parser::Expression Parser::fail_from(uint32_t begin, std::string_view message, Text name) {
  report({std::string(message), begin, std::max(begin, scanner_.previous_end())}, name);
  return {};
}

Parser::Expression Parser::fail(std::string_view message, Text name, SyntaxError::Cause cause) {
  report({std::string(message), position(), lexeme().end, cause}, name);
  return {};
}

Parser::Expression Parser::fail_unexpected() {
  using enum SyntaxError::Cause;
  switch (token()) {
    case Token::EndOfSource:
      return fail("Unexpected end of input", {}, UnexpectedEnd);
    case Token::Illegal: {
      // Comments and templates may span lines.
      const bool may_continue =
          lexeme().end == request_.source.size() && Text(u"/`}").find(scanner_.text()[0]) != Text::npos;
      return fail(scanner_.error(), {}, may_continue ? UnexpectedEnd : Grammar);
    }
    case Token::Number:
    case Token::BigInt:
    case Token::String:
    case Token::Template:
      return fail("Unexpected " + std::string(text_of(token())));
    case Token::EscapedKeyword:
      return fail("Keyword must not contain escaped characters");
    case Token::Enum:
      return fail("Unexpected reserved word");
    case Token::At:
      return fail("Decorators are not supported");
    default:
      const bool is_name = is_identifier(token()) || at(Token::PrivateName);
      return fail(is_name ? "Unexpected identifier '{}'" : "Unexpected token '{}'", scanner_.text());
  }
}

void Parser::set_building(bool building) {
  building_ = building && !error_;
  scopes_.set_summarizing(!building);
}

void Parser::rewind(const Checkpoint& checkpoint, Reading reading) {
  if (reread_count_++ != checkpoint.reread_count) {
    known_readings_[checkpoint.position] = reading;
    known_until_ = std::max(known_until_, checkpoint.position + 1);
  }
  scanner_.seek(checkpoint.position);
  scopes_.drop_references_from(checkpoint.reference_count);
  summaries_->functions.resize(checkpoint.summary_count);
  cover_error_ = checkpoint.cover_error;
}

Parser::Reading Parser::find_known_reading() {
  const auto found = known_readings_.find(position());
  if (found == known_readings_.end()) return Reading::Unknown;
  ++reread_count_;
  return found->second;
}

Name* Parser::parse_identifier() {
  if (!is_identifier(token())) {
    fail_unexpected();
    return names_.default_export;
  }
  Name* name = lexeme().name;
  const uint32_t begin = position();
  advance();
  if (name->token >= Token::Arguments) check_identifier(name, begin);
  return name;
}

Name* Parser::parse_binding_identifier() {
  const uint32_t begin = position();
  if (!is_identifier(token())) return parse_identifier();
  Name* name = lexeme().name;
  advance();
  if (name->token >= Token::Eval) check_binding_name(name, begin);
  return name;
}

void Parser::check_identifier(const Name* name, uint32_t begin) {
  const Token word = name->token;
  if (word == Token::Arguments && !function_.permissions.arguments) {
    fail_from(begin, "'arguments' is not allowed in class field initializer or static initialization block");
  } else if (word == Token::Await ? function_.reserves_await : word == Token::Yield && function_.is_generator) {
    fail_from(begin, "Unexpected reserved word '{}'", name->text());
  } else if (is_strict_reserved(word) && function_.is_strict) {
    fail_from(begin, "Unexpected strict mode reserved word '{}'", name->text());
  }
}

void Parser::check_binding_name(const Name* name, uint32_t begin) {
  if (is_eval_or_arguments(name->token) && function_.is_strict) {
    fail_from(begin, "Unexpected eval or arguments in strict mode");
  }
  check_identifier(name, begin);
}

void Parser::check_legacy_octal() {
  if (!lexeme().is_legacy_octal || !function_.is_strict) return;
  fail(at(Token::String) ? "Octal escape sequences are not allowed in strict mode"
                         : "Numbers with a leading zero are not allowed in strict mode");
}

}  // namespace shoal::frontend
