// Parameters and local variables are memory on the stack, so that instructions reach them as they do any other. The
// optimiser makes values of them again.
#include "lowering/ptx/module/routines.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Verifier.h>

#include "lowering/ptx/statements.hpp"

namespace cuferry::lowering::ptx {
namespace {

constexpr std::uint64_t max_kernel_parameter_bytes = 32764;

Slot slot_of(const Variable& variable) {
  check_variable(variable);
  if (variable.space == ".reg" && !variable.dimensions.empty()) {
    throw Error("'" + variable.name + "' is an array or vector, and so must be a .param", variable.line);
  }
  return {variable.size(), !variable.dimensions.empty()};
}

// Only a parameter in memory can have more than its natural alignment.
Signature kernel_signature(const Routine& kernel, llvm::LLVMContext& context) {
  llvm::SmallVector<llvm::Type*> types;
  llvm::SmallVector<llvm::AttributeSet> attributes;
  std::uint64_t end = 0;
  for (const Variable& parameter : kernel.parameters) {
    if (parameter.space != ".param") throw Error("a kernel's parameter must be a .param", parameter.line);
    const auto [size, is_array] = slot_of(parameter);
    end = llvm::alignTo(end, parameter.alignment) + size;
    if (end > max_kernel_parameter_bytes) {
      throw Error("the parameters have more than " + llvm::Twine(max_kernel_parameter_bytes) + " bytes",
                  parameter.line);
    }
    llvm::AttrBuilder own(context);
    if (is_array || parameter.alignment != size) {
      own.addByValAttr(llvm::ArrayType::get(llvm::Type::getInt8Ty(context), size));
      own.addAlignmentAttr(parameter.alignment);
      // PTX makes its own copy of a parameter that it changes.
      own.addAttribute("nvvm.grid_constant");
    }
    types.push_back(own.hasAttributes() ? llvm::PointerType::getUnqual(context) : ir_type(parameter.type, context));
    attributes.push_back(llvm::AttributeSet::get(context, own));
  }
  return {llvm::FunctionType::get(llvm::Type::getVoidTy(context), types, false),
          llvm::AttributeList::get(context, {}, {}, attributes)};
}

class Definition {
 public:
  Definition(llvm::Function& function, const Symbols& symbols, Initialisers& initialisers)
      : function_(function), initialisers_(initialisers), registers_(function, symbols), ir_(new_block()) {}

  void emit(const Routine& routine, const Options& options) {
    Body body = parse_body(*routine.body);
    set_line(routine.line);
    registers_.open_scope({}, 0);
    for (const auto& [parameter, argument] : llvm::zip(routine.parameters, function_.args())) {
      at_line(parameter.line, [&, &parameter = parameter, &argument = argument] { receive(parameter, argument); });
    }
    const auto results = llvm::map_to_vector(routine.results, [&](const Variable& result) { return place(result); });
    // Memory from `alloca` must stay out of the first block, where it would be taken for a fixed part of the frame.
    llvm::BasicBlock* start = new_block();
    llvm::BasicBlock* end = new_block();
    registers_.add_label(return_label, end);
    ir_.CreateBr(start);
    ir_.SetInsertPoint(start);

    auto directive = body.directives.begin();
    for (std::size_t i = 0; i < body.statements.size(); ++i) {
      const Statement& statement = body.statements[i];
      set_line(statement.line);
      at_line(statement.line, [&] {
        emit_statement(body.statements, i, registers_, ir_, options);
        if (statement.kind != Statement::Kind::directive) return;
        std::visit([&](const auto& declared) { declare(declared); }, *directive++);
      });
    }
    end->moveAfter(ir_.GetInsertBlock());
    ir_.CreateBr(end);
    ir_.SetInsertPoint(end);
    give_back(results);
    // The handlers do not check every pairing of types that ptxas would refuse.
    if (llvm::verifyFunction(function_)) throw Error("in this function, operands do not fit their instruction");
    registers_.promote();
  }

 private:
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(function_.getContext(), "", &function_); }

  void set_line(unsigned line) {
    ir_.SetCurrentDebugLocation(llvm::DILocation::get(ir_.getContext(), line, 0, function_.getSubprogram()));
  }

  Symbol on_stack(const Variable& variable, llvm::Value* address = nullptr) {
    check_variable(variable);
    if (!address) {
      address = new llvm::AllocaInst(llvm::ArrayType::get(ir_.getInt8Ty(), variable.size()), 0, nullptr,
                                     llvm::Align(variable.alignment), "", function_.getEntryBlock().begin());
    }
    return {address, variable.size(), variable.element_size() * variable.vector_length, variable.space == ".param"};
  }

