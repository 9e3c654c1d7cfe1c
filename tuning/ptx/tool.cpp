// cuferry-fix-ptx INPUT TARGET -o OUTPUT: the step between clang's device pass and ptxas.
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include "lowering/ptx/syntax.hpp"
#include "tuning/ptx/fix_up.hpp"

int main(int argc, char** argv) {
  const llvm::ExitOnError check("cuferry-fix-ptx: error: ");
  if (argc != 5 || llvm::StringRef(argv[3]) != "-o") check(llvm::createStringError("give INPUT TARGET -o OUTPUT"));
  const auto input = llvm::MemoryBuffer::getFile(argv[1]);
  if (!input) check(llvm::createFileError(argv[1], input.getError()));
  std::string ptx;
  try {
    ptx = cuferry::tuning::fix_up_ptx((*input)->getBuffer(), argv[2]);
  } catch (const cuferry::lowering::ptx::Error& error) {
    check(llvm::createStringError(llvm::Twine("inline PTX: ") + error.what()));
  }
  check(llvm::writeToOutput(argv[4], [&](llvm::raw_ostream& stream) {
    stream << ptx;
    return llvm::Error::success();
  }));
}
