#include "regexp/compiler.h"

#include <optional>
#include <unordered_map>

#include "regexp/analysis.h"
#include "regexp/pattern.h"

namespace shoal::regexp {
namespace {

bool can_be_empty(const Node& node) {
  const auto child_can = [](const NodePointer& child) { return can_be_empty(*child); };
  if (node.kind == NodeKind::Alternation) return std::ranges::any_of(node.children, child_can);
  if (node.kind == NodeKind::Lookaround || (node.kind == NodeKind::Repeat && node.min == 0)) return true;
  return !node.is_single_character() && std::ranges::all_of(node.children, child_can);
}

bool is_always_empty(const Node& node) {
  if (node.is_single_character() || node.kind == NodeKind::BackReference) return false;
  return node.kind == NodeKind::Lookaround ||
         std::ranges::all_of(node.children, [](const NodePointer& child) { return is_always_empty(*child); });
}

bool starts_with_anchor(const Node& node) {
  if (node.kind == NodeKind::Alternation)
    return std::ranges::all_of(node.children, [](const NodePointer& child) { return starts_with_anchor(*child); });
  if (node.kind == NodeKind::Sequence || node.kind == NodeKind::Capture)
    return !node.children.empty() && starts_with_anchor(node.body());
  return node.kind == NodeKind::InputStart;
}

bool ends_with_anchor(const Node& node) {
  if (node.kind == NodeKind::Alternation)
    return std::ranges::all_of(node.children, [](const NodePointer& child) { return ends_with_anchor(*child); });
  if (node.kind == NodeKind::Sequence || node.kind == NodeKind::Capture)
    return !node.children.empty() && ends_with_anchor(*node.children.back());
  return node.kind == NodeKind::InputEnd;
}

// No match is longer, in code units. Saturates at kUnbounded.
uint64_t longest_match(const Node& node) {
  if (node.is_single_character()) return 2;
  if (node.kind == NodeKind::BackReference) return kUnbounded;
  uint64_t length = 0;
  for (const NodePointer& child : node.children)
    length =
        node.kind == NodeKind::Alternation ? std::max(length, longest_match(*child)) : length + longest_match(*child);
  return std::min<uint64_t>(node.kind == NodeKind::Repeat ? length * node.max : length, kUnbounded);
}

// What remains of an alternative.
using Terms = std::span<const NodePointer>;

Terms terms_of(const NodePointer& node) {
  return node->kind == NodeKind::Sequence ? Terms(node->children) : Terms(&node, 1);
}

// Two such letters that agree on ignore_case match either the same characters or none in common.
const Node* first_letter(Terms terms) {
  const Node* first = terms.empty() ? nullptr : terms.front().get();
  return first && (first->kind == NodeKind::Character || (first->kind == NodeKind::Set && first->ignore_case))
             ? first
             : nullptr;
}

// Gathers alternatives that start with the same letter. One may move ahead of others that start with different letters,
// since those cannot match where it does.
std::vector<std::vector<Terms>> group_by_first_letter(std::span<const Terms> alternatives) {
  std::vector<std::vector<Terms>> groups;
  std::unordered_map<char32_t, size_t> group_of_letter;
  bool ignore_case = false;
  for (const Terms terms : alternatives) {
    const Node* letter = first_letter(terms);
    if (!letter || std::exchange(ignore_case, letter->ignore_case) != letter->ignore_case) group_of_letter.clear();
    const size_t group =
        letter ? group_of_letter.try_emplace(letter->character, groups.size()).first->second : groups.size();
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(terms);
  }
  return groups;
}

class Compiler {
 public:
  Compiler(const Pattern& pattern, bool wide) : pattern_(pattern) {
    program_.capture_count = pattern.capture_count;
    program_.register_count = 2 * pattern.capture_count;
    program_.wide = wide;
    program_.unicode = wide && pattern.flags.either_unicode();
    program_.anchored = pattern.flags.has(Flag::Sticky) || starts_with_anchor(*pattern.root);
    if (!program_.anchored && ends_with_anchor(*pattern.root) && longest_match(*pattern.root) < kUnbounded)
      program_.reach_from_end = longest_match(*pattern.root);
  }

  Program compile() {
    emit_node(*pattern_.root, {.backward = false, .optional = false});
    emit({.op = Op::Match});
    analyze(program_, pattern_.has_back_references);
    return std::move(program_);
  }

 private:
  // Bounds the native stack that a trie adds.
  static constexpr int kDeepestTrie = 16;

  struct Context {
    bool backward;
    bool optional;  // A match may bypass this node.

    Context as_optional() const { return {backward, true}; }
  };

  uint32_t here() const { return program_.instructions.size(); }
  uint32_t emit(Instruction instruction) {
    program_.instructions.push_back(instruction);
    return here() - 1;
  }
  void bind_here(uint32_t jump) { program_.instructions[jump].target = here(); }
  uint32_t new_registers(uint32_t count) {
    return std::exchange(program_.register_count, program_.register_count + count);
  }

