// make-module-id-unique: clang derives the id of a relocatable module from the source's path alone, so a file that is
// compiled twice collides with itself. This pass assumes that the two compilations differ in `unit_id`, and leaves a
// hash of it in every name that holds the id.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MD5.h>

#include <string>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void make_module_id_unique(llvm::Module& module, llvm::StringRef unit_id) {
  constexpr llvm::StringLiteral registrar = "__cudaRegisterLinkedBinary";
  const auto function = llvm::find_if(module, [&](llvm::Function& f) { return f.getName().starts_with(registrar); });
  if (function == module.end()) return;
  const std::string old_id = function->getName().drop_front(registrar.size()).str();
  const std::string id = old_id + "_" + llvm::utohexstr(llvm::MD5Hash(unit_id), /*LowerCase=*/true);
  function->setName(registrar + id);
  if (llvm::GlobalValue* wrapper = module.getNamedValue("__fatbinwrap" + old_id)) wrapper->setName("__fatbinwrap" + id);
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.getSection() != "__nv_module_id") continue;
    global.replaceInitializer(llvm::ConstantDataArray::getString(module.getContext(), id));
  }
}

}  // namespace cuferry::dialect
