#include "ir/parser.h"

#include <fmt/core.h>

#include "ir/text_format.h"
#include "ir/typer.h"

namespace shoal::ir {
namespace {

class Parser {
 public:
  Parser(std::string_view text, Graph& graph) : in_(text), graph_(graph) {}

  Parsed<NodeLines> run() {
    TRY(header());
    // Text has no addresses. Any will do that differ from each other and from those of its references.
    graph_.engine = {.runtime = 1, .allocation_buffer = 2, .allocate = 3, .record_write = 4, .wrap_to_int32 = 5};
    while (in_.next_line()) {
      TRY(line());
      TRY(in_.expect_line_end());
    }
    if (control_ || blocks_.empty()) return in_.fail("the last block does not end");
    TRY(connect());
    return std::move(lines_);
  }

  Parsed<Node*> lone_operation(std::span<Node* const> operands) {
    for (size_t i = 0; i < operands.size(); ++i) values_[fmt::format("_{}", i)] = operands[i];
    is_lone_ = true;
    in_.next_line();
    Node* node = TRY(operation(TRY(op_named(in_.word()))));
    TRY(in_.expect_line_end());
    return node;
  }

 private:
  // Of something that may be defined further down.
  struct Mention {
    std::string name;
    TextError where;
  };
  struct BlockText {
    Node* head = nullptr;
    Node* last = nullptr;  // Its last link, if it ends in a Goto.
    std::string successor;
    std::vector<Mention> predecessors;
  };
  struct LateInput {
    Node* user;
    uint32_t index;
    Mention value;
  };

  Mention mention(std::string_view what) {
    const std::string name(in_.word());
    return {name, in_.error(fmt::format("there is no {} '{}'", what, name))};
  }

  Parsed<void> header() {
    if (!in_.next_line() || !in_.accept("ir")) return in_.fail(fmt::format("expected 'ir {}'", kTextVersion));
    if (TRY(in_.integer(1, INT32_MAX)) > kTextVersion)
      return in_.fail(fmt::format("this release reads IR text up to version {}", kTextVersion));
    in_.next_line();
    TRY(in_.expect("graph"));
    TRY(function());
    for (size_t i = 0; i < std::size(kConventionNames); ++i) {
      if (in_.accept(kConventionNames[i])) graph_.convention = static_cast<Convention>(i);
    }
    graph_.is_cautious = in_.accept("cautious");
    graph_.is_lowered = in_.accept("lowered");
    return in_.expect_line_end();
  }

  // A name that is new makes a new inlining.
  Parsed<uint32_t> inlining() {
    const auto [entry, is_new] = inlinings_.try_emplace(TRY(in_.quoted()), graph_.inlinings.size());
    if (is_new) graph_.inlinings.push_back({entry->first, {}});
    return entry->second;
  }

  Parsed<uint32_t> function() {
    const uint32_t index = TRY(inlining());
    if (in_.accept("in")) graph_.inlinings[index].file = TRY(in_.quoted());
    return index;
  }

  // An origin holds until the next. Before the first, the line of the text stands in for a bytecode offset.
  Parsed<Origin> origin() {
    if (!in_.accept("@")) return origin_.value_or(Origin{0, in_.line()});
    const uint32_t function = TRY(inlining());
    origin_ = {function, static_cast<uint32_t>(TRY(in_.integer(0, UINT32_MAX)))};
    SourcePosition& position = graph_.positions[*origin_];
    position.line = TRY(in_.integer(0, UINT32_MAX));
    TRY(in_.expect(":"));
    position.column = TRY(in_.integer(0, UINT32_MAX));
    return *origin_;
  }

  Parsed<void> end_line_of(Node* node) {
    lines_[node] = in_.line();
    node->origin = TRY(origin());
    return {};
  }

