#include "overlay/ptx/printer.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "overlay/ptx/calls.hpp"

namespace cuferry::overlay {
namespace {

using llvm::Instruction;
using llvm::Value;
using lowering::ptx::Error;

unsigned width_of(const llvm::Type* type) { return type->isPointerTy() ? 64 : type->getScalarSizeInBits(); }
unsigned room_for(unsigned width) { return width <= 32 ? 32 : width <= 64 ? 64 : 128; }

std::string type_name(const llvm::Type* type) {
  if (type->isVoidTy()) return "void";
  if (type->isPointerTy()) return "pointer";
  if (type->isFloatTy()) return "float";
  if (type->isDoubleTy()) return "double";
  if (type->isHalfTy()) return "u32";
  if (!type->isIntegerTy() || width_of(type) > 128) throw Error("its operands are too wide for this target");
  return "u" + std::to_string(room_for(width_of(type)));
}

// The type that a value has in memory.
std::string stored_name(const llvm::Type* type) {
  return width_of(type) < 32 ? "u" + std::to_string(std::max(8U, width_of(type))) : type_name(type);
}

std::string number(const llvm::APInt& value) {
  if (value.getBitWidth() > 64) {
    return fill("(u128($0) << 64 | $1)", {number(value.lshr(64).trunc(64)), number(value.trunc(64))});
  }
  return fill("u$0(0x$1ull)", {std::to_string(room_for(value.getBitWidth())), llvm::utohexstr(value.getZExtValue())});
}

class Printer : public llvm::InstVisitor<Printer, std::string> {
 public:
  explicit Printer(const llvm::Function& function) : function_(const_cast<llvm::Function&>(function)) {
    for (const llvm::Argument& argument : function.args()) name(&argument);
  }

  std::string body() {
    std::string variables;
    std::string code;
    for (llvm::BasicBlock& block : function_) {
      if (block.hasNPredecessorsOrMore(1)) code += name(&block) + ":; ";
      for (Instruction& instruction : block) {
        const std::string text = visit(instruction);
        const llvm::Type* type = instruction.getType();
        if (type->isVoidTy()) {
          code += text + "; ";
          continue;
        }
        // Only cmpxchg gives a pair, of which the variable holds the old value.
        if (type->isStructTy()) type = type->getStructElementType(0);
        const bool is_phi = llvm::isa<llvm::PHINode>(instruction);
        variables += fill(is_phi ? "$0 $1, $1_next; " : "$0 $1; ", {type_name(type), name(&instruction)});
        code += fill("$0 = $1; ", {name(&instruction), fitted(text, type)});
      }
    }
    return variables + code;
  }

  std::string name(const Value* value) {
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) return number(integer->getValue());
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value)) {
      return fill("as<$0>($1)", {type_name(real->getType()), number(real->getValueAPF().bitcastToAPInt())});
    }
    if (const auto* state = llvm::dyn_cast<llvm::GlobalVariable>(value)) {
      const auto index = std::distance(state->getParent()->global_begin(), state->getIterator());
      return fill("state<$0, $1>()", {stored_name(state->getValueType()), std::to_string(index)});
    }
    if (llvm::isa<llvm::UndefValue, llvm::ConstantPointerNull>(value)) return type_name(value->getType()) + "()";
    if (llvm::isa<llvm::Constant>(value)) throw Error("a constant address is not supported on this target");
    return "__v" + std::to_string(numbers_.try_emplace(value, numbers_.size()).first->second);
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how an InstVisitor dispatches.
  static std::string visitInstruction(Instruction& instruction) {
    throw Error(llvm::Twine("it needs '") + instruction.getOpcodeName() + "', which this target lacks");
  }

