// Checks that units belong together, and links them.
#include "lowering/link/merge.hpp"

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "lowering/back_ends.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/portable/portable.hpp"
#include "lowering/ptx/module/reader.hpp"
#include "lowering/ptxas_messages.hpp"

namespace cuferry::lowering {
namespace {

std::string describe_target(const Options& options) {
  return "platform " + options.platform + " with warps of " + std::to_string(options.warp_size) +
         " lanes and masks of " + std::to_string(options.mask_bits) + " bits";
}

void adopt_options(const Unit& unit, Options& options) {
  if (describe_target(unit.options) != describe_target(options)) {
    throw Failure("'" + unit.origin + "' was compiled for " + describe_target(unit.options) +
                  ", and this link is for " + describe_target(options) + "; compile it again");
  }
  options.debug |= unit.options.debug;
  options.line_info |= unit.options.line_info;
  options.sanitize_address |= unit.options.sanitize_address;
  options.poison_memory |= unit.options.poison_memory;
  options.launch_bound = std::max(options.launch_bound, unit.options.launch_bound);
}

// Files that were compiled as whole programs may each have a function of one name.
void hide_functions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.getCallingConv() == llvm::CallingConv::PTX_Kernel) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }
}

void record_definitions(const llvm::Module& module, const Unit& unit, llvm::StringMap<const Unit*>& definers) {
  for (const llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration() || !symbol.hasExternalLinkage()) continue;
    const auto [first, is_new] = definers.try_emplace(symbol.getName(), &unit);
    if (is_new) continue;
    throw Failure("Multiple definition of '" + symbol.getName() + "' in '" + unit.origin + "', first defined in '" +
                  first->second->origin + "'");
  }
}

std::unique_ptr<llvm::Module> load_ptx(const Unit& unit, llvm::LLVMContext& context, passes::Runner& runner) {
  // Each instruction of PTX says how it rounds and whether it flushes.
  Options options = unit.options;
  options.precision = {.contract = options.precision.contract};
  options.is_for_back_end = true;
  std::unique_ptr<llvm::Module> module;
  try {
    module = ptx::read_module(unit.bitcode, unit.origin, options, context);
  } catch (const ptx::Error& error) {
    llvm::errs() << ptxas_message(unit.origin, error.line(), "error", error.what()) << "\n";
    throw Failure("", Status::source_error);
  }
  prepare_unit(*module, options, runner);
  return module;
}

}  // namespace

std::unique_ptr<llvm::Module> load_unit(const Unit& unit, llvm::LLVMContext& context, passes::Runner& runner) {
  if (ptx::is_module(unit.bitcode)) return load_ptx(unit, context, runner);
  llvm::SMDiagnostic problem;
  auto module = llvm::parseIR(llvm::MemoryBufferRef(unit.bitcode, unit.origin), problem, context);
  if (!module) throw Failure("cannot read the device code in '" + unit.origin + "': " + problem.getMessage());
  if (module->getTargetTriple().getArch() != llvm::Triple::nvptx64) {
    throw Failure("'" + unit.origin + "' is not CUDA device code");
  }
  prepare_unit(*module, unit.options, runner);
  return module;
}

std::unique_ptr<llvm::Module> merge_units(const std::vector<Unit>& units, Options& options, llvm::LLVMContext& context,
                                          passes::Runner& runner) {
  auto merged = std::make_unique<llvm::Module>(units.front().origin, context);
  llvm::Linker linker(*merged);
  llvm::StringMap<const Unit*> definers;
  if (find_back_end(options.platform)->has_several_warp_sizes) {
    // A link need not repeat --warp-size.
    options.warp_size = units.front().options.warp_size;
    options.mask_bits = units.front().options.mask_bits;
  }
  for (const Unit& unit : units) {
    adopt_options(unit, options);
    auto module = load_unit(unit, context, runner);
    if (!unit.is_relocatable) hide_functions(*module);
    record_definitions(*module, unit, definers);
    // The linker drops an inline definition that nothing has asked for yet, though a later file or the host may.
    for (llvm::GlobalValue& symbol : module->global_values()) {
      if (symbol.hasLinkOnceLinkage()) symbol.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    }
    if (linker.linkInModule(std::move(module))) throw Failure("cannot link the device code in '" + unit.origin + "'");
  }
  return merged;
}

}  // namespace cuferry::lowering
