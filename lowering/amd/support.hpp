// What several passes of the back end share.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <array>

#include "lowering/options.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::amd {

// These are lowered in the kernel itself, so every function on the way to them is inlined.
inline constexpr std::array kernel_primitives{Primitive::exit, Primitive::cluster_size, Primitive::static_shared_size,
                                              Primitive::dynamic_shared_size};

bool is_kernel(const llvm::Function& function);
void always_inline(llvm::Function& function);
llvm::SmallVector<llvm::CallInst*> calls_of(llvm::Module& module, Primitive primitive);

// Whether it is a saturating conversion to an integer.
bool saturates(const llvm::IntrinsicInst& call);

// LLVM's own header of AMD's intrinsics is slow to compile, so this goes by name.
llvm::Value* call_intrinsic(llvm::IRBuilder<>& builder, llvm::StringRef name);

}  // namespace cuferry::lowering::amd
