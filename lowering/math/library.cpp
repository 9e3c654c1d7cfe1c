// link-math-library: device code calls math functions as `sinf`, `__cuferry_sinf` or `llvm.sin.f32`. This pass assumes
// that each has C's meaning without errno. It leaves an intrinsic where processors have an instruction, else a function
// of library/ if there is one, else a call of the C library. A back end with a math library of its own gets an
// intrinsic or a call. What NVIDIA's driver provides, such as vprintf and malloc, comes from library/ too. That is
// bitcode inside this program, of which only the functions that a module calls are read.
#include "lowering/math/library.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "lowering/back_ends.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/primitives.hpp"

asm(".pushsection .rodata\n"
    ".balign 8\n"
    "library_begin: .incbin \"" CUFERRY_LIBRARY_BITCODE
    "\"\n"
    "library_end:\n"
    ".balign 8\n"
    "descriptors_begin: .incbin \"" CUFERRY_DESCRIPTORS_BITCODE
    "\"\n"
    "descriptors_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char library_begin[], library_end[], descriptors_begin[],
    descriptors_end[];

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral prefix = "__cuferry_";
constexpr llvm::StringLiteral gpu_prefix = "__cuferry_gpu_";
constexpr llvm::StringLiteral descriptor_prefix = "__cuferry_descriptor_";

// The name under which the C library knows an intrinsic such as llvm.sin.f32.
std::string c_name(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  if (!name.consume_front("llvm.")) {
    name.consume_front(prefix);
    return name.str();
  }
  if (!function.getReturnType()->isFloatingPointTy()) return "";
  if (name.consume_back(".f32")) return name.str() + "f";
  return name.consume_back(".f64") ? name.str() : "";
}

llvm::Function* intrinsic_for(llvm::StringRef name, llvm::Function& function) {
  namespace Intrinsic = llvm::Intrinsic;
  static const llvm::StringMap<Intrinsic::ID> intrinsics = {
      {"sqrt", Intrinsic::sqrt},        {"fabs", Intrinsic::fabs},           {"floor", Intrinsic::floor},
      {"ceil", Intrinsic::ceil},        {"trunc", Intrinsic::trunc},         {"round", Intrinsic::round},
      {"rint", Intrinsic::roundeven},   {"nearbyint", Intrinsic::roundeven}, {"roundeven", Intrinsic::roundeven},
      {"fma", Intrinsic::fma},          {"fmin", Intrinsic::minnum},         {"fmax", Intrinsic::maxnum},
      {"copysign", Intrinsic::copysign}};
  llvm::Type* type = function.getReturnType();
  if (!type->isDoubleTy() && !(type->isFloatTy() && name.consume_back("f"))) return nullptr;
  const Intrinsic::ID id = intrinsics.lookup(name);
  return id ? Intrinsic::getOrInsertDeclaration(function.getParent(), id, type) : nullptr;
}

// Clang's attributes on the calls, `convergent` above all, would keep them from being moved and widened.
void redirect(llvm::Function& from, llvm::Function& to) {
  for (llvm::User* user : from.users()) {
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) call->setAttributes({});
  }
  if (&from != &to) from.replaceAllUsesWith(&to);
}

llvm::Function& declaration(llvm::Function& like, const llvm::Twine& name) {
  llvm::Value* symbol = like.getParent()->getOrInsertFunction(name.str(), like.getFunctionType()).getCallee();
  auto* function = llvm::dyn_cast<llvm::Function>(symbol);
  if (!function || !function->isDeclaration()) {
    throw Failure("the kernel or device variable '" + name + "' hides a math function that the program calls",
                  Status::source_error);
  }
  return *function;
}

void choose_implementation(llvm::Function& function, const llvm::Module& library, const Options& options) {
  const std::string name = c_name(function);
  const llvm::Function* ours = library.getFunction(prefix.str() + name);
  const BackEnd& back_end = *find_back_end(options.platform);
  const bool is_vendors = back_end.has_math_library && is_libm_function(name);
  const auto fits = [&](const llvm::Function* other) {
    return other && other->getFunctionType() == function.getFunctionType();
  };
  if (llvm::Function* intrinsic = intrinsic_for(name, function); fits(intrinsic) && !function.hasAddressTaken()) {
    redirect(function, *intrinsic);
  } else if (back_end.approximates && fits(ours) && (name.starts_with("fast_") || name.starts_with("rsqrt"))) {
    redirect(function, declaration(function, gpu_prefix + name));
  } else if (!is_vendors && fits(ours) && (!ours->isDeclaration() || name == "malloc" || name == "free")) {
    redirect(function, declaration(function, ours->getName()));
  } else if (is_vendors || (is_libm_function(name) && !function.isIntrinsic())) {
    redirect(function, declaration(function, name));
  }
}

void describe_libm_function(llvm::Function& function) {
  function.setAttributes({});
  function.setDoesNotThrow();
  function.setWillReturn();
  // Device code has no errno.
  function.setOnlyAccessesArgMemory();
  if (llvm::none_of(function.getFunctionType()->params(), llvm::IsaPred<llvm::PointerType>)) {
    function.setDoesNotAccessMemory();
  }
}

void adopt(llvm::Module& module, const llvm::StringSet<>& names) {
  for (const llvm::StringRef name : names.keys()) {
    llvm::Function* function = module.getFunction(name);
    if (!function || function->isDeclaration()) continue;
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    function->setComdat(nullptr);
    const bool stays_apart = reads_descriptors(*function) && function->hasFnAttribute(llvm::Attribute::NoInline);
    function->setAttributes({});
    function->setDoesNotThrow();
    function->addFnAttr(stays_apart ? llvm::Attribute::NoInline : llvm::Attribute::AlwaysInline);
    if (stays_apart) function->addFnAttr(llvm::Attribute::Cold);
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        call->setAttributes(call->getAttributes().removeFnAttributes(call->getContext()));
    }
  }
}

