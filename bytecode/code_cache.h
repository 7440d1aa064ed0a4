// Keeps bytecode in a folder between runs: one file for each script, with every function that has ever been called.
//
//   magic | format version | build | key | checksum of the payload | payload (serialization.h)
//
// The key is a 128-bit hash of the source and of how it is compiled, and also names the file. A file whose header is
// not exactly what this build would write for its payload is ignored, and later replaced. A file is written under
// another name and then renamed, so processes that share the folder only ever see whole files.
#pragma once

#include <array>

#include "bytecode/function_code.h"
#include "frontend/parse.h"

namespace shoal::bytecode {

class CodeCache {
 public:
  using Hash = std::array<uint64_t, 2>;

  // Makes the folder if need be. The error says why it cannot be used.
  static tl::expected<std::unique_ptr<CodeCache>, std::string> open(std::string folder);

  // Only for a goal that stands alone: a script, a module or a function body.
  static Hash key_of(const frontend::ParseRequest& request, const frontend::ParseOptions& options);

  // Null if there is no good entry.
  std::shared_ptr<const FunctionDescription> find(const Hash& key);
  void add(const Hash& key, std::shared_ptr<const FunctionDescription> function);

  // Writes the entries that are new, or have gained code since they were read. The error is that of the first failure.
  tl::expected<void, std::string> flush();

 private:
  struct Entry {
    Hash key;
    std::shared_ptr<const FunctionDescription> function;
    size_t stored_functions;
  };

  explicit CodeCache(std::string folder) : folder_(std::move(folder)) {}
  std::string path_of(const Hash& key) const;

  std::string folder_;
  std::vector<Entry> entries_;
};

}  // namespace shoal::bytecode
