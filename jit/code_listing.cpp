#include "jit/code_listing.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "ir/listing.h"
#include "jit/compile_job.h"
#include "jit/modules.h"
#include "runtime/options.h"
#include "runtime/reporting.h"
#include "runtime/runtime.h"

namespace shoal::jit {
namespace {

void print_code(const event::Compiled& compiled, const uint8_t* entry) {
  std::string text = fmt::format("{} code for {}\n", name_of(compiled.tier), compiled.place.function);
  for (const auto& [offset, line] : disassemble({entry, compiled.code_bytes}))
    text += fmt::format("  {:04x}  {}\n", offset, line);
  fmt::print("{}\n", text);
}

// Linux perf looks for the names of generated code in this file.
void tell_perf(const event::Compiled& compiled, const uint8_t* entry) {
  std::FILE* map = std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "a");
  if (!map) return;
  fmt::print(map, "{:x} {:x} {} {}:{} [{}{}]\n", reinterpret_cast<uintptr_t>(entry), compiled.code_bytes,
             compiled.place.function, std::filesystem::path(compiled.place.file).filename().string(),
             compiled.place.line, name_of(compiled.tier), compiled.is_osr ? ", loop" : "");
  std::fclose(map);
}

}  // namespace

void prepare_listing(Runtime& rt, CompileJob& job) {
  if (!rt.events().wants<event::GraphListed>()) return;
  job.listing = std::make_shared<listing::Compilation>();
  job.pipeline.observers.emplace_back([&job, lister = ir::Lister()](const ir::Stage& stage) mutable {
    const Stopwatch stopwatch;
    job.listing->steps.push_back(lister.list(stage.graph, stage.pass));
    // Watching is not compiling.
    job.milliseconds -= stopwatch.milliseconds();
  });
}

void announce_graph(Runtime& rt, const CompileJob& job, bool is_awaited) {
  const Code& code = *job.code;
  if (rt.events().wants<event::FeedbackRead>()) {
    const gc::NoCollectionScope no_collection(rt.heap);
    for (FunctionInfo* function : std::set(code.functions.begin(), code.functions.end()))
      report_feedback(function, code.serial);
  }
  rt.events().report([&] {
    event::GraphBuilt event{code.serial, {}, is_awaited};
    for (size_t i = 0; i < code.functions.size(); ++i)
      event.inlinings.push_back({key_of(code.functions[i]), {code.call_sites[i].inlining, code.call_sites[i].offset}});
    return event;
  });
}

void announce_code(Runtime& rt, const CompileJob& job) {
  const Code& code = *job.code;
  const MachineCode& machine = code.machine;
  const auto describe = [&] {
    return event::Compiled{code.place(), code.tier,  code.loop_header.has_value(), job.milliseconds, job.node_count,
                           machine.size, code.serial};
  };
  announce_code(rt, describe, machine.entry);
  rt.events().report([&] {
    event::CodeMapped event{code.serial, {machine.entry, machine.size}, machine.ranges, {}};
    for (const ExitSite& site : machine.exit_sites) event.exits.push_back(site.return_offset);
    return event;
  });
}

void announce_code(Runtime& rt, const std::function<event::Compiled()>& describe, const uint8_t* entry) {
  rt.events().report(describe);
  if (!rt.options.print_code && !rt.options.perf) return;
  const event::Compiled compiled = describe();
  if (rt.options.print_code && rt.options.passes_filter(compiled.place.function)) print_code(compiled, entry);
  if (rt.options.perf) tell_perf(compiled, entry);
}

std::vector<MachineInstruction> disassemble(std::span<const uint8_t> code) {
  static const auto kFunction = load_from_module("disassembler", kDisassembleSymbol);
  if (!kFunction) return {{0, kFunction.error()}};
  std::vector<MachineInstruction> instructions;
  reinterpret_cast<Disassemble>(*kFunction)(code, instructions);
  return instructions;
}

}  // namespace shoal::jit
