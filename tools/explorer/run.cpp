#include "tools/explorer/run.h"

namespace shoal::explorer {

std::vector<FunctionSamples> samples_by_function(const Run& run) {
  const std::vector<Profile::Node>& nodes = run.profile.nodes;
  std::vector<FunctionSamples> functions(run.functions.size());
  std::vector<uint32_t> hits(nodes.size());
  for (const Profile::Sample& sample : run.profile.samples) {
    const Profile::Node& node = nodes[sample.node];
    if (node.function == kNoIndex) continue;
    ++hits[sample.node];
    ++functions[node.function].by_tier[static_cast<size_t>(node.activity)];
    ++functions[node.function].by_offset[sample.offset];
  }
  // A recursive function counts once for each stack that it is in.
  std::vector<Index> counted_for(functions.size(), kNoIndex);
  for (Index leaf = 0; leaf <= last_index(nodes); ++leaf) {
    for (Index node = leaf; hits[leaf] != 0 && node != 0; node = nodes[node].parent) {
      const Index function = nodes[node].function;
      if (std::exchange(counted_for[function], leaf) != leaf) functions[function].with_callees += hits[leaf];
    }
  }
  return functions;
}

}  // namespace shoal::explorer
