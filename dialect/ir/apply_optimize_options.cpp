// apply-optimize-options: g++ fuses a product and a sum only from -O2 on, and a function may have options of its own,
// from `#pragma GCC optimize` or the attribute of that name. The plugin writes each such option as an annotation,
// `gcc.optimize:no-fast-math` for one. This pass assumes that clang generated all functions under the file's options.
// It leaves each with the flags and attributes that its own options call for. Options that only tune g++ change
// nothing.
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <array>
#include <vector>

#include "dialect/ir/annotations.hpp"
#include "dialect/ir/passes.hpp"
#include "dialect/ir/regions.hpp"

namespace cuferry::dialect {
namespace {

using Flags = llvm::FastMathFlags;

constexpr unsigned finite = Flags::NoNaNs | Flags::NoInfs;
constexpr unsigned unsafe = Flags::AllowReassoc | Flags::NoSignedZeros | Flags::AllowReciprocal | Flags::ApproxFunc;

// Each allows these flags, and its opposite forbids them.
struct MathOption {
  llvm::StringRef allows, forbids;
  unsigned flags;
};

constexpr std::array math_options = {
    MathOption{"fast-math", "no-fast-math", finite | unsafe},
    MathOption{"finite-math-only", "no-finite-math-only", finite},
    MathOption{"unsafe-math-optimizations", "no-unsafe-math-optimizations", unsafe},
    MathOption{"associative-math", "no-associative-math", Flags::AllowReassoc},
    MathOption{"reciprocal-math", "no-reciprocal-math", Flags::AllowReciprocal},
    MathOption{"no-signed-zeros", "signed-zeros", Flags::NoSignedZeros},
    // g++ reorders sums only if zeros have no sign and nothing traps.
    MathOption{"", "signed-zeros", Flags::AllowReassoc},
    MathOption{"", "trapping-math", Flags::AllowReassoc},
};

struct Settings {
  unsigned level;
  // The fast-math flags in which the function differs from the file.
  unsigned allowed = 0;
  unsigned forbidden = 0;
  bool wraps = false;

  void allow(unsigned flags) { allowed |= flags, forbidden &= ~flags; }
  void forbid(unsigned flags) { forbidden |= flags, allowed &= ~flags; }
};

void read_level(Settings& settings, llvm::StringRef level, const HostOptimisation& file) {
  settings.level = level == "0" ? 0 : level.empty() || level == "1" || level == "g" ? 1 : 2;
  if (level == "fast") {
    settings.allow(finite | unsafe);
  } else if (file.is_ofast) {
    settings.forbidden |= (finite | unsafe) & ~settings.allowed;
  }
}

Settings read_options(llvm::Function& function, llvm::ArrayRef<llvm::StringRef> options, const HostOptimisation& file) {
  Settings settings{file.level};
  for (llvm::StringRef option : options) {
    for (const MathOption& math : math_options) {
      if (option == math.allows) settings.allow(math.flags);
      if (option == math.forbids) settings.forbid(math.flags);
    }
    if (option == "fp-contract=fast") settings.allow(Flags::AllowContract);
    if (option == "fp-contract=off" || option == "fp-contract=on" || option == "no-expensive-optimizations") {
      settings.forbid(Flags::AllowContract);
    }
    if (option == "wrapv" || option == "no-strict-overflow") settings.wraps = true;
    if (option == "no-delete-null-pointer-checks") function.addFnAttr(llvm::Attribute::NullPointerIsValid);
    // A function that implements memset must not have its loop turned into a call of memset.
    if (option == "no-tree-loop-distribute-patterns") function.addFnAttr("no-builtins");
    if (option == "no-omit-frame-pointer") function.addFnAttr("frame-pointer", "all");
    if (option == "no-optimize-sibling-calls") function.addFnAttr("disable-tail-calls", "true");
    if (option.consume_front("O")) read_level(settings, option, file);
  }
  return settings;
}

void change_flags(llvm::Instruction& instruction, unsigned flags, bool value) {
  if (!llvm::isa<llvm::FPMathOperator>(instruction)) return;
  if (flags & Flags::NoNaNs) instruction.setHasNoNaNs(value);
  if (flags & Flags::NoInfs) instruction.setHasNoInfs(value);
  if (flags & Flags::AllowReassoc) instruction.setHasAllowReassoc(value);
  if (flags & Flags::NoSignedZeros) instruction.setHasNoSignedZeros(value);
  if (flags & Flags::AllowReciprocal) instruction.setHasAllowReciprocal(value);
  if (flags & Flags::ApproxFunc) instruction.setHasApproxFunc(value);
  if (flags & Flags::AllowContract) instruction.setHasAllowContract(value);
}

void apply_settings(llvm::Function& function, const Settings& settings) {
  const unsigned forbidden = settings.forbidden | (settings.level < 2 ? Flags::AllowContract : 0);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    change_flags(instruction, settings.allowed, true);
    change_flags(instruction, forbidden, false);
    if (settings.wraps && llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
      instruction.setHasNoSignedWrap(false);
    }
  }
  if (forbidden & Flags::NoNaNs) function.removeFnAttr("no-nans-fp-math");
  if (forbidden & Flags::NoInfs) function.removeFnAttr("no-infs-fp-math");
  if (forbidden & Flags::NoSignedZeros) function.removeFnAttr("no-signed-zeros-fp-math");
  if (function.hasFnAttribute(llvm::Attribute::AlwaysInline)) return;
  // What a caller assumes of its values must not reach this code, and g++ does not inline it either.
  if (settings.level == 0 || (settings.forbidden & finite)) function.addFnAttr(llvm::Attribute::NoInline);
  if (settings.level > 0) return;
  function.removeFnAttr(llvm::Attribute::OptimizeForSize);
  function.removeFnAttr(llvm::Attribute::MinSize);
  function.addFnAttr(llvm::Attribute::OptimizeNone);
}

template <class Holder>
void drop_value_classes(Holder& holder) {
  llvm::AttributeList attributes = holder.getAttributes();
  for (const unsigned index : holder.getAttributes().indexes()) {
    attributes = attributes.removeAttributeAtIndex(holder.getContext(), index, llvm::Attribute::NoFPClass);
  }
  holder.setAttributes(attributes);
}

// Under -ffinite-math-only every function and call says that no NaN goes in or out, which no longer holds.
void let_any_value_pass(llvm::Module& module) {
  for (llvm::Function& function : module) {
    drop_value_classes(function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) drop_value_classes(*call);
    }
  }
}

}  // namespace

void apply_optimize_options(llvm::Module& module, const HostOptimisation& file) {
  llvm::DenseMap<llvm::Function*, std::vector<llvm::StringRef>> options;
  for (Annotation annotation : take_annotations(module)) {
    if (!annotation.text.consume_front(optimize_annotation)) continue;
    for (llvm::Function* function : with_regions(*annotation.function)) options[function].push_back(annotation.text);
  }
  bool sees_any_value = false;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const Settings settings = read_options(function, options.lookup(&function), file);
    apply_settings(function, settings);
    sees_any_value |= (settings.forbidden & finite) != 0;
  }
  if (sees_any_value) let_any_value_pass(module);
}

}  // namespace cuferry::dialect
