// The only file that sees LLVM's pass builder and target machine, whose headers are slow to compile.
#include "lowering/machine.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

#include "lowering/diagnostics.hpp"

namespace cuferry::lowering {

using namespace llvm;

namespace {

// Lanes are the vectors of device code, so widening a loop only takes registers.
PipelineTuningOptions tuning() {
  PipelineTuningOptions options;
  options.SLPVectorization = true;
  options.LoopVectorization = false;
  options.LoopInterleaving = false;
  return options;
}

}  // namespace

struct Machine::Passes {
  explicit Passes(TargetMachine* machine) : builder(machine, tuning()) {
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

Machine::Machine(Description description)
    : description_(std::move(description)), machine_(create()), passes_(std::make_unique<Passes>(machine_.get())) {
  // In a function of fewer blocks, CodeGenPrepare starts again after each change of a branch, in quadratic time.
  set_llvm_option("cgpp-huge-func", "200");
}

Machine::~Machine() = default;

std::unique_ptr<TargetMachine> Machine::create() const {
  const Triple triple(description_.triple);
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(triple, problem);
  if (!target) throw Failure("this LLVM cannot compile for " + description_.triple + ": " + problem);
  TargetOptions settings;
  settings.UseInitArray = true;
  settings.TrapUnreachable = description_.traps_where_unreachable;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, description_.processor, description_.features, settings, Reloc::PIC_, std::nullopt, description_.level));
}

void Machine::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout().getStringRepresentation() + description_.added_layout);
}

bool Machine::has(StringRef feature) const {
  return machine_->getMCSubtargetInfo()->checkFeatures(("+" + feature).str());
}

std::string Machine::features() const {
  SmallVector<StringRef> names;
  for (const SubtargetFeatureKV& feature : machine_->getMCSubtargetInfo()->getEnabledProcessorFeatures()) {
    names.push_back(feature.Key);
  }
  return join(names, ",");
}

void Machine::run(StringRef pipeline, Function& function) {
  const auto [entry, is_new] = passes_->parsed.try_emplace(pipeline);
  if (is_new) cantFail(passes_->builder.parsePassPipeline(entry->second, pipeline));
  entry->second.run(function, passes_->functions);
  passes_->functions.clear();
}

void Machine::run(StringRef pipeline, Module& module) {
  ModulePassManager manager;
  cantFail(passes_->builder.parsePassPipeline(manager, pipeline));
  manager.run(module, passes_->modules);
  passes_->functions.clear();
  passes_->modules.clear();
}

Machine::UniformValues Machine::uniform_values(Function& function) {
  const UniformityInfo& uniformity = passes_->functions.getResult<UniformityInfoAnalysis>(function);
  UniformValues values;
  const auto consider = [&](const Value& value) {
    if (uniformity.isUniform(&value)) values.insert(&value);
  };
  for_each(function.args(), consider);
  for_each(instructions(function), consider);
  passes_->functions.clear();
  return values;
}

Error Machine::emit(Module& module, raw_pwrite_stream& object) const {
  const std::unique_ptr<TargetMachine> machine = create();
  legacy::PassManager manager;
  manager.add(new TargetLibraryInfoWrapperPass(machine->getTargetTriple()));
  // NVPTX has only text.
  const auto kind = machine->getTargetTriple().isNVPTX() ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile;
  if (machine->addPassesToEmitFile(manager, object, nullptr, kind)) {
    return createStringError("this LLVM cannot write objects for " + description_.triple);
  }
  manager.run(module);
  return Error::success();
}

void set_llvm_option(StringRef name, StringRef value) {
  cl::Option* option = cl::getRegisteredOptions().lookup(name);
  if (option && option->getNumOccurrences() == 0) option->addOccurrence(0, name, value);
}

}  // namespace cuferry::lowering
