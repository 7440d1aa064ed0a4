#include "runtime/feedback_printer.h"

#include <fmt/core.h>

#include "bytecode/printer.h"
#include "runtime/feedback.h"
#include "runtime/function_info.h"
#include "runtime/state.h"

namespace shoal {
namespace {

// Such as `#12 {x, y}`.
std::string print_shape(Shape& shape) {
  constexpr uint32_t kMostKeys = 6;
  constexpr std::string_view kPrimitives[] = {"", "string", "symbol", "bigint", "number", "boolean", "nullish"};
  if (shape.id <= kNullishShape) return std::string(kPrimitives[shape.id]);
  if (shape.object_kind == CellKind::Array && is_dense(shape.elements_kind))
    return fmt::format("#{} [{}]", shape.id, name_of(shape.elements_kind));
  std::string keys;
  for (uint32_t i = 0; i < std::min(shape.property_count, kMostKeys); ++i) {
    if (const PropertyKey key = shape.at(i)->key; !key.is_empty()) keys += (keys.empty() ? "" : ", ") + key.describe();
  }
  return fmt::format("#{} {{{}{}}}", shape.id, keys, shape.property_count > kMostKeys ? ", ..." : "");
}

std::string print_callee(Runtime& rt, Callable* callee) {
  if (auto* function = callee->try_as<Function>()) return function->info()->name();
  auto* native = callee->try_as<NativeFunction>();
  return native != nullptr ? native->name->to_utf8(rt) : describe(rt, callee);
}

// Each of these gives an empty text for a site that has recorded nothing.

std::string print_site(Runtime&, const TypeSite& site) {
  if (site.left.is_empty()) return {};
  return to_string(site.left) + (site.right.is_empty() ? "" : ", " + to_string(site.right)) +
         (site.result.is_empty() ? "" : " -> " + to_string(site.result));
}

std::string print_site(Runtime&, const BranchSite& site) {
  return site.taken == 0 && site.not_taken == 0 ? ""
                                                : fmt::format("taken {}, not taken {}", site.taken, site.not_taken);
}

std::string print_site(Runtime& rt, const CallSite& site) {
  using enum CallSite::State;
  if (site.state == Uninitialized) return {};
  std::string target = site.target                 ? print_callee(rt, site.target)
                       : site.state == Megamorphic ? "megamorphic"
                                                   : "polymorphic";
  for (Function* model : site.several) target += model ? "; " + print_callee(rt, model) : "";
  return fmt::format("{}{}, count {}",
                     site.state == OneFunction ? "closures of "
                     : site.state == StandIn   ? "stand-in for "
                                               : "",
                     target, site.count);
}

std::string print_site(Runtime&, const ConstructSite& site) {
  return site.initial_shape != nullptr ? print_shape(*site.initial_shape) : "";
}

std::string print_site(Runtime&, const GlobalSite& site) {
  if (site.cell == nullptr) return {};
  return (site.cell->field.is_constant ? "constant " : "variable ") + to_string(site.cell->field.type.types);
}

std::string print_site(Runtime&, const LiteralSite& site) {
  return site.shape != nullptr ? print_shape(*site.shape) : "";
}

std::string print_site(Runtime& rt, PropertySite& site) {
  constexpr std::string_view kStates[] = {"", "monomorphic", "polymorphic", "megamorphic"};
  constexpr std::string_view kActions[] = {
      "none",         "load inline",   "load overflow",      "load from prototype", "constant",       "call getter",
      "array length", "string length", "typed array length", "store inline",        "store overflow", "add inline",
      "add overflow", "call setter",   "load element",       "has element",         "store element",  "load character",
      "generic"};
  static_assert(std::size(kActions) == static_cast<size_t>(CacheEntry::Action::Generic) + 1);
  std::string text(kStates[static_cast<size_t>(site.state)]);
  for (const auto& [saw, what] : {std::pair(site.saw_out_of_bounds, "out of bounds"),
                                  {site.saw_append, "append"},
                                  {site.saw_hole, "hole"},
                                  {site.saw_double_key, "double key"}}) {
    if (saw) text += fmt::format(", saw {}", what);
  }
  for (uint32_t i = 0; i < site.entry_count; ++i) {
    const CacheEntry& entry = site.entry(i);
    text += fmt::format("; {}: {}{}, count {}", print_shape(*rt.shape(entry.shape)),
                        kActions[static_cast<size_t>(entry.action)], entry.applies() ? "" : " (stale)", entry.count);
  }
  return text;
}

}  // namespace

std::vector<listing::Feedback> list_feedback(FunctionInfo& function) {
  const bytecode::FunctionCode& code = *function.code;
  std::vector<listing::Feedback> sites;
  bytecode::for_each_instruction(code.instructions, [&](bytecode::Instruction instruction) {
    std::optional<std::string> recorded;
    for (const bytecode::OperandInfo& operand : instruction.info().operands) {
      const auto add = [&]<typename Site>(std::type_identity<Site>) {
        const std::string site = print_site(
            *function.runtime, function.feedback_at<Site>(instruction.read<typename Site::Operand>(operand)));
        recorded = recorded.value_or("").empty() ? site : *recorded + "; " + site;
      };
#define X(Site) \
  if (operand.type == bytecode::OperandType::Site) add(std::type_identity<Site>());
      X(TypeSite)
      X(BranchSite)
      X(CallSite)
      X(ConstructSite)
      X(PropertySite)
      X(GlobalSite)
      X(LiteralSite)
#undef X
    }
    if (recorded) sites.push_back({instruction.offset(), std::move(*recorded)});
  });
  return sites;
}

std::string print_feedback(FunctionInfo& function) {
  const bytecode::FunctionCode& code = *function.code;
  std::string text = fmt::format("feedback of {}\n", function.name());
  for (const auto& [offset, recorded] : list_feedback(function)) {
    text += fmt::format("{:6}  {:44} {}\n", offset, print_instruction(code, {code.instructions, offset}),
                        recorded.empty() ? "-" : recorded);
  }
  return text;
}

std::string print_all_feedback(Runtime& rt) {
  std::string text;
  if (rt.state().functions_to_print == nullptr) return text;
  for (FunctionInfo* function : *rt.state().functions_to_print) text += print_feedback(*function) + "\n";
  return text;
}

}  // namespace shoal
