// Prints diagnostics in nvcc's form, `file(line): error:`.
#include "lowering/diagnostics.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>

#include "lowering/ptxas_messages.hpp"

namespace cuferry::lowering {
namespace {

std::string place(const llvm::DILocation& location) {
  return (location.getFilename() + "(" + llvm::Twine(location.getLine()) + ")").str();
}

class Printer : public llvm::DiagnosticHandler {
 public:
  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    // nvcc says nothing of a `#pragma unroll` that it cannot follow.
    if (info.getSeverity() == llvm::DS_Remark || info.getKind() == llvm::DK_OptimizationFailure) return true;
    std::string text;
    llvm::raw_string_ostream stream(text);
    if (const auto* ours = llvm::dyn_cast<llvm::DiagnosticInfoGeneric>(&info); ours && ours->getInstruction()) {
      stream << ours->getMsgStr();
    } else {
      llvm::DiagnosticPrinterRawOStream printer(stream);
      stream << "cuferry-lower: " << llvm::LLVMContext::getDiagnosticMessagePrefix(info.getSeverity()) << ": ";
      info.print(printer);
    }
    // Templates and unrolled loops repeat one fault many times.
    if (printed_.insert(llvm::StringRef(text).split('\n').first).second) llvm::errs() << text << "\n";
    return true;
  }

 private:
  llvm::StringSet<> printed_;
};

}  // namespace

void report_error(const llvm::Instruction& where, const llvm::Twine& message) {
  const char* kind = "error";
  std::string text;
  llvm::raw_string_ostream stream(text);
  const llvm::DILocation* location = where.getDebugLoc();
  if (location && location->getScope()->getSubprogram()->getUnit()->getProducer() == ptx_producer) {
    stream << ptxas_message(location->getFilename(), location->getLine(), kind, message);
  } else if (location) {
    stream << place(*location) << ": " << kind << ": " << message;
    while ((location = location->getInlinedAt())) stream << "\n" << place(*location) << ": note: called from here";
  } else {
    stream << where.getModule()->getSourceFileName() << ": " << kind << ": " << message << " (in "
           << llvm::demangle(where.getFunction()->getName()) << ")";
  }
  where.getContext().diagnose(llvm::DiagnosticInfoGeneric(&where, text, llvm::DS_Error));
}

void install_diagnostic_handler(llvm::LLVMContext& context) {
  context.setDiagnosticHandler(std::make_unique<Printer>());
}

void stop_on_errors(const llvm::LLVMContext& context, Status status) {
  if (context.getDiagHandlerPtr()->HasErrors) throw Failure("", status);
}

}  // namespace cuferry::lowering
