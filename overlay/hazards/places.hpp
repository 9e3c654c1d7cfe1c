// Where in the source an instruction comes from.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class Instruction;
}

namespace cuferry::overlay {

// The places in the user's own files, as `a.cu(12)`: the innermost first, and then each call that leads there.
std::vector<std::string> users_places(const llvm::Instruction& instruction);

// Whether its own line is in a file of the user's.
bool is_users(const llvm::Instruction& instruction);

// Whether it comes from our Thrust or CUB. The vendor's compiler reads the SDK's instead, which suit the hardware.
bool is_from_replaced_library(const llvm::Instruction& instruction);

}  // namespace cuferry::overlay
