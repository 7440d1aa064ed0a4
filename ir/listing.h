// Follows a graph through its passes, and says what each one changed.
#pragma once

#include "base/listings.h"
#include "ir/graph.h"

namespace shoal::ir {

class Lister {
 public:
  // The graph must be the same each time. The first step has all of its nodes.
  listing::Step list(const Graph& graph, std::string_view pass);

 private:
  struct Seen {
    uint64_t hash = 0;
    size_t step = 0;
  };

  size_t steps_ = 0;
  std::vector<Seen> seen_;  // By id.
  std::vector<Node*> live_;
};

}  // namespace shoal::ir
