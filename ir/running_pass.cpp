#include "ir/running_pass.h"

namespace shoal::ir {

double RunningPass::parameter(std::string_view name) {
  if (parameters && parameters->contains(name)) return parameters->find(name)->second;
  fail(nullptr, fmt::format("it declares no parameter '{}'", name));
  return 0;
}

void RunningPass::fail(const Node* node, std::string_view why) {
  if (!failure.empty()) return;
  failed_node = node;
  failure = node ? fmt::format("failed at {} (node {}): {}", node->info().name, static_cast<uint32_t>(node->id()), why)
                 : fmt::format("failed: {}", why);
}

void RunningPass::count(Origin origin, std::string_view what, const Node* node) {
  if (++limit->made != limit->allowed || !on_last_rewrite) return;
  on_last_rewrite({name, step, origin, node ? fmt::format("{} {}", what, node->info().name) : std::string(what)});
}

void RunningPass::remark(Origin origin, bool is_done, std::string text) {
  const auto is_same = [&](const Remark& old) { return old.origin == origin && old.pass == name && old.text == text; };
  if (std::ranges::none_of(remarks, is_same))
    remarks.push_back({std::string(name), step, origin, is_done, std::move(text)});
}

}  // namespace shoal::ir
