// keep-dot-products: the optimiser would take dp4a apart into a dozen operations on words. This pass assumes the form
// that translate-ptx gives it, and leaves one call, for lower-dot-products.
#include <llvm/Transforms/Utils/Local.h>

#include "lowering/cpu/ir/dot_products.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/dot_products.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void keep_dot_products(Function& function) {
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction* sum : instructions_of(function)) {
    const std::optional<DotProduct> found = match_dot_product(*sum);
    if (!found) continue;
    IRBuilder<> builder(sum);
    Value* product = emit_dot_product(builder, found->a, found->b, {found->a_is_signed, found->b_is_signed});
    sum->replaceAllUsesWith(builder.CreateAdd(product, found->start));
    replaced.emplace_back(sum);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

}  // namespace cuferry::lowering::cpu