  Parsed<void> line() {
    if (blocks_.empty() && in_.accept("inlined")) {
      const uint32_t index = TRY(function());
      const Origin call = TRY(origin());
      graph_.inlinings[index].call = call;
      return {};
    }
    if (blocks_.empty() && in_.accept("stable")) {
      while (!in_.at_line_end()) graph_.declare_stable(TRY(in_.integer(1, INT32_MAX)));
      return {};
    }
    if (blocks_.empty() && in_.accept("cell")) {
      Node* cell = reference(TRY(in_.quoted()), Rep::Tagged);
      TRY(in_.expect(":"));
      cell->type = TRY(tagged_type());
      return {};
    }
    return control_ ? node() : block();
  }

  Parsed<void> block() {
    const std::string name(in_.word());
    const auto [entry, is_new] = blocks_.try_emplace(name);
    if (name.empty() || !is_new) return in_.fail("expected the name of a new block");
    current_ = &entry->second;
    const auto projection = projections_.find(name);
    const TextError unreachable =
        in_.error("no Branch or Switch above leads here, so this block must be a Merge or a Loop");
    TRY(in_.expect(":"));
    const bool is_loop = in_.accept("Loop");
    if (is_loop || in_.accept("Merge")) {
      if (projection != projections_.end() || blocks_.size() == 1)
        return in_.fail("only a Goto can lead to a Merge or a Loop");
      do {
        current_->predecessors.push_back(mention("block that ends in a Goto to here, named"));
      } while (in_.accept(","));
      current_->head =
          graph_.make(is_loop ? Op::Loop : Op::Merge, Rep::None, std::vector<Node*>(current_->predecessors.size()));
      if (is_loop) graph_.keep(current_->head);
    } else if (blocks_.size() == 1) {
      current_->head = graph_.start();
    } else if (projection == projections_.end()) {
      return tl::make_unexpected(unreachable);
    } else {
      // Made only now, since blocks are ordered by the ids of their heads.
      current_->head = graph_.clone(projection->second);
    }
    return end_line_of(control_ = current_->head);
  }

  Parsed<void> successors(Node* tail) {
    TRY(in_.expect("->"));
    for (size_t index = 0;; ++index) {
      std::string_view name = in_.word();
      std::optional<int32_t> value;
      if (tail->is(Op::Switch) && in_.accept("=")) {
        if (!(value = to_number<int32_t>(name))) return in_.fail("expected an int32 before '='");
        name = in_.word();
      }
      const Op op = tail->is(Op::Branch) ? (index == 0 ? Op::IfTrue : Op::IfFalse) : value ? Op::Case : Op::Default;
      Node* projection = graph_.make(op, Rep::None, {}, value.value_or(0));
      projection->set_control(tail);
      if (blocks_.contains(std::string(name)) || !projections_.try_emplace(std::string(name), projection).second) {
        return in_.fail("each successor must be a block of its own, further down");
      }
      targets_.push_back({std::string(name), in_.error(fmt::format("there is no block '{}'", name))});
      if (op == Op::IfFalse || op == Op::Default) return {};
      TRY(in_.expect(","));
    }
  }

  Parsed<void> node() {
    if (in_.accept("Goto")) {
      TRY(in_.expect("->"));
      current_->last = std::exchange(control_, nullptr);
      current_->successor = targets_.emplace_back(mention("block")).name;
      return {};
    }
    std::string_view result;
    std::string_view name = in_.word();
    if (in_.peek() == '=') {
      if (values_.contains(result = name)) return in_.fail(fmt::format("'{}' is already defined", name));
      in_.accept("=");
      name = in_.word();
    }
    Node* node = TRY(operation(TRY(op_named(name))));
    const OpInfo* info = &node->info();
    if (!result.empty()) values_[std::string(result)] = node;
    if (node->is(Op::Parameter)) {
      if (node->payload() > UINT8_MAX) return in_.fail("a graph has at most 256 parameters");
      graph_.parameters.resize(std::max<size_t>(graph_.parameters.size(), node->payload() + 1), Rep::Tagged);
      graph_.parameters[node->payload()] = node->rep();
    }
    if (info->placement != Placement::Floating) node->set_control(node->is(Op::Phi) ? current_->head : control_);
    if (info->placement == Placement::Chained) control_ = node;
    if (info->placement == Placement::Tail) control_ = nullptr;
    if (node->is(Op::Branch) || node->is(Op::Switch)) {
      TRY(successors(node));
    } else if (!control_) {
      graph_.keep(node);
    }
    return end_line_of(node);
  }

