// keep-byte-permutes: as arithmetic on words, prmt is three dozen operations. This pass assumes the form that
// translate-ptx gives it, and leaves one call, for lower-byte-permutes.
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/cpu/ir/byte_permutes.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void keep_byte_permutes(Function& function) {
  SmallVector<WeakTrackingVH> replaced;
  for (BinaryOperator* result : instructions_of<BinaryOperator>(function)) {
    const std::optional<BytePermute> operands = match_byte_permute(*result);
    if (!operands) continue;
    IRBuilder<> builder(result);
    result->replaceAllUsesWith(emit_byte_permute(builder, *operands));
    replaced.emplace_back(result);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

}  // namespace cuferry::lowering::cpu
