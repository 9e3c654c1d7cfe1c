#include "driver/run/process.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

// Later versions of Boost have this interface only under v1.
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
namespace process = boost::process;
#endif

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

fs::path require_program(const std::string& name) {
  const std::optional<fs::path> program = find_program(name);
  if (!program) throw Error("Could not find the program '" + name + "'; `cuferry doctor` says what to install");
  return *program;
}

}  // namespace

OutputBuffer::OutputBuffer() : file_(memfd_create("output", MFD_CLOEXEC)) {
  if (descriptor() < 0) throw Error(std::string("Could not make a buffer for a process: ") + std::strerror(errno));
}

pid_t start_process(const Words& command, const OutputBuffer* output, const OutputBuffer* errors, ProcessGroup group) {
  const auto prepare = [&](auto&) {
    if (group == ProcessGroup::own) setpgid(0, 0);
    // SIGKILL gives the driver no chance to stop its steps.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // Outside the terminal's own group, a read from it would stop the process for good; now it fails.
    std::signal(SIGTTIN, SIG_IGN);
    std::signal(SIGTTOU, SIG_IGN);
    if (output) dup2(output->descriptor(), STDOUT_FILENO);
    if (errors) dup2(errors->descriptor(), STDERR_FILENO);
  };
  std::error_code failure;
  process::child child(process::exe = require_program(command.front()).string(),
                       process::args = Words(command.begin() + 1, command.end()),
                       process::extend::on_exec_setup = prepare, failure);
  if (failure) throw Error("Could not start '" + command.front() + "': " + failure.message());
  child.detach();
  return child.id();
}

Captured capture(const Words& command, ProcessGroup group) {
  const OutputBuffer output;
  const OutputBuffer errors;
  int status = -1;
  try {
    waitpid(start_process(command, &output, &errors, group), &status, 0);
  } catch (const Error& error) {
    return {.errors = error.what()};
  }
  return {status == 0, output.text(), errors.text()};
}

void become(const Words& command) {
  Words words = command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  throw Error("Could not run '" + command.front() + "': " + std::strerror(errno));
}

HeldSignals::HeldSignals() {
  sigemptyset(&held_);
  sigaddset(&held_, SIGCHLD);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    // As under nohup.
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  sigprocmask(SIG_BLOCK, &held_, &before_);
}

HeldSignals::~HeldSignals() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

bool HeldSignals::wait_for_child() const {
  const int signal = sigwaitinfo(&held_, nullptr);
  if (signal == SIGCHLD || signal < 0) return true;
  // Pending again, it ends the process when the destructor lets it through.
  raise(signal);
  return false;
}

}  // namespace cuferry::driver
