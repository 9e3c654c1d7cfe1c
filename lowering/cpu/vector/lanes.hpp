// The values of a gang while its code is emitted, and the means to move between scalars, vectors and single lanes.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/InstSimplifyFolder.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/lane_offsets.hpp"
#include "lowering/cpu/vector/plan.hpp"
#include "passes/runner.hpp"

namespace cuferry::lowering::cpu {

// What has been emitted for one value of the thread's code.
struct Emitted {
  llvm::Value* vector = nullptr;  // if null, it is computed where it is needed: from the base or from the operands
  llvm::Value* base = nullptr;    // this and its guard belong to linear values
  llvm::Value* valid = nullptr;
  unsigned depth = 0;  // how long a chain of operands has no vectors
};

class Lanes {
 public:
  using Builder = llvm::IRBuilder<llvm::InstSimplifyFolder>;
  using Emit = llvm::function_ref<llvm::Value*()>;

  // One iteration of a loop over the active lanes.
  class Lane {
   public:
    Lane(Lanes& lanes, llvm::Value* index, llvm::Instruction* before_loop, bool recomputes = false)
        : index(index), recomputes(recomputes), lanes_(lanes), before_loop_(before_loop) {}

    llvm::Value* operator[](llvm::Value* original);
    llvm::Instruction* run(const llvm::Instruction& original);
    void run_and_keep(llvm::Instruction& original);

    llvm::Value* const index;
    bool recomputes;  // it does arithmetic again, so that the vectors may not be needed

   private:
    llvm::Value* extract(llvm::Value* vector, llvm::Type* type);

    Lanes& lanes_;
    llvm::Instruction* before_loop_;
    llvm::DenseMap<llvm::Value*, llvm::Value*> known_;
    unsigned depth_ = 0;
  };

  Lanes(llvm::BasicBlock& entry, const Plan& plan, passes::Runner& runner);

  Builder builder;
  const Plan& plan;
  const LaneOffsets offsets;
  const unsigned width;
  const bool has_mask_registers;
  llvm::Value* mask = nullptr;  // an integer with a bit for each active lane; never 0
  bool alone = false;           // the other lanes have nothing left to do

  // Whether an optimisation that applies here may be used.
  bool choose(llvm::StringRef name) { return runner_.choose(name, *entry_.getParent()); }

  Shape shape(const llvm::Value* original) const { return plan.shapes.of(original); }
  Emitted emitted(llvm::Value* original);
  void define(llvm::Value* original, Emitted value) { emitted_[original] = value; }
  void define_uniform(llvm::Value* original, llvm::Value* scalar);
  llvm::Value* base(llvm::Value* original) { return emitted(original).base; }
  llvm::Value* vector(llvm::Value* original);

  // The vector of a value that varies, as constants or a scalar plus constants, which show which lanes repeat; or null.
  llvm::Value* from_offsets(llvm::Instruction& original);

  // What was computed on demand may not dominate what comes next.
  void forget_computed() { computed_.clear(); }

  // The value with which a loop's phi starts, if each iteration only adds something uniform to it.
  llvm::Value* drift_origin(const llvm::Value* original) const;

  // An aggregate becomes an aggregate of vectors, and a vector an array of them.
  llvm::Type* vector_type(llvm::Type* type) const;
  llvm::Value* splat(llvm::Value* scalar);
  llvm::Value* select(llvm::Value* condition, llvm::Value* if_true, llvm::Value* if_false);
  llvm::Value* advance(llvm::Value* value, llvm::Value* distance);

  llvm::IntegerType* mask_type() { return builder.getIntNTy(width); }
  llvm::Value* all_active() { return builder.CreateICmpEQ(mask, llvm::Constant::getAllOnesValue(mask_type())); }
  llvm::Value* to_conditions(llvm::Value* bits);
  llvm::Value* to_bits(llvm::Value* conditions);
  llvm::Value* active_and(llvm::Value* original_condition);

  llvm::BasicBlock* new_block();
  llvm::AllocaInst* new_variable(llvm::Type* type);

