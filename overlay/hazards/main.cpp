// cuferry-hazards: stops a build whose kernels would hang or give wrong results on a vendor's GPU.
//
//   cuferry-hazards SOURCE [OPTION...] -o BITCODE -- COMMAND...
//
// The command is our own front end, which writes the device side to BITCODE. It runs only if the text leaves a doubt.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/TargetSelect.h>

#include <bit>
#include <optional>

#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"
#include "lowering/kernels.hpp"
#include "lowering/link/merge.hpp"
#include "lowering/machine.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/report_unresolved.hpp"
#include "lowering/primitives.hpp"
#include "overlay/hazards/doubles.hpp"
#include "overlay/hazards/filter.hpp"
#include "overlay/hazards/launches.hpp"
#include "overlay/hazards/report.hpp"
#include "overlay/hazards/wide_atomics.hpp"
#include "overlay/process.hpp"

namespace cuferry::overlay {
namespace {

namespace cl = llvm::cl;
namespace waves = lowering::waves;

cl::OptionCategory category("cuferry-hazards options");
cl::opt<std::string> source(cl::Positional, cl::Required, cl::desc("SOURCE"), cl::cat(category));
cl::list<std::string> folders("I", cl::Prefix, cl::desc("Search this folder for headers"), cl::cat(category));
cl::list<std::string> forced_headers("include", cl::desc("A header that is read first"), cl::cat(category));
cl::opt<std::string> bitcode("o", cl::Required, cl::desc("What the command writes"), cl::cat(category));
cl::list<std::string> macros("macro", cl::desc("NAME[=VALUE], as the vendor's compiler defines it"), cl::cat(category));
cl::opt<unsigned> warp_size("lanes-per-warp", cl::init(32), cl::desc("The lanes that a mask names"), cl::cat(category));
cl::opt<unsigned> wave_size("lanes-per-wave", cl::init(64), cl::desc("The lanes that share a program counter"),
                            cl::cat(category));
cl::opt<bool> finds_waits("waits", cl::desc("Find threads of a wave that wait for each other"), cl::cat(category));
cl::opt<bool> finds_doubles("doubles", cl::desc("Find data that is kept in doubles"), cl::cat(category));
cl::opt<bool> finds_wide_atomics("wide-atomics", cl::desc("Find atomics of 64 bits"), cl::cat(category));
cl::opt<bool> is_quiet("errors-only", cl::desc("Print no warnings"), cl::cat(category));

// A branch that was ported to the vendor's GPU is the one to read, unless it needs the vendor's headers. Our libcu++
// also asks for a later architecture than an SDK's own may.
bool compile(const Command& front_end, const Filter& filter) {
  Command as_vendor = front_end, as_nvidia = front_end;
  for (const llvm::StringRef macro : macros) {
    if (filter.mentions(macro.split('=').first)) as_vendor.push_back("-D" + macro.str());
  }
  as_nvidia.emplace_back("-arch=sm_80");
  const bool may_differ = as_vendor != front_end || filter.mentions("<cuda/");
  return run(as_vendor, bitcode + ".log") || (may_differ && run(as_nvidia, bitcode + ".log"));
}

// What is left is the search of the source's own text, which `cuferry check` has too.
void warn_unchecked(llvm::StringRef own_path) {
  const std::string log = read_file(bitcode + ".log");
  const size_t error = std::min(log.find("error"), log.size());
  llvm::SmallVector<llvm::StringRef> sought;
  if (finds_waits) sought.push_back("threads that wait for each other");
  if (finds_doubles) sought.push_back("doubles");
  if (finds_wide_atomics) sought.push_back("atomics of 64 bits");
  llvm::errs() << source
               << ": warning: cuferry's own front end cannot read this file, so its kernels are not checked for "
               << llvm::join(sought, " or ") << "\n"
               << source
               << ": note: it stops at:" << llvm::StringRef(log).substr(error).split('\n').first.split(':').second
               << "\n";
  const std::string checker = (llvm::sys::path::parent_path(own_path) + "/cuferry-check").str();
  if (finds_waits && run({checker, "--waits", source}, bitcode + ".log")) llvm::errs() << read_file(bitcode + ".log");
}

// Most kernels of a large file have nothing of interest, and inlining is what takes the time.
void keep_only_suspects(llvm::Module& module) {
  const auto is_suspect = [](const llvm::Instruction& instruction) {
    return (finds_waits && waves::meets_or_polls(instruction)) || (finds_doubles && may_keep_double(instruction)) ||
           (finds_wide_atomics && is_wide_atomic(instruction));
  };
  llvm::DenseSet<const llvm::Function*> suspects;
  for (llvm::Function* function : lowering::definitions(module)) {
    if (llvm::any_of(llvm::instructions(*function), is_suspect)) suspects.insert(function);
  }
  const lowering::Calls calls(module);
  for (llvm::Function* function : lowering::definitions(module)) {
    if (function->getCallingConv() != llvm::CallingConv::PTX_Kernel) continue;
    if (llvm::any_of(calls.reachable_from(*function), [&](auto* callee) { return suspects.contains(callee); }))
      continue;
    function->deleteBody();
    function->setComdat(nullptr);
  }
}

std::unique_ptr<llvm::Module> read_module(llvm::LLVMContext& context, bool is_relocatable) {
  const lowering::Options options{.warp_size = warp_size, .mask_bits = warp_size};
  const std::string contents = read_file(bitcode);
  passes::Runner runner;
  std::unique_ptr<llvm::Module> module = lowering::load_unit({bitcode, options, contents}, context, runner);
  if (!is_relocatable) lowering::internalize(*module);
  lowering::remove_unreachable(*module);
  if (finds_doubles) mark_doubles(*module);
  // PTX that cannot be translated is for the overlay to report.
  lowering::DeferredErrors ignored;
  lowering::translate_ptx(*module, options, ignored);
  lowering::annotate_primitives(*module);
  keep_only_suspects(*module);
  lowering::remove_unreachable(*module);
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  lowering::Machine machine({.triple = module->getTargetTriple().str(), .level = llvm::CodeGenOptLevel::Default});
  waves::flatten(*module, machine);
  return module;
}

void report_waits(llvm::Module& module, const Filter& filter, Report& report) {
  std::optional<llvm::StringMap<unsigned>> blocks;
  for (llvm::Function* function : lowering::definitions(module)) {
    std::vector<waves::Hazard> hazards = waves::find_hazards(*function, {warp_size, wave_size});
    if (hazards.empty()) continue;
    // A small block leaves the rest of its wave empty.
    if (!blocks) blocks = find_largest_blocks(filter.files());
    const unsigned threads = function->getSubprogram() ? blocks->lookup(function->getSubprogram()->getName()) : 0;
    if (threads != 0 && threads < wave_size)
      hazards = waves::find_hazards(*function, {warp_size, std::bit_ceil(threads)});
    for (const waves::Hazard& hazard : hazards) report.add(hazard);
  }
}

// One line of each kernel is enough to tell.
void report_doubles(llvm::Module& module, Report& report) {
  for (const llvm::Function* function : lowering::definitions(module)) {
    if (const llvm::Instruction* kept = find_kept_double(*function)) report.add_double(*kept);
  }
}

void report_wide_atomics(llvm::Module& module, Report& report) {
  for (const llvm::Function* function : lowering::definitions(module)) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      if (is_wide_atomic(instruction)) report.add_wide_atomic(instruction);
    }
  }
}

