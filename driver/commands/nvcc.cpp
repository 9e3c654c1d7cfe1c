// nvcc: parse, plan, run.
#include <unistd.h>

#include <cstdlib>
#include <list>
#include <thread>

#include "driver/cache/store.hpp"
#include "driver/commands/commands.hpp"
#include "driver/commands/nvcc_texts.hpp"
#include "driver/parse/parser.hpp"
#include "driver/plan/planner.hpp"
#include "driver/run/runner.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/absence.hpp"
#include "driver/toolkit/native_probe.hpp"
#include "driver/toolkit/standard.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {
namespace {

/// Set for every step, so that a step which turns out to be this nvcc stops at once.
constexpr const char* recursion_guard = "CUFERRY_INSIDE_NVCC";

/// Sets a variable for the steps, and gives the program of -run the user's own again.
class StepVariable {
 public:
  StepVariable(const char* name, const std::string& value) : name_(name), before_(environment(name)) { set(value); }
  StepVariable(const StepVariable&) = delete;
  StepVariable& operator=(const StepVariable&) = delete;
  ~StepVariable() { set(before_); }

 private:
  void set(const std::string& value) const { value.empty() ? unsetenv(name_) : setenv(name_, value.c_str(), 1); }

  const char* name_;
  std::string before_;
};

std::optional<std::string> requested_text(const Invocation& invocation, const Toolkit& toolkit) {
  if (invocation.has("version")) return version_text(toolkit);
  if (invocation.has("help")) return help_text();
  std::string lists;
  if (invocation.has("list-gpu-arch")) lists += architecture_list(toolkit, "compute_");
  if (invocation.has("list-gpu-code")) lists += architecture_list(toolkit, "sm_");
  return lists.empty() ? std::nullopt : std::optional(lists);
}

std::size_t job_count(const Invocation& invocation) {
  const std::size_t processors = std::max(1U, std::thread::hardware_concurrency());
  // Make may already be running one nvcc a processor, and each pass takes hundreds of megabytes.
  if (!invocation.has("threads")) return std::min<std::size_t>(processors, 4);
  const std::size_t asked = std::stoul(invocation.value("threads"));
  return asked == 0 ? processors : asked;
}

fs::path scratch_parent(const Invocation& invocation) {
  if (!invocation.has("objdir-as-tempdir")) return TemporaryFolder::default_parent();
  return fs::absolute(invocation.value("output-file", fs::path(invocation.value("output-directory", ".")) / "a.o"))
      .parent_path();
}

void check_outputs(const Plan& plan, const Invocation& invocation) {
  for (const Step& step : plan.steps) {
    for (const std::string& output : step.outputs) {
      std::error_code absent;
      const auto is_output = [&](const std::string& input) { return fs::equivalent(input, output, absent); };
      if (fs::is_regular_file(output, absent) && std::ranges::any_of(invocation.inputs, is_output)) {
        throw Error("The output file '" + output + "' is also an input");
      }
    }
  }
}

/// sccache runs what --dryrun prints, caching each command by one pass's text and leaving out those that it does not
/// know.
void refuse_sccache() {
  const std::string caller = "/proc/" + std::to_string(getppid()) + "/comm";
  if (is_present(caller) && read_file(caller) == "sccache\n") {
    throw Error("sccache would give stale or missing objects with cuferry. For CUDA files use ccache, or no launcher.");
  }
}

Plan plan_in(const fs::path& scratch, const Invocation& invocation, Context& context) {
  context.intermediate_folder = invocation.has("keep") ? fs::path(invocation.value("keep-dir", ".")) : scratch;
  Plan plan = make_plan(invocation, context);
  for (const std::string& warning : plan.warnings) print_error("nvcc warning : " + warning + "\n");
  check_outputs(plan, invocation);
  return plan;
}

/// Returns the exit status, and leaves the program of -run in `program`.
int build(const Home& home, const Toolkit& toolkit, Invocation invocation, Words& program) {
  const StepVariable guard(recursion_guard, "1");
  // They are in the invocation already, and a vendor's nvcc would add them again.
  const StepVariable prepended("NVCC_PREPEND_FLAGS", "");
  const StepVariable appended("NVCC_APPEND_FLAGS", "");
  // A compiler's heap only grows, and in huge pages it costs far fewer faults. The user's own settings come last and
  // win.
  const StepVariable heap("GLIBC_TUNABLES",
                          "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:" + environment("GLIBC_TUNABLES"));
  Context context = survey(home, toolkit, invocation);
  std::list<StepVariable> settings;
  for (const auto& [name, value] : context.toolchain.jobs.environment) {
    settings.emplace_back(name.c_str(), expand(value, context.variables));
  }
  adopt_needed_standard(invocation, context);
  answer_native_probe(invocation, context);

  if (invocation.has("dryrun") || invocation.has("clean-targets")) {
    const Plan plan = plan_in(scratch_parent(invocation) / "cuferry-XXXXXX", invocation, context);
    for (const Step& step : plan.steps) {
      if (invocation.has("dryrun")) print_command(step.command);
      for (const std::string& output : step.outputs) {
        if (!invocation.has("dryrun") && fs::is_regular_file(output)) fs::remove(output);
      }
    }
    if (!plan.program.empty() && invocation.has("dryrun")) print_command(plan.program);
    return 0;
  }

  const HeldSignals signals;
  const TemporaryFolder scratch(scratch_parent(invocation));
  const StepVariable temporary_folder("TMPDIR", scratch.path());
  const Plan plan = plan_in(scratch.path(), invocation, context);
  if (!fs::is_directory(context.intermediate_folder)) {
    throw Error("The folder '" + context.intermediate_folder.string() + "' of --keep-dir does not exist");
  }
  program = plan.program;
  RunOptions options{job_count(invocation), invocation.has("verbose"), invocation.value("time")};
  // What NVIDIA's own toolkit lacks has only to be installed.
  if (!context.toolchain.takes_cuda_architectures()) {
    options.explain = [&](const std::string& errors) { return explain_absence(errors, context); };
  }
  return run_plan(plan, options, signals);
}

}  // namespace

int nvcc_command(const Home& home, Words words) {
  if (words.empty()) throw Error("Run a toolkit's bin/nvcc instead; `source env.sh` puts one in PATH");
  if (!environment(recursion_guard).empty()) {
    throw Error(
        "cuferry's nvcc was called by one of its own steps. Give -ccbin, and the toolchain file, a real compiler.");
  }
  const Toolkit toolkit = Toolkit::load(words.front());
  words.erase(words.begin());
  const Invocation invocation = parse(with_environment_flags(words));
  if (const auto text = requested_text(invocation, toolkit)) {
    print(*text);
    return 0;
  }
  if (invocation.has("dryrun")) refuse_sccache();
  // CMake asks for these with an input that it knows will be refused.
  if (invocation.has("verbose") || invocation.has("dryrun")) print_error(settings_text(toolkit));
  // A step would take a mistake in this setting for a cache that cannot be had.
  cache_size_limit();
  Words program;
  const int status = build(home, toolkit, invocation, program);
  if (status == 0 && !program.empty()) become(program);
  return status;
}

}  // namespace cuferry::driver
