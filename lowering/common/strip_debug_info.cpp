// strip-debug-info: device code always comes with line tables, so that the lowering can report a fault at its line.
// This pass assumes that no more faults will be reported, and leaves debug information only if the user asked for it.
#include <llvm/IR/DebugInfo.h>

#include "lowering/common/passes.hpp"

namespace cuferry::lowering {

using namespace llvm;

void strip_debug_info(Module& module, const Options& options) {
  if (!options.debug && !options.line_info && !options.sanitize_address) StripDebugInfo(module);
}

}  // namespace cuferry::lowering
