// An LLVM context belongs to one thread, so each thread reads its share of the functions from the module's bitcode.
#include "lowering/cpu/emit/object_code.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/Parallel.h>

#include "lowering/cpu/ir/thresholds.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Machine LICM and CSE make constants live through the whole loop over gangs. The register allocator then takes time
// for each of them in each basic block, so a function of very many blocks goes without.
class ShortLives : public OptPassGate {
 public:
  explicit ShortLives(const Module& module) {
    for (const Function& function : module) {
      if (function.size() >= cost::many_blocks) long_functions_.insert(("function (" + function.getName() + ")").str());
    }
  }

  bool isEnabled() const override { return !long_functions_.empty(); }
  bool shouldRunPass(StringRef pass, StringRef unit) const override {
    const bool lengthens_lives = pass == "early-machinelicm" || pass == "machine-cse";
    return !lengthens_lives || !long_functions_.contains(unit);
  }

 private:
  StringSet<> long_functions_;
};

Error emit_in_linear_time(Module& module, const Machine& machine, raw_pwrite_stream& object) {
  LLVMContext& context = module.getContext();
  OptPassGate& usual = context.getOptPassGate();
  ShortLives gate(module);
  context.setOptPassGate(gate);
  Error result = machine.emit(module, object);
  context.setOptPassGate(usual);
  return result;
}

// The part of each function that has a body. The longest go first, each to the part that has least so far.
StringMap<unsigned> share_out(const Module& module, std::size_t parts) {
  SmallVector<std::pair<unsigned, StringRef>> functions;
  for (const Function& function : module) {
    if (!function.isDeclaration()) functions.emplace_back(function.getInstructionCount(), function.getName());
  }
  sort(functions, std::greater());
  SmallVector<std::size_t> loads(parts);
  StringMap<unsigned> owners;
  for (const auto& [size, name] : functions) {
    auto* lightest = min_element(loads);
    *lightest += size;
    owners[name] = lightest - loads.begin();
  }
  return owners;
}

void share_symbols(Module& module) {
  for (GlobalValue& symbol : module.global_values()) {
    if (!symbol.hasLocalLinkage()) continue;
    // The name must not be taken for one of the C library's, which code generation may call.
    if (!symbol.getName().starts_with("_Z")) symbol.setName(symbol.getName() + ".device");
    symbol.setLinkage(GlobalValue::ExternalLinkage);
    symbol.setVisibility(GlobalValue::HiddenVisibility);
  }
}

// Part 0 also holds the variables.
Error emit_part(StringRef bitcode, const StringMap<unsigned>& owners, unsigned part, const Machine& machine,
                SmallVectorImpl<char>& object) {
  LLVMContext context;
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule(MemoryBufferRef(bitcode, "device"), context);
  if (!module) return module.takeError();
  for (Function& function : **module) {
    if (!function.isDeclaration() && owners.lookup(function.getName()) != part) function.deleteBody();
  }
  if (Error error = (*module)->materializeAll()) return error;
  for (GlobalVariable& variable : (*module)->globals()) {
    if (part != 0) variable.setInitializer(nullptr);
  }
  raw_svector_ostream stream(object);
  return emit_in_linear_time(**module, machine, stream);
}

}  // namespace

Error emit_side_by_side(Module& module, const Machine& machine, raw_pwrite_stream& output) {
  const std::size_t bodies = count_if(module, [](const Function& function) { return !function.isDeclaration(); });
  const std::size_t parts =
      std::min({module.getInstructionCount() / cost::instructions_worth_a_thread, bodies, cost::most_parts});
  if (parts < 2 || !module.debug_compile_units().empty() || !module.alias_empty())
    return emit_in_linear_time(module, machine, output);

  share_symbols(module);
  const StringMap<unsigned> owners = share_out(module, parts);
  SmallString<0> bitcode;
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);

  std::vector<SmallString<0>> objects(parts);
  Error failures = parallelForEachError(
      seq<unsigned>(parts), [&](unsigned part) { return emit_part(bitcode, owners, part, machine, objects[part]); });
  if (failures) return failures;
  std::vector<NewArchiveMember> members;
  members.reserve(parts);
  for (const SmallString<0>& object : objects) members.emplace_back(MemoryBufferRef(object, "part.o"));
  return writeArchiveToStream(output, members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU, true, false);
}

}  // namespace cuferry::lowering::cpu
