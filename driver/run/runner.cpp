#include "driver/run/runner.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <chrono>
#include <cstring>
#include <memory>
#include <set>

#include "driver/run/diagnostics.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {
namespace {

using Clock = std::chrono::steady_clock;

std::optional<fs::file_time_type> time_written(const std::string& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return std::nullopt;
  return fs::last_write_time(path, absent);
}

class Runner {
 public:
  Runner(const Plan& plan, const RunOptions& options)
      : steps_(plan.steps), options_(options), waits_(steps_.size()), followers_(steps_.size()) {
    for (StepId id = 0; id < steps_.size(); ++id) {
      waits_[id] = steps_[id].after.size();
      for (const StepId earlier : steps_[id].after) followers_[earlier].push_back(id);
      if (waits_[id] == 0) ready_.insert(id);
    }
    // A step's own children become ours when it dies, so we can wait until they are gone too.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  ~Runner() {
    for (const auto& [group, job] : running_) stop_group(group);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    if (succeeded_) return;
    for (const auto& [path, time_before] : outputs_) {
      std::error_code ignored;
      if (const auto time = time_written(path); time && time != time_before) fs::remove(path, ignored);
    }
  }

  int run(const HeldSignals& signals) {
    while (!ready_.empty() || !running_.empty()) {
      while (!ready_.empty() && running_.size() < options_.jobs) start(ready_.extract(ready_.begin()).value());
      if (!signals.wait_for_child()) return 1;
      int status = 0;
      for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (!running_.contains(child)) continue;
        if (const int failure = advance(running_.at(child), status)) return failure;
        running_.erase(child);
      }
    }
    write_times();
    succeeded_ = true;
    return 0;
  }

 private:
  struct Job {
    StepId id;
    std::unique_ptr<OutputBuffer> errors;
    Clock::time_point started = Clock::now();
    /// While the step's recovery runs: how the step ended, and what the recovery prints.
    int failed_status = 0;
    std::unique_ptr<OutputBuffer> new_flags;
    bool is_repeated = false;
  };

  void start(StepId id) {
    const Step& step = steps_[id];
    if (options_.verbose) print_command(step.command);
    for (const std::string& path : step.outputs) outputs_.try_emplace(path, time_written(path));
    const bool holds_errors =
        step.is_pass || step.may_fail || !step.hints.empty() || !step.recovery.empty() || options_.explain;
    Job job{id, holds_errors ? std::make_unique<OutputBuffer>() : nullptr};
    const pid_t child = start_process(step.shortcut.empty() ? step.command : step.shortcut, nullptr, job.errors.get());
    running_.emplace(child, std::move(job));
  }

  /// Takes a step through its recovery, if it has one and needs it. Returns as `finish` does.
  int advance(Job& job, int status) {
    const Step& step = steps_[job.id];
    const bool may_recover = !step.recovery.empty() && !job.is_repeated && WIFEXITED(status);
    if (job.new_flags && status != 0) return finish(job, job.failed_status);
    if (!job.new_flags && (status == 0 || !may_recover)) return finish(job, status);
    const Words command = job.new_flags ? step.command + split(job.new_flags->text(), '\n') : step.recovery;
    if (options_.verbose) print_command(command);
    job.is_repeated = job.new_flags != nullptr;
    job.failed_status = status;
    job.new_flags = job.is_repeated ? nullptr : std::make_unique<OutputBuffer>();
    if (job.is_repeated) job.errors = std::make_unique<OutputBuffer>();
    const pid_t child = start_process(command, job.new_flags.get(), job.is_repeated ? job.errors.get() : nullptr);
    running_.emplace(child, std::move(job));
    return 0;
  }

  /// Returns nvcc's exit status if the step failed, else 0.
  int finish(const Job& job, int status) {
    const Step& step = steps_[job.id];
    if (step.may_fail) status = 0;
    const std::string errors = job.errors && !step.may_fail ? job.errors->text() : "";
    const std::string hints = status != 0 ? hints_for(errors, step.hints) : "";
    const std::string shown = status != 0 && hints.empty() && options_.explain ? options_.explain(errors) : errors;
    print_error(step.is_pass || !step.hints.empty() ? diagnostics_.unseen(shown) : shown);
    if (WIFSIGNALED(status)) {
      print_error("nvcc error   : '" + step.command.front() + "' (" + step.name + ") died of signal " +
                  std::to_string(WTERMSIG(status)) + ", " + strsignal(WTERMSIG(status)) + "\n");
      return 1;
    }
    if (status != 0) {
      print_error(hints);
      if (step.is_pass && failed_before_parsing(errors)) return 1;
      return step.failure_status != 0 ? step.failure_status : WEXITSTATUS(status);
    }
    const std::chrono::duration<double, std::milli> taken = Clock::now() - job.started;
    times_ += step.name + ", " + fs::path(step.command.front()).filename().string() + ", " +
              std::to_string(taken.count()) + ", ms\n";
    for (const StepId follower : followers_[job.id]) {
      if (--waits_[follower] == 0) ready_.insert(follower);
    }
    return 0;
  }

  /// Their temporary files are in our folder, so they need no chance to clean up.
  static void stop_group(pid_t group) {
    kill(-group, SIGKILL);
    while (waitpid(-group, nullptr, 0) > 0) {
    }
  }

  void write_times() const {
    const std::string& file = options_.times_file;
    if (file.empty()) return;
    const bool has_heading = file != "-" && is_present(file) && !fs::is_empty(file);
    write_file(file, (has_heading ? "" : "phase name, tool, metric, unit\n") + times_, Writing::append);
  }

  const std::vector<Step>& steps_;
  const RunOptions& options_;
  std::vector<std::size_t> waits_;
  std::vector<StepIds> followers_;
  std::set<StepId> ready_;
  std::map<pid_t, Job> running_;
  /// The started steps' outputs, with when each was written before.
  std::map<std::string, std::optional<fs::file_time_type>> outputs_;
  DiagnosticFilter diagnostics_;
  std::string times_;
  bool succeeded_ = false;
};

}  // namespace

int run_plan(const Plan& plan, const RunOptions& options, const HeldSignals& signals) {
  return Runner(plan, options).run(signals);
}

void print_command(const Words& command) { print_error("#$ " + display(command) + "\n"); }

}  // namespace cuferry::driver
