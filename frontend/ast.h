// The abstract syntax tree. Nodes live in the parse's arena; their text points into the source or the arena.
#pragma once

#include <span>
#include <string_view>

#include "frontend/function_header.h"
#include "frontend/scope.h"

namespace shoal::frontend {

// clang-format off
#define SHOAL_AST_EXPRESSIONS(X) \
  X(NullLiteral) X(BooleanLiteral) X(NumberLiteral) X(BigIntLiteral) X(StringLiteral) X(RegExpLiteral) \
  X(TemplateLiteral) X(TemplateObject) X(ArrayLiteral) X(ObjectLiteral) X(FunctionLiteral) X(ClassLiteral) \
  X(Identifier) X(Member) X(Index) X(PrivateMember) X(SuperMember) X(OptionalChain) X(OptionalLink) \
  X(Call) X(New) X(SuperCall) X(NativeCall) X(ImportCall) X(ImportMeta) \
  X(Unary) X(Update) X(Binary) X(Logical) X(PrivateIn) X(Conditional) X(Assignment) X(Sequence) X(Yield) X(Await)

#define SHOAL_AST_STATEMENTS(X) \
  X(Empty) X(ExpressionStatement) X(Declaration) X(FunctionDeclaration) X(Block) X(If) X(For) X(DoWhile) X(ForEach) \
  X(Switch) X(Break) X(Continue) X(Return) X(Throw) X(Try) X(With) X(Labelled)

#define SHOAL_AST_PARTS(X) \
  X(Spread) X(Property) X(ArrayPattern) X(ObjectPattern) X(Binding) X(Case)
// clang-format on

#define SHOAL_AST_NODES(X) SHOAL_AST_EXPRESSIONS(X) SHOAL_AST_STATEMENTS(X) SHOAL_AST_PARTS(X)

enum class NodeKind : uint8_t {
#define X(Type) Type,
  SHOAL_AST_NODES(X)
#undef X
};

#define X(Type) struct Type;
SHOAL_AST_NODES(X)
#undef X

template <typename T>
inline constexpr NodeKind kKindOf = {};
#define X(Type) \
  template <>   \
  inline constexpr NodeKind kKindOf<Type> = NodeKind::Type;
SHOAL_AST_NODES(X)
#undef X

struct Node {
  NodeKind kind;
  bool is_parenthesized;
  // Whether a part of the node that comes after its position may assign to a variable. If none does, an earlier
  // operand can wait in its variable's own register.
  bool assigns;
  // Where an error points: the operator, the property name, or else the start.
  uint32_t position;

  template <typename T>
  bool is() const {
    return kind == kKindOf<T>;
  }
  template <typename T>
  const T& as() const {
    SHOAL_ASSERT(is<T>());
    return static_cast<const T&>(*this);
  }
  template <typename T>
  const T* as_if() const {
    return is<T>() ? &as<T>() : nullptr;
  }
};

template <typename T = Node>
using List = std::span<T* const>;

using Text = std::u16string_view;

// Literals

struct NullLiteral : Node {};

struct BooleanLiteral : Node {
  bool value;
};

struct NumberLiteral : Node {
  double value;
};

struct BigIntLiteral : Node {
  Text literal;
};

struct StringLiteral : Node {
  Text value;
};

struct RegExpLiteral : Node {
  Text pattern;
  Text flags;
};

// Strings alternate with substitutions, and come first and last.
struct TemplateLiteral : Node {
  List<> parts;
};

// The first argument of a tag. Cooked strings alternate with raw ones, and are null where an escape is malformed.
struct TemplateObject : Node {
  List<StringLiteral> strings;
};

struct Spread : Node {
  Node* operand;
};

struct ArrayLiteral : Node {
  List<> elements;  // Null for an elision.
};

enum class PropertyKind : uint8_t { Value, Method, Getter, Setter, Prototype, Spread, Field, StaticBlock };

// A part of an object literal or a class.
struct Property : Node {
  PropertyKind property_kind;
  bool is_static;
  bool is_computed;
  Node* key;    // An Identifier for a private name. Null for a spread or a static block.
  Node* value;  // Null for a field with no initializer.
  // Holds the key of a computed field, from the class's definition until the field's.
  Variable* key_variable;
};

struct ObjectLiteral : Node {
  List<Property> properties;
};

// A target with what it may default to: a declarator, a parameter, or an element of a pattern.
struct Binding : Node {
  Node* target;
  Node* initializer;
  Node* key;  // In an object pattern.
};

struct FunctionLiteral : Node {
  FunctionHeader header;
  bool is_anonymous;
  Text name;
  Scope* home_scope;  // Around a method, to hold its home object.