int check(const Command& front_end, llvm::StringRef own_path) {
  // The compiler has its own words for a missing file, and a pipe can be read only once.
  if (!llvm::sys::fs::is_regular_file(source)) return 0;
  std::vector<std::string> definitions;
  for (llvm::StringRef flag : front_end) {
    if (!flag.consume_front("--define-macro=")) continue;
    for (const llvm::StringRef definition : llvm::split(flag, ',')) definitions.push_back(definition.str());
  }
  const Filter filter(Overlay({source}, forced_headers, folders), definitions);
  finds_waits = finds_waits && filter.may_wait_in_a_wave();
  finds_doubles = finds_doubles && filter.may_keep_doubles();
  finds_wide_atomics = finds_wide_atomics && filter.may_use_wide_atomics();
  if (!finds_waits && !finds_doubles && !finds_wide_atomics) return 0;
  if (!compile(front_end, filter)) {
    if (!is_quiet) warn_unchecked(own_path);
    return 0;
  }
  llvm::LLVMContext context;
  const auto module = read_module(context, llvm::is_contained(front_end, "--relocatable-device-code=true"));
  Report report(source, !is_quiet);
  if (finds_waits) report_waits(*module, filter, report);
  if (finds_doubles) report_doubles(*module, report);
  if (finds_wide_atomics) report_wide_atomics(*module, report);
  return report.finish() ? static_cast<int>(lowering::Status::source_error) : 0;
}

}  // namespace
}  // namespace cuferry::overlay

int main(int argc, char** argv) {
  using namespace cuferry::overlay;
  const llvm::InitLLVM llvm_lifetime(argc, argv);
  llvm::setBugReportMsg(
      "cuferry-hazards has crashed. This is a fault in cuferry; --accept-risk=waits,doubles,wide-atomics avoids it.\n");
  char** const own_end = std::find(argv, argv + argc, llvm::StringRef("--"));
  llvm::cl::HideUnrelatedOptions(category);
  llvm::cl::ParseCommandLineOptions(static_cast<int>(own_end - argv), argv, "finds what a vendor's GPU runs wrongly\n");
  try {
    if (argv + argc - own_end < 2) throw Failure("a command must follow --");
    return check({own_end + 1, argv + argc}, argv[0]);
  } catch (const std::runtime_error& failure) {
    llvm::errs() << "cuferry-hazards: error: " << failure.what() << "\n";
    return 1;
  }
}
