// Changes to the module that clang generated, made before its first pass.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Function;
class Module;
class PassBuilder;
}  // namespace llvm

namespace cuferry::dialect {

// Sections mark the declarations that these passes treat, since a section survives templates and code generation.
inline constexpr llvm::StringLiteral managed_section = ".cuferry.managed";
inline constexpr llvm::StringLiteral wrong_side_section = ".cuferry.wrong_side";
inline constexpr llvm::StringLiteral kernel_section = ".cuferry.kernel";

struct PassOptions {
  bool device = false;
  bool relocatable = false;
  // The module goes to LLVM's NVPTX back end, and not to cuferry's lowering.
  bool nvidia = false;
  // nvcc's -static-global-template-stub=false.
  bool share_template_stubs = false;
  std::string unit_id;
};

// Runs all the passes that `options` call for, even where clang was told to run none.
void schedule_passes(llvm::PassBuilder& builder, const PassOptions& options);

// Both sides: a function of the other side becomes one that stops the program with a message.
void define_wrong_side_functions(llvm::Module& module, bool device);
// Also without optimisation, so that an unused inline function may call one that is never linked in.
void drop_unreferenced(llvm::Module& module);

// Host side.
void register_before_constructors(llvm::Module& module);
void protect_image_from_sanitizers(llvm::Module& module);
void keep_template_stubs_apart(llvm::Module& module);
void make_module_id_unique(llvm::Module& module, llvm::StringRef unit_id);
void redirect_managed_variables(llvm::Module& module);
// This one runs among the optimiser's passes, and returns whether it changed anything.
bool fold_long_logarithms(llvm::Function& function);

// Device side.
void define_missing_virtuals(llvm::Module& module);
void upgrade_device_launches(llvm::Module& module);
void widen_narrow_conversions(llvm::Module& module);
void define_sized_shared_variables(llvm::Module& module);
void drop_unused_functions(llvm::Module& module);
void declare_kernels(llvm::Module& module, bool nvidia);
void drop_host_references(llvm::Module& module);
void read_builtin_variables(llvm::Module& module);
void annotate_managed_variables(llvm::Module& module);
void apply_kernel_annotations(llvm::Module& module);

}  // namespace cuferry::dialect
