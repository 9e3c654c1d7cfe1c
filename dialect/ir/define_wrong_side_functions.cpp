// define-wrong-side-functions: nvcc lets code refer to a function of the other side, and leaves a call of it undefined.
// This pass assumes that the front end marked such functions with a section. It leaves each as an internal function
// that stops the program with a message.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

#include <string>

#include "abi/sections.hpp"
#include "dialect/ir/passes.hpp"
#include "dialect/ir/stop.hpp"

namespace cuferry::dialect {

void define_wrong_side_functions(llvm::Module& module, bool device) {
  for (llvm::Function& function : module) {
    if (function.getSection() != llvm::StringRef(sections::wrong_side)) continue;
    function.deleteBody();
    function.setSection("");
    function.setComdat(nullptr);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    // What the declaration promised does not hold for this body.
    function.removeFnAttr(llvm::Attribute::Memory);
    function.removeFnAttr(llvm::Attribute::WillReturn);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
    const std::string name = llvm::demangle(function.getName());
    if (device) {
      stop_device(builder, "a __host__ function is not called on the device", name);
    } else {
      stop_host(builder, "the __device__ function " + name + " was called on the host");
    }
  }
}

}  // namespace cuferry::dialect
