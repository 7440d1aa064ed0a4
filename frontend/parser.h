// One recursive-descent grammar that serves as both parser and pre-parser.
//
// Pre-parsing is parsing with `building_` off: make() and the lists then yield nothing, and the grammar goes by the
// Form of an expression, never by its node. Three more ideas keep it simple:
//
//  - Arrow parameters and assignment patterns are first read as expressions. When `=>` or `=` shows what they were,
//    the parser rewinds and reads them again as such.
//  - The first error stops the scanner, so every loop meets the end of the source and unwinds with no error checks.
//  - Variables are resolved on the way, by the ScopeBuilder.
#pragma once

#include <unordered_map>
#include <vector>

#include "frontend/parse.h"
#include "frontend/scanner.h"
#include "frontend/scope_builder.h"

namespace shoal::frontend {

class Parser {
 public:
  Parser(const ParseRequest& request, const ParseOptions& options, SyntaxTree& tree);

  std::optional<SyntaxError> run();

 private:
  // As much of an expression's shape as the early errors need.
  enum class Form : uint8_t {
    Other,
    Identifier,
    Property,
    PrivateProperty,
    OptionalChain,
    PrivateOptionalChain,
    Call,
    Literal,  // An array or object literal, which may turn out to be a pattern.
    String,
    Unary,
    AndOr,
  };

  struct Expression {
    Node* node = nullptr;
    uint32_t reference = 0;  // Of an Identifier. For a Property of `arguments`, that of its object plus one.
    Form form = Form::Other;
    bool is_parenthesized = false;
  };

  // What a pattern does with its names.
  enum class Declares : uint8_t { Nothing, Var, Let, Const, Parameter, CatchPattern };

  enum class AllowIn : bool { No, Yes };

  enum class Placement : uint8_t { List, Substatement, ForHead };

  enum class Reading : uint8_t { Unknown, Arrow, PatternAssignment, Pattern };

  struct Label {
    Name* name;
    bool is_loop;
  };

  struct FunctionState {
    bool is_strict = false;
    bool is_async = false;
    bool is_generator = false;
    bool reserves_await = false;
    bool in_parameters = false;
    bool allows_return = false;
    Permissions permissions;
    uint32_t first_label = 0;
    uint32_t loop_depth = 0;
    uint32_t breakable_depth = 0;
    uint32_t suspend_count = 0;
    uint32_t duplicate_parameter = kNever;
  };

  struct Checkpoint {
    uint32_t position;
    uint32_t reference_count;
    uint32_t summary_count;
    uint32_t cover_error;
    uint32_t reread_count;
  };

  struct PropertyHead {
    PropertyKind kind = PropertyKind::Value;  // Until a `(` makes it a method.
    bool is_async = false;
    bool is_generator = false;
    bool is_computed = false;
    uint32_t begin = 0;
    Lexeme lexeme;  // The key's first token.
    Text text;      // The key, if it is a word or a string.
    Node* key = nullptr;

    bool has_modifier() const { return is_async || is_generator || kind != PropertyKind::Value; }
  };

  struct ClassState;
  struct ModuleState;

  // parser.cpp: tokens, errors, nodes and names.
  Token token() const { return scanner_.current().token; }
  const Lexeme& lexeme() const { return scanner_.current(); }
  uint32_t position() const { return scanner_.current().begin; }
  bool at(Token expected) const { return token() == expected; }
  bool at_word(Text word) const { return is_word(token()) && scanner_.text() == word; }
  bool before(Token closer) const { return !at(closer) && !at(Token::EndOfSource); }
  void advance() { scanner_.advance(); }
  bool accept(Token expected) {
    if (!at(expected)) return false;
    advance();
    return true;
  }
  void expect(Token expected) {
    if (!accept(expected)) [[unlikely]]
      fail_unexpected();
  }
  void expect_word(Text word);
  void expect_semicolon();
  bool at_statement_end() const {
    return at(Token::Semicolon) || at(Token::RightBrace) || at(Token::EndOfSource) || lexeme().newline_before;
  }
  bool next_on_line_is(Token expected);

  // Marks the error from begin to the last token read, or at the current token. "{}" in a message stands for name.
  SHOAL_COLD Expression fail_from(uint32_t begin, std::string_view message, Text name = {});
  SHOAL_COLD Expression fail(std::string_view message, Text name = {}, SyntaxError::Cause cause = {});
  SHOAL_COLD Expression fail_unexpected();
  SHOAL_COLD void report(SyntaxError error, Text name);
  SHOAL_INLINE bool is_too_deep() {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= options_.stack_limit) [[likely]]
      return false;
    fail("Maximum call stack size exceeded", {}, SyntaxError::Cause::NestingTooDeep);
    return true;
  }