  // The rest is only set if the function was parsed, not skipped.
  Scope* scope;
  Scope* body_scope;
  List<Binding> parameters;
  Node* rest_parameter;
  List<> body;              // For a class initializer, the class's Properties.
  Identifier* initializer;  // In a base constructor: the class's field initializer.
  bool is_default_constructor;
};

struct ClassLiteral : Node {
  Text name;  // Empty if the class is anonymous.
  Scope* name_scope;
  Scope* body_scope;
  Node* heritage;
  FunctionLiteral* constructor;
  List<Property> members;
  FunctionLiteral* instance_initializer;
  FunctionLiteral* static_initializer;
  Variable* initializer_variable;
};

// References

struct Identifier : Node {
  Name* name;
  Variable* variable;  // Null for a global.
  bool needs_check;    // It may be reached before the variable's declaration has run.
};

struct Member : Node {
  Node* object;
  Text name;
};

struct Index : Node {
  Node* object;
  Node* key;
};

struct PrivateMember : Node {
  Node* object;
  Identifier* name;
};

struct SuperMember : Node {
  Identifier* receiver;
  Identifier* home_object;
  Node* key;
};

// `a?.b.c` is OptionalChain(Member(Member(OptionalLink(a), b), c)): a nullish link ends the whole chain.
struct OptionalChain : Node {
  Node* chain;
};

struct OptionalLink : Node {
  Node* operand;
};

// Calls

struct Call : Node {
  Node* callee;
  List<> arguments;
  bool may_be_direct_eval;
};

struct New : Node {
  Node* callee;
  List<> arguments;
};

struct SuperCall : Node {
  List<> arguments;
  Identifier* receiver;
  Identifier* callee;
  Identifier* new_target;
  Identifier* initializer;
};

// `%Name(arguments)`
struct NativeCall : Node {
  Text name;
  List<> arguments;
};

struct ImportCall : Node {
  Node* specifier;
  Node* options;
};

struct ImportMeta : Node {
  Identifier* module;
};

// Operators

struct Unary : Node {
  Token op;
  Node* operand;
};

struct Update : Node {
  Token op;
  bool is_prefix;
  Node* target;
};

struct Binary : Node {
  Token op;
  Node* left;
  Node* right;
};

struct Logical : Node {
  Token op;
  Node* left;
  Node* right;
};

struct PrivateIn : Node {
  Identifier* name;
  Node* object;
};

struct Conditional : Node {
  Node* condition;
  Node* if_true;
  Node* if_false;
};

struct Assignment : Node {
  Token op;  // Assign, or the operator of a compound assignment.
  Node* target;
  Node* value;
};

struct Sequence : Node {
  List<> expressions;
};

struct Yield : Node {
  Node* operand;
  bool delegates;
};

struct Await : Node {
  Node* operand;
};

// Patterns

struct ArrayPattern : Node {
  List<Binding> elements;  // Null for an elision.
  Node* rest;
};

struct ObjectPattern : Node {
  List<Binding> properties;
  Node* rest;
};

// Statements

struct Empty : Node {};

struct ExpressionStatement : Node {
  Node* expression;
};

enum class DeclarationKind : uint8_t { Var, Let, Const, Using, AwaitUsing };

// A class declaration is a `let`, and `export default` of an expression a `const`.
struct Declaration : Node {
  DeclarationKind declaration_kind;
  List<Binding> bindings;
};

struct FunctionDeclaration : Node {
  Variable* variable;
  FunctionLiteral* function;
  FunctionDeclaration* next;  // In its scope.
  Variable* outer_copy;       // The `var` that Annex B gives a function in a sloppy block.
};

struct Block : Node {
  Scope* scope;
  List<> body;
};

struct If : Node {
  Node* condition;
  Node* if_true;
  Node* if_false;
};

// Also `while`. In each loop, `suspends` says whether it holds a yield or an await.
struct For : Node {
  Scope* scope;
  Node* initializer;
  Node* condition;
  Node* update;
  Node* body;
  bool suspends;
};

struct DoWhile : Node {
  Node* body;
  Node* condition;
  bool suspends;
};

enum class ForEachKind : uint8_t { In, Of, AwaitOf };

struct ForEach : Node {
  ForEachKind each_kind;
  bool suspends;
  Scope* scope;
  Node* target;  // A Declaration of one binding, or the target of an assignment.
  Node* subject;
  Node* body;
};

struct Case : Node {
  Node* label;  // Null for `default`.
  List<> body;
};

struct Switch : Node {
  Node* subject;
  Scope* scope;
  List<Case> cases;
};

struct Break : Node {
  Name* label;
};

struct Continue : Node {
  Name* label;
};

struct Return : Node {
  Node* value;
};

struct Throw : Node {
  Node* value;
};

struct Try : Node {
  Node* body;
  Scope* catch_scope;
  Node* catch_parameter;
  Node* catch_body;
  Node* finally_body;
};

struct With : Node {
  Node* object;
  Scope* scope;
  Node* body;
};

struct Labelled : Node {
  Name* label;
  Node* body;
};

}  // namespace shoal::frontend
