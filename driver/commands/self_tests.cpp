#include "driver/commands/self_tests.hpp"

#include <sys/wait.h>

#include <algorithm>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

constexpr int seconds_to_build = 900;
constexpr int seconds_to_run = 60;
/// The exit statuses of `timeout`, and of a program whose library is not installed.
constexpr int timed_out = 124;
constexpr int unavailable = 77;

/// A compiler may print megabytes, and the first error is the one that tells.
std::string abridged(const std::string& text) {
  constexpr std::size_t most_lines = 30;
  Words lines = split(text, '\n');
  if (lines.size() > most_lines) {
    lines.resize(most_lines);
    lines.emplace_back("...");
  }
  return join(lines, "\n");
}

bool lacks_a_library(const std::string& errors) {
  return std::ranges::any_of(Words{"cannot find -l", "unable to find library", "file not found", "No such file"},
                             [&](const std::string& words) { return errors.find(words) != std::string::npos; });
}

}  // namespace

Words SelfTests::names(const fs::path& folder) {
  Words found;
  for (const fs::path& file : folder_entries(folder)) {
    if (file.extension() == ".cu" && read_file(file).starts_with("// nvcc:")) found.push_back(file.stem());
  }
  for (const std::string risky : {"warps", "calls"}) {
    if (std::erase(found, risky) > 0) found.push_back(risky);
  }
  return found;
}

SelfTests::Outcome SelfTests::run_for(int seconds, const Words& command) const {
  const OutputBuffer output;
  // The linker's messages are read below, and by whoever gets the report.
  const Words limited{"env", "LC_ALL=C", "timeout", "--kill-after=5", std::to_string(seconds)};
  const pid_t child = start_process(limited + command, &output, &output);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (signals_.wait_for_child()) continue;
    kill(child, SIGTERM);
    waitpid(child, nullptr, 0);
    throw Error("Interrupted");
  }
  constexpr int by_signal = 128;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : by_signal + WTERMSIG(status), output.text()};
}

Check SelfTests::run(const std::string& name, bool has_device) const {
  const fs::path source = folder_ / (name + ".cu");
  const Words lines = split(read_file(source), '\n');
  const std::string program = scratch_.path() / name;
  Words command{nvcc_, "-O2", "--extended-lambda", source, "-o", program};
  for (const std::string& word : split(lines.at(0).substr(lines.at(0).find(':') + 1), ' ')) {
    command.push_back(word.starts_with('-') ? word : (folder_ / word).string());
  }
  const std::string again = "`cuferry doctor --full=" + name + "`";
  const std::string absent = "Only projects that use this library need it. Install it, and run " + again + ".";
  const std::string wrong = "Do not rely on this feature here, and send the report. " + again + " repeats the test.";
  const Outcome built = run_for(seconds_to_build, command);
  if (built.status != 0) {
    const bool is_optional = lacks_a_library(built.text);
    return {name, is_optional ? "warning" : "failed", "it does not build: " + abridged(built.text),
            is_optional ? absent : wrong};
  }
  if (!has_device) return {name, "skipped", "it builds", "Run this where the device is."};
  const Outcome ran = run_for(seconds_to_run, {program});
  if (ran.status == 0 && ran.text.ends_with("PASSED\n")) return {name, "ok", lines.at(1).substr(3)};
  if (ran.status == unavailable) return {name, "warning", abridged(ran.text), absent};
  const std::string end = ran.status == timed_out ? "it did not end in " + std::to_string(seconds_to_run) + " seconds"
                                                  : "it ended with status " + std::to_string(ran.status);
  return {name, "failed", end + ":\n" + abridged(ran.text), wrong};
}

}  // namespace cuferry::driver
