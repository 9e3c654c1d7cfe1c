// LLVM itself upgrades the old syntax, the annotations of kernels and most intrinsics as it reads a module.
#include "lowering/nvvm/program.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"
#include "lowering/link/inputs.hpp"
#include "lowering/machine.hpp"
#include "lowering/nvvm/passes.hpp"
#include "lowering/portable/run_passes.hpp"

namespace cuferry::lowering::nvvm {
namespace {

void give_our_target(llvm::Module& module) {
  module.setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
  module.setDataLayout(module.getTargetTriple().computeDataLayout());
}

// The bodies of functions in bitcode are left unread.
std::unique_ptr<llvm::Module> open_module(const std::string& path, llvm::LLVMContext& context) {
  auto file = read_file(path);
  // A text's size may count its terminator.
  if (llvm::identify_magic(file->getBuffer()) != llvm::file_magic::bitcode)
    file = llvm::MemoryBuffer::getMemBufferCopy(file->getBuffer().rtrim('\0'), path);
  llvm::SMDiagnostic problem;
  auto module = llvm::getLazyIRModule(std::move(file), problem, context);
  if (!module) throw Failure(path + "(" + llvm::Twine(std::max(problem.getLineNo(), 1)) + "): " + problem.getMessage());
  return module;
}

bool is_libdevice(const llvm::Module& module) {
  return std::ranges::all_of(std::array{"__nv_sinf", "__nv_erfcx", "__nv_brevll"}, [&](const char* name) {
    const llvm::Function* function = module.getFunction(name);
    return function && !function->isDeclaration();
  });
}

void check_module(llvm::Module& module, const std::string& path) {
  fail_on(module.materializeAll());
  if (module.getTargetTriple().getArch() != llvm::Triple::nvptx64)
    throw Failure(path + ": Invalid target triple '" + module.getTargetTriple().str() + "'; it must be nvptx64's");
  for (const llvm::Function& function : module) {
    const llvm::StringRef name = function.getName();
    if (function.isIntrinsic() && !function.getIntrinsicID() && !name.starts_with("llvm.nvvm.") &&
        !function.use_empty())
      throw Failure(path + ": there is no intrinsic '" + name + "'");
  }
  if (llvm::getDebugMetadataVersionFromModule(module) != llvm::DEBUG_METADATA_VERSION) llvm::StripDebugInfo(module);
  std::string report;
  llvm::raw_string_ostream stream(report);
  bool has_bad_debug_info = false;
  if (llvm::verifyModule(module, &stream, &has_bad_debug_info))
    throw Failure(path + ": " + llvm::StringRef(report).trim());
  // Today's LLVM asks more of it than NVVM does, and the program is right without it.
  if (has_bad_debug_info) llvm::StripDebugInfo(module);
}

void link_libdevice(llvm::Module& module, const std::string& path) {
  auto library = open_module(path, module.getContext());
  give_our_target(*library);
  const auto hide = [](llvm::Module& linked, const llvm::StringSet<>& names) {
    for (const llvm::StringRef name : names.keys()) {
      auto* object = llvm::dyn_cast_if_present<llvm::GlobalObject>(linked.getNamedValue(name));
      if (!object || object->isDeclaration() || object->hasAppendingLinkage()) continue;
      object->setLinkage(llvm::GlobalValue::InternalLinkage);
      object->setComdat(nullptr);
    }
  };
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded, hide))
    throw Failure("cannot link libdevice");
}

}  // namespace

void adopt(llvm::Module& module, passes::Runner& runner) {
  runner.run("adopt-variables", module, adopt_variables);
  runner.run("adopt-functions", module, adopt_functions);
  runner.run("define-intrinsics", module, define_intrinsics);
}

std::unique_ptr<llvm::Module> link_program(const Program& program, llvm::LLVMContext& context, passes::Runner& runner) {
  // That upgrade ends the process if a module is invalid.
  set_llvm_option("disable-auto-upgrade-debug-info", "true");
  auto linked = std::make_unique<llvm::Module>("nvvm", context);
  give_our_target(*linked);
  llvm::Linker linker(*linked);
  llvm::StringSet<> optional, required;
  const auto add = [&](const std::string& path, bool is_lazy) {
    auto module = open_module(path, context);
    // Ours takes its place. NVIDIA's is licensed for its own GPUs alone.
    if (is_libdevice(*module)) return;
    check_module(*module, path);
    give_our_target(*module);
    for (llvm::GlobalValue& symbol : module->global_values()) {
      if (symbol.isDeclaration() || symbol.hasLocalLinkage() || symbol.hasAppendingLinkage()) continue;
      const bool is_optional = is_lazy || symbol.hasLinkOnceLinkage();
      (is_optional ? optional : required).insert(symbol.getName());
      // The linker would drop what only a later module needs.
      if (is_optional) symbol.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    }
    if (linker.linkInModule(std::move(module))) throw Failure("cannot link " + path);
  };
  for (const std::string& path : program.modules) add(path, false);
  for (const std::string& path : program.lazy_modules) add(path, true);
  for (llvm::GlobalValue& symbol : linked->global_values()) {
    if (optional.contains(symbol.getName()) && !required.contains(symbol.getName()))
      symbol.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
  }
  run_passes(*linked, "globaldce");
  adopt(*linked, runner);
  link_libdevice(*linked, program.libdevice);
  for (llvm::Function* function : definitions(*linked)) {
    function->addFnAttr("target-cpu", program.cuda_arch);
    function->removeFnAttr("target-features");
  }
  stop_on_errors(context);
  return linked;
}

}  // namespace cuferry::lowering::nvvm
