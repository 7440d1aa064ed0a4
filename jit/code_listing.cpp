#include "jit/code_listing.h"

#include <fmt/core.h>
#include <unistd.h>

#include "jit/modules.h"
#include "jit/x64/disassembler.h"
#include "runtime/options.h"
#include "runtime/runtime.h"

namespace shoal::jit {
namespace {

void print_code(const event::Compiled& compiled, const uint8_t* entry) {
  std::string text = fmt::format("{} code for {}\n", name_of(compiled.tier), compiled.place.function);
  const auto disassemble = load_from_module("disassembler", kDisassembleSymbol);
  if (disassemble) reinterpret_cast<Disassemble>(*disassemble)({entry, compiled.code_bytes}, text);
  fmt::print("{}{}\n", text, disassemble ? "" : disassemble.error());
}

// Linux perf looks for the names of generated code in this file.
void tell_perf(const event::Compiled& compiled, const uint8_t* entry) {
  std::FILE* map = std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "a");
  if (!map) return;
  fmt::print(map, "{:x} {:x} {}:{}:{}{}\n", reinterpret_cast<uintptr_t>(entry), compiled.code_bytes,
             name_of(compiled.tier), compiled.place.function, compiled.place.line, compiled.is_osr ? " (loop)" : "");
  std::fclose(map);
}

}  // namespace

void announce_code(Runtime& rt, const std::function<event::Compiled()>& describe, const uint8_t* entry) {
  rt.events().report(describe);
  if (!rt.options.print_code && !rt.options.perf) return;
  const event::Compiled compiled = describe();
  if (rt.options.print_code && rt.options.passes_filter(compiled.place.function)) print_code(compiled, entry);
  if (rt.options.perf) tell_perf(compiled, entry);
}

}  // namespace shoal::jit
