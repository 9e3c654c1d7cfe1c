#include "driver/toolkit/survey.hpp"

#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

#include "driver/parse/architecture_request.hpp"
#include "driver/plan/inputs.hpp"
#include "driver/plan/pass_command.hpp"
#include "driver/plan/translation.hpp"
#include "driver/run/process.hpp"
#include "driver/support/error.hpp"
#include "driver/toolkit/discovery.hpp"
#include "driver/toolkit/macro_probe.hpp"

namespace cuferry::driver {
namespace {

/// All of ours count, so that a new one cannot be forgotten, but for those that are known to leave an object as it is.
constexpr const char* own_variables = "CUFERRY_!(TOOLKIT|SAVED_*|CACHE_SIZE|LAUNCHER|CPU_WORKERS|CPU_AVX512)";

/// The C++ driver that goes with a C one: gcc-12 gives g++-12. Only it links the C++ library.
std::string cxx_driver_for(const fs::path& compiler) {
  std::string name = compiler.filename();
  if (name.find("++") != std::string::npos) return compiler;
  for (const auto& [c, cxx] : {std::pair{"gcc", "g++"}, {"clang", "clang++"}, {"cc", "c++"}}) {
    const std::size_t at = name.rfind(c);
    if (at == std::string::npos) continue;
    const fs::path sibling = compiler.parent_path() / name.replace(at, std::strlen(c), cxx);
    return find_program(sibling) ? sibling : compiler;
  }
  return compiler;
}

void choose_host_compiler(Context& context, const Invocation& invocation) {
  std::string chosen = invocation.value("compiler-bindir", environment("NVCC_CCBIN"));
  if (chosen.empty()) chosen = "gcc";
  if (!find_program(chosen) && fs::is_directory(chosen)) chosen = fs::path(chosen) / "gcc";
  if (!find_program(chosen)) {
    throw Error("The host compiler '" + chosen + "' was not found. Install g++, or name another with -ccbin.");
  }
  context.host_compiler = chosen;
  context.host_linker = cxx_driver_for(chosen);
}

std::string gcc_folder(const std::string& host_compiler) {
  // Asking takes as long as all else that the driver does, and a name such as x86_64-linux-gnu-gcc-12 says it all.
  const fs::path program = fs::canonical(*find_program(host_compiler));
  const std::string name = program.filename();
  if (const std::size_t at = std::min(name.find("-gcc-"), name.find("-g++-")); at != std::string::npos) {
    const fs::path named = program.parent_path().parent_path() / "lib/gcc" / name.substr(0, at) / name.substr(at + 5);
    if (is_present(named / "crtbegin.o")) return named;
  }
  const fs::path library = capture({host_compiler, "-print-libgcc-file-name"}).output;
  return is_present(library.parent_path() / "crtbegin.o") ? library.parent_path() : "";
}

/// A cross compiler has its triple at the start of its name, and in the path of its libraries.
std::string host_processor(const Context& context) {
  const std::string name = fs::canonical(*find_program(context.host_compiler)).filename();
  for (const std::string processor : processors) {
    if (name.starts_with(processor + "-") || context.gcc_folder.find("/" + processor + "-") != std::string::npos)
      return processor;
  }
  return own_processor;
}

/// g++ has hundreds of flags that clang lacks, and gains more with each release, so no list would do.
Words flags_unknown_to(const Words& compiler, Words flags) {
  if (flags.empty()) return {};
  std::string errors;
  for (const std::string& line :
       split(capture(compiler + Words{"-###", "-x", "c++", "-c", "/dev/null"} + flags).errors, '\n')) {
    if (line.find("error: ") != std::string::npos) errors += line;
  }
  std::erase_if(flags, [&](const std::string& flag) {
    const std::string name = flag.substr(0, flag.find('=') + 1);
    return errors.find("'" + flag + "'") == std::string::npos &&
           (name.empty() || errors.find("'" + name + "'") == std::string::npos);
  });
  return flags;
}

void learn_host_macros(Context& context, const Invocation& invocation) {
  const Translation translation = translate(invocation, context);
  // Planning has the better message for a refused flag.
  const auto is_refused = [](const Outcome& outcome) { return outcome.mapping->kind == Mapping::Kind::refused; };
  if (std::ranges::any_of(translation.outcomes, is_refused)) return;
  const MacroListings listings = list_predefined_macros(context, translation);
  context.macro_flags = flags_to_match_host(listings);
  context.gcc_version = gcc_version(listings.host_compiler);
}

Words foreign_architectures(const Words& requested, const Catalog& catalog, const Toolchain& own) {
  Words unknown = requested;
  std::erase_if(unknown, [&](const std::string& name) { return !own.own_architecture(name).empty(); });
  Words foreign;
  for (const std::string& target : unknown.empty() ? Words{} : catalog.names("toolchains")) {
    const Toolchain other = Toolchain::load(catalog, target);
    for (const std::string& name : unknown) {
      if (!other.own_architecture(name).empty()) add_once(foreign, name);
    }
  }
  return foreign;
}

bool holds_text(const std::string& path, const std::string& marker) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> block;
  std::string window;
  while (file.read(block.data(), block.size()).gcount() > 0) {
    window.erase(0, window.size() - std::min(window.size(), marker.size())).append(block.data(), file.gcount());
    // A thin archive's members lie elsewhere, so it may hold anything.
    if (window.starts_with("!<thin>\n") || memmem(window.data(), window.size(), marker.data(), marker.size()))
      return true;
  }
  return false;
}

/// The archive that the linker takes for -lNAME, if it takes one from a folder that we know.
std::string static_library(const std::string& name, const Words& folders) {
  for (const fs::path folder : folders) {
    const fs::path archive = folder / (name.starts_with(':') ? name.substr(1) : "lib" + name + ".a");
    if (is_present(archive)) return archive;
  }
  return "";
}

Words relocatable_files(const Context& context, const Invocation& invocation, const std::vector<Input>& inputs) {
  Words files;
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::linkable && !input.path.ends_with(".so")) add_once(files, input.path);
  }
  for (const std::string& file : files) {
    if (invocation.phase() == Phase::device_link && !is_present(file))
      throw Error("Could not open input file '" + file + "'");
  }
  Words folders;
  for (const std::string& folder : invocation.values("library-path"))
    folders.push_back(redirect_cuda_path(folder, context));
  append(folders, Words{context.toolkit.root / "lib64"} + split(environment("LIBRARY_PATH"), ':'));
  for (const std::string& name : invocation.values("library")) {
    // Whether the device runtime takes part is the route's business.
    if (name != "cudadevrt" && name != "cudart_static") add_once(files, static_library(name, folders));
  }
  std::erase_if(
      files, [&](const std::string& file) { return !holds_text(file, context.toolchain.linking.relocatable_marker); });
  return files;
}

