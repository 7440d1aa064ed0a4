// The JSON that the page reads. page/src/data.ts declares the same types.
#pragma once

#include "tools/explorer/run.h"

namespace shoal::explorer {

// What the page needs at once.
std::string run_json(const Run& run);

// What it unpacks on demand.
std::string function_json(const FunctionRecord& function, const std::map<uint32_t, uint32_t>& samples_by_offset);
std::string listings_json(const Listings& listings);

}  // namespace shoal::explorer
