// Mostly through LLVM's C interface, as the header of its pass builder is slow to compile.
#include "lowering/amd/machine.hpp"

#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/TargetParser.h>

#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr char triple[] = "amdgcn-amd-amdhsa";

// Clang has laid out every struct for NVPTX, as the host does, and left out the padding that this layout implies. AMD's
// aligns these types to 8 only. LLVM takes all offsets, those of kernel arguments too, from the module's layout.
constexpr char wide_integers[] = "-i128:128-i256:256";

std::shared_ptr<LLVMOpaquePassBuilderOptions> pass_options() {
  const std::shared_ptr<LLVMOpaquePassBuilderOptions> options(LLVMCreatePassBuilderOptions(),
                                                              LLVMDisposePassBuilderOptions);
  LLVMPassBuilderOptionsSetSLPVectorization(options.get(), true);
  // Lanes are the vectors here; widening loops only takes registers.
  LLVMPassBuilderOptionsSetLoopVectorization(options.get(), false);
  LLVMPassBuilderOptionsSetLoopInterleaving(options.get(), false);
  return options;
}

}  // namespace

Machine::Machine(const Options& options) {
  const AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(options.arch);
  if (kind == AMDGPU::GK_NONE) throw Failure("unknown AMD architecture '" + options.arch + "'");
  wave_size_ = AMDGPU::getArchAttrAMDGCN(kind) & AMDGPU::FEATURE_WAVE32 ? 32 : 64;
  if (options.warp_size > wave_size_) throw Failure("the waves of " + options.arch + " have only 32 lanes");
  const AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(options.arch);
  isa_version_ = 1000 * version.Major + 100 * version.Minor + version.Stepping;

  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  const char* const settings[] = {"cuferry-lower", "-expand-variadics-override=lowering"};
  LLVMParseCommandLineOptions(std::size(settings), settings, "");
  LLVMTargetRef target = nullptr;
  if (LLVMGetTargetFromTriple(triple, &target, nullptr)) throw Failure("this LLVM cannot compile for AMD's GPUs");
  machine_.reset(LLVMCreateTargetMachine(target, triple, options.arch.c_str(), "",
                                         options.debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelAggressive,
                                         LLVMRelocPIC, LLVMCodeModelDefault),
                 LLVMDisposeTargetMachine);
}

void Machine::adopt(Module& module) const {
  module.setTargetTriple(Triple(triple));
  module.setDataLayout(module.getTargetTriple().computeDataLayout() + wide_integers);
}

void Machine::run(const char* pipeline, Module& module) const {
  cantFail(unwrap(LLVMRunPasses(wrap(&module), pipeline, machine_.get(), pass_options().get())));
}

void Machine::run(const char* pipeline, Function& function) const {
  cantFail(unwrap(LLVMRunPassesOnFunction(wrap(&function), pipeline, machine_.get(), pass_options().get())));
}

// The C interface would put the machine's own layout back first.
std::string Machine::emit(Module& module) const {
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  auto* machine = reinterpret_cast<TargetMachine*>(machine_.get());
  if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile)) {
    throw Failure("this LLVM cannot write objects for AMD's GPUs");
  }
  passes.run(module);
  return std::string(object);
}

}  // namespace cuferry::lowering::amd
