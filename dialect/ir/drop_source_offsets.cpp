// drop-source-offsets: inline assembly carries an offset into clang's sources, which differs with a precompiled prelude
// and would be stored in relocatable objects. This pass assumes that the lowering reports by debug locations, and
// leaves no !srcloc.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void drop_source_offsets(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) instruction.setMetadata("srcloc", nullptr);
  }
}

}  // namespace cuferry::dialect
