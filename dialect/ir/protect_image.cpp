// protect-image: the device image and its wrapper are read as whole sections, so a sanitizer must add no red zone to
// them. This pass assumes that no sanitizer has run yet, and leaves the globals of those sections exempt.
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void protect_image(llvm::Module& module) {
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.getSection().starts_with(".nv") || global.getSection().starts_with("__nv_")) {
      global.setNoSanitizeMetadata();
    }
  }
}

}  // namespace cuferry::dialect
