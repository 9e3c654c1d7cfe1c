// The only file that sees LLVM's pass builder and target machine, whose headers are slow to compile.
#include "lowering/cpu/target.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>
#include <llvm/Transforms/IPO/ExpandVariadics.h>

extern "C" {
void LLVMInitializeX86TargetInfo();
void LLVMInitializeX86Target();
void LLVMInitializeX86TargetMC();
void LLVMInitializeX86AsmPrinter();
}

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

void set_llvm_option(StringRef name, StringRef value) {
  cl::Option* option = cl::getRegisteredOptions().lookup(name);
  if (option && option->getNumOccurrences() == 0) option->addOccurrence(0, name, value);
}

}  // namespace

struct Target::Passes {
  explicit Passes(TargetMachine* machine) : builder(machine) {
    // The image is linked with the math library alone, so no pass may invent a call such as calloc or puts.
    TargetLibraryInfoImpl library(machine->getTargetTriple());
    library.disableAllFunctions();
    functions.registerPass([&] { return TargetLibraryAnalysis(library); });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  StringMap<FunctionPassManager> parsed;
};

Target::Target(std::unique_ptr<TargetMachine> machine)
    : machine_(std::move(machine)), passes_(std::make_unique<Passes>(machine_.get())) {}

Target::~Target() = default;

Expected<std::unique_ptr<Target>> Target::create(const Options& options) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  // A value is several registers wide here, so unrolling as far as a GPU likes only makes spills and slow builds.
  set_llvm_option("pragma-unroll-threshold", "3000");
  // Wider divisions would call the compiler's support library.
  set_llvm_option("expand-div-rem-bits", "64");
  set_llvm_option("expand-fp-convert-bits", "64");

  std::string processor = options.arch;
  // Without this, a gather is a branch and a load for each lane.
  std::string features = "+fast-gather";
  if (processor == "native") {
    processor = sys::getHostCPUName();
    for (const auto& feature : sys::getHostCPUFeatures())
      features += (feature.second ? ",+" : ",-") + feature.first().str();
  }
  if (X86::parseArchX86(processor, true) == X86::CK_None) {
    if (options.arch != "native") return createStringError("unknown processor architecture '" + options.arch + "'");
    processor = "x86-64";
  }
  const Triple triple("x86_64-unknown-linux-gnu");
  std::string problem;
  const llvm::Target* x86 = TargetRegistry::lookupTarget(triple, problem);
  if (!x86) return createStringError(problem);
  TargetOptions settings;
  settings.UseInitArray = true;
  settings.TrapUnreachable = true;
  const CodeGenOptLevel level = options.debug ? CodeGenOptLevel::None : CodeGenOptLevel::Default;
  return std::make_unique<Target>(std::unique_ptr<TargetMachine>(
      x86->createTargetMachine(triple, processor, features, settings, Reloc::PIC_, std::nullopt, level)));
}

void Target::adopt(Module& module) const {
  // While the module is still NVPTX's, whose va_list the code expects.
  ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, passes_->modules);
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  module.setPICLevel(PICLevel::BigPIC);
  for (Function& function : module) {
    for (const char* name : {"target-features", "frame-pointer", "denormal-fp-math-f32"}) {
      function.removeFnAttr(name);
    }
    if (function.isDeclaration()) continue;
    function.addFnAttr("prefer-vector-width", "512");
    function.removeFnAttr("min-legal-vector-width");
    function.addFnAttr("probe-stack", "inline-asm");
    function.setUWTableKind(UWTableKind::Async);
  }
}

bool Target::has(StringRef feature) const {
  return machine_->getMCSubtargetInfo()->checkFeatures(("+" + feature).str());
}

std::string Target::processor() const { return machine_->getTargetCPU().str(); }

std::string Target::features() const {
  SmallVector<StringRef> names;
  for (const SubtargetFeatureKV& feature : machine_->getMCSubtargetInfo()->getEnabledProcessorFeatures()) {
    names.push_back(feature.Key);
  }
  return join(names, ",");
}

void Target::run(StringRef pipeline, Function& function) {
  const auto [entry, is_new] = passes_->parsed.try_emplace(pipeline);
  if (is_new) cantFail(passes_->builder.parsePassPipeline(entry->second, pipeline));
  entry->second.run(function, passes_->functions);
  passes_->functions.clear();
}

void Target::run(StringRef pipeline, Module& module) {
  ModulePassManager manager;
  cantFail(passes_->builder.parsePassPipeline(manager, pipeline));
  manager.run(module, passes_->modules);
  passes_->functions.clear();
  passes_->modules.clear();
}

Error Target::emit(Module& module, raw_pwrite_stream& object) const {
  const std::unique_ptr<TargetMachine> machine(machine_->getTarget().createTargetMachine(
      machine_->getTargetTriple(), machine_->getTargetCPU(), machine_->getTargetFeatureString(), machine_->Options,
      Reloc::PIC_, std::nullopt, machine_->getOptLevel()));
  legacy::PassManager manager;
  if (machine->addPassesToEmitFile(manager, object, nullptr, CodeGenFileType::ObjectFile)) {
    return createStringError("this LLVM cannot write x86-64 objects");
  }
  manager.run(module);
  return Error::success();
}

}  // namespace cuferry::lowering::cpu
