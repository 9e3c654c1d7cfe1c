// cuferry env: the shell commands that env.sh evaluates.
#include "driver/commands/commands.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/environment.hpp"
#include "driver/toolkit/maker.hpp"

namespace cuferry::driver {

int env_command(const Home& home, Words words) {
  if (words.size() > 1) throw Error("usage: cuferry env [TARGET[:ARCH[,ARCH...]]]");
  const Toolkit toolkit = provide_toolkit(home, words.empty() ? "" : words.front());
  if (contains(toolkit.root.string(), ':')) {
    throw Error("PATH cannot hold '" + toolkit.root.string() + "', which has a colon; move cuferry to another folder");
  }
  std::string script;
  for (const auto& [name, value] : toolkit_environment(toolkit)) {
    script += value.empty() ? "unset " + name + "\n" : "export " + name + "=" + quote(value) + "\n";
  }
  const std::string architectures = toolkit.architectures.empty() ? "" : ":" + join(toolkit.architectures, ",");
  script += display(
      {"printf", "%s\\n", "cuferry: target " + toolkit.target + architectures + ", toolkit " + toolkit.root.string()});
  print(script + "\n");
  return 0;
}

}  // namespace cuferry::driver
