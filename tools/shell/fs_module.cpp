// The common synchronous functions of Node's `fs`.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "runtime/array.h"
#include "tools/shell/files.h"
#include "tools/shell/globals.h"

namespace shoal::shell {
namespace {

constexpr mode_t kFileMode = 0666;
constexpr mode_t kFolderMode = 0777;

Result<std::string> path_argument(Runtime& rt, Value value) {
  std::string path = TRY(text_argument(rt, value, "path"));
  if (path.find('\0') == std::string::npos) return path;
  return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_VALUE",
                           "The \"path\" argument must not contain null bytes");
}

// For the return value of a system call.
Result<Value> check(Runtime& rt, long result, std::string_view operation, std::string_view path = {}) {
  if (result < 0) return throw_system_error(rt, errno, operation, path);
  return Value::undefined();
}

enum class Encoding : uint8_t { None, Utf8, Latin1 };

// The options are an encoding, or an object that may have one.
Result<Encoding> encoding_of(Runtime& rt, Value options) {
  const Value value = options.is_string() ? options : TRY(option(rt, options, "encoding"));
  if (value.is_nullish()) return Encoding::None;
  std::string name = TRY(to_text(rt, value));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name == "utf8" || name == "utf-8") return Encoding::Utf8;
  if (name == "latin1" || name == "binary" || name == "ascii") return Encoding::Latin1;
  return throw_coded_error(rt, ErrorType::TypeError, "ERR_UNKNOWN_ENCODING", "Unknown encoding: " + name);
}

Result<Value> decode(Runtime& rt, std::string_view bytes, Encoding encoding) {
  if (bytes.size() > String::kMaxLength) return throw_range_error(rt, "Invalid string length");
  return encoding == Encoding::Latin1 ? make_string(rt, bytes) : text_value(rt, bytes);
}

Result<std::string> data_argument(Runtime& rt, Value data, Value options) {
  if (const auto bytes = bytes_of(data)) return std::string(*bytes);
  if (!data.is_string() || TRY(encoding_of(rt, options)) != Encoding::Latin1) return text_argument(rt, data, "data");
  return data.as<String>()->view(rt).visit([](auto units) { return std::string(units.begin(), units.end()); });
}

Result<Value> bytes_to_string(Runtime& rt, const CallInfo& call) {
  const Encoding encoding = TRY(encoding_of(rt, call[0]));
  return decode(rt, bytes_of(call.receiver).value_or(""), encoding);
}

constexpr Row kFileBytes[] = {Row::method("toString", bytes_to_string, 1)};

// It captures the prototype of the bytes that it returns.
Result<Value> read_file_sync(Runtime& rt, const CallInfo& call) {
  const Encoding encoding = TRY(encoding_of(rt, call[1]));
  const std::string path = call[0].is_int32() ? "" : TRY(path_argument(rt, call[0]));
  const auto bytes = call[0].is_int32() ? read_all(call[0].as_int32()) : read_file(path);
  if (!bytes)
    return throw_system_error(rt, bytes.error(), bytes.error() == EISDIR || path.empty() ? "read" : "open", path);
  return encoding == Encoding::None ? make_bytes(rt, *bytes, call.callee->captured()[0].as<Object>())
                                    : decode(rt, *bytes, encoding);
}

Result<int> open_with_flag(Runtime& rt, const std::string& path, Value flag, std::string_view fallback) {
  const std::string mode = flag.is_undefined() ? std::string(fallback) : TRY(text_argument(rt, flag, "flag"));
  if (mode.empty() || std::string_view("rwa").find(mode[0]) == std::string_view::npos ||
      mode.find_first_not_of("x+", 1) != std::string::npos)
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_VALUE", "Unknown file flag: " + mode);
  const auto has = [&](char letter) { return mode.find(letter) != std::string::npos; };
  const int flags = (has('+')   ? O_RDWR
                     : has('r') ? O_RDONLY
                                : O_WRONLY) |
                    (has('w') ? O_CREAT | O_TRUNC : 0) | (has('a') ? O_CREAT | O_APPEND : 0) | (has('x') ? O_EXCL : 0);
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, kFileMode);
  TRY(check(rt, descriptor, "open", path));
  return descriptor;
}

Result<Value> write_to(Runtime& rt, int descriptor, std::string_view bytes, std::string_view path = {}) {
  std::fflush(stdout);
  if (const int error = write_all(descriptor, bytes)) return throw_system_error(rt, error, "write", path);
  return Value::undefined();
}

template <bool kAppends>
Result<Value> write_file_sync(Runtime& rt, const CallInfo& call) {
  // The data first, so that a bad argument truncates nothing.
  const std::string bytes = TRY(data_argument(rt, call[1], call[2]));
  if (call[0].is_int32()) return write_to(rt, call[0].as_int32(), bytes);
  const std::string path = TRY(path_argument(rt, call[0]));
  const int descriptor = TRY(open_with_flag(rt, path, TRY(option(rt, call[2], "flag")), kAppends ? "a" : "w"));
  const Result<Value> written = write_to(rt, descriptor, bytes, path);
  const int closed = close(descriptor);
  return written ? check(rt, closed, "close", path) : written;
}

