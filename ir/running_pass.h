// What a pass knows of its own run, and tells about it. Each graph has one, as `graph.pass`.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "ir/node.h"

namespace shoal::ir {

using Parameters = std::map<std::string, double, std::less<>>;

// What a pass did at one place in the source, or why it could not.
struct Remark {
  std::string pass;
  size_t step;
  Origin origin;
  bool is_done;
  std::string text;
};

struct Rewrite {
  std::string_view pass;
  size_t step;  // In the pipeline, where 0 is the builder.
  Origin origin;
  std::string what;
};

// For --opt-bisect: numbers the rewrites of all graphs, and allows only the first few.
struct RewriteLimit {
  bool is_reached() const { return made == allowed; }

  uint64_t allowed = 0;
  uint64_t made = 0;
};

class RunningPass {
 public:
  // One that the pass declares.
  double parameter(std::string_view name);

  // A pass asks before each rewrite, and must leave a correct graph whatever the answers are.
  bool may_rewrite(const Node* node, std::string_view what) { return may_rewrite(node->origin, what, node); }
  bool may_rewrite(Origin origin, std::string_view what, const Node* node = nullptr) {
    if (!limit) return true;
    if (limit->is_reached()) return false;
    count(origin, what, node);
    return true;
  }

  // For a rewrite that only shows whether it applies by being made. `rewrite` returns null or false if it does not.
  template <typename Rewrite>
  auto attempt(const Node* node, std::string_view what, Rewrite rewrite) -> decltype(rewrite()) {
    if (!limit) return rewrite();
    if (limit->is_reached()) return {};
    const auto result = as_one_rewrite(rewrite);
    if (result) count(node->origin, what, node);
    return result;
  }

  // Nothing that `work` asks for is counted or refused.
  template <typename Work>
  auto as_one_rewrite(Work work) {
    RewriteLimit* const outer = std::exchange(limit, nullptr);
    const auto result = work();
    limit = outer;
    return result;
  }

  template <typename... Arguments>
  void done(Origin origin, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    if (wants_remarks) remark(origin, true, fmt::format(text, std::forward<Arguments>(arguments)...));
  }
  // If the pass runs again, only what it misses then is reported.
  template <typename... Arguments>
  void missed(Origin origin, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    if (wants_remarks) remark(origin, false, fmt::format(text, std::forward<Arguments>(arguments)...));
  }

  // Gives up on the graph. The pipeline stops when the pass returns. The node may be null.
  void fail(const Node* node, std::string_view why);

  // The rest is for whoever runs passes.
  std::string_view name = "build";
  size_t step = 0;
  const Parameters* parameters = nullptr;
  bool wants_remarks = false;
  std::vector<Remark> remarks;
  RewriteLimit* limit = nullptr;
  std::function<void(const Rewrite&)> on_last_rewrite;
  const Node* visited = nullptr;  // By an Editor, now.
  std::string failure;
  const Node* failed_node = nullptr;

 private:
  void count(Origin origin, std::string_view what, const Node* node);
  void remark(Origin origin, bool is_done, std::string text);
};

}  // namespace shoal::ir
