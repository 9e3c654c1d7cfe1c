// All names are declared before anything is defined, so their order in the text does not matter.
#include "lowering/ptx/module/reader.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "lowering/math/library.hpp"
#include "lowering/ptx/module/routines.hpp"
#include "lowering/ptxas_messages.hpp"

namespace cuferry::lowering::ptx {
namespace {

constexpr std::size_t max_module_mebibytes = 64;

// A text in memory ends with a zero, which programs often count as a part of it.
llvm::StringRef without_marks(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text.rtrim('\0');
}

bool is_defined(const Variable& variable) { return variable.linkage != Linkage::external; }
bool is_defined(const Routine& routine) { return routine.body.has_value(); }

// For each name its definition, or else its first declaration. `agree` compares two of one name.
template <class Item, class Agree>
llvm::MapVector<llvm::StringRef, const Item*> by_name(const std::vector<Item>& items, Agree agree) {
  llvm::MapVector<llvm::StringRef, const Item*> chosen;
  for (const Item& item : items) {
    const Item*& known = chosen[item.name];
    if (known && is_defined(*known) && is_defined(item)) throw Error("'" + item.name + "' is defined twice", item.line);
    if (known && !agree(*known, item)) {
      throw Error("'" + item.name + "' differs from its declaration in line " + llvm::Twine(known->line), item.line);
    }
    if (!known || is_defined(item)) known = &item;
  }
  return chosen;
}

class ModuleReader {
 public:
  ModuleReader(const Declarations& declarations, llvm::Module& module)
      : declarations_(declarations), module_(module), provided_(module.getContext()), lines_(module) {
    // Lines are all that it holds now, but under --debug a back end adds variables.
    unit_ = lines_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C),
                                     lines_.createFile(module.getSourceFileName(), ""), ptx_producer, true, "", 0, "",
                                     llvm::DICompileUnit::FullDebug);
    module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  }

  void read(const Options& options) {
    llvm::LLVMContext& context = module_.getContext();
    const auto variables =
        by_name(declarations_.variables, [](const Variable& a, const Variable& b) { return a.space == b.space; });
    llvm::DenseMap<const Routine*, Signature> signatures;
    for (const Routine& routine : declarations_.routines) signatures[&routine] = signature_of(routine, context);
    const auto routines = by_name(declarations_.routines, [&](const Routine& a, const Routine& b) {
      return a.is_kernel == b.is_kernel && signatures.at(&a) == signatures.at(&b);
    });
    for (const auto& [name, variable] : variables) {
      check_name(name, variable->line, false);
      symbols_[name] = create_variable(*variable, name, module_);
    }
    for (const auto& [name, routine] : routines) declare(*routine, signatures.at(routine));
    for (const Alias& alias : declarations_.aliases) define(alias, routines.lookup(alias.name));

    Initialisers initialisers(context);
    for (const auto& entry : variables) {
      at_line(entry.second->line, [&] {
        initialisers.apply(*entry.second, symbols_[entry.first], [&](llvm::StringRef name) -> const Symbol* {
          const auto found = symbols_.find(name);
          return found == symbols_.end() ? nullptr : &found->second;
        });
      });
    }
    for (const auto& [name, routine] : routines) {
      if (!routine->body) continue;
      llvm::Function& function = *module_.getFunction(name);
      start_definition(function, *routine);
      define_routine(*routine, function, symbols_, initialisers, options);
    }
    keep_what_the_host_can_name();
    lines_.finalize();
  }

 private:
  void check_name(llvm::StringRef name, unsigned line, bool is_provided) {
    if (symbols_.contains(name)) throw Error("'" + name + "' is declared twice", line);
    if (!is_provided && provided_.is_reserved(name)) throw Error("the name '" + name + "' is reserved", line);
  }

  // A function such as vprintf gets its true type. match-ptx-calls fits the calls to it.
  void declare(const Routine& routine, const Signature& signature) {
    if (routine.linkage == Linkage::common || (routine.body && routine.linkage == Linkage::external)) {
      throw Error("'" + routine.name + "' cannot have this linkage", routine.line);
    }
    llvm::FunctionType* provided = routine.body ? nullptr : provided_.type_of(routine.name);
    check_name(routine.name, routine.line, provided != nullptr);
    auto* function = llvm::Function::Create(provided ? provided : signature.type, llvm::GlobalValue::ExternalLinkage,
                                            routine.name, module_);
    if (!provided) function->setAttributes(signature.attributes);
    function->setDoesNotThrow();
    function->setConvergent();
    symbols_[routine.name] = {.address = function,
                              .signature = routine.is_kernel ? std::nullopt : std::optional(signature)};
  }

