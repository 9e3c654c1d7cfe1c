// How every stage of the lowering reports a fault.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

#include <stdexcept>
#include <string>

namespace llvm {
class Instruction;
class LLVMContext;
}  // namespace llvm

namespace cuferry::lowering {

// The exit statuses. 255 is what NVIDIA's ptxas and nvlink give.
enum class Status { failure = 1, source_error = 2, undefined_symbol = 255 };

// Ends the tool. Never throw it through a frame of LLVM's, which is built without exceptions.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const llvm::Twine& message, Status status = Status::failure)
      : std::runtime_error(message.str()), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

inline void fail_on(llvm::Error error) {
  if (error) throw Failure(llvm::toString(std::move(error)));
}

// Prints an error at the instruction's source line, and returns. The tool fails when the stage is over.
void report_error(const llvm::Instruction& where, const llvm::Twine& message);

// Sends LLVM's own diagnostics to the terminal instead of letting them end the process.
void install_diagnostic_handler(llvm::LLVMContext& context);

// Throws if an error has been reported.
void stop_on_errors(const llvm::LLVMContext& context, Status status = Status::source_error);

}  // namespace cuferry::lowering