  Parsed<Op> op_named(std::string_view name) {
    const auto* info = std::ranges::find(kOpTable, name, &OpInfo::name);
    const auto op = static_cast<Op>(info - kOpTable);
    const auto needs_whole_text = [&] {
      return info->placement == Placement::Tail || op == Op::Phi || op == Op::Parameter || op == Op::FrameState;
    };
    if (info == std::end(kOpTable) || info->placement == Placement::Head || info->placement == Placement::Root ||
        op == Op::Constant || op == Op::Reference || (is_lone_ && needs_whole_text())) {
      return in_.fail(fmt::format("'{}' is not an operation that can stand here", name));
    }
    return op;
  }

  Parsed<Node*> operation(Op op) {
    const OpInfo& info = info_of(op);
    layout_ = {};
    frame_ = {};
    Payload payload = op == Op::Branch ? Payload(0.5) : Payload();
    const bool is_optional =
        info.payload == PayloadKind::None || info.payload == PayloadKind::Wrapping || op == Op::Branch;
    if (!is_optional || (info.payload != PayloadKind::None && in_.peek() == '[')) {
      TRY(in_.expect("["));
      payload = TRY(this->payload(info.payload));
      TRY(in_.expect("]"));
    }

    std::vector<Node*> inputs;
    std::vector<LateInput> late;
    for (bool more = !in_.at_line_end() && in_.peek() != ':' && in_.peek() != '@'; more; more = in_.accept(",")) {
      TRY(label(op));
      std::optional<Mention> name;
      inputs.push_back(TRY(operand(name)));
      if (name && (op != Op::Phi || inputs.size() == 1)) return tl::make_unexpected(name->where);
      if (name) late.push_back({nullptr, static_cast<uint32_t>(inputs.size() - 1), *name});
    }
    if (info.payload == PayloadKind::Layout) {
      if (layout_.fields.empty() || layout_.fields[0] != kShapeAccess)
        return in_.fail("the first field must be the shape");
      payload = graph_.add_layout(layout_);
    }
    if (op == Op::FrameState) payload = graph_.add_frame(frame_);

    ExitReason reason = ExitReason::None;
    if (in_.accept("else")) {
      const auto* found = std::ranges::find(kExitReasonNames, in_.word());
      if (found == std::end(kExitReasonNames)) return in_.fail("expected the reason for an exit");
      reason = static_cast<ExitReason>(found - kExitReasonNames);
    }
    const bool stays = in_.accept("stays") || op == Op::GuardReturned || reason == ExitReason::Thrown;
    const Hoisting hoisting = stays ? Hoisting::Forbidden : in_.accept("hoisted") ? Hoisting::Done : Hoisting::Allowed;

    Rep rep = info.result;
    if (rep == Rep::Same) rep = inputs.empty() ? Rep::Tagged : inputs[0]->rep();
    if (rep == Rep::Given)
      rep = info.payload == PayloadKind::Access ? rep_of(std::bit_cast<Access>(payload.bits).type) : Rep::Tagged;
    Type type;
    if (in_.accept(":")) {
      const Rep stated = TRY(result_type(type));
      if (info.result != Rep::Given && stated != rep)
        return in_.fail(fmt::format("this operation gives a {}", name_of(rep)));
      rep = stated;
    }

    Node* node = graph_.make(op, rep, inputs, payload);
    node->type = node->type & type;
    node->reason = reason;
    node->hoisting = node->is_guard() ? hoisting : Hoisting::Forbidden;
    for (LateInput& input : late) late_inputs_.push_back({node, input.index, std::move(input.value)});
    return node;
  }

