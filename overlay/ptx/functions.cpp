#include "overlay/ptx/functions.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "lowering/math/library.hpp"
#include "overlay/ptx/calls.hpp"
#include "overlay/ptx/printer.hpp"

namespace cuferry::overlay {
namespace {

using lowering::ptx::Error;

std::string final_text(const Statement& statement, const Constants& constants) {
  if (statement.is_basic) return statement.text;
  std::string text;
  llvm::StringRef rest = statement.text;
  while (rest.contains('%')) {
    const auto [before, after] = rest.split('%');
    text += before;
    rest = after;
    size_t number = 0;
    if (rest.consume_front("=")) {
      text += '0';  // It makes labels unique, and each statement's labels are its own already.
    } else if (rest.consume_front("%") || rest.consumeInteger(10, number)) {
      text += '%';
    } else if (number >= statement.operands.size()) {
      throw Error("an operand number is wrong");
    } else {
      text += constants.contains(number) ? constants.at(number) : "%" + std::to_string(number);
    }
  }
  return text.append(rest);
}

// For a constraint that is an output's number, that number.
int tied_output(const Operand& operand) {
  int number = -1;
  return llvm::to_integer(operand.code(), number, 10) ? number : -1;
}

llvm::Type* register_type(const Operand& operand, llvm::LLVMContext& context) {
  if (operand.code() == "f") return llvm::Type::getFloatTy(context);
  if (operand.code() == "d") return llvm::Type::getDoubleTy(context);
  static const llvm::StringMap<unsigned> widths = {{"b", 1}, {"c", 8}, {"h", 16}, {"r", 32}, {"l", 64}, {"q", 128}};
  const unsigned width = operand.is_constant() ? 64 : widths.lookup(operand.code());
  if (width == 0) throw Error("constraint '" + operand.constraint + "' is not supported");
  return llvm::Type::getIntNTy(context, width);
}

// The carry flag and lasting registers are read once at the start, and written once at the end. A value that a
// statement writes before it reads it then needs no read at all.
void cache_state(llvm::Function& function) {
  llvm::SmallVector<llvm::AllocaInst*> slots;
  for (llvm::GlobalVariable& state : function.getParent()->globals()) {
    llvm::SmallVector<llvm::Use*> uses;
    for (llvm::Use& use : state.uses()) {
      if (llvm::cast<llvm::Instruction>(use.getUser())->getFunction() == &function) uses.push_back(&use);
    }
    if (uses.empty()) continue;
    llvm::IRBuilder<> ir(&function.getEntryBlock(), function.getEntryBlock().begin());
    llvm::AllocaInst* slot = slots.emplace_back(ir.CreateAlloca(state.getValueType()));
    ir.CreateStore(ir.CreateLoad(state.getValueType(), &state), slot);
    for (llvm::Use* use : uses) use->set(slot);
    if (llvm::none_of(uses, [](llvm::Use* use) { return llvm::isa<llvm::StoreInst>(use->getUser()); })) continue;
    for (llvm::BasicBlock& block : function) {
      if (!llvm::isa<llvm::ReturnInst>(block.getTerminator())) continue;
      ir.SetInsertPoint(block.getTerminator());
      ir.CreateStore(ir.CreateLoad(state.getValueType(), slot), &state);
    }
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(slots, dominators);
}

// The vendor's compiler does the optimising. This only folds the constants that the printer needs, and shortens the
// text.
void simplify(llvm::Function& function) {
  llvm::removeUnreachableBlocks(function);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction);
    llvm::Value* value = part ? llvm::FindInsertedValue(part->getAggregateOperand(), part->getIndices()) : nullptr;
    if (value) part->replaceAllUsesWith(value);
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (llvm::BasicBlock& block : function) changed |= llvm::SimplifyInstructionsInBlock(&block);
  }
}

// A GPU has approximate functions of its own, which are quicker than the library's.
void use_vendors_approximations(llvm::Module& module) {
  static const llvm::StringMap<const char*> names = {
      {"fast_sinf", "__sinf"}, {"fast_cosf", "__cosf"}, {"fast_log2f", "__log2f"}, {"fast_exp2f", "exp2f"},
      {"fast_tanhf", "tanhf"}, {"rsqrtf", "rsqrtf"},    {"rsqrt", "rsqrt"}};
  for (const auto& [ours, vendors] : names) {
    llvm::Function* function = module.getFunction(("__cuferry_" + ours).str());
    if (!function) continue;
    const std::string name = std::string("cuda.") + vendors;
    function->replaceAllUsesWith(module.getOrInsertFunction(name, function->getFunctionType()).getCallee());
    function->eraseFromParent();
  }
}

// Each comes after those that it calls.
void collect_helpers(const llvm::Function& function, llvm::SetVector<const llvm::Function*>& helpers) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || callee->isDeclaration() || helpers.contains(callee)) continue;
    collect_helpers(*callee, helpers);
    helpers.insert(callee);
  }
}

bool computes_in_double(const llvm::Instruction& instruction) {
  const auto is_double = [](const llvm::Value* value) { return value->getType()->isDoubleTy(); };
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const bool only_moves =
      call ? call->getCalledFunction()->getName().starts_with("operand.")
           : llvm::isa<llvm::BitCastInst, llvm::LoadInst, llvm::StoreInst, llvm::PHINode>(instruction);
  return !only_moves && (is_double(&instruction) || llvm::any_of(instruction.operands(), is_double));
}

