// cuferry profile: runs a command with the runtime's recorder on, then prints tables and writes a timeline.
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "driver/commands/commands.hpp"
#include "driver/profile/recording.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {
namespace {

/// Runs `command` in the terminal's own process group, unlike a build step, and returns its wait status. A signal
/// that would stop this process goes to the command, so that an interrupted run still has its profile.
int run_in_foreground(const Words& command) {
  sigset_t watched, before;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&watched, signal);
  sigprocmask(SIG_BLOCK, &watched, &before);
  const pid_t child = fork();
  if (child < 0) throw Error(std::string("Could not start a process: ") + std::strerror(errno));
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    try {
      become(command);
    } catch (const Error& error) {
      print_error(std::string("cuferry: ") + error.what() + "\n");
      _exit(126);
    }
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    // What the terminal sends has reached the command already.
    if (sigwaitinfo(&watched, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL)
      kill(child, signal.si_signo);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return status;
}

/// The file appears whole or not at all.
void save_timeline(const Recording& recording, const fs::path& path) {
  std::error_code absent;
  const bool is_special = fs::exists(path, absent) && !fs::is_regular_file(fs::symlink_status(path, absent));
  const fs::path draft = is_special ? path : fs::path(path.string() + "." + std::to_string(getpid()));
  std::ofstream output(draft);
  write_timeline(recording, output);
  output.close();
  if (output && (is_special || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const std::string reason = std::strerror(errno);
  if (!is_special) fs::remove(draft, absent);
  throw Error("Could not write '" + path.string() + "': " + reason);
}

void require_own_runtime(const Home& home, const Words& command) {
  const Toolkit toolkit = current_toolkit(home);
  const Toolchain toolchain = Toolchain::load(home.catalog(toolkit.user_folders), toolkit.target);
  if (toolchain.route == Toolchain::Route::lowering) return;
  throw Error("Programs for target " + toolkit.target +
              " run on the vendor's runtime, which cuferry cannot watch. Use its own profiler" +
              (toolchain.notes.profiler.empty() ? "." : ":\n  " + toolchain.notes.profiler + " " + display(command)));
}

fs::path take_output(Words& words) {
  fs::path output = "cuferry-profile.json";
  if (!words.empty() && words[0].starts_with("--output=")) {
    output = words[0].substr(words[0].find('=') + 1);
    words.erase(words.begin());
  } else if (words.size() > 1 && (words[0] == "-o" || words[0] == "--output")) {
    output = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  const bool has_separator = !words.empty() && words[0] == "--";
  if (has_separator) words.erase(words.begin());
  if (words.empty() || output.empty() || (!has_separator && words[0].starts_with('-')))
    throw Error("usage: cuferry profile [-o FILE] COMMAND...");
  return output;
}

}  // namespace

int profile_command(const Home& home, Words words) {
  const fs::path output = take_output(words);
  require_own_runtime(home, words);
  if (!find_program(words.front())) throw Error("Could not find the program '" + words.front() + "'");
  // A long run must not end in this error.
  if (fs::is_directory(output) ||
      access((is_present(output) ? output : fs::absolute(output).parent_path()).c_str(), W_OK) != 0) {
    throw Error("Could not write '" + output.string() + "'; name another file with -o");
  }
  const TemporaryFolder folder;
  const fs::path log = fs::absolute(folder.path() / "log");
  write_file(log, "");
  setenv(profile::log_variable, log.c_str(), 1);
  setenv(profile::nvtx_variable, (home.private_folder() / "libcuferry-nvtx.so").c_str(), 1);
  const int status = run_in_foreground(words);

  const Recording recording = read_recording(log);
  save_timeline(recording, output);
  const std::string tables = summarise(recording);
  std::string text = tables.empty()
                         ? "cuferry: no kernel or copy was recorded. Was the program built with this toolkit?\n"
                         : "\n" + tables;
  if (WIFSIGNALED(status))
    text += std::string("cuferry: the command was ended by a signal: ") + strsignal(WTERMSIG(status)) + "\n";
  print(text + "cuferry: the timeline is in " + output.string() + ", which https://ui.perfetto.dev opens\n");
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace cuferry::driver