void learn_target(Context& context, const std::string& processor) {
  const Toolkit& toolkit = context.toolkit;
  const Catalog catalog = context.home.catalog(toolkit.user_folders);
  const Toolchain& toolchain = context.toolchain =
      Toolchain::load(catalog, toolkit.target, toolkit.compiler, processor);
  context.flag_map = FlagMap::load(catalog, toolchain.flag_map);
  context.variables = placeholder_values(context.home, toolkit, toolchain);
  if (!toolkit.sdk.empty() && !is_present(toolkit.sdk)) {
    throw Error(toolchain.sdk.name + " is no longer at '" + toolkit.sdk +
                "'. Restore it, or choose again with `source env.sh`.");
  }
  context.compiler = find_compiler(toolchain, context.variables);
}

}  // namespace

Words environment_of_compilation() { return environment_matching(compiler_variables + Words{own_variables}); }

Context survey_target(const Home& home, const Toolkit& toolkit) {
  Context context{.home = home, .toolkit = toolkit};
  learn_target(context, own_processor);
  return context;
}

Context survey(const Home& home, const Toolkit& toolkit, const Invocation& invocation) {
  const std::vector<Input> inputs = classify_inputs(invocation);
  const auto is_cuda = [](const Input& input) { return input.kind == Input::Kind::cuda; };
  Context context{.home = home, .toolkit = toolkit};
  choose_host_compiler(context, invocation);
  if (std::ranges::any_of(inputs, is_cuda)) context.gcc_folder = gcc_folder(context.host_compiler);
  learn_target(context, host_processor(context));
  const Toolchain& toolchain = context.toolchain;
  for (const char* job : {"advice", "hazards", "rewrite"}) {
    // Their tools need clang's libraries, which a machine with only a vendor's SDK may lack.
    const auto found = toolchain.jobs.commands.find(job);
    if (found == toolchain.jobs.commands.end()) continue;
    if (found->second.empty() || !find_program(expand(found->second.front().front(), context.variables))) {
      context.toolchain.jobs.commands.erase(job);
    }
  }
  const bool has_passes = toolchain.route != Toolchain::Route::commands && std::ranges::any_of(inputs, is_cuda);
  context.variables["gcc"] = context.gcc_folder;
  if (invocation.has("compiler-options") && std::ranges::any_of(inputs, is_cuda)) {
    context.unknown_host_flags = flags_unknown_to(Words{context.compiler} + context.cross_flags(),
                                                  translate(invocation, context).doubtful_host_flags);
  }
  if (has_passes) learn_host_macros(context, invocation);
  context.environment =
      environment_matching(compiler_variables + toolchain.jobs.compiler_variables + Words{own_variables});
  context.working_folder = fs::current_path();
  context.colours_diagnostics =
      isatty(STDERR_FILENO) && environment("TERM") != "dumb" && environment("NO_COLOR").empty();

  const ArchitectureRequest request = requested_architectures(invocation);
  if (request.keyword == "native" && toolchain.takes_cuda_architectures()) {
    context.native_architectures = architectures_of(find_devices(toolchain, context.variables));
  }
  context.foreign_architectures =
      foreign_architectures(request.other_names, home.catalog(toolkit.user_folders), toolchain);
  if (invocation.phase() == Phase::device_link || invocation.phase() == Phase::link) {
    context.relocatable_files = relocatable_files(context, invocation, inputs);
    if (toolchain.linking.device_link_merges) context.held_objects = objects_held_in(context.relocatable_files);
  }
  return context;
}

}  // namespace cuferry::driver
