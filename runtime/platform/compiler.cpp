// The request and the reply are files in memory, so there is no pipe to block on or to raise SIGPIPE, and nothing on
// disk. The reply says how the job ended, since a program that ignores SIGCHLD or reaps children leaves no exit status.
#include "runtime/platform/compiler.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace cuferry::runtime {
namespace {

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return realpath(path.c_str(), resolved.data()) ? resolved.data() : "";
}

std::string folder_of(const std::string& path) { return path.substr(0, std::min(path.rfind('/'), path.size())); }

// The folders in which the loader looks for this code's libraries: LD_LIBRARY_PATH, and the run path that nvcc gives.
std::vector<std::string> library_folders(link_map* object) {
  Dl_serinfo sizes{};
  if (!object || dlinfo(object, RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(object, RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<std::string> folders(sizes.dls_cnt);
  const Dl_serpath* paths = room.front().dls_serpath;
  for (std::size_t i = 0; i < folders.size(); ++i) folders[i] = paths[i].dls_name;
  return folders;
}

// In the order of docs/run-time-compilation.md.
std::vector<std::string> toolkit_candidates(const std::string& platform) {
  std::vector<std::string> roots;
  const auto add_shipped = [&](const std::string& prefix) {
    roots.push_back((prefix + "/toolkits/").append(platform));
  };
  Dl_info unused;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&real_path), &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const std::string library = object ? object->l_name : "";
  if (!library.empty()) roots.push_back(folder_of(folder_of(library)));
  for (const std::string& folder : library_folders(object)) roots.push_back(folder_of(folder));
  if (const char* chosen = secure_getenv("CUFERRY_TOOLKIT")) roots.emplace_back(chosen);
  if (!library.empty()) add_shipped(folder_of(real_path(library)) + "/../../..");
  const char* path = secure_getenv("PATH");
  for (std::string_view rest = path ? path : ""; !rest.empty();) {
    const std::string folder(rest.substr(0, rest.find(':')));
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
    const std::string program = folder.starts_with('/') ? real_path(folder + "/cuferry") : "";
    if (!program.empty()) add_shipped(folder_of(folder_of(program)));
  }
  for (const std::string prefix : {
#include "prefixes.def"
       }) {
    // On another machine, anyone may have made a folder of that name.
    struct stat status{};
    if (lstat(prefix.c_str(), &status) == 0 && (status.st_uid == 0 || status.st_uid == geteuid())) add_shipped(prefix);
  }
  return roots;
}

// Empty if there is none.
std::string find_toolkit(const std::string& platform) {
  for (const std::string& root : toolkit_candidates(platform)) {
    if (access((root + "/toolkit.json").c_str(), R_OK) == 0 && real_path(root + "/lib64").ends_with("/" + platform))
      return real_path(root);
  }
  return "";
}

class MemoryFile {
 public:
  // Its number is above the standard streams', which the program may have closed.
  MemoryFile() {
    const int made = memfd_create("cuferry-jit", MFD_CLOEXEC);
    if (made < 0) return;
    number_ = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(made);
  }
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

  bool fill(std::string_view bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t written = pwrite(number_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
      if (written <= 0) return false;
      done += written;
    }
    return true;
  }

  std::string contents() const {
    std::string bytes;
    std::array<char, 1 << 14> piece;
    for (ssize_t size = 0; (size = pread(number_, piece.data(), piece.size(), static_cast<off_t>(bytes.size()))) > 0;)
      bytes.append(piece.data(), size);
    return bytes;
  }

 private:
  int number_ = -1;
};

// Returns an error number. The streams are the standard input, output and error.
int run_compiler(std::string toolkit, const std::array<MemoryFile, 3>& streams) {
  std::string program = toolkit + "/bin/cuferry", step = "step", jit = "jit";
  const std::array<char*, 5> arguments{program.data(), step.data(), jit.data(), toolkit.data(), nullptr};
  std::vector<char*> environment;
  for (char** entry = environ; entry && *entry; ++entry) {
    // Sanitizers and profilers are meant for the program.
    if (!std::string_view(*entry).starts_with("LD_PRELOAD=")) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream].number(), stream);
  // In a group of its own, it outlasts a Ctrl-C that the program handles. It ends by itself when the program does.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  // Any other failure of the wait comes after the child has ended.
  while (error == 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return error;
}

}  // namespace

jit::Message ask_compiler(std::string_view platform, const jit::Message& request) {
  const auto failure = [](const std::string& reason) {
    return jit::reply_of(jit::outcome::unavailable, reason + "\n");
  };
  const std::string name(platform), toolkit = find_toolkit(name);
  if (toolkit.empty()) return failure("cuferry's compiler was not found; run `source env.sh " + name + "` first");
  const std::array<MemoryFile, 3> streams;
  const auto& [input, output, errors] = streams;
  const bool is_ready = output.number() >= 0 && errors.number() >= 0 && input.fill(request.encode());
  if (const int error = is_ready ? run_compiler(toolkit, streams) : errno)
    return failure("cannot start " + toolkit + "/bin/cuferry: " + std::strerror(error));
  if (auto reply = jit::Message::decode(output.contents())) return std::move(*reply);
  return failure(toolkit + "/bin/cuferry ended without an answer. " + errors.contents());
}

}  // namespace cuferry::runtime