Result<Value> open_sync(Runtime& rt, const CallInfo& call) {
  return Value::int32(TRY(open_with_flag(rt, TRY(path_argument(rt, call[0])), call[1], "r")));
}

Result<int> descriptor_argument(Runtime& rt, Value value) {
  if (value.is_number()) return to_int32(rt, value);
  return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_TYPE", "The \"fd\" argument must be a number");
}

Result<Value> close_sync(Runtime& rt, const CallInfo& call) {
  return check(rt, close(TRY(descriptor_argument(rt, call[0]))), "close");
}

// The part of a buffer that the arguments (fd, buffer, offset, length) select.
Result<std::string_view> selected_bytes(Runtime& rt, const CallInfo& call) {
  const uint64_t offset = TRY(to_index(rt, call[2]));
  const uint64_t length = TRY(to_index(rt, call[3]));
  const std::optional<std::string_view> bytes = bytes_of(call[1]);
  if (!bytes)
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_TYPE",
                             "The \"buffer\" argument must be a typed array");
  if (offset + length > bytes->size())
    return throw_coded_error(rt, ErrorType::RangeError, "ERR_OUT_OF_RANGE", "The offset and length exceed the buffer");
  return bytes->substr(offset, call[3].is_nullish() ? std::string_view::npos : length);
}

// Negative for the descriptor's own position.
off_t position_of(Value value) {
  return value.is_number() && value.as_number() >= 0 ? static_cast<off_t>(std::min(value.as_number(), 0x1p62)) : -1;
}

Result<Value> read_sync(Runtime& rt, const CallInfo& call) {
  const int descriptor = TRY(descriptor_argument(rt, call[0]));
  const std::string_view room = TRY(selected_bytes(rt, call));
  char* data = const_cast<char*>(room.data());
  const off_t position = position_of(call[4]);
  const ssize_t count =
      position < 0 ? read(descriptor, data, room.size()) : pread(descriptor, data, room.size(), position);
  TRY(check(rt, count, "read"));
  return Value::number(count);
}

Result<Value> write_sync(Runtime& rt, const CallInfo& call) {
  const int descriptor = TRY(descriptor_argument(rt, call[0]));
  const bool is_text = call[1].is_string();
  const std::string bytes =
      is_text ? TRY(data_argument(rt, call[1], call[3])) : std::string(TRY(selected_bytes(rt, call)));
  if (const off_t position = position_of(call[is_text ? 2 : 4]); position >= 0) {
    const ssize_t count = pwrite(descriptor, bytes.data(), bytes.size(), position);
    TRY(check(rt, count, "write"));
    return Value::number(count);
  }
  TRY(write_to(rt, descriptor, bytes));
  return Value::number(bytes.size());
}

Result<Value> exists_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = call[0].is_string() ? TRY(to_text(rt, call[0])) : "";
  return Value::boolean(path.find('\0') == std::string::npos && access(path.c_str(), F_OK) == 0);
}

template <mode_t kType>
Result<Value> has_type(Runtime& rt, const CallInfo& call) {
  return Value::boolean((TRY(to_uint32(rt, TRY(get(rt, call.receiver, key(rt, "mode"))))) & S_IFMT) == kType);
}

// For the results of stat, and the entries of a folder.
Object* make_file_record(Runtime& rt, mode_t mode) {
  static constexpr Row kTests[] = {Row::method("isFile", has_type<S_IFREG>, 0),
                                   Row::method("isDirectory", has_type<S_IFDIR>, 0),
                                   Row::method("isSymbolicLink", has_type<S_IFLNK>, 0)};
  Object* record = make_host_object(rt, kTests);
  put(rt, record, "mode", Value::number(mode));
  return record;
}

template <bool kFollowsLinks>
Result<Value> stat_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  const bool may_be_missing = TRY(option(rt, call[1], "throwIfNoEntry")).is_false();
  struct stat status{};
  const int result = kFollowsLinks ? stat(path.c_str(), &status) : lstat(path.c_str(), &status);
  if (result < 0 && errno == ENOENT && may_be_missing) return Value::undefined();
  TRY(check(rt, result, kFollowsLinks ? "stat" : "lstat", path));
  const Value modified = Value::number(status.st_mtim.tv_sec * 1e3 + status.st_mtim.tv_nsec / 1e6);
  Object* record = make_file_record(rt, status.st_mode);
  put(rt, record, "size", Value::number(status.st_size));
  put(rt, record, "mtimeMs", modified);
  put(rt, record, "mtime", TRY(construct(rt, rt.intrinsic(Intrinsic::Date), {modified})));
  return record;
}

