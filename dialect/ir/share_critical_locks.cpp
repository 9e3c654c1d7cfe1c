// share-critical-locks: a named `critical` section must exclude those of the same name in files that g++ compiled.
// clang's lock for it is the array `.gomp_critical_user_NAME.var`, and g++'s is the pointer `.gomp_critical_user_NAME`.
// This pass assumes that the lock is only handed to libgomp. It leaves g++'s in its place.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void share_critical_locks(llvm::Module& module) {
  for (llvm::GlobalVariable& lock : module.globals()) {
    llvm::StringRef section = lock.getName();
    if (!section.consume_front(".gomp_critical_user_") || !section.consume_back(".var")) continue;
    // The bridge to libgomp knows the unnamed section's lock. Names with a dot are clang's, for reductions.
    if (section.empty() || section.starts_with(".")) continue;
    lock.setName((".gomp_critical_user_" + section).str());
    lock.replaceInitializer(llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(module.getContext())));
  }
}

}  // namespace cuferry::dialect
