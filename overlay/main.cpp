// cuferry-rewrite: prepares CUDA source for a compiler that cannot load the plugin. It writes the files that change
// into a folder, and describes them in a file for clang's -ivfsoverlay.
//
//   cuferry-rewrite SOURCE... [OPTION...] -o OVERLAY [-- COMMAND]...
//
// Each command is the vendor's preprocessor for the device side of one architecture; with none, PTX stays as it is.
// It prints the flags that the compiler then needs, one a line.
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <optional>

#include "overlay/ptx/translation.hpp"
#include "overlay/repairs.hpp"

namespace cuferry::overlay {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory category("cuferry-rewrite options");
cl::list<std::string> sources(cl::Positional, cl::OneOrMore, cl::desc("SOURCE..."), cl::cat(category));
cl::list<std::string> folders("I", cl::Prefix, cl::desc("Search this folder for headers"), cl::cat(category));
cl::list<std::string> forced_headers("include", cl::desc("A header that is read first"), cl::cat(category));
cl::opt<std::string> overlay_file("o", cl::Required, cl::cat(category),
                                  cl::desc("The overlay to write; rewritten files go to this name plus .files"));
cl::list<std::string> vendor_folders("vendor-headers", cl::desc("Leave the PTX in this folder"), cl::cat(category));
cl::opt<unsigned> most_threads("max-threads-per-block", cl::init(1024), cl::desc("The largest block"),
                               cl::cat(category));
cl::opt<bool> native_warps("native-warps", cl::desc("Warps have the hardware's width"), cl::cat(category));
cl::opt<bool> no_doubles("no-doubles", cl::desc("The GPU has no real double"), cl::cat(category));
cl::opt<bool> after_failure("after-failure", cl::cat(category),
                            cl::desc("The compilation failed: do all that may help, and fail if nothing changes"));
cl::list<std::string> front_end("front-end", cl::cat(category),
                                cl::desc("A word of the command that parses the source to find its repairs"));

Overlay with_ptx_translated(const Overlay& overlay, const std::vector<Command>& commands, bool is_thorough) {
  // PTX that this look misses, as in a header that only the compiler finds, makes the compiler fail.
  const bool has_assembly = overlay.has_word("asm") || overlay.has_word("__asm__") || overlay.has_word("__asm");
  if (!is_thorough && !(has_assembly && overlay.has_ptx_literal())) return overlay;
  constexpr unsigned deepest_templates = 8;
  std::optional<Overlay> result;
  for (const Command& command : commands) {
    Overlay translated = translate_inline_ptx(overlay, {command,
                                                        overlay_file,
                                                        vendor_folders,
                                                        {most_threads, !native_warps, !no_doubles},
                                                        is_thorough ? deepest_templates : 1});
    if (result && *result != translated) {
      throw Failure("the lines with inline PTX in '" + sources.front() +
                    "' differ between the architectures; build for one at a time");
    }
    result = std::move(translated);
  }
  return result.value_or(overlay);
}

// The files of the overlay that is there, which are numbered in order.
std::string written_text() {
  std::string text = read_file(overlay_file);
  const auto copy = [](size_t number) { return overlay_file + ".files/" + std::to_string(number); };
  for (size_t number = 0; llvm::sys::fs::exists(copy(number)); ++number) text += read_file(copy(number));
  return text;
}

int rewrite(const std::vector<Command>& commands) {
  const std::string before = after_failure ? written_text() : "";
  Overlay overlay(sources, forced_headers, folders);
  if (!front_end.empty()) overlay = repair_dialect(overlay, front_end, overlay_file);
  with_ptx_translated(overlay, commands, after_failure).write(overlay_file);
  for (const std::string& flag : overlay.flags) llvm::outs() << flag << "\n";
  return after_failure && written_text() == before && overlay.flags.empty() ? 1 : 0;
}

}  // namespace
}  // namespace cuferry::overlay

int main(int argc, char** argv) {
  using namespace cuferry::overlay;
  char** const own_end = std::find(argv, argv + argc, llvm::StringRef("--"));
  std::vector<Command> commands;
  for (const llvm::StringRef word : llvm::ArrayRef<char*>(own_end, argv + argc)) {
    word == "--" ? void(commands.emplace_back()) : commands.back().push_back(word.str());
  }
  std::erase(commands, Command());
  llvm::cl::HideUnrelatedOptions(category);
  llvm::cl::ParseCommandLineOptions(static_cast<int>(own_end - argv), argv,
                                    "rewrites nvcc's dialect for a compiler that is based on clang\n");
  try {
    return rewrite(commands);
  } catch (const Failure& failure) {
    llvm::errs() << "cuferry-rewrite: error: " << failure.what() << "\n";
    return 1;
  }
}
