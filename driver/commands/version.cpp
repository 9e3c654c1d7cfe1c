// cuferry --version: its own, and those of what it finds here.
#include "driver/commands/commands.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"

namespace cuferry::driver {
namespace {

std::string version_line(const std::string& program) {
  const Words lines = split(capture({program, "--version"}).output, '\n');
  const auto has_version = [](const std::string& line) {
    const auto is_number_and_dot = [](char a, char b) { return a >= '0' && a <= '9' && b == '.'; };
    return std::ranges::adjacent_find(line, is_number_and_dot) != line.end();
  };
  const auto found = std::ranges::find_if(lines, has_version);
  return found == lines.end() ? "no version is given" : *found;
}

std::string cccl_version(const Home& home) {
  const fs::path header = home.private_folder() / "include/cuda/std/__cccl/version.h";
  if (!is_present(header)) return "absent";
  const std::string text = read_file(header);
  constexpr std::string_view definition = "#define CCCL_VERSION ";
  const int number = std::stoi(text.substr(text.find(definition) + definition.size()));
  return join({std::to_string(number / 1000000), std::to_string(number / 1000 % 1000), std::to_string(number % 1000)},
              ".");
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): every command has this signature.
int version_command(const Home& home, Words words) {
  if (!words.empty()) throw Error("usage: cuferry --version");
  print("cuferry " CUFERRY_VERSION "\n");
  Words compilers;
  if (const auto host = find_program("g++")) compilers.push_back(*host);
  const Catalog catalog = home.catalog(Catalog::user_folders());
  for (const std::string& name : catalog.names("toolchains")) {
    try {
      const Toolchain toolchain = Toolchain::load(catalog, name);
      add_once(compilers,
               find_compiler(toolchain, placeholder_values(home, describe_toolkit(home, toolchain), toolchain)));
    } catch (const Error&) {
      continue;  // `cuferry targets` says why.
    }
  }
  for (const std::string& compiler : compilers) print(compiler + ": " + version_line(compiler) + "\n");
  print("Thrust, CUB and libcu++: " + cccl_version(home) + "\n");
  return 0;
}

}  // namespace cuferry::driver