  void start_definition(llvm::Function& function, const Routine& routine) {
    function.setLinkage(ir_linkage(routine.linkage));
    if (routine.is_kernel) function.setCallingConv(llvm::CallingConv::PTX_Kernel);
    function.addFnAttr(from_ptx_attribute);
    // Which term of a sum is the pointer is not always known, and the other may be zero.
    function.addFnAttr(llvm::Attribute::NullPointerIsValid);
    function.addFnAttr("target-cpu", "sm_" + declarations_.architecture.split('_').second.str());
    constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> attributes[] = {
        {".maxntid", "nvvm.maxntid"}, {".reqntid", "nvvm.maxntid"}, {".reqnctapercluster", "nvvm.cluster_dim"}};
    for (const auto& [directive, attribute] : attributes) {
      std::vector<std::string> sizes;
      for (const std::uint64_t size : routine.directives.lookup(directive)) sizes.push_back(std::to_string(size));
      if (!sizes.empty()) function.addFnAttr(attribute, llvm::join(sizes, ","));
    }
    function.setSubprogram(lines_.createFunction(
        unit_->getFile(), routine.name, "", unit_->getFile(), routine.line,
        lines_.createSubroutineType(lines_.getOrCreateTypeArray({})), routine.line, llvm::DINode::FlagZero,
        llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagOptimized));
  }

  // In this module the alias is its target. Other modules get a function that calls the target.
  void define(const Alias& alias, const Routine* declaration) {
    const Symbol target = symbols_.lookup(alias.target);
    auto* callee = llvm::dyn_cast_if_present<llvm::Function>(target.address);
    llvm::Function* function = module_.getFunction(alias.name);
    if (!declaration || declaration->body || !function->isDeclaration() || !callee || callee == function ||
        !target.signature || target.signature != symbols_.lookup(alias.name).signature ||
        function->getFunctionType() != target.signature->type || provided_.is_reserved(alias.name)) {
      throw Error("'.alias' takes a function that is only declared, and another with the same parameters", alias.line);
    }
    symbols_[alias.name] = target;
    function->setLinkage(ir_linkage(declaration->linkage));
    function->addFnAttr(from_ptx_attribute);
    llvm::IRBuilder<> ir(llvm::BasicBlock::Create(module_.getContext(), "", function));
    llvm::CallInst* call = ir.CreateCall(function->getFunctionType(), callee,
                                         llvm::SmallVector<llvm::Value*>(llvm::make_pointer_range(function->args())));
    call->setAttributes(target.signature->attributes);
    ir.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  }

  void keep_what_the_host_can_name() {
    std::vector<llvm::GlobalValue*> kept;
    for (llvm::Function& function : module_) {
      if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel) kept.push_back(&function);
    }
    for (llvm::GlobalVariable& variable : module_.globals()) {
      if (variable.isExternallyInitialized()) kept.push_back(&variable);
    }
    std::erase_if(kept, [](const llvm::GlobalValue* symbol) { return !symbol->hasLocalLinkage(); });
    if (!kept.empty()) llvm::appendToCompilerUsed(module_, kept);
  }

  const Declarations& declarations_;
  llvm::Module& module_;
  ProvidedFunctions provided_;
  llvm::DIBuilder lines_;
  llvm::DICompileUnit* unit_;
  Symbols symbols_;
};

}  // namespace

bool is_module(llvm::StringRef text) {
  try {
    const Token first = Lexer({without_marks(text)}).next();
    return first.kind == Token::Kind::word && first.text.starts_with(".");
  } catch (const Error&) {
    return false;
  }
}

std::unique_ptr<llvm::Module> read_module(llvm::StringRef text, llvm::StringRef origin, const Options& options,
                                          llvm::LLVMContext& context) {
  if (text.size() > max_module_mebibytes << 20) {
    throw Error("the module has more than " + llvm::Twine(max_module_mebibytes) + " MiB", 1);
  }
  const Declarations declarations = parse_module(without_marks(text));
  auto module = std::make_unique<llvm::Module>(origin, context);
  module->setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
  module->setDataLayout(module->getTargetTriple().computeDataLayout());
  ModuleReader(declarations, *module).read(options);
  return module;
}

}  // namespace cuferry::lowering::ptx
