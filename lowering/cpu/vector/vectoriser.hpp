// Translates a kernel so that neighbouring threads are the lanes of vectors.
#pragma once

#include <llvm/Support/Error.h>

#include "lowering/cpu/effects.hpp"
#include "lowering/cpu/kernel.hpp"
#include "lowering/cpu/target.hpp"

namespace cuferry::lowering::cpu {

inline constexpr unsigned narrow_width = 8;

bool reads_rows(llvm::Function& body);

// `traits` are abi::Trait's, or 0 for the kernel's main vector program.
unsigned choose_width(llvm::Function& body, std::uint64_t traits, const Effects& effects, const Options& options,
                      const Target& target);

// Adds a second body to the module and leaves `body` as it is. The error says why the kernel needs a scalar program.
llvm::Expected<Translation> vectorise(llvm::Function& body, std::uint64_t traits, const Effects& effects,
                                      const Options& options, Target& target);

}  // namespace cuferry::lowering::cpu
