// Scopes, declarations and labels.
#include "lowering/ptx/registers.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace cuferry::lowering::ptx {
namespace {

constexpr std::size_t max_scope_depth = 256;

template <class Visit>
void for_each_declared(const Statement& declaration, Visit visit) {
  llvm::ArrayRef<std::string> modifiers = declaration.modifiers;
  llvm::StringRef elements;
  if (!modifiers.empty() && (modifiers.front() == "v2" || modifiers.front() == "v4")) {
    elements = modifiers.consume_front() == "v2" ? "xy" : "xyzw";
  }
  const std::optional<Type> type = modifiers.size() == 1 ? type_named(modifiers.front()) : std::nullopt;
  if (!type) throw Error("'.reg' needs one type");
  for (const Operand& name : declaration.operands) {
    if (elements.empty()) visit(name.text, *type);
    for (const char element : elements) visit(name.text + '.' + element, *type);
  }
}

}  // namespace

llvm::Type* ir_type(Type type, llvm::LLVMContext& context) {
  if (type == f32) return llvm::Type::getFloatTy(context);
  if (type == f64) return llvm::Type::getDoubleTy(context);
  return llvm::Type::getIntNTy(context, type.size());
}

void collect_lasting_registers(const std::vector<Statement>& statements, LastingRegisters& lasting) {
  unsigned depth = 0;
  for (const Statement& statement : llvm::reverse(statements)) {
    if (statement.kind == Statement::Kind::close_scope) ++depth;
    if (statement.kind == Statement::Kind::open_scope && depth > 0) --depth;
    if (statement.kind != Statement::Kind::declaration || depth > 0) continue;
    for_each_declared(
        statement, [&](const std::string& name, Type type) { lasting[name] = std::max(lasting[name], type.size()); });
  }
}

Registers::Registers(llvm::Function& function, const LastingRegisters& lasting)
    : function_(function), lasting_(lasting) {}

void Registers::open_scope(const std::vector<Statement>& statements, std::size_t start) {
  if (scopes_.size() == max_scope_depth) throw Error("scopes are nested too deeply");
  Scope& scope = scopes_.emplace_back();
  int depth = 0;
  for (const Statement& statement : llvm::drop_begin(statements, start)) {
    if (statement.kind == Statement::Kind::open_scope) ++depth;
    if (statement.kind == Statement::Kind::close_scope && --depth < 0) {
      scope.lasts = false;
      if (scopes_.size() > 1) break;
      depth = 0;  // it closes a scope of an earlier statement
    }
    if (statement.kind != Statement::Kind::label || depth > 0) continue;
    llvm::BasicBlock*& block = scope.labels[statement.name];
    if (block) throw Error("label '" + statement.name + "' is defined twice");
    block = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  }
}

void Registers::close_scope() {
  if (scopes_.size() > 1) scopes_.pop_back();
}

void Registers::declare(const Statement& declaration) {
  Scope& scope = scopes_.back();
  for_each_declared(declaration, [&](const std::string& name, Type type) {
    if (!scope.declared.try_emplace(name, ir_type(type, function_.getContext())).second) {
      throw Error("register '" + name + "' is declared twice");
    }
  });
}

Register Registers::add(llvm::StringRef name, llvm::Type* type) { return arguments_[name] = allocate(type); }

std::optional<Register> Registers::find(llvm::StringRef name) {
  if (const auto argument = arguments_.find(name); argument != arguments_.end()) return argument->second;
  for (Scope& scope : llvm::reverse(scopes_)) {
    llvm::Type* type = scope.declared.lookup(name);
    if (!type) continue;
    if (scope.lasts) break;
    const auto [entry, is_new] = scope.used.try_emplace(name);
    if (is_new) entry->second = allocate(type);
    return entry->second;
  }
  if (const unsigned bits = lasting_.lookup(name)) return state("register." + name, bits);
  return std::nullopt;
}

Register Registers::carry() { return state("carry", 1); }

llvm::BasicBlock* Registers::label(llvm::StringRef name) const {
  for (const Scope& scope : llvm::reverse(scopes_)) {
    if (llvm::BasicBlock* block = scope.labels.lookup(name)) return block;
  }
  throw Error("label '" + name + "' is not defined in this asm statement");
}

Register Registers::state(const llvm::Twine& name, unsigned bits) {
  llvm::Type* type = llvm::Type::getIntNTy(function_.getContext(), bits);
  return {function_.getParent()->getOrInsertGlobal((state_prefix + name).str(), type), type};
}

// A register starts at zero, so that reading one too early gives some value, as on a GPU, and not poison.
Register Registers::allocate(llvm::Type* type) {
  auto* slot = new llvm::AllocaInst(type, 0, "", function_.getEntryBlock().begin());
  new llvm::StoreInst(llvm::Constant::getNullValue(type), slot, std::next(slot->getIterator()));
  return {slot, type};
}

}  // namespace cuferry::lowering::ptx