  uint32_t add_set(const icu::UnicodeSet& members) {
    const auto [entry, is_new] = set_indices_.try_emplace(members, program_.sets.size());
    if (!is_new) return entry->second;
    const char32_t limit = program_.unicode ? kMaxCodePoint : program_.wide ? 0xffff : 0xff;
    CharacterSet& set = program_.sets.emplace_back();
    for (int32_t i = 0; i < members.getRangeCount(); ++i) {
      char32_t first = members.getRangeStart(i);
      const char32_t last = std::min<char32_t>(members.getRangeEnd(i), limit);
      for (; first <= last && first < Filter::kWide; ++first) set.filter.add(first);
      if (first > last) continue;
      set.filter.add(first);
      set.wide_ranges.push_back({first, last});
    }
    set.decodes = program_.unicode && (members.containsSome(0xd800, 0xdfff) || members.containsSome(0x10000, limit));
    return entry->second;
  }

  // A lone surrogate is left to a set, which takes care not to match half of a pair.
  bool is_literal(const Node& node) const {
    return node.kind == NodeKind::Character && (program_.wide || node.character <= 0xff) &&
           !(program_.unicode && is_surrogate(node.character));
  }

  void emit_literal(std::u16string_view text, Context context) {
    if (text.empty()) return;
    emit({.op = Op::Literal,
          .backward = context.backward,
          .operand = static_cast<uint32_t>(program_.literals.size()),
          .length = static_cast<uint32_t>(text.size())});
    program_.literals += text;
  }

  void emit_node(const Node& node, Context context) {
    switch (node.kind) {
      case NodeKind::Character:
      case NodeKind::Set:
        return emit_single_character(node, context);
      case NodeKind::Sequence:
        return emit_sequence(node.children, context);
      case NodeKind::Alternation:
        return emit_alternation(node, context);
      case NodeKind::Repeat:
        return emit_repeat(node, context);
      case NodeKind::Capture:
        return emit_capture(node, context);
      case NodeKind::Lookaround:
        return emit_lookaround(node, context);
      case NodeKind::BackReference:
        return emit_back_reference(node, context);
      case NodeKind::InputStart:
        return void(emit({.op = Op::InputStart}));
      case NodeKind::InputEnd:
        return void(emit({.op = Op::InputEnd}));
      case NodeKind::LineStart:
        return void(emit({.op = Op::LineStart}));
      case NodeKind::LineEnd:
        return void(emit({.op = Op::LineEnd}));
      case NodeKind::WordBoundary:
        return void(emit({.op = Op::WordBoundary, .negated = node.negated, .operand = add_set(*node.set)}));
    }
  }

  [[gnu::noinline]] void emit_single_character(const Node& node, Context context) {
    if (!is_literal(node))
      return void(emit({.op = Op::Set, .backward = context.backward, .operand = add_set(node.characters())}));
    std::u16string text;
    append_code_point(text, node.character);
    emit_literal(text, context);
  }

  void emit_sequence(Terms terms, Context context) {
    std::u16string text;
    const size_t count = terms.size();
    for (size_t i = 0; i < count; ++i) {
      const Node& child = *terms[context.backward ? count - 1 - i : i];
      if (is_literal(child) && !context.backward) {
        append_code_point(text, child.character);
      } else {
        emit_literal(std::exchange(text, {}), context);
        emit_node(child, context);
      }
    }
    emit_literal(text, context);
  }

  void emit_alternation(const Node& node, Context context) {
    std::vector<Terms> alternatives;
    std::ranges::transform(node.children, std::back_inserter(alternatives), terms_of);
    emit_alternatives(alternatives, context.as_optional());
  }

  // A list of words becomes a trie: if|for|in is i(?:f|n)|for.
  void emit_alternatives(std::span<const Terms> alternatives, Context context) {
    std::vector<std::vector<Terms>> groups;
    if (context.backward || trie_depth_ == kDeepestTrie) {
      for (const Terms terms : alternatives) groups.push_back({terms});
    } else {
      groups = group_by_first_letter(alternatives);
    }
    std::vector<uint32_t> exits;
    for (std::vector<Terms>& group : std::span(groups).first(groups.size() - 1)) {
      const uint32_t fork = emit({.op = Op::Fork});
      emit_group(group, context);
      exits.push_back(emit({.op = Op::Jump}));
      bind_here(fork);
    }
    emit_group(groups.back(), context);
    for (const uint32_t exit : exits) bind_here(exit);
  }

  void emit_group(std::span<Terms> group, Context context) {
    if (group.size() == 1) return emit_sequence(group[0], context);
    emit_node(*group[0].front(), context);
    for (Terms& terms : group) terms = terms.subspan(1);
    ++trie_depth_;
    emit_alternatives(group, context);
    --trie_depth_;
  }

  void emit_capture(const Node& node, Context context) {
    const bool undoable = context.optional || pattern_.has_back_references;
    emit({.op = Op::StorePosition, .undoable = undoable, .operand = 2 * node.index + context.backward});
    emit_node(node.body(), context);
    emit({.op = Op::StorePosition, .undoable = undoable, .operand = 2 * node.index + !context.backward});
  }

