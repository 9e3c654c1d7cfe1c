// Annotations carry to the passes what clang has no attribute for.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace llvm {
class Constant;
class Function;
class Module;
}  // namespace llvm

namespace cuferry::dialect {

struct Annotation {
  llvm::Function* function;
  llvm::StringRef text;
  // A structure of its further arguments, or null.
  const llvm::Constant* arguments;
};

// Returns those of functions, in the order of the source, and removes the module's list, which keeps them all alive.
std::vector<Annotation> take_annotations(llvm::Module& module);

}  // namespace cuferry::dialect
