// How generated code reaches its core's table of privatised atomic additions, abi::PrivateSums.
#pragma once

#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

// The scope that marks an atomic addition as privatised.
llvm::SyncScope::ID private_scope(llvm::LLVMContext& context);

bool is_privatised(const llvm::Instruction& instruction);

// Runs and bins are beside the table's slots and unordered with them, which is right only for additions that commute.
// So a function may use them only if all its privatised additions are of 32-bit integers.
bool adds_only_words(const llvm::Function& function);

llvm::Value* private_table(llvm::IRBuilderBase& builder);

// If `condition` holds, calls the table's function at that offset. The builder stays before the same instruction.
void call_seldom(llvm::IRBuilderBase& builder, llvm::Value* condition, std::size_t function,
                 llvm::ArrayRef<llvm::Value*> extra = {});

// Adds a vector of abi::private_run_length 32-bit integers to the words from `start`, at the end of an unfinished
// block. A word whose term is 0 need not exist.
void add_to_private_run(llvm::IRBuilderBase& builder, llvm::Value* start, llvm::Value* terms);

}  // namespace cuferry::lowering::cpu