  void clear_captures_within(const Node& node) {
    for (uint32_t index = 2 * node.first_capture; index < 2 * node.capture_end; ++index)
      emit({.op = Op::Clear, .operand = index});
  }

  // Of groups that share a name at most one has taken part, and a reference to any other matches the empty string.
  void emit_back_reference(const Node& node, Context context) {
    const auto refer_to = [&](uint32_t index) {
      emit({.op = Op::BackReference,
            .backward = context.backward,
            .ignore_case = node.ignore_case,
            .operand = 2 * index});
    };
    if (node.name.empty()) return refer_to(node.index);
    for (const GroupName& group : pattern_.group_names)
      if (group.name == node.name) refer_to(group.index);
  }

  void emit_lookaround(const Node& node, Context context) {
    // EndLook drops the entries that would restore these captures, so put some beneath its mark.
    clear_captures_within(node);
    const uint32_t saved = new_registers(2);
    const uint32_t begin = emit({.op = Op::BeginLook, .operand = saved});
    const uint32_t fork = node.negated ? emit({.op = Op::Fork}) : 0;
    emit_node(node.body(), {.backward = node.behind, .optional = context.optional || node.negated});
    emit({.op = Op::EndLook, .operand = saved});
    if (node.negated) {
      emit({.op = Op::Fail});
      bind_here(fork);
    }
    bind_here(begin);
  }

  // A repeated single character needs one stack entry in all, rather than one for each repetition.
  [[gnu::noinline]] bool try_emit_run(const Node& node, Context context) {
    if (context.backward || !node.body().is_single_character()) return false;
    const uint32_t set = add_set(node.body().characters());
    const bool decodes = program_.sets[set].decodes;
    if (node.greedy && !decodes) {
      emit({.op = Op::Run, .operand = set, .min = node.min, .max = node.max});
      return true;
    }
    // Runs count code units, so one over surrogate pairs can have no bounds.
    if (node.max != kUnbounded || node.min > 1) return false;
    if (node.min == 1) emit({.op = Op::Set, .operand = set});
    emit({.op = node.greedy ? Op::Run : Op::LazyRun, .operand = set, .max = kUnbounded});
    return true;
  }

  // Chooses between entering a loop's body, which comes next, and leaving. Returns the instruction that leaves.
  uint32_t emit_choice(bool greedy) {
    if (greedy) return emit({.op = Op::Fork});
    emit({.op = Op::Fork, .target = here() + 2});
    return emit({.op = Op::Jump});
  }

  // 22.2.2.3.1 RepeatMatcher
  void emit_repeat(const Node& node, Context context) {
    const Node& body = node.body();
    if (node.max == 0 || (node.min == 0 && is_always_empty(body))) return;
    if (is_always_empty(body) || (node.min == 1 && node.max == 1)) return emit_node(body, context);
    if (try_emit_run(node, context)) return;

    const bool checks_progress = can_be_empty(body);
    const bool counts = node.min > (checks_progress ? 0 : 1) || (node.max > 1 && node.max != kUnbounded);
    std::vector<uint32_t> entries;
    std::vector<uint32_t> exits;

    // The counter holds the number of finished repetitions, less one.
    const uint32_t counter = counts ? new_registers(1) : 0;
    const auto jump_if_fewer_than = [&](uint32_t count) {
      return emit({.op = Op::JumpIfBelow, .operand = counter, .min = count - 1});
    };
    if (counts) emit({.op = Op::Clear, .operand = counter});
    if (!counts && node.min == 1) entries.push_back(emit({.op = Op::Jump}));

    const uint32_t head = here();
    if (counts && node.min > 0) entries.push_back(jump_if_fewer_than(node.min));
    if (counts && node.max != kUnbounded) {
      const uint32_t may_repeat = jump_if_fewer_than(node.max);
      exits.push_back(emit({.op = Op::Jump}));
      bind_here(may_repeat);
    }
    exits.push_back(emit_choice(node.greedy));
    for (const uint32_t entry : entries) bind_here(entry);

    const uint32_t start = checks_progress ? new_registers(1) : 0;
    if (checks_progress) emit({.op = Op::StorePosition, .operand = start});
    if (node.max > 1) clear_captures_within(node);
    emit_node(body, context.as_optional());
    if (checks_progress) {
      const std::optional<uint32_t> required =
          node.min > 0 ? std::optional(jump_if_fewer_than(node.min)) : std::nullopt;
      emit({.op = Op::RequireProgress, .operand = start});
      if (required) bind_here(*required);
    }
    if (counts) emit({.op = Op::Increment, .operand = counter});
    if (node.max > 1) emit({.op = Op::Jump, .target = head});
    for (const uint32_t exit : exits) bind_here(exit);
  }

  struct HashSet {
    size_t operator()(const icu::UnicodeSet& set) const { return static_cast<uint32_t>(set.hashCode()); }
  };

  const Pattern& pattern_;
  Program program_;
  int trie_depth_ = 0;
  std::unordered_map<icu::UnicodeSet, uint32_t, HashSet> set_indices_;
};

}  // namespace

Program compile(const Pattern& pattern, bool wide) { return Compiler(pattern, wide).compile(); }

}  // namespace shoal::regexp