constexpr llvm::StringLiteral statement_name = "statement";
constexpr const char* needs_32_lanes = "it is written for warps of 32 lanes; build without --warp-size=native";

// The module also has the library's functions, and those that the translator keeps for itself.
bool is_statement(const llvm::Function& function) { return function.getName().starts_with(statement_name); }

bool is_read_by_statement(const llvm::User* user) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
  return load && is_statement(*load->getFunction());
}

}  // namespace

Functions::Functions(llvm::ArrayRef<Statement> statements, Hardware hardware)
    : hardware_(hardware), module_("", context_), translator_(options_) {
  module_.setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
  module_.setDataLayout(module_.getTargetTriple().computeDataLayout());
  for (const Statement& statement : statements) {
    try {
      translator_.preview({final_text(statement, {})});
    } catch (const Error&) {
      continue;  // `translate` reports it.
    }
  }
}

llvm::Function& Functions::call_snippet(const Statement& statement, const Constants& constants) {
  lowering::ptx::Snippet snippet{final_text(statement, constants)};
  snippet.is_compiler_barrier = statement.clobbers_memory && lowering::ptx::parse(snippet.text).empty();
  std::vector<llvm::Type*> types;
  for (const Operand& operand : statement.operands) {
    const auto tied = static_cast<size_t>(tied_output(operand));
    types.push_back(tied < types.size() ? types[tied] : register_type(operand, context_));
  }
  const size_t outputs = llvm::count_if(statement.operands, [](const Operand& operand) { return operand.is_output(); });

  auto* function = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context_), false),
                                          llvm::GlobalValue::ExternalLinkage, statement_name, module_);
  llvm::IRBuilder<> ir(llvm::BasicBlock::Create(context_, "", function));
  const auto call = [&](const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
    const auto parameters = llvm::map_to_vector(arguments, [](llvm::Value* value) { return value->getType(); });
    return ir.CreateCall(module_.getOrInsertFunction(name.str(), llvm::FunctionType::get(result, parameters, false)),
                         arguments);
  };
  const auto suffix = [&](size_t index) {
    return (types[index]->isIntegerTy() ? "i" : "f") + std::to_string(types[index]->getScalarSizeInBits());
  };
  std::vector<llvm::Value*> arguments;
  const auto add_input = [&](size_t index, int tied) {
    snippet.tied_results.push_back(tied);
    arguments.push_back(constants.contains(index)
                            ? static_cast<llvm::Value*>(ir.getInt64(0))
                            : call(input_prefix + suffix(index), types[index], ir.getInt32(index)));
  };
  for (size_t i = outputs; i < types.size(); ++i) add_input(i, tied_output(statement.operands[i]));
  for (size_t i = 0; i < outputs; ++i) {
    if (statement.operands[i].constraint.starts_with("+")) add_input(i, static_cast<int>(i));
  }
  llvm::CallInst* results =
      call("snippet", llvm::StructType::get(context_, llvm::ArrayRef(types).take_front(outputs)), arguments);
  for (size_t i = 0; i < outputs; ++i) {
    call(output_prefix + suffix(i), ir.getVoidTy(), {ir.getInt32(i), ir.CreateExtractValue(results, i)});
  }
  ir.CreateRetVoid();
  try {
    translator_.replace(*results, snippet);
  } catch (const Error&) {
    function->eraseFromParent();
    throw;
  }
  return *function;
}

llvm::Function& Functions::translate(const Statement& statement, const Constants& constants) {
  llvm::Function& function = call_snippet(statement, constants);
  cache_state(function);
  simplify(function);
  use_vendors_approximations(module_);
  const auto needs_library = [](const llvm::Function& callee) {
    return callee.isDeclaration() && callee.getName().starts_with("__cuferry_ptx_");
  };
  if (llvm::any_of(module_, needs_library)) lowering::link_library(module_, options_);
  try {
    if (!hardware_.has_32_lanes &&
        (statement.text.find("WARP_SZ") != std::string::npos || statement.text.find("warpid") != std::string::npos)) {
      throw Error(needs_32_lanes);
    }
    check(function);
  } catch (const Error&) {
    function.eraseFromParent();
    throw;
  }
  return function;
}

void Functions::check(const llvm::Function& function) const {
  llvm::SetVector<const llvm::Function*> parts;
  collect_helpers(function, parts);
  parts.insert(&function);
  for (const llvm::Function* part : parts) {
    print_body(*part);
    for (const llvm::Instruction& instruction : llvm::instructions(*part)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (!hardware_.has_32_lanes && call && is_warp_operation(*call)) throw Error(needs_32_lanes);
      if (!hardware_.has_doubles && computes_in_double(instruction)) {
        throw Error("it needs double precision, which this GPU lacks; --accept-risk=double builds it anyway");
      }
    }
  }
}

std::string Functions::print(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    const auto* state = store ? llvm::dyn_cast<llvm::GlobalVariable>(store->getPointerOperand()) : nullptr;
    if (state && llvm::none_of(state->users(), is_read_by_statement)) store->eraseFromParent();
  }
  return print_body(function);
}

std::string Functions::print_helpers() const {
  llvm::SetVector<const llvm::Function*> helpers;
  for (const llvm::Function& function : module_) {
    if (is_statement(function)) collect_helpers(function, helpers);
  }
  std::string text;
  for (const llvm::Function* helper : helpers) text += print_helper(*helper);
  return text;
}

}  // namespace cuferry::overlay
