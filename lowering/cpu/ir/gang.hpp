// How generated code reaches its gang and block (abi/cpu_module.h), and the calls that stand for them until
// the last passes of the back end.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "abi/cpu_module.h"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

namespace abi = ::cuferry::cpu;

enum class Marker {
  gang,             // ptr(): the running gang
  lane,             // i32(): the thread's place in its gang
  suspend,          // void(i32 wait): returns to the scheduler, and goes on from here
  others_converge,  // i1(i32 kind): whether lanes that are not active may come to such a warp operation
  holds_in_all,     // i1(i32 condition): true only if the gang is full, and no lane's condition is 0
  all_active,       // void(): at the start of a block that only a full gang enters
};

// An operand bundle: the call runs as this gang and not as the caller's.
inline constexpr char gang_bundle[] = "gang";

llvm::CallInst* emit_marker(llvm::IRBuilderBase& builder, Marker marker, llvm::ArrayRef<llvm::Value*> arguments = {});
bool is_marker(const llvm::Value& value, Marker marker);

llvm::Value* field_address(llvm::IRBuilderBase& builder, llvm::Value* record, std::size_t offset);
llvm::Value* load_field(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record, std::size_t offset);
void store_field(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* record, std::size_t offset);

// For a field that does not change while a variant runs.
llvm::Value* load_fixed(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* record, std::size_t offset);

// The offset of the field, if the value is loaded from the record of the running gang.
std::optional<std::size_t> gang_field_in(const llvm::Value& value);

llvm::Value* current_block(llvm::IRBuilderBase& builder);

// The linear index of the thread in its block, for code that has yet to be vectorised.
llvm::Value* thread_rank(llvm::IRBuilderBase& builder);

void emit_abandon(llvm::IRBuilderBase& builder, abi::Fault fault);

void emit_prefetch(llvm::IRBuilderBase& builder, llvm::Value* address, unsigned bytes_ahead);

// The loop suspends once in `period` iterations, which is a power of two.
void suspend_on_back_edge(llvm::BasicBlock* header, llvm::BasicBlock* latch, std::uint32_t wait, unsigned period);

// A new function of another type, with the body, name and debug information of `old`, which is left empty.
llvm::Function* move_body(llvm::Function& old, llvm::FunctionType* type);

}  // namespace cuferry::lowering::cpu
