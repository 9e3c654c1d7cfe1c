// The image is registered when the first of its modules asks, and each module adds its own symbols: the host
// linker may leave out archive members that the device link took, so nobody can wait for the last.
#include "lowering/link/registration.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "lowering/diagnostics.hpp"
#include "lowering/link/inputs.hpp"

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral skeleton = R"(
@image = external global i8
@wrapper = internal constant { i32, i32, ptr, ptr } { i32 u0x466243b1, i32 1, ptr @image, ptr null },
    section ".nvFatBinSegment", align 8
@handle = internal global ptr null

declare ptr @__cudaRegisterFatBinary(ptr)
declare void @__cudaRegisterFatBinaryEnd(ptr)
declare void @__cudaUnregisterFatBinary(ptr)
declare i32 @atexit(ptr)

define internal void @unregister_image() {
  %handle = load ptr, ptr @handle
  call void @__cudaUnregisterFatBinary(ptr %handle)
  ret void
}

define internal void @register_module(ptr %register_symbols, ptr %own_wrapper, ptr %id, ptr %unused) {
entry:
  %known = load ptr, ptr @handle
  %is_first = icmp eq ptr %known, null
  br i1 %is_first, label %first, label %symbols
first:
  %new = call ptr @__cudaRegisterFatBinary(ptr @wrapper)
  store ptr %new, ptr @handle
  call i32 @atexit(ptr @unregister_image)
  br label %symbols
symbols:
  %handle = load ptr, ptr @handle
  call void %register_symbols(ptr %handle)
  call void @__cudaRegisterFatBinaryEnd(ptr %handle)
  ret void
}
)";

void fill_skeleton(llvm::Module& module, llvm::StringRef image, const std::vector<std::string>& module_ids) {
  llvm::Constant* bytes = llvm::ConstantDataArray::getString(module.getContext(), image, false);
  llvm::GlobalVariable* variable = module.getNamedGlobal("image");
  variable->replaceInitializer(bytes);
  variable->setConstant(true);
  variable->setLinkage(llvm::GlobalValue::InternalLinkage);
  variable->setSection(".nv_fatbin");
  variable->setAlignment(llvm::Align(8));
  for (const std::string& id : module_ids) {
    // Protected, so that two shared libraries built from the same object each use their own image.
    llvm::GlobalAlias::create(llvm::GlobalValue::ExternalLinkage, registration_prefix + id,
                              module.getFunction("register_module"))
        ->setVisibility(llvm::GlobalValue::ProtectedVisibility);
  }
}

std::string host_object(llvm::Module& module, const std::string& host) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  const llvm::Triple triple(host + "-unknown-linux-gnu");
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target) throw Failure(problem);
  const std::unique_ptr<llvm::TargetMachine> machine(
      target->createTargetMachine(triple, "", "", {}, llvm::Reloc::PIC_, {}, llvm::CodeGenOptLevel::None));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
    throw Failure("this LLVM cannot write objects for " + triple.str());
  }
  passes.run(module);
  return std::string(object);
}

}  // namespace

std::string registration_object(const std::string& host, llvm::StringRef image,
                                const std::vector<std::string>& module_ids) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const auto module = llvm::parseAssemblyString(module_ids.empty() ? "" : skeleton, problem, context);
  if (!module) throw Failure(problem.getMessage());
  if (!module_ids.empty()) fill_skeleton(*module, image, module_ids);
  return host_object(*module, host);
}

}  // namespace cuferry::lowering
