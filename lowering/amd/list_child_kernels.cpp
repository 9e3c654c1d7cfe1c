// list-child-kernels: device code names the kernel that it launches by its address, which means nothing to HIP. This
// pass assumes the kernels' records. In a module that calls the device runtime, it leaves the address of an element of
// the table of abi/amd_requests.h in place of each kernel's, and those kernels marked as children.
#include <llvm/IR/Constants.h>

#include "abi/amd_requests.h"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/variables.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void list_child_kernels(Module& module, Contents& contents) {
  if (!(contents.needs & abi::needs_requests)) return;
  Type* element = ArrayType::get(Type::getInt8Ty(module.getContext()), sizeof(abi::Child));
  Type* type = ArrayType::get(element, contents.kernels.size());
  GlobalVariable* table = new_variable(module, type, Constant::getNullValue(type), abi::children_symbol, global_space);
  table->setAlignment(Align(alignof(abi::Child)));
  export_symbol(*table);
  for (const auto [index, kernel] : enumerate(contents.kernels)) {
    Function& function = *module.getFunction(kernel.name);
    function.removeDeadConstantUsers();
    if (function.use_empty()) continue;
    Constant* entry =
        ConstantExpr::getGetElementPtr(element, table, ConstantInt::get(Type::getInt64Ty(module.getContext()), index));
    function.replaceNonMetadataUsesWith(ConstantExpr::getAddrSpaceCast(entry, function.getType()));
    kernel.record.needs |= abi::is_child;
  }
}

}  // namespace cuferry::lowering::amd
