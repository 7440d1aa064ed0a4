#include "ir/model_arguments.h"

#include "ir/text_format.h"
#include "ir/text_reader.h"

namespace shoal::ir {
namespace {

class ArgumentReader {
 public:
  explicit ArgumentReader(ModelHeap& heap) : heap_(heap) {}

  // The parameter says how the value is held, so `5` does for `#5`, `5L` and `5.0`.
  tl::expected<uint64_t, std::string> read(const std::string& text, Rep rep) {
    in_ = TextReader(text);
    in_.next_line();
    const Parsed<uint64_t> value = [&]() -> Parsed<uint64_t> {
      const Literal literal = TRY(any_value(fmt::format("${}", values_.size()), rep, 0));
      const bool is_pointer = literal.rep == Rep::Tagged && rep == Rep::Int64 && boxing::points_to_cell(literal.bits);
      if (literal.rep != rep && !is_pointer) return in_.fail(fmt::format("expected a {} value", name_of(rep)));
      TRY(in_.expect_line_end());
      return literal.bits;
    }();
    if (!value)
      return tl::make_unexpected(
          fmt::format("in the argument '{}', at column {}: {}", text, value.error().column, value.error().message));
    return values_.emplace_back(*value);
  }

 private:
  Parsed<Literal> any_value(const std::string& name, Rep wanted, int depth) {
    constexpr int kDeepest = 100;
    if (in_.accept("{")) {
      if (depth == kDeepest) return in_.fail("cells are nested too deeply");
      return Literal{Rep::Tagged, TRY(cell(name, wanted == Rep::Int64, depth))};
    }
    if (in_.accept("$")) {
      if (values_.empty()) return in_.fail("no argument comes before this one");
      return Literal{Rep::Tagged, values_[TRY(in_.integer(0, std::ssize(values_) - 1))]};
    }
    const bool is_tagged = in_.accept("#") || wanted == Rep::Tagged;
    const std::optional<Literal> literal = parse_literal(in_.word(), is_tagged);
    if (!literal) return in_.fail("expected a number, an oddball such as undefined, or a cell in braces");
    if (literal->rep != Rep::Int32 || (wanted != Rep::Int64 && wanted != Rep::Float64)) return *literal;
    const auto number = static_cast<double>(static_cast<int64_t>(literal->bits));
    return Literal{wanted, wanted == Rep::Int64 ? literal->bits : std::bit_cast<uint64_t>(number)};
  }

  Parsed<uint64_t> cell(const std::string& name, bool is_buffer, int depth) {
    Type type = types::kPlainObject;
    if (std::isalpha(in_.peek())) {
      const std::optional<TypeSet> set = type_set_named(in_.word());
      if (!set || !set->is(types::kCell) || set->is_empty()) return in_.fail("expected the type of a cell");
      type = *set;
    }
    if (std::isdigit(in_.peek())) type.shape = TRY(in_.integer(1, INT32_MAX));
    const uint64_t cell = is_buffer ? heap_.make_buffer(name) : heap_.invent(name, Rep::Tagged, type);
    while (!in_.accept("}")) {
      in_.accept(",");
      const int64_t offset = TRY(in_.integer(0, UINT16_MAX));
      TRY(in_.expect("="));
      const Literal value = TRY(any_value(fmt::format("{}.{}", name, offset), Rep::None, depth + 1));
      heap_.preset(cell + offset,
                   value.rep == Rep::Tagged    ? MemoryType::Tagged
                   : value.rep == Rep::Float64 ? MemoryType::Float64
                   : value.rep == Rep::Int64   ? MemoryType::Int64
                                               : MemoryType::Int32,
                   value.bits);
    }
    return cell;
  }

  ModelHeap& heap_;
  TextReader in_{""};
  std::vector<uint64_t> values_;
};

}  // namespace

tl::expected<std::vector<uint64_t>, std::string> make_arguments(const Graph& graph, std::span<const std::string> texts,
                                                                ModelHeap& heap) {
  ArgumentReader reader(heap);
  // Compiled code gets the callee and `this` first.
  std::vector<std::optional<uint64_t>> given(graph.convention ? 2 : 0);
  if (graph.convention == Convention::Loop && !texts.empty())
    return tl::make_unexpected("a graph that enters a loop takes no arguments");
  if (graph.convention == Convention::Generic) {
    std::vector<uint64_t> values;
    for (const std::string& text : texts) values.push_back(TRY(reader.read(text, Rep::Tagged)));
    given.insert(given.end(), {values.size(), heap.make_list(values)});
  } else {
    for (const std::string& text : texts) {
      const bool is_used = given.size() < graph.parameters.size();
      given.emplace_back(TRY(reader.read(text, is_used ? graph.parameters[given.size()] : Rep::Tagged)));
    }
  }

  given.resize(graph.parameters.size());
  for (const Node* node : graph.live_nodes()) {
    if (node->is(Op::Parameter) && !given[node->payload()])
      given[node->payload()] = heap.invent(fmt::format("parameter{}", node->payload()), node->rep(), node->type);
  }
  std::vector<uint64_t> values;
  for (const std::optional<uint64_t>& value : given) values.push_back(value.value_or(boxing::kUndefined));
  return values;
}

}  // namespace shoal::ir
