#include "tools/shell/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "base/unicode.h"

namespace shoal::shell {
namespace {

// For a descriptor that another process has made non-blocking.
bool should_retry(int descriptor, short event) {
  pollfd request{descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && poll(&request, 1, -1) >= 0);
}

}  // namespace

tl::expected<std::string, int> read_all(int descriptor) {
  constexpr size_t kFirstChunk = 4096;
  struct stat status{};
  const size_t expected_size =
      fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : kFirstChunk;
  if (expected_size > String::kMaxLength) return tl::make_unexpected(EFBIG);
  std::string bytes(expected_size + 1, '\0');
  for (size_t size = 0; size <= String::kMaxLength;) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count > 0) {
      size += count;
    } else if (count == 0) {
      bytes.resize(size);
      return bytes;
    } else if (!should_retry(descriptor, POLLIN)) {
      return tl::make_unexpected(errno);
    }
  }
  return tl::make_unexpected(EFBIG);
}

tl::expected<std::string, int> read_file(const std::string& path) {
  if (path.find('\0') != std::string::npos) return tl::make_unexpected(EINVAL);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return tl::make_unexpected(errno);
  auto bytes = read_all(descriptor);
  close(descriptor);
  return bytes;
}

std::optional<std::string> read_line() {
  std::string line;
  for (int c = 0; (c = getchar_unlocked()) != '\n'; line.push_back(static_cast<char>(c))) {
    if (c != EOF) continue;
    if (line.empty()) return std::nullopt;
    break;
  }
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (!should_retry(descriptor, POLLOUT)) {
      return errno;
    }
  }
  return 0;
}

Source decode_source(std::string name, std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return {std::move(name), utf8_to_utf16(bytes)};
}

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

std::string current_directory() {
  char buffer[PATH_MAX];
  return getcwd(buffer, sizeof buffer) ? buffer : "/";
}

std::string normalize_path(std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::vector<std::string_view> parts;
  for (size_t begin = 0; begin < path.size();) {
    const std::string_view part = path.substr(begin, path.find('/', begin) - begin);
    begin += part.size() + 1;
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != "." && !(part == ".." && is_absolute)) {
      parts.push_back(part);
    }
  }
  if (parts.empty() && is_absolute) return "/";
  std::string result;
  for (const std::string_view part : parts) result.append(is_absolute || !result.empty() ? "/" : "").append(part);
  return (result.empty() ? "." : result) + (path.ends_with('/') ? "/" : "");
}

std::string resolve_path(std::string_view base, std::string_view path) {
  return normalize_path((path.starts_with('/') ? "" : std::string(base) + "/") + std::string(path) + "/.");
}

std::string directory_of(std::string_view path) {
  const size_t name_end = path.find_last_not_of('/');
  const size_t slash = name_end == std::string_view::npos ? name_end : path.rfind('/', name_end);
  if (slash == std::string_view::npos || slash == 0) return path.starts_with('/') ? "/" : ".";
  return std::string(path.substr(0, slash));
}

std::string real_path(const std::string& path) {
  char buffer[PATH_MAX];
  return realpath(path.c_str(), buffer) ? buffer : resolve_path(current_directory(), path);
}

}  // namespace shoal::shell