  // Declares a parameter or result. The type is null for an array.
  Register place(const Variable& variable) {
    if (variable.space == ".reg") return registers_.add(variable.name, ir_type(variable.type, ir_.getContext()));
    const Symbol symbol = on_stack(variable);
    registers_.declare(variable.name, symbol);
    return {symbol.address, variable.dimensions.empty() ? ir_.getIntNTy(variable.type.size()) : nullptr};
  }

  llvm::Value* convert(llvm::Value* value, llvm::Type* type) {
    const auto integer_like = [&](llvm::Type* any) { return ir_.getIntNTy(any->getPrimitiveSizeInBits()); };
    value = ir_.CreateBitCast(value, integer_like(value->getType()));
    return ir_.CreateBitCast(ir_.CreateZExtOrTrunc(value, integer_like(type)), type);
  }

  void receive(const Variable& parameter, llvm::Argument& argument) {
    if (argument.hasByValAttr()) return registers_.declare(parameter.name, on_stack(parameter, &argument));
    const auto [address, type] = place(parameter);
    if (type) {
      ir_.CreateStore(convert(&argument, type), address);
    } else {
      ir_.CreateMemCpy(address, llvm::Align(parameter.alignment), &argument, llvm::Align(), parameter.size());
    }
  }

  void give_back(llvm::ArrayRef<Register> results) {
    llvm::SmallVector<llvm::Value*> values;
    for (const auto& [result, type] : llvm::zip(results, result_types(*function_.getFunctionType()))) {
      values.push_back(result.type ? convert(ir_.CreateLoad(result.type, result.address), type)
                                   : ir_.CreateAlignedLoad(type, result.address, llvm::Align()));
    }
    if (values.size() > 1) {
      ir_.CreateAggregateRet(values.data(), values.size());
    } else {
      ir_.CreateRet(values.empty() ? nullptr : values.front());
    }
  }

  void declare(const Variable& variable) {
    if (variable.space == ".local" || variable.space == ".param") {
      return registers_.declare(variable.name, on_stack(variable));
    }
    if (variable.linkage != Linkage::none && (variable.linkage != Linkage::external || variable.space != ".shared")) {
      throw Error("'" + variable.name + "' has a linkage, and so must be declared outside functions");
    }
    // The dot keeps it apart from the module's own names.
    Symbol symbol = create_variable(variable, variable.name + ".local", *function_.getParent());
    initialisers_.apply(variable, symbol, [&](llvm::StringRef name) { return registers_.find_symbol(name); });
    registers_.declare(variable.name, std::move(symbol));
  }

  void declare(const Routine& prototype) {
    registers_.declare(prototype.name, {.signature = signature_of(prototype, ir_.getContext())});
  }

  void declare(const Targets& list) {
    Symbol symbol;
    const auto add = [&](const std::string& name) {
      registers_.count_targets(1);
      if (!list.are_functions) return symbol.targets.push_back(registers_.label(name));
      const Symbol* function = registers_.find_symbol(name);
      if (!function || !function->signature) throw Error("'" + name + "' is not declared as a .func");
      if (symbol.signature && symbol.signature != function->signature) throw Error("the targets' parameters differ");
      symbol.signature = function->signature;
    };
    for (const Operand& name : list.names) {
      if (name.kind == Operand::Kind::name) add(name.text);
      for (std::uint64_t i = 0; i < name.bits; ++i) add(name.text + std::to_string(i));
    }
    registers_.declare(list.name, std::move(symbol));
  }

  llvm::Function& function_;
  Initialisers& initialisers_;
  Registers registers_;
  llvm::IRBuilder<> ir_;
};

}  // namespace

Signature signature_of(const Routine& routine, llvm::LLVMContext& context) {
  if (routine.is_kernel) return kernel_signature(routine, context);
  return signature_for(llvm::map_to_vector(routine.results, slot_of), llvm::map_to_vector(routine.parameters, slot_of),
                       context);
}

void define_routine(const Routine& routine, llvm::Function& function, const Symbols& symbols,
                    Initialisers& initialisers, const Options& options) {
  at_line(routine.line, [&] { Definition(function, symbols, initialisers).emit(routine, options); });
}

}  // namespace cuferry::lowering::ptx
