// Scopes, labels and guards; the table has the rest.
#include "lowering/ptx/statements.hpp"

#include "lowering/ptx/instructions/table.hpp"

namespace cuferry::lowering::ptx {
namespace {

const Table& instructions() {
  static const Table table = [] {
    Table all;
    for (const auto add :
         {add_integer_instructions, add_bit_instructions, add_video_instructions, add_float_instructions,
          add_conversion_instructions, add_selection_instructions, add_memory_instructions,
          add_asynchronous_instructions, add_warp_instructions, add_control_instructions, add_call_instructions,
          add_matrix_instructions, add_image_instructions, add_tensor_map_instructions}) {
      add(all);
    }
    return all;
  }();
  return table;
}

void continue_at(llvm::IRBuilder<>& ir, llvm::BasicBlock* block) {
  // Back ends take the order of the blocks for that of the source.
  block->moveAfter(ir.GetInsertBlock());
  ir.CreateBr(block);
  ir.SetInsertPoint(block);
}

std::string spelling(const Statement& statement) {
  std::string name = statement.name;
  for (const std::string& modifier : statement.modifiers) name += "." + modifier;
  return name;
}

void emit_instruction(const Statement& statement, Emitter e) {
  const Handler handler = instructions().find(e);
  if (!handler) throw Error("instruction '" + spelling(statement) + "' is not supported");
  try {
    llvm::BasicBlock* after = nullptr;
    if (statement.guard) {
      llvm::Function* function = e.ir.GetInsertBlock()->getParent();
      auto* guarded = llvm::BasicBlock::Create(e.ir.getContext(), "", function);
      after = llvm::BasicBlock::Create(e.ir.getContext(), "", function);
      guarded->moveAfter(e.ir.GetInsertBlock());
      e.ir.CreateCondBr(e.read(*statement.guard, pred), guarded, after);
      e.ir.SetInsertPoint(guarded);
    }
    handler(e);
    e.finish();
    if (after) continue_at(e.ir, after);
  } catch (const Error& error) {
    throw Error("'" + spelling(statement) + "': " + error.what());
  }
}

}  // namespace

void emit_statement(const std::vector<Statement>& statements, std::size_t index, Registers& registers,
                    llvm::IRBuilder<>& ir, const Options& options) {
  const Statement& statement = statements[index];
  switch (statement.kind) {
    case Statement::Kind::open_scope:
      return registers.open_scope(statements, index + 1);
    case Statement::Kind::close_scope:
      return registers.close_scope();
    case Statement::Kind::declaration:
      return registers.declare(statement);
    case Statement::Kind::label:
      return continue_at(ir, registers.label(statement.name));
    case Statement::Kind::instruction:
      return emit_instruction(statement, Emitter(statement, registers, ir, options));
    case Statement::Kind::directive:
      return;
  }
}

}  // namespace cuferry::lowering::ptx
