// RC_PARAMS="max_success=100000" tries many more cases.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "ir/evaluator.h"
#include "ir/parser.h"
#include "ir/pipeline.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "unittests/ir/random_graph.h"

namespace shoal::ir {
namespace {

struct Sample {
  Range range;
  int64_t member;
};

Sample any_sample() {
  const auto point = rc::gen::oneOf(rc::gen::arbitrary<int64_t>(),
                                    rc::gen::element<int64_t>(INT64_MIN, INT32_MIN, 0, INT32_MAX, INT64_MAX));
  std::array<int64_t, 3> points = {*point, *point, *point};
  std::ranges::sort(points);
  return {{points[0], points[2]}, *rc::gen::elementOf(points)};
}

Type any_type() {
  return {TypeSet{*rc::gen::resize(100, rc::gen::arbitrary<uint16_t>())} & types::kAny,
          *rc::gen::element<ShapeId>(0, 7, 9)};
}

bool admits(const Type& type, ValueType kind, ShapeId shape) {
  const TypeSet set = TypeSet::of(kind);
  return set.is(type.set) && (!set.is(types::kObject) || !type.shape || type.shape == shape);
}

RC_GTEST_PROP(Ranges, HoldEveryResultOrSayNothing, ()) {
  const Sample a = any_sample();
  const Sample b = any_sample();
  const __int128 x = a.member;
  for (const auto& [range, exact] : {std::pair(a.range + b.range, x + b.member),
                                     {a.range - b.range, x - b.member},
                                     {a.range * b.range, x * b.member}}) {
    const bool holds = !range.is_known() || (range.min <= exact && exact <= range.max);
    RC_ASSERT(holds);
  }
  RC_ASSERT((a.range | b.range).contains(a.member));
  RC_ASSERT((a.range & b.range).contains(a.member) == b.range.contains(a.member));
}

RC_GTEST_PROP(Types, UniteAndIntersectAsTheirValuesDo, ()) {
  const Type a = any_type();
  const Type b = any_type();
  for (int index = 0; index <= static_cast<int>(ValueType::Internal); ++index) {
    for (const ShapeId shape : {7, 9, 11}) {
      const auto kind = static_cast<ValueType>(index);
      if (admits(a, kind, shape) || admits(b, kind, shape)) RC_ASSERT(admits(a | b, kind, shape));
      if (admits(a, kind, shape) && admits(b, kind, shape)) RC_ASSERT(admits(a & b, kind, shape));
    }
  }
}

RC_GTEST_PROP(Text, SpellsAnyConstant, ()) {
  const Rep rep = *rc::gen::element(Rep::Int32, Rep::Int64, Rep::Float64, Rep::Tagged);
  const uint64_t word = *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()) |
                        *rc::gen::element<uint64_t>(0, boxing::kCanonicalNaN, boxing::kInt32Tag);
  const uint64_t bits = rep == Rep::Int32 ? static_cast<int32_t>(word) : word >> *rc::gen::element(0, 0, 60);
  const std::string text = print_literal({rep, bits});
  const Literal literal =
      parse_literal(std::string_view(text).substr(rep == Rep::Tagged ? 1 : 0), rep == Rep::Tagged).value_or(Literal());
  RC_ASSERT(literal.rep == rep);
  RC_ASSERT(literal.bits == bits);
}

RC_GTEST_PROP(Text, SpellsAnyName, (const std::string& name)) {
  const std::string text = print_string(name);
  TextReader reader(text);
  RC_ASSERT(reader.next_line());
  RC_ASSERT(reader.quoted().value_or("wrong") == name);
}

// The first few passes of a tier.
void optimize(Graph& graph) {
  const PassTable table;
  Pipeline pipeline = *rc::gen::arbitrary<bool>() ? table.llvm_pipeline() : table.quick_pipeline();
  pipeline.erase(pipeline.begin() + *rc::gen::resize(100, rc::gen::inRange<ptrdiff_t>(0, std::ssize(pipeline) + 1)),
                 pipeline.end());
  const auto done = run_pipeline(graph, pipeline, {.verify = true});
  if (!done) RC_FAIL(done.error().message);
}

std::string trace_of(const Graph& graph, const std::vector<std::string>& arguments) {
  const Trace trace = *run(graph, arguments);
  RC_LOG() << print(graph);
  RC_ASSERT(trace.fault == "");
  return trace.lines;
}

RC_GTEST_PROP(Text, ReadsBackAsTheSameGraph, ()) {
  RandomGraph random;
  optimize(random.graph);
  const std::string text = print(random.graph, Origins::Shown);
  Graph copy;
  RC_ASSERT(parse(text, copy).has_value());
  RC_ASSERT(print(copy, Origins::Shown) == text);
  RC_ASSERT(trace_of(copy, random.arguments) == trace_of(random.graph, random.arguments));
}

// Words of the text change places, which gets further than changing its bytes would.
RC_GTEST_PROP(Text, ThatIsDamagedGetsALocatedErrorOrStillRuns, ()) {
  const RandomGraph random;
  std::vector<std::string> words(1);
  for (const char c : print(random.graph)) {
    if (std::isalnum(c) == 0 || words.back().empty() || std::isalnum(words.back().back()) == 0) words.emplace_back();
    words.back() += c;
  }
  for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
    std::string& word = words[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, 1 << 20)) % words.size()];
    std::vector<std::string> alike = {""};
    std::ranges::copy_if(words, std::back_inserter(alike),
                         [&](const std::string& other) { return other[0] == word[0]; });
    word = *rc::gen::elementOf(alike);
  }
  std::string text;
  for (const std::string& word : words) text += word;
  RC_LOG() << text;

  Graph graph;
  const Parsed<NodeLines> lines = parse(text, graph);
  if (!lines) {
    RC_ASSERT(Range(1, std::ranges::count(text, '\n') + 1).contains(lines.error().line));
  } else if (const auto verdict = verify(graph); !verdict) {
    RC_ASSERT(lines->contains(verdict.error().node));
  } else {
    const Trace trace = *run(graph, {});
    RC_ASSERT(trace.lines + trace.fault != "");
  }
}

// The evaluator faults on a value that is outside the type that was inferred for it.
RC_GTEST_PROP(Passes, KeepTracesAndTypesTrue, ()) {
  RandomGraph random;
  const std::string before = trace_of(random.graph, random.arguments);
  optimize(random.graph);
  RC_ASSERT(trace_of(random.graph, random.arguments) == before);
}

RC_GTEST_PROP(Passes, MayStopAfterAnyRewrite, ()) {
  RandomGraph random;
  const std::string before = trace_of(random.graph, random.arguments);
  RewriteLimit limit{.allowed = *rc::gen::inRange<uint64_t>(0, 60)};
  random.graph.pass.limit = &limit;
  optimize(random.graph);
  RC_ASSERT(trace_of(random.graph, random.arguments) == before);
}

}  // namespace
}  // namespace shoal::ir
