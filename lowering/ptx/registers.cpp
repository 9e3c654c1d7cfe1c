// Scopes, declarations and labels.
#include "lowering/ptx/registers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cuferry::lowering::ptx {
namespace {

constexpr std::size_t max_scope_depth = 256;
constexpr std::size_t max_branch_targets = 65536;
constexpr std::size_t max_index_digits = 9;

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
    if (elements.empty()) visit(name.text, *type, name);
    for (const char element : elements) visit(name.text + '.' + element, *type, name);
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
    for_each_declared(statement, [&](const std::string& name, Type type, const Operand&) {
      lasting[name] = std::max(lasting[name], type.size());
    });
  }
}

// The name of a range may itself end in digits, so each place to cut off an index is tried.
llvm::Type* Registers::Scope::type_of(llvm::StringRef name) const {
  if (llvm::Type* type = declared.lookup(name); type || ranges.empty()) return type;
  const llvm::StringRef whole = name.split('.').first;
  for (std::size_t digits = 1; digits < whole.size() && digits <= max_index_digits; ++digits) {
    const llvm::StringRef number = whole.take_back(digits);
    std::uint64_t index = 0;
    if (!llvm::to_integer(number, index, 10)) break;
    if (digits > 1 && number.starts_with("0")) continue;
    const Range range = ranges.lookup((whole.drop_back(digits) + name.substr(whole.size())).str());
    if (index < range.count) return range.type;
  }
  return nullptr;
}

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
    if (block) throw Error("label '" + statement.name + "' is defined twice", statement.line);
    block = llvm::BasicBlock::Create(function_.getContext(), "", &function_);
  }
}

void Registers::close_scope() {
  if (scopes_.size() > 1) scopes_.pop_back();
}

void Registers::declare(const Statement& declaration) {
  Scope& scope = scopes_.back();
  for_each_declared(declaration, [&](const std::string& name, Type type, const Operand& written) {
    llvm::Type* held = ir_type(type, function_.getContext());
    const bool is_new = written.kind == Operand::Kind::range
                            ? scope.ranges.try_emplace(name, Range{held, written.bits}).second
                            : !scope.symbols.contains(name) && scope.declared.try_emplace(name, held).second;
    if (!is_new) throw Error("register '" + name + "' is declared twice");
  });
}

void Registers::declare(llvm::StringRef name, Symbol symbol) {
  Scope& scope = scopes_.back();
  if (scope.type_of(name) || !scope.symbols.try_emplace(name, std::move(symbol)).second) {
    throw Error("'" + name + "' is declared twice");
  }
}

Register Registers::add(llvm::StringRef name, llvm::Type* type) {
  if (arguments_.contains(name)) throw Error("register '" + name + "' is declared twice");
  return arguments_[name] = allocate(type);
}

std::optional<Register> Registers::find(llvm::StringRef name) {
  for (Scope& scope : llvm::reverse(scopes_)) {
    if (const auto known = scope.used.find(name); known != scope.used.end()) return known->second;
    if (scope.symbols.contains(name)) return std::nullopt;
    llvm::Type* type = scope.type_of(name);
    if (!type) continue;
    if (scope.lasts && lasting_) break;
    return scope.used[name] = allocate(type);
  }
  if (const auto argument = arguments_.find(name); argument != arguments_.end()) return argument->second;
  if (const unsigned bits = lasting_ ? lasting_->lookup(name) : 0) return state("register." + name, bits);
  return std::nullopt;
}

const Symbol* Registers::find_symbol(llvm::StringRef name) const {
  if (!module_) return nullptr;
  for (const Scope& scope : llvm::reverse(scopes_)) {
    if (const auto found = scope.symbols.find(name); found != scope.symbols.end()) return &found->second;
    if (scope.type_of(name)) return nullptr;
  }
  const auto found = module_->find(name);
  return found == module_->end() || arguments_.contains(name) ? nullptr : &found->second;
}

Register Registers::carry() { return state("carry", 1); }

llvm::BasicBlock* Registers::label(llvm::StringRef name) const {
  for (const Scope& scope : llvm::reverse(scopes_)) {
    if (llvm::BasicBlock* block = scope.labels.lookup(name)) return block;
  }
  if (llvm::BasicBlock* block = outer_labels_.lookup(name)) return block;
  throw Error("label '" + name + "' is not defined" + (module_ ? "" : " where this asm statement can reach it"));
}

void Registers::count_targets(std::size_t count) {
  targets_ += count;
  if (targets_ > max_branch_targets) throw Error("the function has too many targets of indirect branches");
}

void Registers::promote() {
  llvm::SmallVector<llvm::AllocaInst*> slots;
  for (llvm::Instruction& instruction : function_.getEntryBlock()) {
    auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot && llvm::isAllocaPromotable(slot)) slots.push_back(slot);
  }
  llvm::DominatorTree dominators(function_);
  llvm::PromoteMemToReg(slots, dominators);
  for (llvm::Instruction& instruction : llvm::instructions(function_)) {
    for (llvm::Use& operand : instruction.operands()) {
      const bool was_never_written = operand->getValueID() == llvm::Value::UndefValueVal;
      if (was_never_written) operand.set(llvm::Constant::getNullValue(operand->getType()));
    }
  }
}

Register Registers::state(const llvm::Twine& name, unsigned bits) {
  llvm::Type* type = llvm::Type::getIntNTy(function_.getContext(), bits);
  return {function_.getParent()->getOrInsertGlobal((state_prefix + name).str(), type), type};
}

// Reading a register too early gives some value, as on a GPU, and not poison. In a module `promote` sees to that, since
// a store in the first block would cost it a walk over the whole function for each register.
Register Registers::allocate(llvm::Type* type) {
  auto* slot = new llvm::AllocaInst(type, 0, "", function_.getEntryBlock().begin());
  if (!module_) new llvm::StoreInst(llvm::Constant::getNullValue(type), slot, std::next(slot->getIterator()));
  return {slot, type};
}

}  // namespace cuferry::lowering::ptx
