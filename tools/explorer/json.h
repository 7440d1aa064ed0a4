#pragma once

#include <nlohmann/json.hpp>

namespace shoal::explorer {

using Json = nlohmann::json;

// A file's name need not be UTF-8.
inline std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// An array with what `convert` makes of each item.
template <typename List, typename Convert>
Json array_of(const List& list, Convert convert) {
  Json::array_t array;
  array.reserve(std::size(list));
  for (const auto& item : list) array.push_back(convert(item));
  return array;
}

}  // namespace shoal::explorer
