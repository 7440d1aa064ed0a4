#include "jit/ir_dump.h"

#include "base/event_log.h"
#include "base/output_file.h"
#include "ir/printer.h"

namespace shoal::jit {
namespace {

// Passes give each new node the origin of an old one, so these are all that will be needed.
void record_positions(ir::Graph& graph, std::span<FunctionInfo* const> functions) {
  const auto record = [&](ir::Origin origin) {
    if (graph.positions.contains(origin)) return;
    const event::Place place = functions[origin.inlining]->place_of(origin.offset);
    graph.positions[origin] = {place.line, place.column};
  };
  for (const ir::Node* node : graph.live_nodes()) record(node->origin);
  for (size_t i = 0; i < functions.size(); ++i) {
    graph.inlinings[i].file = functions[i]->script->name;
    record(graph.inlinings[i].call);
  }
}

// A function's name can be any text at all.
std::string as_part_of_a_file_name(std::string name) {
  constexpr size_t kLongest = 60;
  name.resize(std::min(name.size(), kLongest));
  std::erase_if(name, [](unsigned char c) { return !std::isalnum(c) && c != '_'; });
  return name.empty() ? "anonymous" : name;
}

}  // namespace

void dump_graphs_of(CompileJob& job, const Experiment& experiment) {
  record_positions(*job.graph, job.code->functions);
  job.pipeline.observers.emplace_back(
      [&experiment, serial = job.code->serial, tier = job.code->tier](const ir::Stage& stage) {
        if (!stage.is_selected_by(experiment.dumped_stage)) return;
        const std::string path =
            fmt::format("{}/{:04}-{:02}-{}-{}-{}.ir", *experiment.dump_folder, serial, stage.step,
                        as_part_of_a_file_name(stage.graph.inlinings[0].name), name_of(tier), stage.pass);
        if (const auto written = write_whole(path, print(stage.graph, ir::Origins::Shown)); !written)
          experiment.fail(written.error());
      });
}

}  // namespace shoal::jit