  template <typename T, typename... Fields>
  SHOAL_INLINE T* make(uint32_t position, Fields... fields) {
    if (!building_) return nullptr;
    const Node node{kKindOf<T>, false, last_assignment_ > position, position};
    return new (tree_.arena.allocate(sizeof(T))) T{node, fields...};
  }

  // Lists under construction share one stack.
  size_t begin_list() const { return list_items_.size(); }
  void add(Node* item) {
    if (building_) list_items_.push_back(item);
  }
  template <typename T = Node>
  List<T> end_list(size_t begin) {
    if (list_items_.size() == begin) return {};
    const std::span<T*> list = tree_.arena.make_array<T*>(list_items_.size() - begin);
    for (size_t i = 0; i < list.size(); ++i) list[i] = static_cast<T*>(list_items_[begin + i]);
    list_items_.resize(begin);
    return list;
  }

  void set_building(bool building);
  Checkpoint checkpoint() const {
    return {position(), scopes_.reference_count(), static_cast<uint32_t>(summaries_->functions.size()), cover_error_,
            reread_count_};
  }
  void rewind(const Checkpoint& checkpoint, Reading reading);
  Reading known_reading() { return position() < known_until_ ? find_known_reading() : Reading::Unknown; }
  Reading find_known_reading();
  Scope* open_scope(ScopeKind kind) { return scopes_.open(kind, position(), function_.is_strict); }

  SHOAL_INLINE Expression use(Name* name, uint32_t position) {
    auto* node = make<Identifier>(position, name);
    return {node, scopes_.add_reference(name, node, position), Form::Identifier};
  }
  Identifier* use_implicit(Name* name, uint32_t position) { return static_cast<Identifier*>(use(name, position).node); }
  Name* parse_identifier();
  Name* parse_binding_identifier();
  void check_identifier(const Name* name, uint32_t begin);
  void check_binding_name(const Name* name, uint32_t begin);
  void check_legacy_octal();

  FunctionLiteral* parse_top_level(FunctionKind kind, ScopeKind scope_kind);

  // parse_expressions.cpp
  Expression parse_expression(AllowIn allow_in = AllowIn::Yes);
  Expression parse_assignment(AllowIn allow_in = AllowIn::Yes);
  Expression parse_reinterpreted(AllowIn allow_in, bool is_arrow);
  Expression parse_yield(AllowIn allow_in);
  Expression parse_binary(int lowest_precedence, AllowIn allow_in);
  Expression parse_operators(Expression left, int lowest_precedence, AllowIn allow_in);
  Expression parse_unary();
  Expression parse_prefix_operator();
  Expression parse_left_hand_side();
  Expression parse_suffixes(Expression object, uint32_t begin, bool allows_call);
  Expression parse_property_access(Node* object);
  Expression parse_call(Expression callee, uint32_t position, bool is_optional);
  Expression parse_primary();
  Expression parse_parenthesized();
  Expression parse_new();
  Expression parse_super(bool allows_call);
  Expression parse_import_expression(bool allows_call);
  Expression parse_native_call();
  List<> parse_arguments();
  uint32_t note_property_read(Expression object);
  void note_more_than_read(Expression property) {
    if (property.form == Form::Property && property.reference != 0)
      scopes_.reference(property.reference - 1).only_reads_property = false;
  }
  void check_assignment_target(Expression target, uint32_t begin, bool allows_call, std::string_view message);

  // parse_literals.cpp
  Node* parse_number();
  Node* parse_string();
  Expression parse_regexp();
  Expression parse_template();
  Expression parse_tagged_template(Node* tag);
  bool parse_substitution();
  Expression parse_array_literal();
  Expression parse_object_literal();
  Property* parse_object_property(bool& has_prototype);
  PropertyHead parse_property_head();
  void parse_property_key(PropertyHead& head);
  Expression use_shorthand(const PropertyHead& head);

  // parse_patterns.cpp
  Node* parse_target(Declares declares);
  Node* parse_pattern(Declares declares);
  Node* parse_array_pattern(Declares declares);
  Node* parse_object_pattern(Declares declares);
  Binding* parse_binding(Declares declares, Node* key = nullptr);
  Binding* parse_default(Node* target, Node* key, uint32_t begin);
  Identifier* declare(Name* name, Declares declares, uint32_t begin);
  Identifier* declare_var(Name* name, uint32_t begin, bool is_stored);
  Variable* check_declared(Variable* variable, const Name* name, uint32_t begin);
  void mark_initialized_after(const Variable* last_before);

