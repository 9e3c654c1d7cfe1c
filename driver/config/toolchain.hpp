// How to build for one target. docs/reference/configuration.md describes the file.
#pragma once

#include "driver/config/flag_map.hpp"
#include "driver/support/processor.hpp"

namespace cuferry::driver {

struct Toolchain {
  /// How CUDA source becomes an object.
  enum class Route {
    ptxas,     ///< clang's two passes, and NVIDIA's tools for the device code
    lowering,  ///< clang's two passes, and cuferry-lower for the device code
    commands,  ///< a vendor's compiler, by the templates in `jobs`
  };

  struct Sdk {
    /// Empty if the target needs none.
    std::string name;
    /// A folder is the SDK if it holds one of these.
    Words markers;
    Words variables;
    Words places;
    /// Programs in the SDK's bin/, which give it away when they are on PATH.
    Words programs;
    std::string remedy;
  };

  struct Architectures {
    /// The target's own. Empty if it takes NVIDIA's.
    Words names;
    Variables aliases;
    Words defaults;
    /// Prints, among other text, each sm_N that the installed SDK knows.
    Words probe;
    /// The compute capability that the device reports, times ten.
    int capability = 75;
    /// By the beginning of a name, another capability.
    std::map<std::string, int> capabilities;
    /// For the "commands" route: what each chosen architecture adds to a command.
    Words flags;
    /// How the compiler writes a name, where it differs.
    Variables spellings;
    /// For the "lowering" route: each chosen one is compiled by itself, and an image holds them all.
    bool bundled = false;
    /// By the beginning of a name, the lanes of a wave, which --warp-size=native means.
    std::map<std::string, int> wave_sizes;
  };

  struct Devices {
    /// Shell patterns: the hardware is present if one of `files` matches and none of `unless` does.
    Words files;
    Words unless;
    /// Prints the devices; each match of `pattern` is one, and `architecture` formats its groups.
    Words query;
    /// Compiled only when it is used, which is rarely; the node then says where a mistake is.
    JsonNode pattern;
    std::string architecture;
    /// For the toolkit's nvidia-smi: the NAME of a libNAME.so with CUDA's driver API, and what stands for "cu" there.
    std::string library;
    std::string prefix;
  };

  /// Something optional, which `doctor` looks for.
  struct Component {
    std::string name;
    std::string file;
    std::string remedy;
    /// Other files that would do. One may start with $NAME, for an environment variable.
    Words elsewhere;
    /// What a toolkit has only where the component is present.
    std::map<std::string, Words> layout;
  };

  /// What the commands of cuferry tell about the target. None of it changes the code that is built.
  struct Notes {
    std::string description;
    std::string verified;
    /// By topic, where the facts in the file come from, or that they are unverified.
    Variables sources;
    std::vector<Component> components;
    /// For `cuferry check`: how the target takes care of each kind of hazard that it covers.
    Variables covers;
    /// For `cuferry check`: names, or prefixes with a *, that compile and do not work, and what to write instead.
    Variables lacks;
    /// The vendor's own, where the runtime is not ours.
    std::string profiler;
  };

  struct Linking {
    /// Linker flags by runtime: "static", "shared" and "device".
    std::map<std::string, Words> runtime_libraries;
    /// What -lNAME becomes, where the vendor's library has another name.
    std::map<std::string, Words> renamed_libraries;
    /// Text that an object holds if it takes part in a device link.
    std::string relocatable_marker;
    /// The "device-link" job merges host code too: see driver/support/held_object.hpp.
    bool device_link_merges = false;
  };

  /// How to call a vendor's tools.
  struct Jobs {
    /// By job, the templates of its commands.
    std::map<std::string, std::vector<Words>> commands;
    /// Set for every step.
    Variables environment;
    /// Patterns for the names of the variables that change what the compiler makes.
    Words compiler_variables;
    /// Printed by each compilation.
    std::string warning;
    /// By a piece of one of the compiler's errors, the reason and the remedy.
    Variables hints;
  };

  std::string name;
  /// The kind that host code is for.
  std::string processor;
  /// When no target is named, the highest whose hardware and SDK are present is chosen. Never 0.
  int priority = 0;
  Route route = Route::commands;
  std::string flag_map;
  ToolFlags flags;
  /// Candidates: the first that exists compiles CUDA source.
  Words compiler;
  /// The file names of the compilers for which the file has other settings.
  Words variants;
  Sdk sdk;
  /// "12.8.0", or else a command that prints V12.8.0.
  std::string cuda_version;
  Words version_probe;
  Architectures architectures;
  Devices devices;
  Variables limits;
  /// Each link in the toolkit, with candidates for where it points. A name that ends in a slash is a folder, with a
  /// link to each file that its shell patterns match.
  std::map<std::string, Words> layout;
  /// Shell patterns for the vendor's headers, which the toolkit's include/ reaches through wrappers.
  Words wrapped_headers;
  Linking linking;
  Jobs jobs;
  Notes notes;

  /// `compiler` is the path of the chosen one, if that is known.
  static Toolchain load(const Catalog& catalog, const std::string& name, const std::string& compiler = "",
                        const std::string& processor = own_processor);

  bool takes_cuda_architectures() const { return architectures.names.empty(); }
  /// The lowest capability among these architectures of the target's own, or among its default ones.
  int capability_of(const Words& chosen) const;
  /// The target's own architecture that `word` names, or nothing.
  std::string own_architecture(const std::string& word) const;
};

}  // namespace cuferry::driver
