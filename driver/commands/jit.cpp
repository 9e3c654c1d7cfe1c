// `cuferry step jit TOOLKIT`: the compiler behind NVRTC, libNVVM, nvJitLink and the driver API. It reads one message of
// abi/jit_messages.hpp, and writes another. It is a process of its own because clang's plugin exits, and the back ends
// set LLVM's global options.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "driver/cache/results.hpp"
#include "driver/cache/store.hpp"
#include "driver/commands/commands.hpp"
#include "driver/jit/job.hpp"
#include "driver/run/runner.hpp"
#include "driver/support/checksum.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/survey.hpp"

namespace cuferry::driver {
namespace {

/// Changes with any program or setting that takes part. To read them all would take longer than a cached answer may.
std::string compiler_state(const Home& home, const Toolkit& toolkit) {
  std::vector<fs::path> files = folder_entries(home.private_folder());
  files.insert(files.end(), {home.program(), llvm_folder() / "clang++", llvm_folder() / "ld.lld",
                             llvm_folder() / "../lib/libLLVM.so"});
  for (const fs::path folder : toolkit.user_folders + Words{home.data_folder()}) {
    for (const char* kind : {"toolchains", "flagmaps"})
      std::ranges::copy(folder_entries(folder / kind), back_inserter(files));
  }
  Words state = Words{toolkit.root, toolkit.manifest()} + environment_of_compilation();
  for (const fs::path& file : files) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    append(state, {file, std::to_string(status.st_size), std::to_string(status.st_ctim.tv_sec),
                   std::to_string(status.st_ctim.tv_nsec)});
  }
  if (contains(toolkit.architectures, "native")) state.push_back(meaning_of_native());
  return checksum(state);
}

int run_into_log(const Plan& plan, const RunOptions& options, const HeldSignals& signals, std::string& log) {
  const OutputBuffer printed;
  const Descriptor errors(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  dup2(printed.descriptor(), STDERR_FILENO);
  const int status = run_plan(plan, options, signals);
  dup2(errors.number(), STDERR_FILENO);
  log += printed.text();
  return status;
}

/// The encoded reply.
std::string answer_request(const Home& home, const Toolkit& toolkit, const std::string& encoded) {
  const std::optional<jit::Message> request = jit::Message::decode(encoded);
  if (!request) throw Error("The program's runtime is newer than this cuferry; choose the toolkit that built it");
  const bool is_program = (*request)["action"] == "compile";
  const auto refusal = [](const Error& error) {
    return jit::reply_of(jit::outcome::bad_option, std::string(error.what()) + "\n").encode();
  };
  NvrtcOptions options;
  try {
    if (is_program) options = parse_nvrtc_options(request->all("option"));
  } catch (const Error& error) {
    return refusal(error);
  }
  const Invocation& call = options.invocation;
  // Only debug information names the working folder. Relative paths are among the observations.
  const bool names_folder = call.has("device-debug") || call.has("generate-line-info");
  const std::string key =
      checksum(Words{checksum(encoded), compiler_state(home, toolkit), names_folder ? fs::current_path() : ""});
  const bool uses_cache =
      options.uses_cache && (*request)["no-cache"].empty() && environment("CUDA_CACHE_DISABLE") != "1";
  if (auto stored = uses_cache ? find_result(key) : std::nullopt) return *stored;

  const auto start = std::chrono::system_clock::now();
  const HeldSignals signals;
  const TemporaryFolder scratch;
  setenv("TMPDIR", scratch.path().c_str(), 1);
  const RunOptions how{.jobs = 4, .times_file = call.value("time") == "-" ? "" : call.value("time")};
  JitJob job{*request, key, survey_target(home, toolkit),
             [&](const Plan& plan, std::string& log) { return run_into_log(plan, how, signals, log); }};
  const bool is_ours = job.context.toolchain.route == Toolchain::Route::lowering;
  if (!is_ours && !is_program) throw Error("Target " + toolkit.target + " links nothing at run time");
  job.context.intermediate_folder = scratch.path();
  // No header of the host compiler's is read.
  job.context.variables["gcc"] = "/dev/null";
  try {
    const JitResult result = !is_ours                         ? compile_for_vendor(job, options)
                             : is_program                     ? compile_program(job, options)
                             : (*request)["action"] == "nvvm" ? compile_nvvm_program(job)
                                                              : link_modules(job);
    std::string reply = result.reply.encode();
    // Nothing observes what a vendor's compiler reads.
    if (uses_cache && is_ours && result.reply["outcome"] == jit::outcome::done)
      keep_result(key, reply, result.observations, start);
    return reply;
  } catch (const OptionError& error) {
    return refusal(error);
  }
}

}  // namespace

void serve_jit_request(const Home& home, const std::string& toolkit_root) {
  // Nothing outlives the program that asked, and nothing of the program's is kept open.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  closefrom(STDERR_FILENO + 1);
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) unsetenv(name);
  std::string reply;
  try {
    reply = answer_request(home, Toolkit::load(toolkit_root), read_file("-"));
  } catch (const std::exception& error) {
    reply = jit::reply_of(jit::outcome::unavailable, std::string(error.what()) + "\n").encode();
  }
  print(reply);
}

}  // namespace cuferry::driver
