// The passes of the portable stage. Each is in the file of its name, which says what it does.
#pragma once

#include <string>

#include "lowering/options.hpp"

namespace llvm {
class Module;
}

namespace cuferry::lowering {

class DeferredErrors;

// These run on the module of each source file.
void join_renamed_statics(llvm::Module& module);
void resolve_name_expressions(llvm::Module& module);
// What that pass has found, one a line.
std::string lowered_names(const llvm::Module& module);
void drop_nvvm_flags(llvm::Module& module);
void recover_pointers(llvm::Module& module);
void record_options(llvm::Module& module, const Options& options);

// These run on the whole device program.
void internalize(llvm::Module& module);
void remove_unreachable(llvm::Module& module);
void match_ptx_calls(llvm::Module& module);
void flush_denormals(llvm::Module& module, const Options& options);
void translate_ptx(llvm::Module& module, const Options& options, DeferredErrors& errors);
void forbid_contraction(llvm::Module& module);
void localize_ptx_state(llvm::Module& module);

}  // namespace cuferry::lowering
