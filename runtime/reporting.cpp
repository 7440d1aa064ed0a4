#include "runtime/reporting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bytecode/printer.h"
#include "runtime/feedback_printer.h"
#include "runtime/frame.h"
#include "runtime/named_properties.h"
#include "runtime/state.h"

namespace shoal {
namespace {

constexpr uint32_t kMostKeys = 12;

// Reading a built-in prototype's `constructor` might make it, so this goes by the tables. Empty for any other object.
std::string_view builtin_constructor_of(Runtime& rt, const Object* prototype) {
  const Realm* realm = rt.state().entered_realm;
  if (!realm) return {};
  const auto id = static_cast<Intrinsic>(std::ranges::find(realm->intrinsics, prototype) - realm->intrinsics);
  if (static_cast<size_t>(id) == kIntrinsicCount || !rt.state().builtins[static_cast<size_t>(id)]) return {};
  const auto rows = rt.state().builtins[static_cast<size_t>(id)]->properties;
  const auto row = std::ranges::find(rows, "constructor", &BuiltinProperty::name);
  if (row == rows.end() || row->kind != BuiltinProperty::Kind::Intrinsic) return {};
  const BuiltinObject* constructor = rt.state().builtins[static_cast<size_t>(row->intrinsic)];
  return constructor ? constructor->name : "";
}

std::string constructor_of(Runtime& rt, Object* prototype) {
  if (!prototype) return "Object";
  if (const std::string_view name = builtin_constructor_of(rt, prototype); !name.empty()) return std::string(name);
  const Property* property = rt.shape_of(prototype)->find(rt.names.constructor);
  if (!property || property->storage > Storage::Overflow) return "Object";
  const auto* function = slot_of(prototype, *property).try_as<Function>();
  return function ? function->info()->name() : "Object";
}

std::vector<listing::Instruction> list_bytecode(const bytecode::FunctionCode& code) {
  std::vector<listing::Instruction> lines;
  bytecode::for_each_instruction(code.instructions, [&](bytecode::Instruction instruction) {
    lines.push_back(
        {instruction.offset(), code.position_at(instruction.offset()), print_instruction(code, instruction)});
  });
  return lines;
}

FrameSummary running_frame(Runtime& rt) {
  FrameSummary found{};
  walk_stack(rt, [&](const FrameSummary& frame) {
    found = frame;
    return !frame.function;
  });
  return found;
}

}  // namespace

event::Place running_place(Runtime& rt) {
  const FrameSummary frame = running_frame(rt);
  return frame.function ? frame.function->place_of(frame.offset) : event::Place();
}

event::ElementsChanged elements_changed(Runtime& rt, ElementsKind from, ElementsKind to) {
  const FrameSummary frame = running_frame(rt);
  const uint32_t position = frame.function ? frame.function->code->position_at(frame.offset) : 0;
  return {key_of(frame.function), frame.offset, position, name_of(from), name_of(to)};
}

event::ShapeSummary summarize(Runtime& rt, Shape* shape) {
  constexpr std::string_view kPrimitives[] = {"", "string", "symbol", "bigint", "number", "boolean", "nullish"};
  if (shape->id <= kNullishShape) return {.id = shape->id, .constructor = std::string(kPrimitives[shape->id])};
  event::ShapeSummary summary{
      .id = shape->id,
      .constructor = constructor_of(rt, shape->prototype),
      .prototype = reinterpret_cast<uintptr_t>(shape->prototype),
      .elements = shape->elements_kind == ElementsKind::None ? "" : name_of(shape->elements_kind),
      .is_dictionary = shape->is_dictionary,
      .is_prototype = shape->is_prototype};
  // A dictionary's keys come and go, and move to its next shape.
  if (shape->is_dictionary) return summary;
  summary.key_count = shape->property_count;
  for (uint32_t i = 0; i < std::min(shape->property_count, kMostKeys); ++i)
    summary.keys.push_back(shape->at(i)->key.describe());
  return summary;
}

std::string to_string(const event::ShapeSummary& shape) {
  if (shape.id <= kNullishShape) return shape.constructor;
  const std::string keys = shape.is_dictionary ? "dictionary"
                                               : fmt::format("{}{}", fmt::join(shape.keys, ", "),
                                                             shape.key_count > shape.keys.size() ? ", ..." : "");
  return fmt::format("{} #{} {{{}}}{}", shape.constructor, shape.id, keys,
                     shape.elements.empty() ? "" : fmt::format(" [{}]", shape.elements));
}

std::string summarize(Runtime& rt, Value value) {
  if (value.is_hole()) return "the hole";
  if (value.is_double() && value.as_double() == 0 && std::signbit(value.as_double())) return "-0";
  if (value.is<Context>()) return "a context";
  // The state of an async function passes for an object, but has no shape.
  if (value.is_object() && value.cell()->shape_id == 0) return "an internal value";
  if (const auto* function = value.try_as<Function>()) return "function " + function->info()->name();
  if (!value.is_object() || value.is_callable()) return describe(rt, value);
  const auto* array = value.try_as<Array>();
  return to_string(summarize(rt, rt.shape_of(value.cell()))) + (array ? fmt::format(", length {}", array->length) : "");
}

void report_linked(FunctionInfo* function) {
  Runtime& rt = *function->runtime;
  rt.events().report([&] {
    const bytecode::FunctionDescription& description = *function->description;
    event::Place place = function->place_of(0);
    const auto [line, column] = function->script->locate(place.position = description.source_begin);
    place.line = line;
    place.column = column;
    return event::FunctionLinked{place,
                                 key_of(function->script),
                                 text_key_of(description),
                                 description.source_begin,
                                 description.source_end,
                                 function->code->instructions,
                                 [code = function->code] { return list_bytecode(*code); }};
  });
  if (rt.events().wants<event::FeedbackRead>()) rt.state().functions_to_report.push_back(function);
}

void report_feedback(FunctionInfo* function, event::CodeNumber code) {
  function->runtime->events().report(
      [&] { return event::FeedbackRead{key_of(function), code, list_feedback(*function)}; });
}

void report_final_feedback(Runtime& rt) {
  const gc::NoCollectionScope no_collection(rt.heap);
  for (FunctionInfo* function : rt.state().functions_to_report) report_feedback(function, 0);
}

}  // namespace shoal
