#include "driver/toolkit/macro_probe.hpp"

#include "driver/cache/answers.hpp"
#include "driver/run/process.hpp"
#include "driver/support/checksum.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

std::string ask(const Words& command) {
  const Captured answer = capture(command + Words{"-nostdinc", "-w", "-dM", "-E", "/dev/null"}, ProcessGroup::ours);
  if (answer.succeeded) return answer.output;
  print_error(answer.errors);
  throw Error("'" + command.front() + "' failed when asked for its predefined macros");
}

std::string ask_once(const Words& command, const Words& circumstances) {
  const fs::path program = fs::weakly_canonical(find_program(command.front()).value_or(""));
  return remembered_answer(command + circumstances + Words{program, tool_identity(program)},
                           [&] { return ask(command); });
}

}  // namespace

MacroListings list_predefined_macros(const Context& context, const Translation& translation) {
  // Without a -std, clang reads C++17, whichever standard the host compiler would.
  Words host = Words{context.host_compiler, "-x", "c++", "-std=gnu++17"} + flags_that_set_macros(translation["c++"]);
  // The code is compiled without these, so no macro may announce them.
  std::erase_if(host, [&](const std::string& word) { return contains(context.unknown_host_flags, word); });
  // Machines with different processors may share a home folder.
  const bool is_native = std::ranges::any_of(host, [](const std::string& word) { return word.ends_with("=native"); });
  // The program may be a wrapper, which stays the same when the compiler behind it changes.
  const Words installation{context.gcc_folder, tool_identity(context.gcc_folder + "/crtbegin.o")};
  const std::string listing = is_native ? ask(host) : ask_once(host, installation);
  const auto of_pass = [&](const std::string& side) {
    // The folder has no CUDA installation, whose search takes time.
    const Words command{context.compiler,       "-x",         "cuda",       "--cuda-" + side + "-only",
                        "--offload-arch=sm_75", "-nocudainc", "-nocudalib", "--cuda-path=/dev/null"};
    return ask_once(command + context.cross_flags() + flags_that_set_macros(translation[side + "-pass"]),
                    {checksum(listing)});
  };
  return {listing, of_pass("host"), of_pass("device")};
}

}  // namespace cuferry::driver