  Parsed<Payload> payload(PayloadKind kind) {
    switch (kind) {
      case PayloadKind::Wrapping:
        TRY(in_.expect("exact"));
        return kNeverWraps;
      case PayloadKind::Types:
        return TRY(type_set());
      case PayloadKind::Access:
        return TRY(access());
      case PayloadKind::Probability: {
        const std::optional<double> probability = to_number<double>(in_.word());
        if (!probability || !(*probability >= 0 && *probability <= 1)) return in_.fail("expected a probability");
        return *probability;
      }
      case PayloadKind::Shapes: {
        std::vector<ShapeId> shapes;
        do {
          shapes.push_back(TRY(in_.integer(1, INT32_MAX)));
        } while (in_.peek() != ']');
        return graph_.add_shapes(std::move(shapes));
      }
      case PayloadKind::Leaf:
        return Leaf{TRY(alias_class()), in_.accept("cold"), in_.accept("collects"), in_.accept("repeatable")};
      case PayloadKind::Layout:
        TRY(in_.expect("kind"));
        layout_.kind = TRY(in_.integer(0, UINT8_MAX));
        TRY(in_.expect("words"));
        layout_.words = TRY(in_.integer(1, UINT16_MAX));
        layout_.is_pretenured = in_.accept("pretenured");
        if (in_.accept("identity")) layout_.identity = TRY(in_.integer(0, UINT32_MAX));
        return Payload();
      case PayloadKind::Frame: {
        frame_.origin.inlining = TRY(inlining());
        frame_.is_in_call = in_.accept("in");
        if (!frame_.is_in_call) TRY(in_.expect("at"));
        frame_.origin.offset = TRY(in_.integer(0, UINT32_MAX));
        return Payload();
      }
      default:
        return TRY(in_.integer(0, UINT32_MAX));
    }
  }

  Parsed<AliasClass> alias_class() {
    if (graph_.alias_class_count() > UINT16_MAX) return in_.fail("too many alias classes");
    return graph_.alias_class(TRY(in_.quoted()));
  }

  Parsed<Access> access() {
    if (in_.accept("shape")) return kShapeAccess;
    Access access{0, TRY(alias_class())};
    access.offset = static_cast<int32_t>(TRY(in_.integer(INT32_MIN, INT32_MAX)));
    for (size_t i = 0; i < std::size(kMemoryTypeNames); ++i) {
      if (in_.accept(kMemoryTypeNames[i])) access.type = static_cast<MemoryType>(i);
    }
    for (const NamedBits& flag : kAccessFlagNames) {
      if (in_.accept(flag.name)) access.flags |= flag.bits;
    }
    return access;
  }

  Parsed<void> label(Op op) {
    if (info_of(op).payload == PayloadKind::Layout) {
      TRY(in_.expect("["));
      layout_.fields.push_back(TRY(access()));
      TRY(in_.expect("]"));
    } else if (op != Op::FrameState) {
      return {};
    } else if (const std::string_view name = in_.word(); name != "caller") {
      const std::optional<uint32_t> index = name == "acc"           ? Frame::kAccumulator
                                            : name.starts_with('r') ? to_number<uint32_t>(name.substr(1))
                                                                    : std::nullopt;
      if (!index) return in_.fail("expected a register, 'acc' or 'caller'");
      frame_.registers.push_back(*index);
    }
    return in_.expect("=");
  }

  Parsed<TypeSet> type_set() {
    TypeSet set;
    do {
      const std::optional<TypeSet> named = type_set_named(in_.word());
      if (!named) return in_.fail("expected a type");
      set |= *named;
    } while (in_.accept("|"));
    return set;
  }

