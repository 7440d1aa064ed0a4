// Functions of every kind (ECMA-262 15), and the choice between parsing one and skipping it.
#include "frontend/parser.h"

namespace shoal::frontend {
namespace {

constexpr uint32_t kMaxParameters = 32768;

}  // namespace

FunctionHeader Parser::begin_function(FunctionKind kind, uint32_t source_begin) const {
  FunctionHeader header{.kind = kind, .is_strict = function_.is_strict, .is_in_module = is_module_};
  header.source_begin = header.created_at = source_begin;
  header.permissions = {.new_target = true,
                        .super_property = kind != FunctionKind::Normal,
                        .super_call = kind == FunctionKind::DerivedConstructor,
                        .arguments = kind != FunctionKind::ClassInitializer};
  if (kind == FunctionKind::Arrow) header.permissions = function_.permissions;
  return header;
}

// `async function *`
FunctionHeader Parser::parse_function_keywords() {
  FunctionHeader header = begin_function(FunctionKind::Normal, position());
  header.is_async = accept(Token::Async);
  expect(Token::Function);
  header.is_generator = accept(Token::Mul);
  return header;
}

Parser::Expression Parser::parse_function_expression() {
  FunctionHeader header = parse_function_keywords();
  Name* name = nullptr;
  if (!at(Token::LeftParen)) {
    // The name is inside the function, as far as `yield` and `await` are concerned.
    const FunctionState outer = enter_function(header);
    name = parse_binding_identifier();
    function_ = outer;
    header.binds_own_name = true;
  }
  return {parse_function(header, name)};
}

Node* Parser::parse_function_declaration(bool is_default_export) {
  FunctionHeader header = parse_function_keywords();
  const uint32_t begin = position();
  const bool is_anonymous = is_default_export && at(Token::LeftParen);
  Name* name = is_anonymous ? names_.default_export : parse_binding_identifier();

  Scope* scope = scopes_.current();
  const bool is_plain = !header.is_resumable();
  const bool is_var = scope->holds_vars() && scope->kind != ScopeKind::Module;
  Variable* variable = scopes_.declared_here(name);
  if (is_var) {
    variable = scopes_.declare_var(name, VariableKind::Function, begin);
  } else if (variable != nullptr && variable->is_plain_function && is_plain && !function_.is_strict) {
    variable->is_assigned = true;
  } else {
    variable = scopes_.declare_lexical(name, VariableKind::BlockFunction);
    if (variable != nullptr) variable->is_plain_function = is_plain;
  }
  check_declared(variable, name, begin);

  header.created_at = scope->begin;
  FunctionLiteral* function = parse_function(header, is_anonymous ? names_.intern(u"default") : name);
  auto* node = make<FunctionDeclaration>(header.source_begin, variable, function);
  if (!is_var && is_plain && !function_.is_strict) scopes_.add_block_function(name, node);
  if (node != nullptr) {
    (scope->last_function != nullptr ? scope->last_function->next : scope->first_function) = node;
    scope->last_function = node;
  }
  return node;
}

Parser::Expression Parser::parse_arrow_function(AllowIn allow_in) {
  FunctionHeader header = begin_function(FunctionKind::Arrow, position());
  if (at(Token::Async)) {
    const Lexeme next = scanner_.peek();
    header.is_async = next.token != Token::Arrow && !next.newline_before;
    if (header.is_async) advance();
  }
  return {parse_function(header, nullptr, allow_in)};
}

Scope* Parser::open_home_scope() {
  Scope* scope = open_scope(ScopeKind::Block);
  scopes_.declare(scope, names_.home_object, VariableKind::Implicit);
  return scope;
}

FunctionLiteral* Parser::parse_method(const PropertyHead& head, FunctionKind kind) {
  if (head.kind == PropertyKind::Getter) kind = FunctionKind::Getter;
  if (head.kind == PropertyKind::Setter) kind = FunctionKind::Setter;
  FunctionHeader header = begin_function(kind, head.begin);
  header.is_async = head.is_async;
  header.is_generator = head.is_generator;
  Scope* home_scope = open_home_scope();
  FunctionLiteral* function = parse_function(header, nullptr);
  scopes_.close();
  if (function != nullptr) function->home_scope = home_scope;
  return function;
}

// From the parameters on.
FunctionLiteral* Parser::parse_function(FunctionHeader header, Name* name, AllowIn allow_in) {
  if (is_too_deep()) return nullptr;
  header.parameters_begin = position();
  auto* function =
      make<FunctionLiteral>(header.source_begin, header, name == nullptr, name != nullptr ? name->text() : Text());
  const uint32_t last_assignment = last_assignment_;
  if (function != nullptr && (!options_.is_lazy || header.source_begin == eager_function_at_)) {
    parse_parameters_and_body(*function, name, allow_in);
  } else {
    if (!skip_summarized_function(header)) summarize_function(header, name, allow_in);
    if (function != nullptr) function->header = header;
  }
  last_assignment_ = last_assignment;
  if (function != nullptr && function->header.source_end == 0) function->header.source_end = function->header.body_end;
  return building_ ? function : nullptr;
}

bool Parser::skip_summarized_function(FunctionHeader& header) {
  const FunctionSummaries* summaries = request_.summaries.get();
  const FunctionSummary* summary = summaries != nullptr ? summaries->find(header.parameters_begin) : nullptr;
  if (summary == nullptr) return false;
  for (const FreeVariable variable : summaries->free_variables_of(*summary)) {
    Name* name = names_.intern(summaries->name_of(variable));
    Reference& reference = scopes_.reference(scopes_.add_reference(name, nullptr, header.created_at));
    reference.is_captured = true;
    reference.is_assigned |= variable.is_assigned;
  }
  scopes_.current()->contains_eval |= summary->contains_eval;
  header.is_strict = summary->is_strict;
  header.length = summary->length;
  header.body_end = summary->body_end;
  scanner_.seek(summary->body_end);
  return true;
}

// Pre-parses a function and records its summary.
void Parser::summarize_function(FunctionHeader& header, Name* name, AllowIn allow_in) {
  FunctionSummaries& summaries = *summaries_;
  const size_t index = summaries.functions.size();
  summaries.functions.emplace_back();
  const uint32_t first_reference = scopes_.reference_count();
  Scope* outer = scopes_.current();
  const bool outer_contains_eval = std::exchange(outer->contains_eval, false);

  const bool was_building = building_;
  set_building(false);
  FunctionLiteral function{};
  function.header = header;
  parse_parameters_and_body(function, name, allow_in);
  header = function.header;
  set_building(was_building);

  const std::span<const Reference> free_variables = scopes_.references_from(first_reference);
  summaries.functions[index] = {header.parameters_begin,
                                header.body_end,
                                static_cast<uint32_t>(summaries.free_variables.size()),
                                static_cast<uint32_t>(free_variables.size()),
                                header.length,
                                header.is_strict,
                                outer->contains_eval};
  outer->contains_eval |= outer_contains_eval;
  for (const Reference& reference : free_variables) {
    Name* free_name = reference.name;
    if (free_name->summary_index == Name::kNoIndex) {
      free_name->summary_index = static_cast<uint32_t>(summaries.name_bounds.size() - 1);
      summaries.name_text += free_name->text();
      summaries.name_bounds.push_back(static_cast<uint32_t>(summaries.name_text.size()));
    }
    summaries.free_variables.push_back({free_name->summary_index, reference.is_assigned});
  }
}

// Returns the state to go back to.
Parser::FunctionState Parser::enter_function(const FunctionHeader& header) {
  return std::exchange(function_, {.is_strict = header.is_strict,
                                   .is_async = header.is_async,
                                   .is_generator = header.is_generator,
                                   .reserves_await = header.is_async || is_module_,
                                   .allows_return = true,
                                   .permissions = header.permissions,
                                   .first_label = static_cast<uint32_t>(labels_.size())});
}

Scope* Parser::open_function_scope(const FunctionHeader& header) {
  Scope* scope = scopes_.open(ScopeKind::Function, position(), header.is_strict);
  scope->created_at = header.created_at;
  scope->is_arrow = header.is_arrow();
  scope->is_derived_constructor = header.kind == FunctionKind::DerivedConstructor;
  return scope;
}

// A constructor needs `this` whether or not its text mentions it.
void Parser::add_constructor_references(FunctionLiteral& function) {
  use_implicit(names_.this_name, function.header.parameters_begin);
  if (function.header.kind == FunctionKind::BaseConstructor) {
    function.initializer = use_implicit(names_.initializer, function.header.parameters_begin);
  }
}

void Parser::parse_parameters_and_body(FunctionLiteral& function, Name* name, AllowIn allow_in) {
  FunctionHeader& header = function.header;
  const FunctionState outer = enter_function(header);
  function.scope = function.body_scope = open_function_scope(header);
  if (header.binds_own_name) function.scope->own_name = name;
  if (header.is_class_constructor()) add_constructor_references(function);

  // An arrow's parameters read `yield` and `await` as the code around them does.
  const FunctionState body_state = function_;
  if (header.is_arrow()) {
    function_.is_generator = outer.is_generator;
    function_.is_async |= outer.is_async;
    function_.reserves_await |= outer.reserves_await;
  }
  function_.in_parameters = true;
  parse_parameters(function);
  const uint32_t duplicate_parameter = function_.duplicate_parameter;
  function_ = body_state;
  function_.duplicate_parameter = duplicate_parameter;

  function.scope->begin = position();
  if (!function.scope->has_simple_parameters) {
    function.body_scope = open_scope(ScopeKind::Body);
    function.body_scope->joins_parent = true;
  }
  if (header.is_arrow()) {
    if (lexeme().newline_before || !at(Token::Arrow)) {
      at(Token::Arrow) ? fail_unexpected() : fail_from(header.source_begin, "Malformed arrow function parameter list");
    }
    advance();
  }
  const bool has_braces = !header.is_arrow() || at(Token::LeftBrace);
  if (has_braces) {
    expect(Token::LeftBrace);
    parse_function_body(function, name, Token::RightBrace);
    expect(Token::RightBrace);
  } else {
    check_parameters(function, name);
    const size_t body = begin_list();
    const uint32_t begin = position();
    Node* value = parse_assignment(allow_in).node;
    add(make<Return>(begin, value));
    function.body = end_list(body);
  }
  header.body_end = scanner_.previous_end();
  if (function.body_scope != function.scope) scopes_.close();
  scopes_.close();
  function_ = outer;
}

void Parser::parse_parameters(FunctionLiteral& function) {
  FunctionHeader& header = function.header;
  Scope* scope = function.scope;
  const size_t list = begin_list();
  const bool is_bare = header.is_arrow() && !at(Token::LeftParen);
  uint32_t count = 0;
  bool has_rest = false;
  bool has_default = false;
  header.length = 0;
  if (!is_bare) expect(Token::LeftParen);
  while (before(Token::RightParen)) {
    if (is_bare && !is_identifier(token())) fail("Malformed arrow function parameter list");
    if (count == kMaxParameters) fail("Too many parameters in function definition (only 32768 allowed)");
    const Variable* last_before = scope->last_variable;
    const uint32_t begin = position();
    has_rest = accept(Token::Ellipsis);
    scope->has_simple_parameters &= !has_rest && is_identifier(token());
    Node* target = parse_target(Declares::Parameter);
    if (has_rest) {
      function.rest_parameter = target;
      if (before(Token::RightParen)) fail("Rest parameter must be last formal parameter");
    } else {
      has_default |= at(Token::Assign) && !is_bare;
      add(is_bare ? make<Binding>(begin, target) : parse_default(target, nullptr, begin));
      ++count;
      if (!has_default) ++header.length;
    }
    mark_initialized_after(last_before);
    if (is_bare || !accept(Token::Comma)) break;
  }
  if (request_.goal == Goal::DynamicFunction && scope->parent == nullptr && position() != request_.parameters_end) {
    fail("Arg string terminates parameters early");
  }
  if (!is_bare) expect(Token::RightParen);
  function.parameters = end_list<Binding>(list);

  scope->has_simple_parameters &= !has_default;
  if (!scope->has_simple_parameters) {
    for (Variable* variable = scope->first_variable; variable != nullptr; variable = variable->next) {
      variable->kind = VariableKind::Let;
    }
  }
  if (header.kind == FunctionKind::Getter && (count != 0 || has_rest)) {
    fail_from(header.parameters_begin, "Getter must not have any formal parameters");
  } else if (header.kind == FunctionKind::Setter && (count != 1 || has_rest)) {
    fail_from(header.parameters_begin, "Setter must have exactly one formal parameter");
  }
}

void Parser::parse_function_body(FunctionLiteral& function, Name* name, Token closer) {
  const size_t body = begin_list();
  parse_directives();
  function.header.is_strict = function.scope->is_strict = function.body_scope->is_strict = function_.is_strict;
  check_parameters(function, name);
  parse_statement_list(closer);
  function.body = end_list(body);
}

// The checks that must wait for the directives, which may make the function strict after the fact.
void Parser::check_parameters(const FunctionLiteral& function, const Name* name) {
  const FunctionHeader& header = function.header;
  if (function_.duplicate_parameter != kNever &&
      (header.is_strict || header.kind != FunctionKind::Normal || !function.scope->has_simple_parameters)) {
    scanner_.seek(function_.duplicate_parameter);
    fail("Duplicate parameter name not allowed in this context");
  }
  if (!header.is_strict || request_.goal == Goal::SkippedFunction) return;
  const auto check = [&](const Name* bound, uint32_t begin) {
    if (!is_eval_or_arguments(bound->token) && !is_strict_reserved(bound->token)) return;
    scanner_.seek(begin);
    fail("Unexpected '{}' as a name in strict mode", bound->text());
  };
  if (name != nullptr) check(name, header.source_begin);
  for (const Variable* variable = function.scope->first_variable; variable != nullptr; variable = variable->next) {
    check(variable->name, variable->last_declared_at);
  }
}

FunctionLiteral* Parser::parse_whole_source_as_body() {
  FunctionHeader header = begin_function(FunctionKind::Normal, 0);
  header.source_end = header.body_end = static_cast<uint32_t>(request_.source.size());
  header.length = static_cast<uint16_t>(request_.parameter_names.size());
  auto* function = make<FunctionLiteral>(0, header);
  enter_function(header);
  function->scope = function->body_scope = open_function_scope(header);
  const size_t list = begin_list();
  for (const Text name : request_.parameter_names) {
    add(make<Binding>(0, declare(names_.intern(name), Declares::Parameter, 0)));
  }
  function->parameters = end_list<Binding>(list);
  parse_function_body(*function, nullptr, Token::EndOfSource);
  scopes_.close();
  return function;
}

}  // namespace shoal::frontend
