// Makes the explorer's page: the bundled application, with its data as compressed chunks of JSON.
#pragma once

#include "tools/explorer/run.h"

namespace shoal::explorer {

class PageWriter {
 public:
  // Listings are large, so they are packed as they come.
  void add(const Listings& listings);
  // Notes in the run what it leaves out.
  std::string write(Run& run);

 private:
  std::map<Index, std::string> compiles_;
  size_t packed_bytes_ = 0;
  uint64_t dropped_ = 0;
};

// page/bundle.mjs generates this: all of the page's HTML but its data.
std::string_view page_template();

}  // namespace shoal::explorer
