#include "tools/explorer/exports.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "tools/explorer/json.h"

namespace shoal::explorer {
namespace {

int64_t microseconds(double milliseconds) { return std::llround(milliseconds * 1000); }

// DevTools knows the first and the last of these.
std::string name_of(const Run& run, const Profile::Node& node) {
  if (node.function != kNoIndex) return run.functions[node.function].name;
  if (node.activity == Activity::Collecting) return "(garbage collector)";
  if (node.activity == Activity::Recording) return "(recording)";
  return node.activity == Activity::Compiling ? "(compiler)" : "(program)";
}

std::string place_of(const Run& run, Index index) {
  const FunctionRecord& function = run.functions[index];
  return fmt::format("{}:{}:{}", run.scripts[function.script].name, function.line, function.column);
}

class TraceWriter {
 public:
  explicit TraceWriter(const Run& run) : run_(run) {}

  std::string write() {
    add({{"ph", "M"}, {"name", "process_name"}, {"args", {{"name", "shoal"}}}}, Track::Stack, 0);
    for (const auto& [track, name] : {std::pair(Track::Stack, "JavaScript (sampled)"), {Track::Engine, "Engine"}})
      add({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", name}}}}, track, 0);
    add_stacks();
    for (const CompileRecord& compile : run_.compiles) add_compile(compile);
    for (const DeoptRecord& deopt : run_.deopts) add_instant("deoptimize", deopt.time, deopt.compile, deopt.reason);
    for (const InvalidationRecord& broken : run_.invalidations)
      add_instant("invalidate", broken.time, broken.compile, broken.reason);
    for (const CollectionRecord& collection : run_.collections) add_collection(collection);
    const Json about = {{"ending", run_.ending}, {"omitted", run_.omitted}};
    return fmt::format("{{\"otherData\": {}, \"traceEvents\": [\n{}\n]}}\n", to_text(about), events_);
  }

 private:
  enum class Track : uint8_t { Stack = 1, Engine };

  void add(Json event, Track track, double time) {
    event.update({{"pid", 1}, {"tid", track}, {"ts", microseconds(time)}});
    events_ += (events_.empty() ? "" : ",\n") + to_text(event);
  }

  // A slice lasts while its node stays on the stack.
  void add_stacks() {
    std::vector<Index> open;
    const auto move_to = [&](Index leaf, double time) {
      std::vector<Index> stack;
      for (Index node = leaf; node != 0; node = run_.profile.nodes[node].parent) stack.push_back(node);
      std::ranges::reverse(stack);
      const size_t shared = std::ranges::mismatch(open, stack).in1 - open.begin();
      for (size_t depth = open.size(); depth > shared; --depth) add({{"ph", "E"}}, Track::Stack, time);
      for (const Index index : std::span(stack).subspan(shared)) {
        const Profile::Node& node = run_.profile.nodes[index];
        Json slice = {{"ph", "B"}, {"name", name_of(run_, node)}};
        if (node.function != kNoIndex) {
          slice["cat"] = shoal::name_of(static_cast<Tier>(node.activity));
          slice["args"] = {{"tier", slice["cat"]}, {"place", place_of(run_, node.function)}};
        }
        add(std::move(slice), Track::Stack, time);
      }
      open = std::move(stack);
    };
    for (const Profile::Sample& sample : run_.profile.samples) move_to(sample.node, sample.time);
    move_to(0, run_.duration);
  }

  // From the request until the code is installed. Compiles overlap, so these are asynchronous slices.
  void add_compile(const CompileRecord& compile) {
    const std::string_view tier = shoal::name_of(compile.tier);
    Json slice = {{"cat", "compile"}, {"name", fmt::format("{} compile", tier)}, {"id", ++compiles_}, {"ph", "b"}};
    Json end = slice;
    end["ph"] = "e";
    slice["args"] = {{"function", run_.functions[compile.spot.function].name},
                     {"place", place_of(run_, compile.spot.function)},
                     {"for a loop", compile.is_osr},
                     {"work in ms", compile.milliseconds},
                     {"bytes", compile.code_bytes}};
    if (!compile.abandoned_because.empty()) slice["args"]["abandoned because"] = compile.abandoned_because;
    add(std::move(slice), Track::Engine, compile.started);
    add(std::move(end), Track::Engine, compile.installed.value_or(compile.ended.value_or(run_.duration)));
  }

  void add_instant(std::string_view what, double time, Index compile, std::string_view reason) {
    const Index function = run_.compiles[compile].spot.function;
    add({{"ph", "i"},
         {"s", "t"},
         {"cat", "deopt"},
         {"name", fmt::format("{} {}", what, run_.functions[function].name)},
         {"args", {{"reason", reason}, {"place", place_of(run_, function)}}}},
        Track::Engine, time);
  }

  void add_collection(const CollectionRecord& collection) {
    const event::Collected& event = collection.event;
    add({{"ph", "X"},
         {"cat", "gc"},
         {"name", event.is_major ? "major collection" : "scavenge"},
         {"dur", microseconds(event.milliseconds)}},
        Track::Engine, collection.started);
    Json before = {{"ph", "C"}, {"name", "heap bytes"}};
    Json after = before;
    for (const event::Collected::Space& space : event.spaces) {
      before["args"][std::string(space.name)] = space.bytes_before;
      after["args"][std::string(space.name)] = space.bytes_after;
    }
    add(std::move(before), Track::Engine, collection.started);
    add(std::move(after), Track::Engine, collection.started + event.milliseconds);
  }

  const Run& run_;
  std::string events_;
  uint64_t compiles_ = 0;
};

// Lines and columns count from 0 here.
Json call_frame(const Run& run, const Profile::Node& node) {
  Json frame = {{"functionName", node.parent == kNoIndex ? "(root)" : name_of(run, node)},
                {"scriptId", "0"},
                {"url", ""},
                {"lineNumber", -1},
                {"columnNumber", -1}};
  if (node.function == kNoIndex) return frame;
  const FunctionRecord& function = run.functions[node.function];
  const std::string& file = run.scripts[function.script].name;
  std::error_code is_no_file;
  const std::filesystem::path path = std::filesystem::canonical(file, is_no_file);
  frame.update({{"scriptId", std::to_string(function.script + 1)},
                {"url", is_no_file ? file : "file://" + path.string()},
                {"lineNumber", function.line - 1},
                {"columnNumber", function.column - 1}});
  return frame;
}

}  // namespace

std::string trace_events(const Run& run) { return TraceWriter(run).write(); }

// The format has no tiers, so the nodes that differ only in those are merged. Ids count from 1.
std::string cpu_profile(const Run& run) {
  Json nodes = Json::array();
  std::vector<size_t> ids;
  std::map<std::pair<size_t, int64_t>, size_t> children;
  for (const Profile::Node& node : run.profile.nodes) {
    const size_t parent = node.parent == kNoIndex ? 0 : ids[node.parent];
    const int64_t callee = node.function == kNoIndex ? -static_cast<int>(node.activity) : node.function;
    const auto [child, is_new] = children.try_emplace({parent, callee}, nodes.size() + 1);
    ids.push_back(child->second);
    if (!is_new) continue;
    nodes.push_back({{"id", child->second}, {"callFrame", call_frame(run, node)}, {"hitCount", 0}});
    if (parent != 0) nodes[parent - 1]["children"].push_back(child->second);
  }

  std::vector<size_t> samples;
  std::vector<int64_t> deltas;
  int64_t last = 0;
  for (const Profile::Sample& sample : run.profile.samples) {
    samples.push_back(ids[sample.node]);
    ++nodes[samples.back() - 1]["hitCount"].get_ref<Json::number_integer_t&>();
    deltas.push_back(microseconds(sample.time) - last);
    last += deltas.back();
  }
  return to_text({{"nodes", std::move(nodes)},
                  {"startTime", 0},
                  {"endTime", microseconds(run.duration)},
                  {"samples", samples},
                  {"timeDeltas", deltas}}) +
         '\n';
}

}  // namespace shoal::explorer
