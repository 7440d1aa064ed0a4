#include "tools/shell/feedback_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "ir/text_format.h"

namespace shoal::shell {
namespace {

using nlohmann::json;

constexpr std::string_view kFormat = "shoal feedback";
constexpr int kVersion = 1;

// Null if there is none.
const json& member(const json& object, const char* name) {
  static const json kNothing;
  return object.is_object() && object.contains(name) ? object[name] : kNothing;
}

tl::expected<jit::SavedFacts, std::string> read_facts(const json& object) {
  if (!object.is_object()) return tl::make_unexpected("facts must be an object");
  jit::SavedFacts facts;
  for (const auto& [name, value] : object.items()) {
    if (!value.is_number_unsigned()) return tl::make_unexpected(fmt::format("'{}' must be a count", name));
    facts[name] = value.get<uint64_t>();
  }
  return facts;
}

tl::expected<jit::SavedFunction, std::string> read_function(const json& object) {
  const auto text = [&](const char* name) {
    return member(object, name).is_string() ? object[name].get<std::string>() : "";
  };
  const std::optional<uint64_t> hash = ir::to_number<uint64_t>(text("text_hash"), 16);
  const auto* tier = std::ranges::find(kTierNames, text("tier"));
  if (!hash || tier == std::end(kTierNames) || !member(object, "instructions").is_array())
    return tl::make_unexpected("it needs a text_hash, a tier and instructions");
  jit::SavedFunction function{
      text("name"), *hash, static_cast<Tier>(tier - kTierNames), TRY(read_facts(member(object, "facts"))), {}};
  for (const json& row : object["instructions"]) {
    if (!row.is_array() || row.size() != 3 || !row[0].is_number_integer() || !row[1].is_number_unsigned())
      return tl::make_unexpected("an instruction must be [position, order, facts]");
    function.instructions[{row[0].get<int64_t>(), row[1].get<uint32_t>()}] = TRY(read_facts(row[2]));
  }
  return function;
}

}  // namespace

// A line for each function, so that two files can be compared.
std::string print_feedback_file(const std::vector<jit::SavedFunction>& functions) {
  std::vector<std::string> lines;
  for (const jit::SavedFunction& function : functions) {
    nlohmann::ordered_json line = {{"name", function.name},
                                   {"text_hash", fmt::format("{:016x}", function.text_hash)},
                                   {"tier", name_of(function.tier)},
                                   {"facts", function.facts},
                                   {"instructions", json::array()}};
    for (const auto& [key, facts] : function.instructions)
      line["instructions"].push_back({key.first, key.second, facts});
    lines.push_back(line.dump(-1, ' ', false, json::error_handler_t::replace));
  }
  return fmt::format("{{\"format\": \"{}\", \"version\": {}, \"functions\": [\n{}\n]}}\n", kFormat, kVersion,
                     fmt::join(lines, ",\n"));
}

tl::expected<std::vector<jit::SavedFunction>, std::string> parse_feedback_file(std::string_view text) {
  const json file = json::parse(text, nullptr, false);
  if (file.is_discarded()) return tl::make_unexpected("it is not JSON in UTF-8, or it is cut short");
  if (member(file, "format") != kFormat || !member(file, "version").is_number_unsigned() ||
      !member(file, "functions").is_array())
    return tl::make_unexpected("it was not written by --save-feedback");
  if (file["version"] > kVersion)
    return tl::make_unexpected(fmt::format("this release reads feedback up to version {}", kVersion));
  std::vector<jit::SavedFunction> functions;
  for (const json& object : file["functions"]) {
    auto function = read_function(object);
    if (!function)
      return tl::make_unexpected(fmt::format("in function {}: {}", functions.size() + 1, function.error()));
    functions.push_back(std::move(*function));
  }
  return functions;
}

}  // namespace shoal::shell
