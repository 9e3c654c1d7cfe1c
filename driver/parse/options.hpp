// Every option of nvcc, one row each. What an option becomes is the flag maps' business.
#pragma once

#include <string_view>

namespace cuferry::driver {

/// How an option's value is read. From `list` on, repeats accumulate; before it, the last one wins.
enum class Value {
  none,
  text,
  number,
  choice,        ///< one of Option::detail
  list,          ///< split at commas
  choices,       ///< a list out of Option::detail
  macros,        ///< a list whose quotes stay
  shell_words,   ///< a list whose items are split again, as a shell would
  linker_words,  ///< a list in which only double quotes are special
  whole,         ///< not split
};

struct Option {
  std::string_view name;
  std::string_view short_name;
  Value value;
  /// The allowed values between bars, or a word that stands for the value in the help.
  std::string_view detail;
  /// Empty for the options that nvcc takes but does not list.
  std::string_view help;

  constexpr bool accumulates() const { return value >= Value::list; }
};

inline constexpr std::string_view truth = "true|false";

// clang-format off
inline constexpr Option option_table[] = {
  // Phases
  {"cuda", "cuda", Value::none, "", "Translate each .cu file to a .cu.cpp.ii file."},
  {"cubin", "cubin", Value::none, "", "Compile to a device-only .cubin file."},
  {"fatbin", "fatbin", Value::none, "", "Compile to a device-only .fatbin file."},
  {"ptx", "ptx", Value::none, "", "Compile to a device-only .ptx file."},
  {"optix-ir", "optix-ir", Value::none, "", "Compile to OptiX IR."},
  {"ltoir", "ltoir", Value::none, "", "Compile to LTO IR."},
  {"preprocess", "E", Value::none, "", "Preprocess only. For CUDA source this is the device pass."},
  {"generate-dependencies", "M", Value::none, "", "Print a Make rule with every included file."},
  {"generate-nonsystem-dependencies", "MM", Value::none, "", "As -M, without system headers."},
  {"generate-dependencies-with-compile", "MD", Value::none, "", "Compile, and write the rule of -M to a file."},
  {"generate-nonsystem-dependencies-with-compile", "MMD", Value::none, "", "As -MD, without system headers."},
  {"dependency-output", "MF", Value::text, "file", "Where the Make rule goes."},
  {"generate-dependency-targets", "MP", Value::none, "", "Add an empty rule for each header."},
  {"dependency-target-name", "MT", Value::text, "target", "The target of the Make rule."},
  {"compile", "c", Value::none, "", "Compile to an object file."},
  {"device-c", "dc", Value::none, "", "Compile to an object file with relocatable device code."},
  {"device-w", "dw", Value::none, "", "Compile to an object file with executable device code."},
  {"device-link", "dlink", Value::none, "", "Link relocatable device code into an object for the host linker."},
  {"link", "link", Value::none, "", "Compile and link. This is the default."},
  {"lib", "lib", Value::none, "", "Compile into a static library."},
  {"run", "run", Value::none, "", "Compile, link and run."},
  // Files and paths
  {"output-file", "o", Value::text, "file", "Name the output."},
  {"pre-include", "include", Value::list, "file", "Include a header before the source."},
  {"objdir-as-tempdir", "objtemp", Value::none, "", "Keep intermediate files beside the output while compiling."},
  {"library", "l", Value::list, "library", "Link a library."},
  {"define-macro", "D", Value::macros, "definition", "Define a macro."},
  {"undefine-macro", "U", Value::macros, "name", "Undefine a macro."},
  {"include-path", "I", Value::list, "folder", "Search a folder for headers."},
  {"system-include", "isystem", Value::list, "folder", "Search a folder for system headers."},
  {"library-path", "L", Value::list, "folder", "Search a folder for libraries."},
  {"output-directory", "odir", Value::text, "folder", "Where outputs with default names go."},
  {"compiler-bindir", "ccbin", Value::text, "path", "The host compiler, or the folder that holds gcc."},
  {"allow-unsupported-compiler", "allow-unsupported-compiler", Value::none, "",
   "Skip the check of the host compiler's version."},
  {"archiver-binary", "arbin", Value::text, "path", "The archiver for -lib."},
  {"cudart", "cudart", Value::choice, "none|shared|static", "Which runtime library to link. The default is static."},
  {"cudadevrt", "cudadevrt", Value::choice, "none|static", "Whether to link the device runtime library."},
  {"libdevice-directory", "ldir", Value::text, "folder", "Where libdevice is."},
  {"target-directory", "target-dir", Value::text, "name", "The toolkit's subfolder of targets/."},
  {"use-local-env", "use-local-env", Value::none, "", "Do not set up MSVC's environment."},
  {"force-cl-env-setup", "force-cl-env-setup", Value::none, "", "Always set up MSVC's environment."},
  // Compiler and linker
  {"profile", "pg", Value::none, "", "Instrument host code for gprof."},
  {"debug", "g", Value::none, "", "Debug information for host code."},
  {"device-debug", "G", Value::none, "", "Debug information for device code, unoptimised."},
  {"generate-line-info", "lineinfo", Value::none, "", "Line numbers for device code."},
  {"optimization-info", "opt-info", Value::choices, "inline", "Report optimisations."},
  {"optimize", "O", Value::number, "level", "Optimisation level of host code. Device code is always optimised."},
  {"Ofast-compile", "Ofc", Value::choice, "0|max|mid|min", "Trade device code's speed for compile time."},
  {"dopt", "dopt", Value::choice, "on", "Optimise device code even under -G."},
  {"dlink-time-opt", "dlto", Value::none, "", "Optimise device code at link time."},
  {"lto", "lto", Value::none, "", "The same as -dlto."},
  {"gen-opt-lto", "gen-opt-lto", Value::none, "", "Optimise before writing LTO IR."},
  {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Value::number, "limit",
   "Most instantiation notes for one diagnostic."},
  {"ftemplate-depth", "ftemplate-depth", Value::number, "limit", "Deepest nesting of template instantiations."},
  {"no-exceptions", "noeh", Value::none, "", "No exceptions in host code."},
  {"shared", "shared", Value::none, "", "Link a shared library."},
  {"x", "x", Value::choice, "c|c++|cu", "The language of all inputs."},
  {"std", "std", Value::choice, "c++03|c++11|c++14|c++17|c++20", "The C++ standard."},
  {"no-host-device-initializer-list", "nohdinitlist", Value::none, "", "Keep std::initializer_list host-only."},
  {"no-host-device-move-forward", "nohdmoveforward", Value::none, "", "Keep std::move and std::forward host-only."},
  {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Value::none, "",
   "Let either side call the other's constexpr functions."},
  {"extended-lambda", "extended-lambda", Value::none, "", "Allow __device__ and __host__ on lambdas."},
  {"expt-extended-lambda", "expt-extended-lambda", Value::none, "", "The same as --extended-lambda."},
  {"machine", "m", Value::choice, "64", "The address size."},
  {"m64", "m64", Value::none, "", "The same as --machine=64."},
  // Options for other tools
  {"compiler-options", "Xcompiler", Value::shell_words, "options", "Options for the host compiler."},
  {"linker-options", "Xlinker", Value::linker_words, "options", "Options for the host linker."},
  {"archive-options", "Xarchive", Value::shell_words, "options", "Options for the archiver."},
  {"ptxas-options", "Xptxas", Value::shell_words, "options", "Options for ptxas."},
  {"nvlink-options", "Xnvlink", Value::shell_words, "options", "Options for nvlink."},
  // The driver
  {"static-global-template-stub", "static-global-template-stub", Value::choice, truth,
   "Give kernel templates' stubs internal linkage."},
  {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Value::choice, truth,
   "Hide kernels and device variables."},
  {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Value::none, "",
   "Give unknown options to the host compiler."},
  {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Value::none, "",
   "Give unknown options to the host linker."},
  {"forward-unknown-opts", "forward-unknown-opts", Value::none, "", "Both of the above."},
  {"dont-use-profile", "noprof", Value::none, "", "Do not read nvcc.profile."},
  {"dryrun", "dryrun", Value::none, "", "Print the commands and run none."},
  {"verbose", "v", Value::none, "", "Print the commands as they run."},
  {"threads", "t", Value::number, "number", "Most steps to run side by side, or 0 for one a processor."},
  {"split-compile", "split-compile", Value::number, "number", "Threads for the device optimiser."},
  {"split-compile-extended", "split-compile-extended", Value::number, "number",
   "Threads for the device optimiser and linker."},
  {"fdevice-syntax-only", "fdevice-syntax-only", Value::none, "", "Only check device code. The output holds none."},
  {"fdevice-time-trace", "fdevice-time-trace", Value::text, "file", "Trace the time of the device compiler."},
  {"keep", "keep", Value::none, "", "Keep intermediate files."},
  {"keep-dir", "keep-dir", Value::text, "folder", "Where --keep leaves them."},
  {"save-temps", "save-temps", Value::none, "", "The same as --keep."},
  {"clean-targets", "clean", Value::none, "", "Delete what the command would write."},
  {"time", "time", Value::text, "file", "Append each step's time to a CSV file, or - for the standard output."},
  {"run-args", "run-args", Value::shell_words, "arguments", "Arguments of the program under -run."},
  {"input-drive-prefix", "idp", Value::text, "prefix", "Drive prefix of inputs on Windows."},
  {"dependency-drive-prefix", "ddp", Value::text, "prefix", "Drive prefix in Make rules on Windows."},
  {"drive-prefix", "dp", Value::text, "prefix", "Both of the above."},
  {"no-align-double", "no-align-double", Value::none, "", "Do not align doubles on 32-bit hosts."},
  {"no-device-link", "nodlink", Value::none, "", "Skip the device link."},
  // Device code
  {"gpu-architecture", "arch", Value::text, "architecture",
   "sm_N, compute_N, native, all, all-major, or a vendor's name."},
  {"gpu-code", "code", Value::list, "code", "The images to make from a virtual -arch."},
  {"generate-code", "gencode", Value::whole, "specification", "arch=compute_N,code=sm_N or code=[a,b]."},
  {"relocatable-device-code", "rdc", Value::choice, truth, "Make device code that is linked later."},
  {"entries", "e", Value::list, "entry", "Compile only these kernels."},
  {"maxrregcount", "maxrregcount", Value::number, "amount", "Most registers for a thread."},
  {"use_fast_math", "use_fast_math", Value::none, "",
   "Approximate math functions, division and square root, and flush denormals."},
  {"ftz", "ftz", Value::choice, truth, "Flush single-precision denormals to zero."},
  {"prec-div", "prec-div", Value::choice, truth, "Round single-precision division correctly."},
  {"prec-sqrt", "prec-sqrt", Value::choice, truth, "Round single-precision square roots correctly."},
  {"fmad", "fmad", Value::choice, truth, "Fuse multiplications and additions."},
  {"extra-device-vectorization", "extra-device-vectorization", Value::none, "", "Vectorise device code more eagerly."},
  {"default-stream", "default-stream", Value::choice, "legacy|null|per-thread", "What stream 0 means."},
  // Diagnostics and the rest
  {"disable-warnings", "w", Value::none, "", "Print no warnings."},
  {"keep-device-functions", "keep-device-functions", Value::none, "", "Keep unused device functions."},
  {"source-in-ptx", "src-in-ptx", Value::none, "", "Interleave source in PTX."},
  {"restrict", "restrict", Value::none, "", "Promise that kernels' pointer parameters do not alias."},
  {"Wreorder", "Wreorder", Value::none, "", "Warn of reordered member initialisers."},
  {"Wdefault-stream-launch", "Wdefault-stream-launch", Value::none, "", "Warn of launches that name no stream."},
  {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Value::none, "", "Warn of kernels without __launch_bounds__."},
  {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Value::none, "",
   "Warn of extended lambdas that capture this."},
  {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Value::none, "",
   "Do not warn of deprecated entities."},
  {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Value::none, "", "Do not warn of old architectures."},
  {"Werror", "Werror", Value::choices,
   "all-warnings|cross-execution-space-call|default-stream-launch|"
   "deprecated-declarations|ext-lambda-captures-this|missing-launch-bounds|reorder", "Make kinds of warning errors."},
  {"resource-usage", "res-usage", Value::none, "", "Print each kernel's registers and memory."},
  {"extensible-whole-program", "ewp", Value::none, "", "Leave calls into the device runtime unresolved."},
  {"no-compress", "no-compress", Value::none, "", "Do not compress device images."},
  {"qpp-config", "qpp-config", Value::text, "configuration", "The q++ configuration on QNX."},
  {"compile-as-tools-patch", "astoolspatch", Value::none, "", "Compile a patch for NVIDIA's tools."},
  {"list-gpu-code", "code-ls", Value::none, "", "List the real architectures."},
  {"list-gpu-arch", "arch-ls", Value::none, "", "List the virtual architectures."},
  {"display-error-number", "err-no", Value::none, "", "Show diagnostics' numbers."},
  {"no-display-error-number", "no-err-no", Value::none, "", "Hide diagnostics' numbers."},
  {"diag-error", "diag-error", Value::list, "number", "Make diagnostics errors."},
  {"diag-suppress", "diag-suppress", Value::list, "number", "Silence diagnostics."},
  {"diag-warn", "diag-warn", Value::list, "number", "Make diagnostics warnings."},
  {"host-linker-script", "hls", Value::choice, "use-lcs|gen-lcs", "Use or write a host linker script."},
  {"augment-host-linker-script", "aug-hls", Value::none, "", "Write a script that adds to the linker's own."},
  {"relocatable-link", "r", Value::none, "", "Link into one relocatable object."},
  {"brief-diagnostics", "brief-diag", Value::choice, truth, "Leave source lines out of diagnostics."},
  {"jump-table-density", "jtd", Value::number, "percent", "How dense a switch must be for a jump table."},
  {"relocatable-ptx", "reloc-ptx", Value::none, "", "Keep relocatable PTX in the device link's output."},
  {"device-stack-protector", "device-stack-protector", Value::choice, truth, "Put canaries on device stacks."},
  {"compress-mode", "compress-mode", Value::choice, "default|size|speed|balance|none",
   "How to compress device images."},
  {"frandom-seed", "frandom-seed", Value::text, "seed", "Seed of generated names."},
  {"sanitize", "sanitize", Value::text, "tool", "Instrument device code for compute-sanitizer."},
  {"jobserver", "jobserver", Value::none, "", "Share Make's job slots."},
  {"help", "h", Value::none, "", "Print this text."},
  {"version", "V", Value::none, "", "Print the version."},
  {"options-file", "optf", Value::list, "file", "Read more arguments from a file."},
  // cuferry's own
  {"gpu-max-threads-per-block", "gpu-max-threads-per-block", Value::number, "threads",
   "Launch bound of kernels that state none."},
  {"warp-size", "warp-size", Value::choice, "32|native", "Warps of 32 lanes, or of the hardware's width."},
  {"accept-risk", "accept-risk", Value::choices, "waits|doubles|wide-atomics",
   "Build kernels that the target's GPU may run wrongly."},
  // Taken by nvcc, but not in its help
  {"cudafe-options", "Xcudafe", Value::shell_words, "options", ""},
  {"cicc-options", "Xcicc", Value::shell_words, "options", ""},
  {"fatbin-options", "Xfatbin", Value::shell_words, "options", ""},
  {"nvasm-options", "Xnvasm", Value::shell_words, "options", ""},
  {"nvdisasm-options", "Xnvdisasm", Value::shell_words, "options", ""},
  {"cuda-api-version", "cuda-api-version", Value::text, "version", ""},
  {"host-relocatable-link", "host-r", Value::none, "", ""},
  {"version-ident", "dQ", Value::choice, truth, ""},
  {"nvvm-version", "nvvm-version", Value::text, "version", ""},
  {"no-lineinfo-inlined-at", "no-lineinfo-ia", Value::none, "", ""},
  {"fassociative-math", "fassociative-math", Value::none, "", ""},
  {"legacy-launch-seq", "legacy-launch-seq", Value::none, "", ""},
  {"aggressive-inline", "aggressive-inline", Value::none, "", ""},
  {"no-device-inline", "nodinline", Value::none, "", ""},
  {"restrict-in-struct", "restrict-in-struct", Value::none, "", ""},
};
// clang-format on

/// The row with this long name, or null.
constexpr const Option* find_option(std::string_view name) {
  for (const Option& option : option_table) {
    if (option.name == name) return &option;
  }
  return nullptr;
}

/// An option named in the driver's code. A name that the table lacks does not compile.
struct OptionName {
  consteval OptionName(const char* name) : option(find_option(name)) { static_cast<void>(option->name.size()); }
  const Option* option;
};

}  // namespace cuferry::driver
