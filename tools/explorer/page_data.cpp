#include "tools/explorer/page_data.h"

#include <algorithm>
#include <cmath>

#include "bytecode/opcodes.h"
#include "ir/op.h"
#include "ir/pass_table.h"
#include "jit/code_listing.h"
#include "tools/explorer/json.h"
#include "tools/explorer/sampler.h"

namespace shoal::explorer {
namespace {

constexpr double kEvenSlices = 240;

// Brace initialization would take a list of pairs for an object.
template <typename... Items>
Json tuple(Items&&... items) {
  Json::array_t array;
  array.reserve(sizeof...(items));
  (array.emplace_back(std::forward<Items>(items)), ...);
  return array;
}

// Makes kNone -1.
int32_t id(uint32_t number) { return static_cast<int32_t>(number); }
double rounded(double number) { return std::round(number * 1000) / 1000; }
Json time_or_null(std::optional<double> time) { return time ? Json(rounded(*time)) : Json(); }

Json spot_json(const Spot& spot) {
  if (spot.function == kNoIndex) return nullptr;
  return {{"fn", spot.function}, {"offset", spot.offset}, {"position", spot.position}};
}

Json feedback_json(const std::vector<listing::Feedback>& sites) {
  return array_of(sites, [](const listing::Feedback& site) { return tuple(site.offset, site.text); });
}

Json frame_json(const FrameRecord& frame) {
  return {{"spot", spot_json(frame.spot)},
          {"registers", array_of(frame.registers, [](const auto& reg) { return tuple(reg.name, reg.value); })}};
}

Json compile_json(const CompileRecord& compile) {
  return {{"spot", spot_json(compile.spot)},
          {"tier", compile.tier},
          {"isOsr", compile.is_osr},
          {"started", rounded(compile.started)},
          {"installed", time_or_null(compile.installed)},
          {"ended", time_or_null(compile.ended)},
          {"abandonedBecause", compile.abandoned_because},
          {"wasEvicted", compile.was_evicted},
          {"milliseconds", rounded(compile.milliseconds)},
          {"nodes", compile.nodes},
          {"bytes", compile.code_bytes},
          {"inlinings", array_of(compile.inlinings, [](const Inlining& inlining) {
             return tuple(inlining.function, inlining.call.inlining, id(inlining.call.offset));
           })}};
}

Json deopt_json(const DeoptRecord& deopt) {
  return {{"time", rounded(deopt.time)},
          {"compile", deopt.compile},
          {"reason", deopt.reason},
          {"inlining", deopt.origin.inlining},
          {"wasHoisted", deopt.was_hoisted},
          {"calls", array_of(deopt.calls, spot_json)},
          {"frames", array_of(deopt.frames, frame_json)},
          {"objects", deopt.objects},
          {"operands", deopt.operands ? frame_json(*deopt.operands) : Json()}};
}

Json invalidation_json(const InvalidationRecord& invalidation) {
  return {{"time", rounded(invalidation.time)},
          {"compile", invalidation.compile},
          {"reason", invalidation.reason},
          {"cause", spot_json(invalidation.cause)}};
}

Json shape_json(const ShapeRecord& shape) {
  const event::ShapeSummary& summary = shape.summary;
  return {{"time", rounded(shape.time)},
          {"parent", shape.parent},
          {"id", summary.id},
          {"name", summary.constructor},
          {"prototype", summary.prototype},
          {"keys", summary.keys},
          {"keyCount", summary.key_count},
          {"elements", summary.elements},
          {"isDictionary", summary.is_dictionary},
          {"isPrototype", summary.is_prototype},
          {"change", shape.change},
          {"spot", spot_json(shape.spot)},
          {"isDeprecated", shape.deprecated_at.has_value()},
          {"deprecatedAt", spot_json(shape.deprecated_at.value_or(Spot()))}};
}

Json cache_json(const CacheRecord& cache) {
  return {{"spot", spot_json(cache.spot)},
          {"key", cache.key},
          {"changes", cache.changes},
          {"history", array_of(cache.history, [](const CacheRecord::Change& change) {
             return tuple(rounded(change.time), change.state, change.shape);
           })}};
}

Json elements_json(const ElementsRecord& change) {
  return {{"time", rounded(change.time)},
          {"spot", spot_json(change.spot)},
          {"from", change.from},
          {"to", change.to},
          {"count", change.count}};
}

Json collection_json(const CollectionRecord& collection) {
  const event::Collected::Marking& marking = collection.event.marking;
  return {{"time", rounded(collection.started)},
          {"isMajor", collection.event.is_major},
          {"milliseconds", rounded(collection.event.milliseconds)},
          {"marking", tuple(marking.steps, rounded(marking.steps_ms), rounded(marking.background_ms))},
          {"spaces", array_of(collection.event.spaces, [](const event::Collected::Space& space) {
             return tuple(space.name, space.bytes_before, space.bytes_after);
           })}};
}

// The samples of each activity, in slices of the run that are narrower at its start.
Json activity_json(const Run& run) {
  constexpr double kGrowth = 0.04;
  std::vector<std::pair<double, std::array<uint32_t, kActivityCount>>> slices;
  double end = 0;
  for (const Profile::Sample& sample : run.profile.samples) {
    if (sample.time >= end) {
      slices.push_back({rounded(end), {}});
      end = sample.time + std::min(sample.time * kGrowth, run.duration / kEvenSlices);
    }
    ++slices.back().second[static_cast<size_t>(run.profile.nodes[sample.node].activity)];
  }
  return slices;
}

Json functions_json(const Run& run) {
  const std::vector<FunctionSamples> samples = samples_by_function(run);
  size_t index = 0;
  return array_of(run.functions, [&](const FunctionRecord& function) -> Json {
    const FunctionSamples& own = samples[index++];
    return {{"name", function.name},      {"script", function.script}, {"begin", function.source_begin},
            {"end", function.source_end}, {"line", function.line},     {"firstCall", rounded(function.first_call)},
            {"self", own.by_tier},        {"total", own.with_callees}};
  });
}

// What each name in the listings means.
Json glossary_json() {
  Json glossary;
  for (const bytecode::OpcodeInfo& opcode : bytecode::opcode_table())
    glossary["bytecodes"][std::string(opcode.name)] = opcode.meaning;
  for (const ir::OpInfo& op : ir::kOpTable) glossary["nodes"][std::string(op.name)] = op.meaning;
  const ir::PassTable passes;
  for (const ir::Step& step : passes.llvm_pipeline()) glossary["passes"][step.pass->name] = step.pass->description;
  return glossary;
}

Json step_json(const listing::Step& step) {
  const auto node_json = [](const listing::Node& node) {
    return tuple(node.id, node.kind, node.op, node.payload, node.type, node.exit_reason, node.inputs, id(node.control),
                 node.origin.inlining, id(node.origin.offset));
  };
  const auto removal_json = [](const listing::Removal& removal) { return tuple(removal.id, id(removal.replacement)); };
  const auto block_json = [](const listing::Block& block) {
    return tuple(block.nodes, block.successors, id(block.loop), id(block.outer_loop), rounded(block.frequency));
  };
  return {{"pass", step.pass},
          {"nodes", array_of(step.nodes, node_json)},
          {"removed", array_of(step.removed, removal_json)},
          {"blocks", array_of(step.blocks, block_json)}};
}

Json machine_code_json(const Listings& listings) {
  listing::CodeRange range{.start = 0};
  auto next = listings.ranges.begin();
  return array_of(jit::disassemble(listings.code), [&](const jit::MachineInstruction& instruction) {
    while (next != listings.ranges.end() && next->start <= instruction.offset) range = *next++;
    return tuple(instruction.offset, instruction.text, id(range.node), range.origin.inlining, id(range.origin.offset));
  });
}

}  // namespace

std::string run_json(const Run& run) {
  const auto script_json = [](const ScriptRecord& script) -> Json {
    return {{"name", script.name}, {"source", script.source ? Json(*script.source) : Json()}};
  };
  return to_text(
      {{"arguments", run.arguments},
       {"duration", rounded(run.duration)},
       {"ending", run.ending},
       {"omitted", array_of(run.omitted, [](const auto& entry) { return tuple(entry.first, entry.second); })},
       {"sampleMilliseconds", kSampleMilliseconds},
       {"activity", activity_json(run)},
       {"glossary", glossary_json()},
       {"scripts", array_of(run.scripts, script_json)},
       {"functions", functions_json(run)},
       {"compiles", array_of(run.compiles, compile_json)},
       {"deopts", array_of(run.deopts, deopt_json)},
       {"invalidations", array_of(run.invalidations, invalidation_json)},
       {"shapes", array_of(run.shapes, shape_json)},
       {"caches", array_of(run.caches, cache_json)},
       {"elements", array_of(run.elements, elements_json)},
       {"collections", array_of(run.collections, collection_json)}});
}

std::string function_json(const FunctionRecord& function, const std::map<uint32_t, uint32_t>& samples_by_offset) {
  const auto syntax_json = [](const listing::SyntaxNode& node) {
    return tuple(node.depth, id(node.position), node.text);
  };
  const auto instruction_json = [](const listing::Instruction& line) {
    return tuple(line.offset, line.position, line.text);
  };
  return to_text({{"tree", array_of(function.tree, syntax_json)},
                  {"bytecode", array_of(function.list_bytecode(), instruction_json)},
                  {"feedback", feedback_json(function.feedback)},
                  {"samples", samples_by_offset}});
}

std::string listings_json(const Listings& listings) {
  const listing::Compilation nothing;
  const listing::Compilation& graph = listings.graph ? *listings.graph : nothing;
  const auto remark_json = [](const RemarkRecord& remark) -> Json {
    return {{"spot", spot_json(remark.spot)},
            {"step", remark.step},
            {"pass", remark.pass},
            {"isDone", remark.is_done},
            {"text", remark.text}};
  };
  const auto function_feedback = [](const auto& entry) { return tuple(entry.first, feedback_json(entry.second)); };
  return to_text(
      {{"steps", array_of(graph.steps, step_json)},
       {"llvm", array_of(graph.llvm, [](const listing::LlvmLine& line) { return tuple(line.text, id(line.node)); })},
       {"code", machine_code_json(listings)},
       {"remarks", array_of(listings.remarks, remark_json)},
       {"feedback", array_of(listings.feedback, function_feedback)}});
}

}  // namespace shoal::explorer
