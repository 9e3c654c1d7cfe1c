// What the integers of a PTX module may have to do with addresses. A sum `base + offset` is an access to the object of
// `base` unless the offset is the distance to another object, and to know that distance it must have learnt the first
// one's address: directly, or through a channel to which that address is exposed.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Instruction;
class Module;
class Value;
}  // namespace llvm

namespace cuferry::lowering {

class AddressTraits {
 public:
  explicit AddressTraits(llvm::Module& module);

  // Of a sum or difference, the operand whose object the result stays in. Null if that is not proved.
  llvm::Value* base_of(llvm::Instruction& sum) const;

  // A guess.
  bool looks_like_address(const llvm::Value* value) const;

 private:
  void find_escapes(llvm::Module& module);
  void spread(llvm::Function& function);
  unsigned of(const llvm::Value* value) const;
  unsigned of_variable(const llvm::Value* variable) const;
  unsigned derive(const llvm::Instruction& instruction) const;

  llvm::DenseSet<const llvm::Value*> escaping_;
  llvm::DenseMap<const llvm::Value*, unsigned> traits_;
};

// Whether the value is a kernel's parameter, or is loaded from one.
bool comes_from_host(const llvm::Value& value);

}  // namespace cuferry::lowering
