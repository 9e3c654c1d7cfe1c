// cuferry's entry point: picks the command, and turns an error into a message and a status.
#include <csignal>

#include "driver/commands/commands.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

struct Command {
  std::string_view name;
  int (*run)(const Home&, Words);
  /// Empty for the commands that only toolkits and plans use.
  std::string_view usage;
};

constexpr Command commands[] = {
    {"targets", targets_command,
     "targets [--json] [TARGET...]   each target: usable here or not, and how far it is verified"},
    {"doctor", doctor_command,
     "doctor [--json] [TARGET]       check the chosen target end to end; also --full, and -o FILE"},
    {"explain", explain_command, "explain [--json] NVCC-ARGS...  what each argument becomes, and the commands"},
    {"options", options_command, "options                        nvcc's options, and the targets that refuse each"},
    {"check", check_command,
     "check [--json] PATH...         porting hazards in source and build files; also --target=NAME"},
    {"run", run_command,
     "run COMMAND...                 run a command for which /usr/local/cuda is the chosen toolkit"},
    {"profile", profile_command, "profile [-o FILE] COMMAND...   time for each kernel and copy, and a timeline"},
    {"compile-commands", compile_commands_command,
     "compile-commands [-o FILE] DIR DIR's compile_commands.json, rewritten for clangd"},
    {"env", env_command, "env [TARGET[:ARCH,...]]        print the shell commands that env.sh evaluates"},
    {"--version", version_command,
     "--version                      its version, and those of the compilers that it finds"},
    {"nvcc", nvcc_command, ""},
    {"bin2c", bin2c_command, ""},
    {"nvidia-smi", nvidia_smi_command, ""},
    {"__nvcc_device_query", device_query_command, ""},
    {"step", step_command, ""},
};

std::string usage() {
  std::string text =
      "cuferry builds CUDA projects, unmodified, for other hardware: `source env.sh`, then make or cmake.\n\n";
  for (const Command& command : commands) {
    if (!command.usage.empty()) text.append("  cuferry ").append(command.usage) += '\n';
  }
  return text;
}

int dispatch(const std::string& name, const Words& words) {
  const auto* command = std::ranges::find(commands, name, &Command::name);
  const bool is_known = command != std::end(commands);
  if (name == "--help" || name == "-h" || name == "help" || (is_known && words == Words{"--help"})) {
    print(usage());
  } else if (is_known) {
    return command->run(Home::of_this_program(), words);
  } else {
    Words names;
    for (const Command& known : commands) names.emplace_back(known.name);
    throw Error((name.empty() ? "No command was given" : "Unknown command '" + name + "'" + suggestion(name, names)) +
                "\n" + usage());
  }
  return 0;
}

}  // namespace
}  // namespace cuferry::driver

int main(int count, char** arguments) {
  using namespace cuferry::driver;
  // If the caller ignored this signal, our children's exit statuses would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  const std::string name = count > 1 ? arguments[1] : "";
  try {
    return dispatch(name, Words(arguments + std::min(count, 2), arguments + count));
  } catch (const std::exception& error) {
    const std::string tool = name == "step" ? "nvcc" : name;
    print_error((tool == "nvcc" || tool == "bin2c" ? tool + " fatal   : " : "cuferry: ") + error.what() + "\n");
    return 1;
  }
}