  Parsed<Type> tagged_type() {
    Type type = TRY(type_set());
    if (in_.accept("shape")) type.shape = TRY(in_.integer(1, INT32_MAX));
    return type;
  }

  Parsed<Rep> result_type(Type& type) {
    if (!in_.accept("raw")) {
      type = TRY(tagged_type());
      return Rep::Tagged;
    }
    for (const Rep rep : {Rep::Bool, Rep::Int32, Rep::Int64, Rep::Float64}) {
      if (!in_.accept(name_of(rep))) continue;
      if (in_.at_line_end() || in_.peek() == '@') return rep;
      type.range.min = TRY(in_.integer(INT64_MIN, INT64_MAX));
      TRY(in_.expect("to"));
      type.range.max = TRY(in_.integer(type.range.min, INT64_MAX));
      return rep;
    }
    return in_.fail("expected bool, int32, int64 or float64");
  }

  Node* constant(Rep rep, uint64_t bits) {
    Node* node = graph_.make(Op::Constant, rep, {}, bits);
    node->type = infer_type(graph_, node);
    return node;
  }

  // Any distinct addresses will do.
  Node* reference(const std::string& name, Rep rep) {
    Node*& node = references_[{name, rep}];
    if (!node) node = graph_.make(Op::Reference, rep, {}, graph_.add_reference(references_.size() << 16, name));
    return node;
  }

  // Null, with `undefined` set, for a name that has no value yet.
  Parsed<Node*> operand(std::optional<Mention>& undefined) {
    const bool is_tagged = in_.accept("#");
    if (is_tagged ? in_.peek() == '"' : in_.accept("&")) {
      if (is_lone_) return in_.fail("a name gives no address, so pass the node that refers to it");
      return reference(TRY(in_.quoted()), is_tagged ? Rep::Tagged : Rep::Int64);
    }
    Mention name = mention("value");
    if (const auto value = values_.find(name.name); !is_tagged && value != values_.end()) return value->second;
    if (const std::optional<Literal> literal = parse_literal(name.name, is_tagged))
      return constant(literal->rep, literal->bits);
    if (is_tagged) return in_.fail("expected a value after '#'");
    undefined = std::move(name);
    return nullptr;
  }

  Parsed<void> connect() {
    for (const Mention& target : targets_) {
      if (!blocks_.contains(target.name)) return tl::make_unexpected(target.where);
    }
    for (const auto& [name, block] : blocks_) {
      for (uint32_t i = 0; i < block.predecessors.size(); ++i) {
        const auto found = blocks_.find(block.predecessors[i].name);
        if (found == blocks_.end() || found->second.successor != name)
          return tl::make_unexpected(block.predecessors[i].where);
        block.head->set_input(i, found->second.last);
      }
    }
    for (const LateInput& input : late_inputs_) {
      const auto found = values_.find(input.value.name);
      if (found == values_.end()) return tl::make_unexpected(input.value.where);
      input.user->set_input(input.index, found->second);
    }
    return {};
  }

  TextReader in_;
  Graph& graph_;
  Node* control_ = nullptr;  // Null between blocks.
  BlockText* current_ = nullptr;
  bool is_lone_ = false;
  NodeLines lines_;
  std::optional<Origin> origin_;
  std::map<std::string, uint32_t> inlinings_;
  Layout layout_{};
  Frame frame_{};
  std::map<std::string, BlockText> blocks_;
  std::map<std::string, Node*> projections_;
  std::map<std::string, Node*, std::less<>> values_;
  std::map<std::pair<std::string, Rep>, Node*> references_;
  std::vector<Mention> targets_;
  std::vector<LateInput> late_inputs_;
};

}  // namespace

Parsed<NodeLines> parse(std::string_view text, Graph& graph) { return Parser(text, graph).run(); }

Parsed<Node*> parse_operation(std::string_view text, Graph& graph, std::span<Node* const> operands) {
  return Parser(text, graph).lone_operation(operands);
}

}  // namespace shoal::ir
