// rotate-loops, simplify-threads and simplify-gangs: three selections of LLVM's own passes. The first two assume the
// code of one thread, in which every primitive has the attributes of its effects. They keep the shape of loops and
// indices: jump threading and unswitching would take lanes apart that the source brings together, and widening an
// induction variable would double its vector. The third assumes the finished code of a gang, in which nothing is
// convergent.
#include "lowering/cpu/optimise/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void rotate_loops(Function& function, Machine& machine) {
  machine.run("instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,loop-deletion)", function);
}

void simplify_threads(Function& function, Machine& machine) {
  machine.run(
      "loop(loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
      "loop-mssa(licm,loop-rotate),loop(loop-unroll-full),sroa,lower-constant-intrinsics,gvn<no-pre;no-load-pre>,dse,"
      "instcombine<no-verify-fixpoint>,adce,simplifycfg",
      function);
}

void simplify_gangs(Function& function, Machine& machine) {
  machine.run(
      "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg,loop-mssa(licm),"
      "loop-unroll<O2;partial;no-runtime;no-peeling;no-upperbound>",
      function);
}

}  // namespace cuferry::lowering::cpu
