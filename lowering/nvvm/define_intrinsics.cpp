// define-intrinsics: NVVM has warp intrinsics that LLVM lacks, most of which take their mode as an operand. This pass
// assumes NVVM IR, and leaves them as functions over LLVM's intrinsics. A constant mode folds once they are inlined.
//
//   call @llvm.nvvm.vote.sync(%mask, 1, %p)   ->   call @cuferry.nvvm.vote.sync(%mask, 1, %p)
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "lowering/nvvm/passes.hpp"

namespace cuferry::lowering::nvvm {
namespace {

constexpr llvm::StringLiteral warp_definitions = R"(
define {i32, i1} @cuferry.nvvm.shfl.sync.i32(i32 %mask, i32 %mode, i32 %value, i32 %lane, i32 %clamp) #0 {
  switch i32 %mode, label %index [i32 1, label %up  i32 2, label %down  i32 3, label %butterfly]
index:
  %a = call {i32, i1} @llvm.nvvm.shfl.sync.idx.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret {i32, i1} %a
up:
  %b = call {i32, i1} @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret {i32, i1} %b
down:
  %c = call {i32, i1} @llvm.nvvm.shfl.sync.down.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret {i32, i1} %c
butterfly:
  %d = call {i32, i1} @llvm.nvvm.shfl.sync.bfly.i32p(i32 %mask, i32 %value, i32 %lane, i32 %clamp)
  ret {i32, i1} %d
}

; The modes are all, any, equal and ballot.
define {i32, i1} @cuferry.nvvm.vote.sync(i32 %mask, i32 %mode, i1 %vote) #0 {
  switch i32 %mode, label %ballot [i32 0, label %all  i32 1, label %any  i32 2, label %equal]
all:
  %a = call i1 @llvm.nvvm.vote.all.sync(i32 %mask, i1 %vote)
  br label %decided
any:
  %b = call i1 @llvm.nvvm.vote.any.sync(i32 %mask, i1 %vote)
  br label %decided
equal:
  %c = call i1 @llvm.nvvm.vote.uni.sync(i32 %mask, i1 %vote)
  br label %decided
decided:
  %answer = phi i1 [%a, %all], [%b, %any], [%c, %equal]
  %with_answer = insertvalue {i32, i1} zeroinitializer, i1 %answer, 1
  ret {i32, i1} %with_answer
ballot:
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %mask, i1 %vote)
  %with_votes = insertvalue {i32, i1} zeroinitializer, i32 %votes, 0
  ret {i32, i1} %with_votes
}

define {i32, i1} @cuferry.nvvm.match.all.sync.i32(i32 %mask, i32 %value) #0 {
  %result = call {i32, i1} @llvm.nvvm.match.all.sync.i32p(i32 %mask, i32 %value)
  ret {i32, i1} %result
}

define {i32, i1} @cuferry.nvvm.match.all.sync.i64(i32 %mask, i64 %value) #0 {
  %result = call {i32, i1} @llvm.nvvm.match.all.sync.i64p(i32 %mask, i64 %value)
  ret {i32, i1} %result
}

attributes #0 = { alwaysinline convergent nounwind }
)";

}  // namespace

void define_intrinsics(llvm::Module& module) {
  llvm::SMDiagnostic problem;
  auto ours = llvm::parseAssemblyString(warp_definitions, problem, module.getContext());
  ours->setTargetTriple(module.getTargetTriple());
  ours->setDataLayout(module.getDataLayout());
  llvm::SmallVector<std::string> needed;
  for (const llvm::Function& definition : *ours) {
    llvm::StringRef name = definition.getName();
    llvm::Function* intrinsic = name.consume_front("cuferry.") ? module.getFunction("llvm." + name.str()) : nullptr;
    if (intrinsic) intrinsic->setName(needed.emplace_back(definition.getName()));
  }
  llvm::Linker::linkModules(module, std::move(ours), llvm::Linker::LinkOnlyNeeded);
  for (const std::string& name : needed) module.getFunction(name)->setLinkage(llvm::GlobalValue::InternalLinkage);
}

}  // namespace cuferry::lowering::nvvm
