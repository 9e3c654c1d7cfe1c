#include "driver/remote/client.hpp"

#include <set>

#include "driver/parse/quoting.hpp"
#include "driver/remote/job.hpp"
#include "driver/run/process.hpp"
#include "driver/steps/make_rule.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

/// These mean the processor, or a file other than a header, of this machine.
bool must_stay_here(const std::string& word) {
  return word.ends_with("=native") || word.starts_with("@") || word.find("list=") != std::string::npos ||
         word.starts_with("-coverage-");
}

/// clang ignores an -I that is also a system folder. A worker cannot tell that two paths led to one folder here.
Words without_repeated_system_folders(const Words& command) {
  std::set<fs::path> system_folders;
  for (std::size_t i = 1; i < command.size(); ++i) {
    if (command[i - 1].ends_with("-isystem") && is_present(command[i]))
      system_folders.insert(fs::canonical(command[i]));
  }
  Words kept;
  for (const std::string& word : command) {
    const bool is_folder = !kept.empty() && kept.back() == "-I" && is_present(word);
    is_folder&& system_folders.contains(fs::canonical(word)) ? kept.pop_back() : kept.push_back(word);
  }
  return kept;
}

/// Empty unless clang's driver would run exactly one command.
Words front_end_command(const Words& command) {
  Words lines = split(capture(command + Words{"-###"}, ProcessGroup::ours).errors, '\n');
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with(" \""); });
  if (lines.size() != 1) return {};
  Words words = split_shell_command(lines.front());
  words.front() = command.front();
  return without_repeated_system_folders(words);
}

}  // namespace

Words configured_launcher() {
  Words launcher = split_shell_command(environment("CUFERRY_LAUNCHER"));
  if (!launcher.empty() && !find_program(launcher.front())) {
    throw Error("CUFERRY_LAUNCHER names '" + launcher.front() + "', which is not a program here");
  }
  return launcher;
}

bool run_through_launcher(const Words& launcher, const PassCommand& pass, const Home& home,
                          std::string& fallback_reason) {
  if (std::ranges::any_of(pass.flags + pass.action, must_stay_here)) return false;
  const TemporaryFolder scratch;
  const Words command = Words{pass.compiler} + pass.flags + pass.action;
  const auto scan = [&](const std::string& flag, const std::string& rule) {
    return capture(command + Words{flag, "-MF", rule}, ProcessGroup::ours).succeeded;
  };
  const std::string rule = scratch.path() / "all.d";
  if (!scan("-M", rule)) return false;
  if (pass.rule_flag == "-MD") write_file(pass.rule_file, read_file(rule));
  if (pass.rule_flag == "-MMD" && !scan("-MM", pass.rule_file)) return false;

  Job job{.command = front_end_command(command + Words{"-o", "-"}), .working_folder = fs::current_path()};
  if (job.command.empty()) return false;
  job.software = software_digest(job.command, home.private_folder());
  for (const std::string& file : files_in_rule(read_file(rule))) {
    job.contents[job.files[file] = fs::canonical(file)] = read_file(file);
  }
  // A launcher sends a file with this suffix as it is.
  const std::string packed = scratch.path() / "pass.ii";
  const std::string result = scratch.path() / "pass.o";
  write_file(packed, job.pack());
  const Captured sent =
      capture(launcher + Words{home.prefix / "bin/cuferry-worker", "-c", packed, "-o", result}, ProcessGroup::ours);
  if (!sent.succeeded || !is_present(result)) {
    fallback_reason = sent.errors.empty() ? "It gave no reason.\n" : sent.errors;
    return false;
  }
  write_file(pass.output, read_file(result));
  print(sent.output);
  print_error(sent.errors);
  return true;
}

}  // namespace cuferry::driver