// The result, then the parameters: the function's own floating-point type, int, long or pointer.
llvm::StringRef libm_signature(llvm::StringRef name) {
  static const llvm::StringMap<llvm::StringRef> signatures = [] {
    constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> rows[] = {
        {"ff",
         "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor j0 j1 lgamma "
         "log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan tanh tgamma trunc y0 y1"},
        {"fff", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"},
        {"ffff", "fma"},
        {"ffp", "frexp modf"},
        {"if", "ilogb"},
        {"fif", "jn yn"},
        {"ffi", "ldexp scalbn"},
        {"lf", "llrint llround lrint lround"},
        {"fp", "nan"},
        {"fffp", "remquo"},
        {"ffl", "scalbln"},
        {"vfpp", "sincos"}};
    llvm::StringMap<llvm::StringRef> all;
    for (const auto& [signature, names] : rows) {
      for (const llvm::StringRef each : llvm::split(names, ' ')) all[each] = signature;
    }
    return all;
  }();
  return signatures.lookup(name);
}

llvm::FunctionType* libm_type(llvm::StringRef name, llvm::LLVMContext& context) {
  const bool is_single = libm_signature(name).empty() && name.consume_back("f");
  llvm::SmallVector<llvm::Type*> types;
  for (const char letter : libm_signature(name)) {
    types.push_back(letter == 'v'   ? llvm::Type::getVoidTy(context)
                    : letter == 'p' ? llvm::PointerType::getUnqual(context)
                    : letter != 'f' ? llvm::Type::getIntNTy(context, letter == 'i' ? 32 : 64)
                    : is_single     ? llvm::Type::getFloatTy(context)
                                    : llvm::Type::getDoubleTy(context));
  }
  return types.empty() ? nullptr : llvm::FunctionType::get(types.front(), llvm::ArrayRef(types).drop_front(), false);
}

std::unique_ptr<llvm::Module> open_library(const char* begin, const char* end, llvm::LLVMContext& context) {
  const llvm::MemoryBufferRef bitcode(llvm::StringRef(begin, end - begin), "library");
  auto library = llvm::getLazyBitcodeModule(bitcode, context);
  if (!library) throw Failure("cannot read the built-in library: " + llvm::toString(library.takeError()));
  return std::move(*library);
}

void link_needed(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  library->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded, adopt)) {
    throw Failure("cannot link the built-in library");
  }
}

}  // namespace

bool is_libm_function(llvm::StringRef name) {
  if (name.starts_with(gpu_prefix)) return true;
  return !libm_signature(name).empty() || (name.consume_back("f") && !libm_signature(name).empty());
}

bool reads_descriptors(const llvm::Function& function) { return function.getName().starts_with(descriptor_prefix); }

ProvidedFunctions::ProvidedFunctions(llvm::LLVMContext& context)
    : library_(open_library(library_begin, library_end, context)) {}

llvm::FunctionType* ProvidedFunctions::type_of(llvm::StringRef name) {
  if (const auto primitive = primitive_named(name)) return declare(*library_, *primitive)->getFunctionType();
  name.consume_front(prefix);
  const llvm::Function* ours = library_->getFunction(prefix.str() + name.str());
  if (ours && (!ours->isDeclaration() || name == "malloc" || name == "free")) return ours->getFunctionType();
  return libm_type(name, library_->getContext());
}

bool ProvidedFunctions::is_reserved(llvm::StringRef name) {
  return name.starts_with(gpu_prefix) || name.starts_with(descriptor_prefix) ||
         (name.starts_with(prefix) && type_of(name));
}

void choose_instructions(llvm::Module& module) {
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    const std::string name = c_name(*function);
    if (!function->isDeclaration() || libm_type(name, module.getContext()) != function->getFunctionType()) continue;
    if (llvm::Function* intrinsic = intrinsic_for(name, *function); intrinsic && !function->hasAddressTaken()) {
      redirect(*function, *intrinsic);
    } else if (function->isIntrinsic()) {
      redirect(*function, declaration(*function, prefix + name));
    }
  }
}

void link_library(llvm::Module& module, const Options& options) {
  // A program's own function or variable with a name of the C library must not capture the calls that are made here,
  // nor those that the code generator makes.
  for (llvm::GlobalValue& symbol : module.global_values()) {
    const llvm::StringRef name = symbol.getName();
    const bool is_reserved = is_libm_function(name) || name == "memcpy" || name == "memset" || name == "memmove";
    if (is_reserved && symbol.hasLocalLinkage()) symbol.setName(name.str() + ".device");
  }
  // These come first, as they call math functions themselves.
  if (llvm::any_of(module, reads_descriptors)) {
    link_needed(module, open_library(descriptors_begin, descriptors_end, module.getContext()));
  }
  auto library = open_library(library_begin, library_end, module.getContext());
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->isDeclaration()) choose_implementation(*function, *library, options);
  }
  link_needed(module, std::move(library));
  if (llvm::Function* test = module.getFunction("__cuferry_is_constant"); test && test->arg_size() == 1) {
    redirect(*test, *llvm::Intrinsic::getOrInsertDeclaration(&module, llvm::Intrinsic::is_constant,
                                                             test->getArg(0)->getType()));
    test->eraseFromParent();
  }
  for (llvm::Function& function : module) {
    if (function.isDeclaration() && is_libm_function(function.getName())) describe_libm_function(function);
  }
}

}  // namespace cuferry::lowering
