// Where the names of one asm statement keep their values.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <vector>

#include "lowering/ptx/syntax.hpp"
#include "lowering/ptx/types.hpp"

namespace llvm {
class BasicBlock;
class Function;
class LLVMContext;
class Type;
class Value;
}  // namespace llvm

namespace cuferry::lowering::ptx {

// f32 and f64 are floating-point types in IR; every other type is an integer of its size.
llvm::Type* ir_type(Type type, llvm::LLVMContext& context);

struct Register {
  llvm::Value* address;
  llvm::Type* type;
};

// The registers that outlive their asm statement, and their sizes in bits.
using LastingRegisters = llvm::StringMap<unsigned>;

// Adds those that `statements` declare outside any scope that they also close.
void collect_lasting_registers(const std::vector<Statement>& statements, LastingRegisters& lasting);

// Lasting registers and the carry flag are globals whose names begin so, until `localize_state` has run.
inline constexpr llvm::StringLiteral state_prefix = "ptx.state.";

class Registers {
 public:
  Registers(llvm::Function& function, const LastingRegisters& lasting);

  // Each declares the labels of the scope that begins at `start`, since a branch may come before its label.
  void open_scope(const std::vector<Statement>& statements, std::size_t start);
  void close_scope();
  void declare(const Statement& declaration);
  Register add(llvm::StringRef name, llvm::Type* type);

  // An element of a vector register is found as `name.x`.
  std::optional<Register> find(llvm::StringRef name);
  Register carry();
  llvm::BasicBlock* label(llvm::StringRef name) const;

 private:
  struct Scope {
    bool lasts = true;
    llvm::StringMap<llvm::Type*> declared;
    llvm::StringMap<Register> used;
    llvm::StringMap<llvm::BasicBlock*> labels;
  };

  Register state(const llvm::Twine& name, unsigned bits);
  Register allocate(llvm::Type* type);

  llvm::Function& function_;
  const LastingRegisters& lasting_;
  llvm::StringMap<Register> arguments_;
  std::vector<Scope> scopes_;
};

}  // namespace cuferry::lowering::ptx
