#include "frontend/ast_printer.h"

#include <utility>
#include <vector>

#include "base/number_conversion.h"
#include "base/unicode.h"

namespace shoal::frontend {
namespace {

constexpr std::string_view kNodeNames[] = {
#define X(Type) #Type,
    SHOAL_AST_NODES(X)
#undef X
};

template <typename Enum>
std::string_view pick(Enum value, std::initializer_list<std::string_view> names) {
  return names.begin()[static_cast<size_t>(value)];
}

// Works through a stack of its own, so that no tree is too deep to print.
class AstPrinter {
 public:
  std::vector<listing::SyntaxNode> list(const FunctionLiteral& function) {
    std::vector<listing::SyntaxNode> lines;
    root_ = &function;
    pending_.push_back({&function, {}, 0});
    while (!pending_.empty()) {
      const Line line = pending_.back();
      pending_.pop_back();
      print_line(line);
      lines.push_back({line.depth, line.node ? line.node->position : listing::kNone, std::exchange(text_, {})});
      pending_.insert(pending_.end(), children_.rbegin(), children_.rend());
      children_.clear();
    }
    return lines;
  }

 private:
  struct Line {
    const Node* node;
    std::string_view role;
    uint32_t depth;
  };

  void print_line(const Line& line) {
    depth_ = line.depth;
    if (!line.role.empty()) text_.append(line.role).append(": ");
    if (line.node == nullptr) {
      text_ += "Elision";
      return;
    }
    text_ += pick_node_name(*line.node);
    switch (line.node->kind) {
#define X(Type)                   \
  case NodeKind::Type:            \
    visit(line.node->as<Type>()); \
    break;
      SHOAL_AST_NODES(X)
#undef X
    }
  }

  static std::string_view pick_node_name(const Node& node) { return kNodeNames[static_cast<size_t>(node.kind)]; }

  void word(std::string_view text) {
    if (!text.empty()) text_.append(" ").append(text);
  }
  void word(Text text) { word(utf16_to_utf8(text)); }
  void flag(bool is_set, std::string_view text) { word(is_set ? text : ""); }

  void child(const Node* node, std::string_view role = {}) {
    if (node != nullptr) children_.push_back({node, role, depth_ + 1});
  }
  template <typename T>
  void children(List<T> nodes, std::string_view role = {}) {
    for (const T* node : nodes) children_.push_back({node, role, depth_ + 1});
  }

  void location(const Variable* variable) {
    if (variable == nullptr || variable->location == Location::Outside) return word("(global)");
    if (variable->location != Location::Context) return word("(register)");
    word("(slot " + std::to_string(variable->index) + (variable->is_assigned ? ")" : ", immutable)"));
  }

  void visit(const NullLiteral&) {}
  void visit(const BooleanLiteral& node) { word(node.value ? "true" : "false"); }
  void visit(const NumberLiteral& node) { word(number_to_string(node.value)); }
  void visit(const BigIntLiteral& node) { word(node.literal); }
  void visit(const StringLiteral& node) { word(quote(node.value)); }
  void visit(const RegExpLiteral& node) { word("/" + utf16_to_utf8(node.pattern) + "/" + utf16_to_utf8(node.flags)); }
  void visit(const TemplateLiteral& node) { children(node.parts); }
  void visit(const TemplateObject& node) { children(node.strings); }
  void visit(const ArrayLiteral& node) { children(node.elements); }
  void visit(const ObjectLiteral& node) { children(node.properties); }
  void visit(const Spread& node) { child(node.operand); }
  void visit(const Property& node) {
    flag(node.is_static, "static");
    word(pick(node.property_kind, {"", "method", "get", "set", "prototype", "spread", "field", "block"}));
    child(node.key, node.is_computed ? "computed key" : "key");
    child(node.value, "value");
  }
  void visit(const FunctionLiteral& node) {
    flag(node.header.is_strict, "strict");
    flag(node.header.is_async, "async");
    flag(node.header.is_generator, "generator");
    word(pick(node.header.kind, {"", "arrow", "method", "get", "set", "constructor", "derived constructor",
                                 "initializer", "script", "module", "eval"}));
    word(node.name);
    if (&node != root_) return;
    children(node.parameters, "parameter");
    child(node.rest_parameter, "rest");
    children(node.body);
  }
  void visit(const ClassLiteral& node) {
    word(node.name);
    child(node.heritage, "extends");
    child(node.constructor);
    children(node.members);
  }
  void visit(const Identifier& node) {
    word(node.name->text());
    location(node.variable);
    flag(node.needs_check, "checked");
  }
  void visit(const Member& node) {
    word(node.name);
    child(node.object);
  }
  void visit(const Index& node) {
    child(node.object);
    child(node.key, "key");
  }
  void visit(const PrivateMember& node) {
    word(node.name->name->text());
    child(node.object);
  }
  void visit(const SuperMember& node) { child(node.key, "key"); }
  void visit(const OptionalChain& node) { child(node.chain); }
  void visit(const OptionalLink& node) { child(node.operand); }
  void visit(const Call& node) {
    child(node.callee, "callee");
    children(node.arguments);
  }
  void visit(const New& node) {
    child(node.callee, "callee");
    children(node.arguments);
  }
  void visit(const SuperCall& node) { children(node.arguments); }
  void visit(const NativeCall& node) {
    word(node.name);
    children(node.arguments);
  }
  void visit(const ImportCall& node) {
    child(node.specifier);
    child(node.options, "options");
  }
  void visit(const ImportMeta&) {}
  void visit(const Unary& node) { operation(node.op, node.operand, nullptr); }
  void visit(const Update& node) {
    word(node.is_prefix ? "prefix" : "postfix");
    operation(node.op, node.target, nullptr);
  }
  void visit(const Binary& node) { operation(node.op, node.left, node.right); }
  void visit(const Logical& node) { operation(node.op, node.left, node.right); }
  void visit(const PrivateIn& node) { operation(Token::In, node.name, node.object); }
  void visit(const Assignment& node) {
    operation(node.op, node.target, node.value);
    if (node.op != Token::Assign) text_ += '=';
  }
  void operation(Token op, const Node* left, const Node* right) {
    word(text_of(op));
    child(left);
    child(right);
  }
  void visit(const Conditional& node) { branches(node); }
  void visit(const If& node) { branches(node); }
  void branches(const auto& node) {
    child(node.condition);
    child(node.if_true, "then");
    child(node.if_false, "else");
  }
  void visit(const Sequence& node) { children(node.expressions); }
  void visit(const Yield& node) {
    flag(node.delegates, "*");
    child(node.operand);
  }
  void visit(const Await& node) { child(node.operand); }
  void visit(const ArrayPattern& node) {
    children(node.elements);
    child(node.rest, "rest");
  }
  void visit(const ObjectPattern& node) {
    children(node.properties);
    child(node.rest, "rest");
  }
  void visit(const Binding& node) {
    child(node.key, "key");
    child(node.target);
    child(node.initializer, "initializer");
  }

