// inline-slow-products: a matrix product that the architecture has no instruction for is hundreds of shuffles and
// multiplications. Inlined, neighbouring products share their shuffles, but a file with thousands of them would take
// minutes to compile and outgrow the instruction cache. This pass assumes an optimised module, in which loops are
// unrolled and so the calls can be counted. It inlines them all if they are few, and optimises again.
#include "lowering/amd/matrix/units.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// In instructions. The main loop of one GEMM fits.
constexpr std::size_t most_inlined = 24'000;

}  // namespace

void inline_slow_products(Module& module, const Options& options, Machine& machine) {
  const Architecture architecture = architecture_of(options);
  SmallVector<Function*> slow;
  std::size_t growth = 0;
  for (Function& function : module) {
    const auto product = product_in(function);
    if (!is_warp_function(function) || load_in(function) || (product && matrix::find_unit(architecture, *product)))
      continue;
    slow.push_back(&function);
    growth += std::size_t{function.getInstructionCount()} * function.getNumUses();
  }
  if (growth == 0 || growth > most_inlined) return;
  for (Function* function : slow) always_inline(*function);
  optimise_amdgpu(module, {}, machine);
}

}  // namespace cuferry::lowering::amd
