// What the translation of one instruction works with: its modifiers, its operands and an IR builder.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <initializer_list>

#include "lowering/back_ends.hpp"
#include "lowering/options.hpp"
#include "lowering/primitives.hpp"
#include "lowering/ptx/registers.hpp"

namespace cuferry::lowering::ptx {

using llvm::Value;
using Values = llvm::SmallVector<Value*, 4>;
using Words = std::initializer_list<llvm::StringRef>;

// Only shared memory has addresses of its own; in every other space an address is the generic one.
// The numbers are NVPTX's.
enum class Space { generic = 0, global = 1, shared = 3, constant = 4, local = 5, parameter = 101 };

class Emitter {
 public:
  Emitter(const Statement& statement, Registers& registers, llvm::IRBuilder<>& builder, const Options& options);

  llvm::IRBuilder<>& ir;
  Registers& registers;
  const Options& options;

  const BackEnd& back_end() const { return *find_back_end(options.platform); }
  llvm::StringRef opcode() const { return statement_.name; }
  std::string mnemonic() const;  // with every modifier

  // A handler takes the modifiers and operands that it understands; `finish` refuses any that are left.
  bool take(llvm::StringRef modifier);
  llvm::StringRef take_any(Words choices);  // empty if there is none
  llvm::StringRef require_any(Words choices);
  void ignore(Words modifiers);
  Type take_type(unsigned kinds, unsigned min_size = 8, unsigned max_size = 64);
  Space take_space();
  unsigned take_vector_length();
  bool has(llvm::StringRef modifier) const { return llvm::is_contained(modifiers_, modifier); }
  bool has_float_type() const;
  bool has_operand(unsigned index) const { return index < statement_.operands.size(); }
  const Operand& operand(unsigned index);
  void finish() const;

  Value* read(const Operand& source, Type type);
  Value* read(unsigned index, Type type) { return read(operand(index), type); }
  void write(const Operand& destination, Value* value, Type type);
  void write(unsigned index, Value* value, Type type) { write(operand(index), value, type); }
  std::uint64_t read_constant(unsigned index);

  // The parts of `{a, b}` or of a vector register, or a lone operand itself.
  std::vector<Operand> elements(unsigned index) { return elements(operand(index)); }
  std::vector<Operand> elements(const Operand& whole);
  Values read_vector(unsigned index, Type type, unsigned length);
  void write_vector(unsigned index, llvm::ArrayRef<Value*> values, Type type);

  // For a first operand that is `d` or `d|p`.
  void write_pair(Value* value, Type type, Value* predicate);

  // A set of lanes, as 64 bits.
  Value* read_members(unsigned index);

  // The generic pointer for `[address]`, and for the same without brackets.
  Value* address(unsigned index, Space space);
  Value* pointer(const Operand& location, Space space);

  Value* call(Primitive primitive, llvm::ArrayRef<Value*> arguments = {});
  // A function of lowering/math/library, named without its __cuferry_ prefix.
  Value* call(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<Value*> arguments);

  // Memory on the stack, for the length of the function.
  Value* scratch(std::uint64_t size, llvm::Align alignment);

  llvm::Type* type(Type type) const { return ir_type(type, ir.getContext()); }
  Value* resize(Value* value, unsigned width, bool is_signed = false);
  // The lowest piece comes first.
  Values split(Value* value, unsigned pieces);
  Value* join(llvm::ArrayRef<Value*> pieces);

 private:
  llvm::Module& module() const { return *ir.GetInsertBlock()->getModule(); }
  Value* as_integer(Value* value);
  Value* variable(const Operand& name);
  Value* named_value(const Operand& name);
  void check_width(const Operand& name, Type type);
  Value* float_literal(const Operand& literal, Type type);
  Value* evaluate(const Operand& expression);
  Value* evaluate_binary(llvm::StringRef sign, Value* left, Value* right);
  std::vector<Operand> elements(unsigned index, unsigned length);

  const Statement& statement_;
  std::vector<llvm::StringRef> modifiers_;
  unsigned operands_seen_ = 0;
};

// An integer constant of the same type as `like`.
inline Value* constant(Value* like, std::int64_t value) {
  return llvm::ConstantInt::get(like->getType(), value, true, true);
}

// Null if there is no special register of that name.
Value* special_register(Emitter& e, llvm::StringRef name, llvm::StringRef selector);

}  // namespace cuferry::lowering::ptx