  std::string visitBinaryOperator(llvm::BinaryOperator& operation) {
    // CUDA's functions are never fused with their neighbours.
    const bool is_exact = operation.getType()->isFloatingPointTy() && !operation.hasAllowContract();
    const char* letter = operation.getType()->isFloatTy() ? "f" : "d";
    static const llvm::StringMap<const char*> exact = {{"fadd", "add"}, {"fsub", "sub"}, {"fmul", "mul"}};
    if (const char* verb = exact.lookup(operation.getOpcodeName()); verb && is_exact) {
      return with_operands(fill("__$0$1_rn", {letter, verb}) + "($0, $1)", operation);
    }
    static const llvm::StringMap<const char*> signs = {
        {"add", "+"},   {"sub", "-"},  {"mul", "*"},  {"udiv", "/"}, {"urem", "%"}, {"sdiv", "/"},
        {"srem", "%"},  {"and", "&"},  {"or", "|"},   {"xor", "^"},  {"shl", "<<"}, {"lshr", ">>"},
        {"ashr", ">>"}, {"fadd", "+"}, {"fsub", "-"}, {"fmul", "*"}, {"fdiv", "/"}};
    const char* sign = signs.lookup(operation.getOpcodeName());
    if (!sign || operation.getType()->isHalfTy()) return visitInstruction(operation);
    const bool is_signed =
        llvm::is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, operation.getOpcode());
    return fill("$0 $1 $2", {read(operation.getOperand(0), is_signed), sign, read(operation.getOperand(1), is_signed)});
  }

  std::string visitUnaryOperator(llvm::UnaryOperator& negation) { return with_operands("-$0", negation); }
  std::string visitSelectInst(llvm::SelectInst& select) { return with_operands("$0 ? $1 : $2", select); }
  std::string visitFreezeInst(llvm::FreezeInst& freeze) { return with_operands("$0", freeze); }
  std::string visitPHINode(llvm::PHINode& phi) { return name(&phi) + "_next"; }

  std::string visitICmpInst(llvm::ICmpInst& compare) {
    static const llvm::StringMap<const char*> signs = {{"eq", "=="}, {"ne", "!="}, {"lt", "<"},
                                                       {"le", "<="}, {"gt", ">"},  {"ge", ">="}};
    const char* sign = signs.at(llvm::CmpInst::getPredicateName(compare.getPredicate()).take_back(2));
    const bool is_signed = compare.isSigned();
    return fill("$0 $1 $2", {read(compare.getOperand(0), is_signed), sign, read(compare.getOperand(1), is_signed)});
  }

  // The predicate's bits say whether it holds for equal, greater, less and unordered operands.
  std::string visitFCmpInst(llvm::FCmpInst& compare) {
    constexpr std::array ordered = {"false",
                                    "$0 == $1",
                                    "$0 > $1",
                                    "$0 >= $1",
                                    "$0 < $1",
                                    "$0 <= $1",
                                    "$0 < $1 || $0 > $1",
                                    "$0 == $0 && $1 == $1"};
    const unsigned predicate = compare.getPredicate();
    if (predicate < ordered.size()) return with_operands(ordered.at(predicate), compare);
    return "!(" + with_operands(ordered.at(~predicate % ordered.size()), compare) + ")";
  }

  std::string visitCastInst(llvm::CastInst& cast) {
    const std::string to = type_name(cast.getDestTy());
    const std::string value = read(cast.getOperand(0), llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(cast));
    if (llvm::isa<llvm::BitCastInst>(cast)) return fill("as<$0>($1)", {to, value});
    if (llvm::isa<llvm::PtrToIntInst, llvm::IntToPtrInst>(cast)) return fill("$0(u64($1))", {to, value});
    if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(cast)) return visitInstruction(cast);
    if (cast.getSrcTy()->isHalfTy()) return fill("$0(from_half($1))", {to, value});
    return fill("$0($1)", {cast.getDestTy()->isHalfTy() ? "to_half" : to, value});
  }

  std::string visitGetElementPtrInst(llvm::GetElementPtrInst& address) {
    llvm::SmallMapVector<Value*, llvm::APInt, 4> scales;
    llvm::APInt offset(64, 0);
    if (!address.collectOffset(address.getDataLayout(), 64, scales, offset)) return visitInstruction(address);
    std::string text = fill("$0 + s64($1)", {name(address.getPointerOperand()), number(offset)});
    for (const auto& [index, scale] : scales) text += fill(" + $0 * s64($1)", {read(index, true), number(scale)});
    return text;
  }

  std::string visitLoadInst(llvm::LoadInst& load) {
    const char* function = load.isSimple() ? "load" : "load_afresh";
    const std::string access = fill("$0<$1>($2)", {function, stored_name(load.getType()), name(load.getOperand(0))});
    return ordered(access, load.getOrdering(), load.getSyncScopeID());
  }

  std::string visitStoreInst(llvm::StoreInst& store) {
    const std::string type = stored_name(store.getValueOperand()->getType());
    const std::string access = (store.isSimple() ? "store<" : "store_at_once<") + type + ">($1, $0)";
    const std::string text = with_operands(access, store);
    return llvm::isReleaseOrStronger(store.getOrdering()) ? fence(store.getSyncScopeID()) + "; " + text : text;
  }

  std::string visitAtomicRMWInst(llvm::AtomicRMWInst& update) {
    const std::string call = with_operands(atomic_pattern(update, is_system(update.getSyncScopeID())), update);
    return ordered(call, update.getOrdering(), update.getSyncScopeID());
  }

  std::string visitAtomicCmpXchgInst(llvm::AtomicCmpXchgInst& exchange) {
    const unsigned width = width_of(exchange.getCompareOperand()->getType());
    if (width > 64) throw Error("this target has no atomics of 128 bits");
    const std::string function = is_system(exchange.getSyncScopeID()) ? "atomicCAS_system" : "atomicCAS";
    const std::string pattern =
        width == 16 ? "compare_and_swap_16($0, $1, $2)" : function + "((u" + std::to_string(width) + "*)$0, $1, $2)";
    return ordered(with_operands(pattern, exchange), exchange.getMergedOrdering(), exchange.getSyncScopeID());
  }

  std::string visitExtractValueInst(llvm::ExtractValueInst& part) {
    auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(part.getAggregateOperand());
    if (!exchange) return visitInstruction(part);
    return part.getIndices()[0] == 0 ? name(exchange) : name(exchange) + " == " + name(exchange->getCompareOperand());
  }

  std::string visitFenceInst(llvm::FenceInst& instruction) const { return fence(instruction.getSyncScopeID()); }

  std::string visitCallInst(llvm::CallInst& call) {
    const llvm::Function& callee = *call.getCalledFunction();
    const bool is_input = callee.getName().starts_with(input_prefix);
    if (is_input || callee.getName().starts_with(output_prefix)) {
      const std::string operand =
          "__a" + std::to_string(llvm::cast<llvm::ConstantInt>(call.getOperand(0))->getZExtValue());
      return is_input ? fill("as<$0>($1)", {type_name(call.getType()), operand})
                      : fill("assign($0, $1)", {operand, name(call.getOperand(1))});
    }
    std::vector<std::string> arguments;
    for (const Value* argument : call.args()) arguments.push_back(name(argument));
    if (!callee.isDeclaration()) return callee.getName().str() + "(" + llvm::join(arguments, ", ") + ")";
    return fill(call_pattern(call), arguments);
  }

  std::string visitBranchInst(llvm::BranchInst& branch) {
    const auto jump = [&](unsigned index) {
      std::string text;
      for (llvm::PHINode& phi : branch.getSuccessor(index)->phis()) {
        text += fill("$0_next = $1; ", {name(&phi), name(phi.getIncomingValueForBlock(branch.getParent()))});
      }
      return text + "goto " + name(branch.getSuccessor(index));
    };
    if (branch.isUnconditional()) return jump(0);
    return fill("if ($0) { $1; } $2", {name(branch.getCondition()), jump(0), jump(1)});
  }

  std::string visitReturnInst(llvm::ReturnInst& exit) {
    return exit.getReturnValue() ? with_operands("return $0", exit) : "return";
  }
  static std::string visitUnreachableInst(llvm::UnreachableInst& /*end*/) { return "__builtin_unreachable()"; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  static std::string fitted(const std::string& text, const llvm::Type* type) {
    const unsigned width = width_of(type);
    if (!type->isIntegerTy() || width == room_for(width)) return text;
    return fill("$0($1) & $2", {type_name(type), text, number(llvm::APInt::getAllOnes(width))});
  }

  std::string read(const Value* value, bool is_signed) {
    return is_signed ? fill("with_sign<$0>($1)", {std::to_string(width_of(value->getType())), name(value)})
                     : name(value);
  }

  std::string with_operands(const std::string& pattern, const Instruction& instruction) {
    std::vector<std::string> operands;
    for (const Value* operand : instruction.operands()) operands.push_back(name(operand));
    return fill(pattern, operands);
  }

  // The library's functions have no scopes. Those that order memory work on barriers, which lie in shared memory.
  llvm::StringRef scope_name(llvm::SyncScope::ID scope) const {
    return function_.arg_empty() ? function_.getContext().getSyncScopeName(scope).value_or("") : "block";
  }
  bool is_system(llvm::SyncScope::ID scope) const { return scope_name(scope).empty(); }

  std::string fence(llvm::SyncScope::ID scope) const {
    if (scope == llvm::SyncScope::SingleThread) return "keep_order()";
    return is_system(scope)               ? "__threadfence_system()"
           : scope_name(scope) == "block" ? "__threadfence_block()"
                                          : "__threadfence()";
  }

  // CUDA's atomics order nothing, so fences go around them.
  std::string ordered(std::string access, llvm::AtomicOrdering ordering, llvm::SyncScope::ID scope) const {
    if (llvm::isReleaseOrStronger(ordering)) access = fill("($0, $1)", {fence(scope), access});
    if (!llvm::isAcquireOrStronger(ordering)) return access;
    return fill("[](auto __value) { $0; return __value; }($1)", {fence(scope), access});
  }

  llvm::Function& function_;
  llvm::DenseMap<const Value*, unsigned> numbers_;
};

}  // namespace

std::string print_body(const llvm::Function& function) { return Printer(function).body(); }

std::string print_helper(const llvm::Function& function) {
  Printer printer(function);
  std::vector<std::string> parameters;
  for (const llvm::Argument& argument : function.args()) {
    parameters.push_back(type_name(argument.getType()) + " " + printer.name(&argument));
  }
  return fill(
      "static __device__ inline $0 $1($2) { $3}\n",
      {type_name(function.getReturnType()), function.getName().str(), llvm::join(parameters, ", "), printer.body()});
}

}  // namespace cuferry::overlay
