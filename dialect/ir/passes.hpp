// The dialect's passes over the module that clang generated. Each is in the file of its name, which says what it does.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cuferry::dialect {

// Ordinary constructors have priority 65535.
inline constexpr int registration_priority = 65533;
inline constexpr int managed_address_priority = 65534;

// It starts the annotation that holds one of a function's own options of g++.
inline constexpr llvm::StringLiteral optimize_annotation = "gcc.optimize:";

// What the command line asks of host code.
struct HostOptimisation {
  unsigned level = 0;
  // Fast math comes from -Ofast, and so ends with any other level.
  bool is_ofast = false;
};

void define_wrong_side_functions(llvm::Module& module, bool device);

// Host side.
void apply_optimize_options(llvm::Module& module, const HostOptimisation& file);
void drop_unreferenced(llvm::Module& module);
void extend_targets_to_regions(llvm::Module& module);
void pass_vectors_in_registers(llvm::Module& module);
void share_critical_locks(llvm::Module& module);
void distinguish_stubs(llvm::Module& module);
void export_kernel_names(llvm::Module& module);
void register_before_constructors(llvm::Module& module);
void protect_image(llvm::Module& module);
void separate_template_stubs(llvm::Module& module);
void make_module_id_unique(llvm::Module& module, llvm::StringRef unit_id);
void redirect_managed_variables(llvm::Module& module);
// Returns whether it changed anything.
bool fold_long_logarithms(llvm::Function& function);

// Device side.
void stop_at_host_operations(llvm::Module& module);
void define_string_functions(llvm::Module& module, bool relocatable);
void declare_kernels(llvm::Module& module, bool nvidia);
void apply_kernel_annotations(llvm::Module& module);
void drop_host_references(llvm::Module& module);
void define_missing_virtuals(llvm::Module& module);
void upgrade_device_launches(llvm::Module& module);
void annotate_managed_variables(llvm::Module& module);
void drop_source_offsets(llvm::Module& module);
void define_image_references(llvm::Module& module);
void define_sized_shared_variables(llvm::Module& module);
void drop_unused_functions(llvm::Module& module);
void narrow_long_double(llvm::Module& module, bool is_quadruple);
void widen_narrow_conversions(llvm::Module& module);
void read_builtin_variables(llvm::Module& module);
void weaken_restrict(llvm::Module& module);
void align_for_casts(llvm::Module& module);

}  // namespace cuferry::dialect