  // Memory for a vector, good until the next loop over lanes starts.
  llvm::Value* scratch(llvm::Type* vector_type);
  void release_scratch() { scratch_used_ = 0; }

  // The two may return null.
  llvm::Value* either(llvm::Value* condition, Emit usual, Emit otherwise);

  // Returns the vector of what `body` returns, or null if `type` is void.
  llvm::Value* each_lane(llvm::Type* type, llvm::function_ref<llvm::Value*(Lane&)> body);
  llvm::Value* run_in_each_lane(const llvm::Instruction& original);

 private:
  llvm::Value* gather_results(llvm::Value* result, llvm::Value* index, llvm::IRBuilderBase& after);
  llvm::Value* take_element(llvm::Value* vector, unsigned index);  // in the order of the lanes

  llvm::BasicBlock& entry_;
  passes::Runner& runner_;
  llvm::DenseMap<const llvm::Value*, Emitted> emitted_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> computed_;
  llvm::DenseMap<const llvm::Value*, std::pair<llvm::Value*, llvm::Value*>>
      words_;  // a vector's copy, and its last word
  llvm::SmallVector<llvm::AllocaInst*> scratch_;
  bool takes_words_ = false;
  unsigned scratch_used_ = 0;
};

// Arithmetic on integers and addresses that cannot trap.
bool is_arithmetic(const llvm::Instruction& instruction);

// The vector form of an instruction without effects (widening.cpp).
llvm::Value* widen(Lanes& lanes, llvm::Instruction& original);

// The vector of a quotient or remainder of integers, or null if they are too long (division.cpp).
llvm::Value* emit_division(Lanes& lanes, llvm::Instruction& original);

// The base and guards of an instruction with a linear shape that is not a load (linear.cpp).
Emitted emit_linear(Lanes& lanes, llvm::Instruction& original);

// The lanes in which a condition such as threadIdx.x < n holds, found with no vector; or null (linear.cpp).
llvm::Value* count_off_lanes(Lanes& lanes, llvm::Value* original_condition);

// Accesses to the fields of one record are emitted together: loads at the first of them, and stores at the last.
struct Records {
  using Fields = std::map<std::int64_t, llvm::Instruction*>;  // by index, from that of the access that emits them

  llvm::SmallPtrSet<llvm::Instruction*, 8> taken;
  llvm::DenseMap<llvm::Instruction*, Fields> stores;
  llvm::DenseMap<llvm::Instruction*, llvm::SmallVector<llvm::Instruction*, 4>> clusters;
};

// Finds the loads of a block that go together, and moves their addresses up to the first of them (clusters.cpp).
Records find_clusters(Lanes& lanes, llvm::BasicBlock& block);
void emit_cluster(Lanes& lanes, llvm::ArrayRef<llvm::Instruction*> loads);

// False if too little is known of the addresses (clusters.cpp).
bool emit_store_in_pieces(Lanes& lanes, llvm::StoreInst& store);

// Whether the value comes from a position in rows that are shorter than the gang, or not aligned with it (memory.cpp).
bool is_in_rows(const Lanes& lanes, const llvm::Value* value, unsigned depth = 12);

// Prefetches what later blocks are likely to touch where this one touches so many bytes from the `first` address.
void prefetch_for_later_blocks(Lanes& lanes, const llvm::Instruction& access, std::int64_t bytes,
                               llvm::function_ref<llvm::Value*()> first);

// The size of a type that vectors hold as arrays do, or 0 (memory.cpp).
std::int64_t element_size(llvm::Type* type, const llvm::DataLayout& layout);

// An atomic update (atomics.cpp).
void emit_atomic(Lanes& lanes, llvm::Instruction& original);

// A load or store that is not uniform (memory.cpp).
void emit_access(Lanes& lanes, llvm::Instruction& original, Records& records);

// A warp operation, barrier or yield; false if the call is none of these (convergent.cpp).
bool emit_convergent(Lanes& lanes, llvm::CallInst& original, const Stage& stage);

}  // namespace cuferry::lowering::cpu