  void visit(const Empty&) {}
  void visit(const ExpressionStatement& node) { child(node.expression); }
  void visit(const Declaration& node) {
    word(pick(node.declaration_kind, {"var", "let", "const", "using", "await using"}));
    children(node.bindings);
  }
  void visit(const FunctionDeclaration& node) {
    location(node.variable);
    child(node.function);
  }
  void visit(const Block& node) { children(node.body); }
  void visit(const For& node) {
    child(node.initializer, "initializer");
    child(node.condition, "condition");
    child(node.update, "update");
    child(node.body);
  }
  void visit(const DoWhile& node) {
    child(node.body);
    child(node.condition, "condition");
  }
  void visit(const ForEach& node) {
    word(pick(node.each_kind, {"in", "of", "await of"}));
    child(node.target, "target");
    child(node.subject, "subject");
    child(node.body);
  }
  void visit(const Switch& node) {
    child(node.subject);
    children(node.cases);
  }
  void visit(const Case& node) {
    flag(node.label == nullptr, "default");
    child(node.label, "label");
    children(node.body);
  }
  void visit(const Break& node) { word(node.label != nullptr ? node.label->text() : Text()); }
  void visit(const Continue& node) { word(node.label != nullptr ? node.label->text() : Text()); }
  void visit(const Return& node) { child(node.value); }
  void visit(const Throw& node) { child(node.value); }
  void visit(const Try& node) {
    child(node.body);
    child(node.catch_parameter, "parameter");
    child(node.catch_body, "catch");
    child(node.finally_body, "finally");
  }
  void visit(const With& node) {
    child(node.object);
    child(node.body);
  }
  void visit(const Labelled& node) {
    word(node.label->text());
    child(node.body);
  }

  const FunctionLiteral* root_ = nullptr;
  std::string text_;
  std::vector<Line> pending_;
  std::vector<Line> children_;
  uint32_t depth_ = 0;
};

}  // namespace

std::vector<listing::SyntaxNode> list_ast(const FunctionLiteral& function) { return AstPrinter().list(function); }

std::string print_ast(const FunctionLiteral& function) {
  constexpr uint32_t kMaxIndent = 200;
  std::string text;
  for (const listing::SyntaxNode& line : list_ast(function))
    text.append(std::min(2 * line.depth, kMaxIndent), ' ').append(line.text).append("\n");
  return text;
}

std::string quote(Text text) {
  std::u16string quoted = u"\"";
  for (const char16_t c : text) {
    const size_t index = Text(u"\"\\\n\r\t").find(c);
    if (index != Text::npos) quoted += '\\';
    quoted += index != Text::npos ? u"\"\\nrt"[index] : c;
  }
  return utf16_to_utf8(quoted + u'"');
}

}  // namespace shoal::frontend
