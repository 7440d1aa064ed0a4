// Any bytes as an entry of the code cache, which must ignore them. The checksum would keep them from the reader behind
// it, so that gets them too: it must refuse them, or make something that can be written and read again.
#include "bytecode/code_cache.h"

#include <filesystem>
#include <fstream>

#include "bytecode/generate.h"
#include "bytecode/serialization.h"
#include "unittests/fuzz/target.h"

namespace shoal {
namespace {

using namespace bytecode;

// A folder with one entry, whose file is then overwritten.
class Folder {
 public:
  Folder() {
    SHOAL_CHECK(mkdtemp(path_.data()) != nullptr);
    const auto cache = *CodeCache::open(path_);
    const std::shared_ptr<FunctionDescription> function = *generate(**frontend::parse({}, {}), {});
    cache->add(kKey, function);
    SHOAL_CHECK(cache->flush());
    entry_ = std::filesystem::directory_iterator(path_)->path();
    header_bytes_ = std::filesystem::file_size(entry_) - serialize(*function).size();
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  bool accepts(std::string_view bytes) const {
    std::ofstream(entry_, std::ios::binary) << bytes;
    return (*CodeCache::open(path_))->find(kKey) != nullptr;
  }
  std::string_view payload_of(std::string_view bytes) const {
    return bytes.substr(std::min(header_bytes_, bytes.size()));
  }

 private:
  static constexpr CodeCache::Hash kKey = {1, 2};

  std::string path_ = std::filesystem::temp_directory_path() / "shoal-fuzz-XXXXXX";
  std::filesystem::path entry_;
  size_t header_bytes_;
};

}  // namespace

void fuzz(std::string_view input) {
  static const Folder kFolder;
  SHOAL_CHECK(!kFolder.accepts(input));
  if (const auto function = deserialize(kFolder.payload_of(input))) SHOAL_CHECK(deserialize(serialize(*function)));
}

}  // namespace shoal
