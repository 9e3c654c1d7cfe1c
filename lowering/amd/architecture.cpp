// LLVM's target for AMD's GPUs.
#include "lowering/amd/architecture.hpp"

#include <llvm-c/Target.h>
#include <llvm/TargetParser/TargetParser.h>

#include "lowering/amd/backend.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// Clang has laid out every struct for NVPTX, as the host does, and left out the padding that this layout implies. AMD's
// aligns these types to 8 only. LLVM takes all offsets, those of kernel arguments too, from the module's layout.
constexpr char wide_integers[] = "-i128:128-i256:256";

}  // namespace

Architecture architecture_of(const Options& options) {
  const AMDGPU::GPUKind kind = AMDGPU::parseArchAMDGCN(options.arch);
  if (kind == AMDGPU::GK_NONE) throw Failure("unknown AMD architecture '" + options.arch + "'");
  const unsigned wave_size = AMDGPU::getArchAttrAMDGCN(kind) & AMDGPU::FEATURE_WAVE32 ? 32 : 64;
  if (options.warp_size > wave_size) throw Failure("the waves of " + options.arch + " have only 32 lanes");
  const AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(options.arch);
  return {wave_size, 1000 * version.Major + 100 * version.Minor + version.Stepping};
}

Machine::Description describe_machine(const Options& options) {
  // LLVM would only warn of an unknown name.
  architecture_of(options);
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  set_llvm_option("expand-variadics-override", "lowering");
  return {.triple = "amdgcn-amd-amdhsa",
          .processor = options.arch,
          .added_layout = wide_integers,
          .level = options.debug ? CodeGenOptLevel::None : CodeGenOptLevel::Aggressive};
}

}  // namespace cuferry::lowering::amd
