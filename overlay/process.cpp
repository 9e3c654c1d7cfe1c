#include "overlay/process.hpp"

#include <llvm/Support/Program.h>

#include "overlay/overlay.hpp"

namespace cuferry::overlay {

bool run(const Command& command, const std::string& log) {
  write_file(log, "");
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command.front());
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  return program && llvm::sys::ExecuteAndWait(*program, words, std::nullopt, {"", log, log}) == 0;
}

}  // namespace cuferry::overlay
