// cuferry step pass: one of clang's passes, by the quickest way that gives the plain command's result.
#include "driver/cache/precompiled_pass.hpp"
#include "driver/commands/commands.hpp"
#include "driver/remote/client.hpp"
#include "driver/run/process.hpp"

namespace cuferry::driver {

int run_pass(const Home& home, const PassCommand& pass) {
  const Words launcher = configured_launcher();
  std::string fallback_reason;
  if (!launcher.empty() && run_through_launcher(launcher, pass, home, fallback_reason)) return 0;
  if (fallback_reason.empty()) {
    if (run_with_precompiled_prelude(pass, home.private_folder() / "empty.cu")) return 0;
    become(pass.words());
  }
  // If it fails here as well, the launcher is not to blame.
  const Captured local = capture(pass.words(), ProcessGroup::ours);
  if (!local.succeeded) become(pass.words());
  print(local.output);
  print_error("nvcc warning : '" + launcher.front() + "' failed, so this machine compiled. " + fallback_reason +
              local.errors);
  return 0;
}

}  // namespace cuferry::driver