Result<Value> readdir_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  const bool wants_types = to_boolean(TRY(option(rt, call[1], "withFileTypes")));
  DIR* folder = opendir(path.c_str());
  if (!folder) return throw_system_error(rt, errno, "scandir", path);
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder)) names.emplace_back(entry->d_name);
  closedir(folder);
  std::ranges::sort(names);

  Array* list = make_array(rt);
  for (const std::string& name : names) {
    if (name == "." || name == "..") continue;
    Value item = text_value(rt, name);
    if (wants_types) {
      struct stat status{};
      lstat((path + "/" + name).c_str(), &status);
      Object* record = make_file_record(rt, status.st_mode);
      put(rt, record, "name", std::exchange(item, record));
    }
    push_dense_element(rt, list, item);
  }
  return list;
}

Result<Value> check(Runtime& rt, const std::error_code& error, std::string_view operation, std::string_view path) {
  if (error) return throw_system_error(rt, error.value(), operation, path);
  return Value::undefined();
}

Result<Value> mkdir_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  if (!to_boolean(TRY(option(rt, call[1], "recursive"))))
    return check(rt, mkdir(path.c_str(), kFolderMode), "mkdir", path);
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return check(rt, error, "mkdir", path);
}

Result<Value> mkdtemp_sync(Runtime& rt, const CallInfo& call) {
  std::string path = TRY(path_argument(rt, call[0])) + "XXXXXX";
  if (!mkdtemp(path.data())) return throw_system_error(rt, errno, "mkdtemp", path);
  return text_value(rt, path);
}

Result<Value> rm_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  const bool is_forced = to_boolean(TRY(option(rt, call[1], "force")));
  const bool is_recursive = to_boolean(TRY(option(rt, call[1], "recursive")));
  if (unlink(path.c_str()) == 0 || (errno == ENOENT && is_forced)) return Value::undefined();
  if (errno != EISDIR || !is_recursive) return throw_system_error(rt, errno, "rm", path);
  std::error_code error;
  std::filesystem::remove_all(path, error);
  return check(rt, error, "rm", path);
}

Result<Value> unlink_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  return check(rt, unlink(path.c_str()), "unlink", path);
}

Result<Value> rmdir_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  return check(rt, rmdir(path.c_str()), "rmdir", path);
}

Result<Value> rename_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  return check(rt, std::rename(path.c_str(), TRY(path_argument(rt, call[1])).c_str()), "rename", path);
}

Result<Value> copy_file_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  const bool is_exclusive = (TRY(to_int32(rt, call[2])) & 1) != 0;
  std::error_code error;
  using std::filesystem::copy_options;
  std::filesystem::copy_file(path, TRY(path_argument(rt, call[1])),
                             is_exclusive ? copy_options::none : copy_options::overwrite_existing, error);
  return check(rt, error, "copyfile", path);
}

Result<Value> realpath_sync(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_argument(rt, call[0]));
  TRY(check(rt, access(path.c_str(), F_OK), "realpath", path));
  return text_value(rt, real_path(path));
}

constexpr Row kFs[] = {
    function_row("writeFileSync", write_file_sync<false>, 3),
    function_row("appendFileSync", write_file_sync<true>, 3),
    function_row("existsSync", exists_sync),
    function_row("statSync", stat_sync<true>),
    function_row("lstatSync", stat_sync<false>),
    function_row("readdirSync", readdir_sync, 2),
    function_row("mkdirSync", mkdir_sync, 2),
    function_row("mkdtempSync", mkdtemp_sync),
    function_row("rmSync", rm_sync, 2),
    function_row("rmdirSync", rmdir_sync),
    function_row("unlinkSync", unlink_sync),
    function_row("renameSync", rename_sync, 2),
    function_row("copyFileSync", copy_file_sync, 3),
    function_row("realpathSync", realpath_sync),
    function_row("openSync", open_sync, 2),
    function_row("closeSync", close_sync),
    function_row("readSync", read_sync, 5),
    function_row("writeSync", write_sync, 5),
};

}  // namespace

Failure throw_system_error(Runtime& rt, int error, std::string_view operation, std::string_view path) {
  const std::string code = strerrorname_np(error) ? strerrorname_np(error) : "UNKNOWN";
  std::string reason = std::strerror(error);
  reason[0] = static_cast<char>(std::tolower(reason[0]));
  const std::string subject = path.empty() ? "" : " '" + std::string(path) + "'";
  Object* object =
      make_error(rt, ErrorType::Error, text_value(rt, code + ": " + reason + ", " + std::string(operation) + subject));
  put(rt, object, "errno", Value::int32(-error));
  put(rt, object, "code", text_value(rt, code));
  put(rt, object, "syscall", text_value(rt, operation));
  if (!path.empty()) put(rt, object, "path", text_value(rt, path));
  return throw_value(rt, object);
}

Object* make_fs_module(Runtime& rt) {
  Object* fs = make_host_object(rt, kFs);
  Object* bytes_prototype = make_host_object(rt, kFileBytes, rt.intrinsic(Intrinsic::Uint8ArrayPrototype));
  put(rt, fs, "readFileSync", make_function(rt, "readFileSync", read_file_sync, 2, {bytes_prototype}));
  return fs;
}

}  // namespace shoal::shell
