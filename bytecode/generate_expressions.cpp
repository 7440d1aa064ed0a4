// Operators and conditions, and the ways to ask for an expression's value.
#include <algorithm>
#include <ranges>

#include "base/arithmetic.h"
#include "bytecode/generator.h"

namespace shoal::bytecode {

using ast::Token;

namespace {

constexpr bool is_comparison(Token op) { return op >= Token::Equal; }
constexpr bool is_equality(Token op) { return in_range(op, Token::Equal, Token::StrictNotEqual); }
constexpr bool is_negated(Token op) { return op == Token::NotEqual || op == Token::StrictNotEqual; }

Opcode opcode_of(Token op) {
  switch (op) {
      // clang-format off
    case Token::Add: return Opcode::Add;
    case Token::Sub: return Opcode::Sub;
    case Token::Mul: return Opcode::Mul;
    case Token::Div: return Opcode::Div;
    case Token::Mod: return Opcode::Mod;
    case Token::Exp: return Opcode::Exp;
    case Token::BitAnd: return Opcode::BitwiseAnd;
    case Token::BitOr: return Opcode::BitwiseOr;
    case Token::BitXor: return Opcode::BitwiseXor;
    case Token::ShiftLeft: return Opcode::ShiftLeft;
    case Token::ShiftRight: return Opcode::ShiftRight;
    case Token::ShiftRightLogical: return Opcode::ShiftRightLogical;
    case Token::Equal: case Token::NotEqual: return Opcode::TestEqual;
    case Token::StrictEqual: case Token::StrictNotEqual: return Opcode::TestEqualStrict;
    case Token::Less: return Opcode::TestLessThan;
    case Token::Greater: return Opcode::TestGreaterThan;
    case Token::LessOrEqual: return Opcode::TestLessThanOrEqual;
    case Token::GreaterOrEqual: return Opcode::TestGreaterThanOrEqual;
    default: SHOAL_UNREACHABLE();
      // clang-format on
  }
}

// Each arithmetic opcode is followed by its form with an immediate.
Opcode with_immediate(Opcode opcode) { return static_cast<Opcode>(static_cast<int>(opcode) + 1); }

std::optional<double> constant_number(const ast::Node& node) {
  if (const auto* literal = node.as_if<ast::NumberLiteral>()) return literal->value;
  const auto* unary = node.as_if<ast::Unary>();
  if (unary == nullptr || unary->op != Token::Sub || !unary->operand->is<ast::NumberLiteral>()) return std::nullopt;
  return -unary->operand->as<ast::NumberLiteral>().value;
}

std::optional<int32_t> constant_int32(const ast::Node& node) {
  const std::optional<double> number = constant_number(node);
  return number ? exact_int32(*number) : std::nullopt;
}

bool is_boolean(const ast::Node& node) {
  if (const auto* binary = node.as_if<ast::Binary>()) return is_comparison(binary->op);
  if (const auto* unary = node.as_if<ast::Unary>()) return unary->op == Token::Not || unary->op == Token::Delete;
  return node.is<ast::BooleanLiteral>() || node.is<ast::PrivateIn>();
}

// For `typeof operand == "name"`: the type, if the name is one.
std::optional<TypeName> tested_type(const ast::Node& operation, const ast::Node& name) {
  constexpr std::u16string_view kNames[] = {u"undefined", u"object", u"boolean", u"number",
                                            u"string",    u"symbol", u"bigint",  u"function"};
  const auto* unary = operation.as_if<ast::Unary>();
  if (unary == nullptr || unary->op != Token::Typeof || !name.is<ast::StringLiteral>()) return std::nullopt;
  const auto* found = std::ranges::find(kNames, name.as<ast::StringLiteral>().value);
  if (found == std::end(kNames)) return std::nullopt;
  return static_cast<TypeName>(found - kNames);
}

// `a + b + c + ...` leans left without limit, so its operators are walked in a loop. Returns them outermost first.
template <typename Operation, typename Continues>
std::vector<const Operation*> left_spine_below(const Operation& node, Continues continues) {
  std::vector<const Operation*> spine;
  for (const auto* inner = node.left->template as_if<Operation>(); inner != nullptr && continues(*inner);
       inner = inner->left->template as_if<Operation>()) {
    spine.push_back(inner);
  }
  return spine;
}

// The operands of a run of one logical operator, in order.
std::vector<const ast::Node*> operands_of(const ast::Logical& node) {
  const auto spine = left_spine_below(node, [&](const ast::Logical& inner) { return inner.op == node.op; });
  std::vector<const ast::Node*> operands = {spine.empty() ? node.left : spine.back()->left};
  for (const ast::Logical* inner : std::views::reverse(spine)) operands.push_back(inner->right);
  operands.push_back(node.right);
  return operands;
}

}  // namespace

void Generator::load(const ast::Node& node) {
  if (is_too_deep(node)) return;
  const Temporaries temporaries(this);
  switch (node.kind) {
#define X(Type)             \
  case ast::NodeKind::Type: \
    return visit(node.as<ast::Type>());
    SHOAL_AST_EXPRESSIONS(X)
#undef X
    default:
      SHOAL_UNREACHABLE();
  }
}

void Generator::load_into(const ast::Node& node, Register target) {
  if (const std::optional<Register> source = register_of(node)) return move(*source, target);
  load(node);
  store(target);
}

// A variable is left in its own register, unless it may change before the caller has used it.
Register Generator::in_register(const ast::Node& node, bool may_be_assigned_meanwhile) {
  if (const std::optional<Register> own = register_of(node)) {
    if (!may_be_assigned_meanwhile || !node.as<ast::Identifier>().variable->is_assigned) return *own;
  }
  const Register target = new_register();
  load_into(node, target);
  return target;
}

void Generator::evaluate_for_effect(const ast::Node& node) {
  if (is_too_deep(node)) return;
  const Temporaries temporaries(this);
  if (const auto* update = node.as_if<ast::Update>()) return generate_update(*update, false);
  if (const auto* sequence = node.as_if<ast::Sequence>()) {
    for (const ast::Node* expression : sequence->expressions) evaluate_for_effect(*expression);
  } else if (const auto* logical = node.as_if<ast::Logical>(); logical != nullptr && logical->op != Token::Nullish) {
    Label done;
    jump_if(logical->op == Token::Or, *logical->left, done);
    evaluate_for_effect(*logical->right);
    bind(done);
  } else if (!node.is<ast::StringLiteral>()) {
    load(node);
  }
}

// Leaves nothing of use in the accumulator.
void Generator::jump_if(bool truthy, const ast::Node& condition, Label& target) {
  if (is_too_deep(condition)) return;
  const Temporaries temporaries(this);
  if (const auto* literal = condition.as_if<ast::BooleanLiteral>()) {
    if (literal->value == truthy) jump(target);
  } else if (const auto* number = condition.as_if<ast::NumberLiteral>()) {
    if ((number->value != 0) == truthy) jump(target);
  } else if (const auto* unary = condition.as_if<ast::Unary>(); unary != nullptr && unary->op == Token::Not) {
    jump_if(!truthy, *unary->operand, target);
  } else if (const auto* logical = condition.as_if<ast::Logical>();
             logical != nullptr && logical->op != Token::Nullish) {
    const bool short_circuits_if = logical->op == Token::Or;
    const std::vector<const ast::Node*> operands = operands_of(*logical);
    Label fall_through;
    for (const ast::Node* operand : std::span(operands).first(operands.size() - 1)) {
      jump_if(short_circuits_if, *operand, short_circuits_if == truthy ? target : fall_through);
    }
    jump_if(truthy, *operands.back(), target);
    bind(fall_through);
  } else if (const auto* binary = condition.as_if<ast::Binary>(); binary != nullptr && is_comparison(binary->op)) {
    const bool holds = truthy != is_negated(binary->op);
    Opcode test{};
    if (const ast::Node* operand = nullish_operand(*binary, test)) {
      load(*operand);
      if (test == Opcode::TestNull) return jump(holds ? Opcode::JumpIfNull : Opcode::JumpIfNotNull, target);
      if (test == Opcode::TestNullish) return jump(holds ? Opcode::JumpIfNullish : Opcode::JumpIfNotNullish, target);
      return jump(holds ? Opcode::JumpIfUndefined : Opcode::JumpIfNotUndefined, target);
    }
    emit_test(*binary);
    jump(holds ? Opcode::JumpIfTrue : Opcode::JumpIfFalse, target);
  } else {
    load(condition);
    jump_on_value(truthy, condition, target);
  }
}

// Tests the value of source, which is in the accumulator and stays there.
void Generator::jump_on_value(bool truthy, const ast::Node& source, Label& target) {
  if (is_boolean(source)) return jump(truthy ? Opcode::JumpIfTrue : Opcode::JumpIfFalse, target);
  jump(truthy ? Opcode::JumpIfToBooleanTrue : Opcode::JumpIfToBooleanFalse, target);
}

void Generator::jump_if_short_circuit(Token op, const ast::Node& left, Label& target) {
  op == Token::Nullish ? jump(Opcode::JumpIfNotNullish, target) : jump_on_value(op == Token::Or, left, target);
}

// For a comparison with null or undefined: the other operand, and the opcode that tests it.
const ast::Node* Generator::nullish_operand(const ast::Binary& node, Opcode& test) const {
  if (!is_equality(node.op)) return nullptr;
  for (const auto& [literal, operand] : {std::pair(node.right, node.left), std::pair(node.left, node.right)}) {
    const auto* unary = literal->as_if<ast::Unary>();
    const bool is_void = unary != nullptr && unary->op == Token::Void && unary->operand->is<ast::NumberLiteral>();
    const bool is_null = literal->is<ast::NullLiteral>();
    if (!is_null && !is_void && !is_global(*literal, u"undefined")) continue;
    test = node.op <= Token::NotEqual ? Opcode::TestNullish : is_null ? Opcode::TestNull : Opcode::TestUndefined;
    return operand;
  }
  return nullptr;
}

// A comparison, with `!=` taken as `==`.
void Generator::emit_test(const ast::Binary& node) {
  Opcode test{};
  if (const ast::Node* operand = nullish_operand(node, test)) {
    load(*operand);
    return emit_as<op::TestNull>(test);
  }
  for (const auto& [operation, name] : {std::pair(node.left, node.right), std::pair(node.right, node.left)}) {
    if (const std::optional<TypeName> type = is_equality(node.op) ? tested_type(*operation, *name) : std::nullopt) {
      load_inside_typeof(*operation->as<ast::Unary>().operand);
      return emit<op::TestTypeOf>(*type);
    }
  }
  const Register left = in_register(*node.left, node.assigns);
  load(*node.right);
  set_position(node.position);
  if (node.op == Token::In) return emit<op::TestIn>(left);
  if (node.op == Token::Instanceof) return emit<op::TestInstanceOf>(left);
  emit_as<op::TestEqual>(opcode_of(node.op), left);
}

// Arithmetic on a register, or else the accumulator, and an expression.
void Generator::emit_operator(const ast::Node& node, Token op, std::optional<Register> left, const ast::Node& right) {
  const Temporaries temporaries(this);
  if (const std::optional<int32_t> immediate = constant_int32(right)) {
    if (left) load(*left);
    set_position(node.position);
    return emit_as<op::AddSmi>(with_immediate(opcode_of(op)), *immediate);
  }
  const Register operand = left ? *left : save();
  load(right);
  set_position(node.position);
  emit_as<op::Add>(opcode_of(op), operand);
}

void Generator::visit(const ast::Binary& node) {
  if (is_comparison(node.op)) {
    emit_test(node);
    if (is_negated(node.op)) emit<op::LogicalNot>();
    return;
  }
  const auto spine = left_spine_below(node, [](const ast::Binary& inner) { return !is_comparison(inner.op); });
  const ast::Binary& first = spine.empty() ? node : *spine.back();
  const bool commutes = first.op == Token::Mul || in_range(first.op, Token::BitOr, Token::BitAnd);
  if (commutes && constant_int32(*first.left)) {
    load(*first.right);
    emit_operator(first, first.op, std::nullopt, *first.left);
  } else if (register_of(*first.left)) {
    emit_operator(first, first.op, in_register(*first.left, first.assigns), *first.right);
  } else {
    load(*first.left);
    emit_operator(first, first.op, std::nullopt, *first.right);
  }
  for (size_t i = spine.size(); i-- > 0;) {
    const ast::Binary& next = i == 0 ? node : *spine[i - 1];
    emit_operator(next, next.op, std::nullopt, *next.right);
  }
}

void Generator::visit(const ast::Logical& node) {
  const std::vector<const ast::Node*> operands = operands_of(node);
  Label done;
  for (const ast::Node* operand : std::span(operands).first(operands.size() - 1)) {
    load(*operand);
    jump_if_short_circuit(node.op, *operand, done);
  }
  load(*operands.back());
  bind(done);
}

void Generator::visit(const ast::Conditional& node) {
  Label otherwise;
  Label done;
  jump_if(false, *node.condition, otherwise);
  load(*node.if_true);
  jump(done);
  bind(otherwise);
  load(*node.if_false);
  bind(done);
}

void Generator::visit(const ast::Sequence& node) {
  for (const ast::Node* expression : node.expressions.first(node.expressions.size() - 1))
    evaluate_for_effect(*expression);
  load(*node.expressions.back());
}

void Generator::load_inside_typeof(const ast::Node& operand) {
  operand.is<ast::Identifier>() ? load_identifier(prepare(operand, false), true) : load(operand);
}

void Generator::visit(const ast::Unary& node) {
  if (const std::optional<double> number = constant_number(node)) return load_number(*number);
  switch (node.op) {
    case Token::Delete:
      return generate_delete(*node.operand);
    case Token::Typeof:
      load_inside_typeof(*node.operand);
      return emit<op::TypeOf>();
    case Token::Void:
      if (!node.operand->is<ast::NumberLiteral>()) evaluate_for_effect(*node.operand);
      return emit<op::LdaUndefined>();
    case Token::Not:
      // Minifiers spell the booleans !0 and !1.
      if (const std::optional<double> number = constant_number(*node.operand)) {
        return emit_as<op::LdaTrue>(*number == 0 ? Opcode::LdaTrue : Opcode::LdaFalse);
      }
      load(*node.operand);
      return emit<op::LogicalNot>();
    default:
      load(*node.operand);
      set_position(node.position);
      emit_as<op::Negate>(node.op == Token::Sub   ? Opcode::Negate
                          : node.op == Token::Add ? Opcode::ToNumber
                                                  : Opcode::BitwiseNot);
  }
}

void Generator::generate_delete(const ast::Node& operand) {
  const bool is_strict = scope_->is_strict;
  if (const auto* identifier = operand.as_if<ast::Identifier>()) return delete_identifier(*identifier);
  if (const auto* chain = operand.as_if<ast::OptionalChain>()) {
    return in_optional_chain([&] { generate_delete(*chain->chain); }, [&] { emit<op::LdaTrue>(); });
  }
  if (const auto* member = operand.as_if<ast::Member>()) {
    load(*member->object);
    set_position(operand.position);
    call_runtime(RuntimeFunction::DeleteProperty, {kAccumulator, member->name, is_strict});
  } else if (const auto* index = operand.as_if<ast::Index>()) {
    const Register object = in_register(*index->object, index->assigns);
    load(*index->key);
    set_position(operand.position);
    call_runtime(RuntimeFunction::DeleteProperty, {object, kAccumulator, is_strict});
  } else if (operand.is<ast::SuperMember>()) {
    prepare(operand, false);
    throw_with(RuntimeFunction::ThrowReferenceError, {u"Unsupported reference to 'super'"});
  } else {
    evaluate_for_effect(operand);
    emit<op::LdaTrue>();
  }
}

void Generator::in_optional_chain(Body chain, Body otherwise) {
  Label is_nullish;
  Label done;
  Label* outer = std::exchange(optional_chain_end_, &is_nullish);
  chain();
  optional_chain_end_ = outer;
  jump(done);
  bind(is_nullish);
  otherwise();
  bind(done);
}

void Generator::visit(const ast::OptionalChain& node) {
  in_optional_chain([&] { load(*node.chain); }, [&] { emit<op::LdaUndefined>(); });
}

void Generator::visit(const ast::OptionalLink& node) {
  load(*node.operand);
  jump(Opcode::JumpIfNullish, *optional_chain_end_);
}

void Generator::visit(const ast::Identifier& node) { load_identifier(prepare(node, false)); }
void Generator::visit(const ast::Member& node) { load(prepare(node, false)); }
void Generator::visit(const ast::PrivateMember& node) { load(prepare(node, false)); }
void Generator::visit(const ast::SuperMember& node) { load(prepare(node, false)); }

void Generator::visit(const ast::Index& node) { load_indexed(node, in_register(*node.object, node.assigns)); }

void Generator::load_indexed(const ast::Index& node, Register object) {
  const std::optional<Text> name = name_of_key(node.key);
  if (!name) load(*node.key);
  set_position(node.position);
  const auto is_named = [](const ast::Node& part, const ast::Name* wanted) {
    return part.is<ast::Identifier>() && part.as<ast::Identifier>().name == wanted;
  };
  if (for_in_ && is_named(*node.object, for_in_->object) && is_named(*node.key, for_in_->key)) {
    return call_runtime(RuntimeFunction::LoadInForIn, {for_in_->state, object, kAccumulator});
  }
  name ? emit<op::LdaNamedProperty>(object, string_constant(*name)) : emit<op::LdaKeyedProperty>(object);
}

void Generator::visit(const ast::ImportCall& node) {
  const Register specifier = in_register(*node.specifier, node.assigns);
  node.options != nullptr ? load(*node.options) : emit<op::LdaUndefined>();
  set_position(node.position);
  call_runtime(RuntimeFunction::ImportModule, {Register::Callee, specifier, kAccumulator});
}

void Generator::visit(const ast::ImportMeta& node) {
  load_variable(*node.module->variable);
  call_runtime(RuntimeFunction::LoadImportMeta, {kAccumulator});
}

}  // namespace shoal::bytecode
