// link-device-libraries: this pass assumes a module for AMD's GPUs, and leaves the math functions and the primitives
// that are the same in every kernel defined. Our own library is bitcode inside this program. The math library is ROCm's
// ocml, which is read only when it is needed.
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <cstdlib>

#include "lowering/amd/architecture.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/math/library.hpp"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "library32: .incbin \"" CUFERRY_LIBRARY_FOLDER
    "/library32.bc\"\n"
    "library64: .incbin \"" CUFERRY_LIBRARY_FOLDER
    "/library64.bc\"\n"
    "libraries_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char library32[], library64[], libraries_end[];

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr StringLiteral ocml_prefix = "__ocml_";

std::unique_ptr<MemoryBuffer> own_library(unsigned warp_size) {
  const char* begin = warp_size == 32 ? library32 : library64;
  const char* end = warp_size == 32 ? library64 : libraries_end;
  return MemoryBuffer::getMemBuffer(StringRef(begin, end - begin), "the built-in library", false);
}

std::unique_ptr<MemoryBuffer> read_ocml(const Options& options) {
  std::vector<std::string> places{options.math_library};
  for (const char* rocm : {static_cast<const char*>(std::getenv("ROCM_PATH")), "/opt/rocm"}) {
    for (const char* file : {"/amdgcn/bitcode/ocml.bc", "/lib/amdgcn/bitcode/ocml.bc"}) {
      if (rocm) places.push_back(rocm + std::string(file));
    }
  }
  for (const std::string& place : places) {
    if (auto buffer = MemoryBuffer::getFile(place)) return std::move(*buffer);
  }
  throw Failure(
      "math functions need ROCm's device libraries (amdgcn/bitcode/ocml.bc), which were not found. Set ROCM_PATH to "
      "the folder of a ROCm, or run scripts/setup and build cuferry again: it installs conda-forge's "
      "rocm-device-libs.");
}

void link(Module& module, std::unique_ptr<MemoryBuffer> bitcode, const Machine& machine, Functions& added) {
  const std::string origin = bitcode->getBufferIdentifier().str();
  SMDiagnostic problem;
  auto library = getLazyIRModule(std::move(bitcode), problem, module.getContext());
  if (!library) throw Failure("cannot read " + origin + ": " + problem.getMessage());
  machine.adopt(*library);
  const auto keep_private = [&](Module& merged, const StringSet<>& names) {
    for (const StringRef name : names.keys()) {
      GlobalValue* symbol = merged.getNamedValue(name);
      if (symbol && !symbol->isDeclaration()) symbol->setLinkage(GlobalValue::InternalLinkage);
    }
  };
  Functions known;
  for (Function& function : module) {
    if (!function.isDeclaration()) known.insert(&function);
  }
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, keep_private)) {
    throw Failure("cannot link " + origin);
  }
  for (Function& function : module) {
    if (!function.isDeclaration() && !known.contains(&function)) added.insert(&function);
  }
}

void call_ocml(Function& function, StringRef name) {
  const bool is_float = function.getArg(0)->getType()->isFloatTy();
  const std::string own_name = (ocml_prefix + name + (is_float ? "_f32" : "_f64")).str();
  function.replaceAllUsesWith(
      function.getParent()->getOrInsertFunction(own_name, function.getFunctionType()).getCallee());
  function.eraseFromParent();
}

void use_ocml_names(Module& module) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    const StringRef name = function->getName();
    if (!function->isDeclaration() || function->use_empty()) continue;
    if (name == "llvm.powi.f32.i32" || name == "llvm.powi.f64.i32") {
      call_ocml(*function, "pown");
    } else if (is_libm_function(name) && function->arg_size() != 0) {
      call_ocml(*function, name.drop_back(function->getArg(0)->getType()->isFloatTy() ? 1 : 0));
    }
  }
}

void define_constant(Module& module, StringRef name, unsigned value) {
  GlobalVariable* variable = module.getNamedGlobal(name);
  if (!variable) return;
  variable->setInitializer(ConstantInt::get(variable->getValueType(), value));
  variable->setConstant(true);
  variable->setLinkage(GlobalValue::InternalLinkage);
}

// Constant memory is global memory to the hardware, so only its variables' bounds tell them apart.
void define_is_constant(Module& module, ArrayRef<GlobalVariable*> constants, Functions& added) {
  Function* function = module.getFunction("__cuferry_in_constant_space");
  if (!function) return;
  function->setLinkage(GlobalValue::InternalLinkage);
  added.insert(function);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  Value* inside = builder.getFalse();
  for (GlobalVariable* variable : constants) {
    Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), function->getArg(0),
                                          builder.CreateAddrSpaceCast(variable, builder.getPtrTy()));
    Value* size = builder.getInt64(module.getDataLayout().getTypeAllocSize(variable->getValueType()));
    inside = builder.CreateOr(builder.CreateICmpULT(offset, size), inside);
  }
  builder.CreateRet(inside);
}

}  // namespace

Functions link_device_libraries(Module& module, const Options& options, const Machine& machine) {
  SmallVector<GlobalVariable*> constants;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == constant_space && !variable.hasLocalLinkage()) constants.push_back(&variable);
  }
  Functions added;
  link(module, own_library(options.warp_size), machine, added);
  define_is_constant(module, constants, added);
  use_ocml_names(module);
  const auto is_from_ocml = [](const Function& function) {
    return function.isDeclaration() && function.getName().starts_with(ocml_prefix);
  };
  if (any_of(module, is_from_ocml)) link(module, read_ocml(options), machine, added);
  if (const auto missing = find_if(module, is_from_ocml); missing != module.end()) {
    throw Failure("ROCm's math library lacks " + missing->getName());
  }

  const Architecture architecture = architecture_of(options);
  define_constant(module, "__cuferry_wave_size", architecture.wave_size);
  define_constant(module, "__oclc_ISA_version", architecture.isa_version);
  define_constant(module, "__oclc_correctly_rounded_sqrt32", 1);
  for (const char* shortcut : {"__oclc_unsafe_math_opt", "__oclc_finite_only_opt", "__oclc_daz_opt"}) {
    define_constant(module, shortcut, 0);
  }
  if (GlobalVariable* services = module.getNamedGlobal(abi::services_symbol)) {
    services->setInitializer(Constant::getNullValue(services->getValueType()));
    services->setVisibility(GlobalValue::ProtectedVisibility);
    services->setExternallyInitialized(true);
  }
  return added;
}

}  // namespace cuferry::lowering::amd
