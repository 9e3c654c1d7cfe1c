// Calls, with the signatures of signatures.hpp, and the stack.
#include <llvm/IR/Module.h>

#include "lowering/ptx/instructions/table.hpp"

namespace cuferry::lowering::ptx {
namespace {

constexpr std::uint64_t max_stack_alignment = 1 << 23;

// Null if the operand is a register or a constant. `size` is that of the signature, in which scalars have been widened.
const Symbol* parameter_variable(Emitter& e, const Operand& operand, std::uint64_t size, bool is_array) {
  const Symbol* symbol = operand.kind == Operand::Kind::name ? e.registers.find_symbol(operand.text) : nullptr;
  if (!symbol || !symbol->is_parameter) {
    if (is_array) throw Error("an array is passed in a .param variable");
    return nullptr;
  }
  if ((is_array ? symbol->size : std::max<std::uint64_t>(symbol->size, 4)) != size) {
    throw Error("the size of '" + operand.text + "' is not that of the function's declaration");
  }
  return symbol;
}

// A register keeps its own type, unless it is too wide.
Type passed_type(Emitter& e, const Operand& operand, llvm::Type* slot) {
  const unsigned width = slot->getIntegerBitWidth();
  const auto named = e.registers.find(operand.text);
  const unsigned own = named ? named->type->getPrimitiveSizeInBits() : width;
  if (std::max(own, 32U) != width) {
    throw Error("the size of '" + operand.text + "' is not that of the function's declaration");
  }
  return own == 1 ? pred : Type{Type::untyped, own};
}

Value* read_argument(Emitter& e, const Operand& operand, llvm::Type* type, std::uint64_t array) {
  const unsigned width = array > 0 ? 0 : type->getIntegerBitWidth();
  const Symbol* variable = parameter_variable(e, operand, array > 0 ? array : width / 8, array > 0);
  if (array > 0) return variable->address;
  if (!variable) return e.resize(e.read(operand, passed_type(e, operand, type)), width);
  return e.resize(e.ir.CreateAlignedLoad(e.ir.getIntNTy(8 * variable->size), variable->address, llvm::Align()), width);
}

void write_result(Emitter& e, const Operand& operand, Value* value) {
  llvm::Type* type = value->getType();
  const std::uint64_t size = e.ir.GetInsertBlock()->getDataLayout().getTypeAllocSize(type);
  const Symbol* variable = parameter_variable(e, operand, size, type->isArrayTy());
  if (!variable) return e.write(operand, value, passed_type(e, operand, type));
  if (!type->isArrayTy()) value = e.resize(value, 8 * variable->size);
  e.ir.CreateAlignedStore(value, variable->address, llvm::Align());
}

void call_function(Emitter& e) {
  if (!e.registers.in_module()) throw Error("it is not supported in an asm statement");
  e.take("uni");
  unsigned index = 0;
  const auto take_list = [&]() -> llvm::ArrayRef<Operand> {
    if (!e.has_operand(index) || e.operand(index).kind != Operand::Kind::list) return {};
    return e.operand(index++).parts;
  };
  const llvm::ArrayRef<Operand> results = take_list();
  const Operand& target = e.operand(index++);
  const llvm::ArrayRef<Operand> arguments = take_list();
  const bool is_indirect = e.registers.find(target.text).has_value();
  if (is_indirect != e.has_operand(index)) {
    throw Error(is_indirect ? "a call through a register needs a prototype or a list of targets"
                            : "'" + target.text + "' is not a register, so the call takes no prototype");
  }
  const std::string& name = is_indirect ? e.operand(index).text : target.text;
  const Symbol* model = e.registers.find_symbol(name);
  if (!model || !model->signature || (!is_indirect && !llvm::isa_and_present<llvm::Function>(model->address))) {
    throw Error("'" + name + "' is not declared as a " + (is_indirect ? "prototype or list of targets" : ".func"));
  }
  const auto [type, attributes] = *model->signature;
  if (arguments.size() != type->getNumParams() || results.size() != result_types(*type).size()) {
    throw Error("the number of arguments or results is not that of '" + name + "'");
  }
  Values values;
  for (unsigned i = 0; i < arguments.size(); ++i) {
    values.push_back(read_argument(e, arguments[i], type->getParamType(i), array_size(attributes.getParamAttrs(i))));
  }
  llvm::CallInst* call = e.ir.CreateCall(type, e.pointer(target, Space::generic), values);
  call->setAttributes(attributes);
  call->setDoesNotThrow();
  call->setConvergent();
  for (unsigned i = 0; i < results.size(); ++i) {
    write_result(e, results[i], results.size() == 1 ? call : e.ir.CreateExtractValue(call, i));
  }
}

void manage_stack(Emitter& e) {
  // Inlining would end an asm statement's memory with the statement.
  if (!e.registers.in_module()) throw Error("it is not supported in an asm statement");
  const Type type = e.take_type(Type::integers, 64);
  if (e.opcode() == "stacksave") return e.write(0, e.ir.CreateStackSave(), type);
  if (e.opcode() == "stackrestore") {
    e.ir.CreateStackRestore(e.pointer(e.operand(0), Space::local));
    return;
  }
  const std::uint64_t alignment = e.has_operand(2) ? e.read_constant(2) : 8;
  if (!llvm::isPowerOf2_64(alignment) || alignment > max_stack_alignment) throw Error("the alignment is not valid");
  llvm::AllocaInst* memory = e.ir.CreateAlloca(e.ir.getInt8Ty(), e.read(1, type));
  memory->setAlignment(llvm::Align(std::max<std::uint64_t>(alignment, 8)));
  e.write(0, memory, type);
}

}  // namespace

void add_call_instructions(Table& table) {
  table.add({"call"}, call_function);
  table.add({"alloca", "stacksave", "stackrestore"}, manage_stack);
}

}  // namespace cuferry::lowering::ptx
