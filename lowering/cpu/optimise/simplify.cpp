// rotate-loops, simplify-threads and simplify-gangs: three selections of LLVM's own passes. The first two assume the
// code of one thread, in which every primitive has the attributes of its effects. They keep the shape of loops and
// indices: jump threading and unswitching would take lanes apart that the source brings together, and widening an
// induction variable would double its vector. The third assumes the finished code of a gang, in which nothing is
// convergent.
#include "lowering/cpu/optimise/linear_time.hpp"
#include "lowering/cpu/optimise/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

void simplify_with(Machine& machine, StringRef pipeline, Function& function) {
  if (run_in_linear_time(machine, pipeline, function)) machine.run("sccp,simplifycfg,dce", function);
}

}  // namespace

void rotate_loops(Function& function, Machine& machine) {
  simplify_with(machine, "instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,loop-deletion)", function);
}

void simplify_threads(Function& function, Machine& machine) {
  simplify_with(machine,
                "loop(loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
                "loop-mssa(licm,loop-rotate),loop(loop-unroll-full),sroa,lower-constant-intrinsics,"
                "gvn<no-pre;no-load-pre>,dse,"
                "instcombine<no-verify-fixpoint>,adce,simplifycfg",
                function);
}

void simplify_gangs(Function& function, Machine& machine) {
  simplify_with(machine, "simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg", function);
  machine.run("loop-mssa(licm),loop-unroll<O2;partial;no-runtime;no-peeling;no-upperbound>", function);
  isolate_extensions(function);
}

}  // namespace cuferry::lowering::cpu
