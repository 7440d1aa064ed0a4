#include "base/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>

namespace shoal {
namespace {

namespace fs = std::filesystem;

tl::unexpected<std::string> complain(const std::string& path, int cause) {
  return tl::make_unexpected(fmt::format("cannot write {}: {}", path, std::strerror(cause)));
}

// A terminal, a pipe or a device cannot be replaced, and neither can what /dev/stdout stands for.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || fs::is_other(path, ignored);
}

bool write_to(const std::string& path, const char* mode, std::string_view bytes) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  const bool is_written = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return file && std::fclose(file) == 0 && is_written;
}

}  // namespace

tl::expected<void, std::string> check_writable(const std::string& path) {
  if (is_stream(path)) return {};
  const bool existed = access(path.c_str(), F_OK) == 0;
  if (!write_to(path, "a", "")) return complain(path, errno);
  if (!existed) std::remove(path.c_str());
  return {};
}

tl::expected<void, std::string> write_whole(const std::string& path, std::string_view bytes) {
  if (is_stream(path)) return write_to(path, "a", bytes) ? tl::expected<void, std::string>() : complain(path, errno);
  std::error_code ignored;
  const std::string target = fs::weakly_canonical(path, ignored);
  const std::string draft = fmt::format("{}.{}.partial", target, gettid());
  if (write_to(draft, "w", bytes)) {
    if (fs::exists(target, ignored)) fs::permissions(draft, fs::status(target, ignored).permissions(), ignored);
    if (std::rename(draft.c_str(), target.c_str()) == 0) return {};
  }
  const int cause = errno;
  std::remove(draft.c_str());
  return complain(path, cause);
}

}  // namespace shoal