  // parse_functions.cpp
  FunctionHeader begin_function(FunctionKind kind, uint32_t source_begin) const;
  FunctionHeader parse_function_keywords();
  Expression parse_function_expression();
  Node* parse_function_declaration(bool is_default_export = false);
  Expression parse_arrow_function(AllowIn allow_in);
  FunctionLiteral* parse_method(const PropertyHead& head, FunctionKind kind);
  FunctionLiteral* parse_function(FunctionHeader header, Name* name, AllowIn allow_in = AllowIn::Yes);
  bool skip_summarized_function(FunctionHeader& header);
  void summarize_function(FunctionHeader& header, Name* name, AllowIn allow_in);
  void parse_parameters_and_body(FunctionLiteral& function, Name* name, AllowIn allow_in);
  void parse_parameters(FunctionLiteral& function);
  void parse_function_body(FunctionLiteral& function, Name* name, Token closer);
  void check_parameters(const FunctionLiteral& function, const Name* name);
  FunctionState enter_function(const FunctionHeader& header);
  Scope* open_function_scope(const FunctionHeader& header);
  void add_constructor_references(FunctionLiteral& function);
  Scope* open_home_scope();
  FunctionLiteral* parse_whole_source_as_body();

  // parse_classes.cpp
  Expression parse_class_expression();
  Node* parse_class_declaration(bool is_default_export = false);
  Name* parse_class_name();
  ClassLiteral* parse_class(uint32_t begin, Name* name);
  void parse_class_member(ClassState& state);
  void parse_field(ClassState& state, const PropertyHead& head, bool is_static);
  void parse_static_block(ClassState& state);
  void declare_private_name(const PropertyHead& head, bool is_static);
  template <typename Parse>
  void in_initializer(ClassState& state, bool is_static, Parse parse);
  FunctionLiteral* make_default_constructor(const ClassState& state);

  // parse_statements.cpp
  void parse_directives();
  void parse_statement_list(Token closer);
  Node* parse_statement_list_item();
  Node* parse_statement(bool allows_labelled_function = false);
  Node* parse_expression_statement();
  std::optional<DeclarationKind> declaration_ahead(bool in_for_head);
  Declaration* parse_declaration(DeclarationKind kind, Placement placement, bool* is_for_each = nullptr);
  Node* parse_block(bool joins_parent = false);
  Node* parse_if();
  Node* parse_if_branch();
  Node* parse_condition();
  Node* parse_loop_body();
  Node* parse_while();
  Node* parse_do_while();
  Node* parse_for();
  Node* parse_for_each(uint32_t begin, Scope* scope, Node* target, bool is_await, uint32_t suspends_before);
  Node* parse_switch();
  Name* parse_label();
  Node* parse_break_or_continue();
  Node* parse_return();
  Node* parse_throw();
  Node* parse_try();
  Node* parse_with();
  Node* parse_labelled(bool allows_function);

  // parse_modules.cpp
  void parse_module_items();
  void parse_import_declaration(ModuleState& state);
  Node* parse_export_declaration(ModuleState& state);
  void parse_export_list(ModuleState& state);
  Node* parse_export_default(ModuleState& state);
  uint32_t parse_module_request();
  Text parse_module_export_name();
  void add_export_name(ModuleState& state, Text name, uint32_t begin);
  void resolve_module_entries(ModuleState& state);

  const ParseRequest& request_;
  const ParseOptions& options_;
  SyntaxTree& tree_;
  NameTable& names_;
  const bool is_module_;
  Scanner scanner_;
  ScopeBuilder scopes_;
  std::shared_ptr<FunctionSummaries> summaries_ = std::make_shared<FunctionSummaries>();

  bool building_ = true;
  FunctionState function_;
  std::vector<Node*> list_items_;
  std::vector<Label> labels_;
  std::vector<Name*>* declared_names_ = nullptr;  // Collects the top-level names of an exported declaration.
  uint32_t last_assignment_ = 0;
  uint32_t eager_function_at_ = kNever;  // A function that starts here is likely to be called at once.
  std::optional<SyntaxError> error_;

  // The first thing seen that only a pattern may hold: `{a = 1}`, or `__proto__` twice. A rewind takes it back.
  uint32_t cover_error_ = kNever;

  // What rewinding has shown to start at a position, if it holds another such thing. Reading it yet again takes no
  // rewind, or else nesting would cost exponential time.
  std::unordered_map<uint32_t, Reading> known_readings_;
  uint32_t known_until_ = 0;
  uint32_t reread_count_ = 0;
};

}  // namespace shoal::frontend
