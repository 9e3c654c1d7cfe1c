// What the names of one asm statement, or of one function of a module, stand for.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "lowering/ptx/signatures.hpp"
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

// What a module declares beside registers and labels: a variable, a function, a prototype or a list of targets.
struct Symbol {
  llvm::Value* address = nullptr;
  std::uint64_t size = 0;
  std::uint64_t element_size = 0;
  bool is_parameter = false;
  std::optional<Signature> signature;
  std::vector<llvm::BasicBlock*> targets;
};
using Symbols = llvm::StringMap<Symbol>;

// The label to which `ret` jumps. No label in PTX has a blank.
inline constexpr llvm::StringLiteral return_label = "the end";

// The registers that outlive their asm statement, and their sizes in bits.
using LastingRegisters = llvm::StringMap<unsigned>;

// Adds those that `statements` declare outside any scope that they also close.
void collect_lasting_registers(const std::vector<Statement>& statements, LastingRegisters& lasting);

// Lasting registers and the carry flag are globals whose names begin so, until `localize_state` has run.
inline constexpr llvm::StringLiteral state_prefix = "ptx.state.";

// One of them: the number of the label in another asm statement that a thread is on its way to, or 0.
inline constexpr llvm::StringLiteral wanted_label = "ptx.state.label";

class Registers {
 public:
  Registers(llvm::Function& function, const LastingRegisters& lasting) : function_(function), lasting_(&lasting) {}
  Registers(llvm::Function& function, const Symbols& module) : function_(function), module_(&module) {}

  bool in_module() const { return module_ != nullptr; }

  // Each declares the labels of the scope that begins at `start`, since a branch may come before its label.
  void open_scope(const std::vector<Statement>& statements, std::size_t start);
  void close_scope();
  void declare(const Statement& declaration);
  void declare(llvm::StringRef name, Symbol symbol);

  // These lie outside every scope.
  Register add(llvm::StringRef name, llvm::Type* type);
  void add_label(llvm::StringRef name, llvm::BasicBlock* block) { outer_labels_[name] = block; }

  // An element of a vector register is found as `name.x`.
  std::optional<Register> find(llvm::StringRef name);
  const Symbol* find_symbol(llvm::StringRef name) const;
  Register carry();
  llvm::BasicBlock* label(llvm::StringRef name) const;

  // Many indirect branches may share one long list, so each is charged for its targets.
  void count_targets(std::size_t count);

  // Turns the finished function's registers into values.
  void promote();

 private:
  struct Range {
    llvm::Type* type;
    std::uint64_t count;
  };

  struct Scope {
    llvm::Type* type_of(llvm::StringRef name) const;

    bool lasts = true;
    llvm::StringMap<llvm::Type*> declared;
    llvm::StringMap<Range> ranges;
    llvm::StringMap<Register> used;
    Symbols symbols;
    llvm::StringMap<llvm::BasicBlock*> labels;
  };

  Register state(const llvm::Twine& name, unsigned bits);
  Register allocate(llvm::Type* type);

  llvm::Function& function_;
  const LastingRegisters* lasting_ = nullptr;
  const Symbols* module_ = nullptr;
  llvm::StringMap<Register> arguments_;
  llvm::StringMap<llvm::BasicBlock*> outer_labels_;
  std::size_t targets_ = 0;
  std::vector<Scope> scopes_;
};

}  // namespace cuferry::lowering::ptx
