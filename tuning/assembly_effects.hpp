// What a statement of inline PTX does beside computing its outputs from its inputs.
#pragma once

#include <llvm/IR/InlineAsm.h>

namespace cuferry::tuning {

struct AssemblyEffects {
  // The carry flag, a special register that changes, or a name that the statement does not declare.
  bool uses_state = false;
  bool accesses_memory = false;
  // A texture, or a load with `.nc`: the program promises that the kernel does not write there.
  bool reads_constant_memory = false;
  // It involves other threads, or must not be copied.
  bool is_convergent = false;
};

// A statement that does not parse, or that has an opcode not known to be harmless, has every effect.
AssemblyEffects effects_of(const llvm::InlineAsm& assembly);

}  // namespace cuferry::tuning
