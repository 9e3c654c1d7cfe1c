// join-products: a routine converts its operands once, so a large product costs less than the small ones that make it
// up. This pass assumes that gangs are whole warps, and that private arrays are widened. Within a block, it joins two
// like products where one adds to the other's sums, or where they have the same A or the same B. Each sum keeps its
// order and its roundings. The joined warp function is only declared, since its calls become those of a routine.
//
//   t = mma.k8(a0, b0, c); d = mma.k8(a1, b1, t)   ->   d = mma.k16(a0, a1, b0, b1, c)
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include <list>

#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/matrix/motion.hpp"
#include "lowering/cpu/vector/matrix/passes.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/kernels.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

using Registers = SmallVector<Value*, 8>;

struct ProductCall {
  CallInst* call;
  MatrixProduct form;
  SmallVector<Instruction*, 8> results;

  Registers operands(unsigned first, unsigned count) const {
    return Registers(call->arg_begin() + 1 + first, call->arg_begin() + 1 + first + count);
  }
  Registers a() const { return operands(0, form.registers_of_a()); }
  Registers b() const { return operands(form.registers_of_a(), form.registers_of_b()); }
  Registers c() const {
    return operands(form.registers_of_a() + form.registers_of_b(), form.registers_of_sums(form.c));
  }
};

// Cuts both into `pieces`, and takes one of each in turn.
template <class List>
List alternate(const List& first, const List& second, unsigned pieces) {
  List both;
  const std::size_t length = first.size() / pieces;
  for (unsigned i = 0; i < pieces; ++i) {
    for (const List* list : {&first, &second}) append_range(both, ArrayRef(*list).slice(i * length, length));
  }
  return both;
}

bool hold_the_same(const Registers& first, const Registers& second) {
  return equal(map_range(first, without_casts), map_range(second, without_casts));
}

ProductCall call_product(Instruction& place, const ProductCall& model, const MatrixProduct& form,
                         std::initializer_list<Registers> matrices) {
  Registers arguments{model.call->getArgOperand(0)};
  for (const Registers& registers : matrices) arguments.append(registers);
  const SmallVector<Type*> results(form.registers_of_sums(form.d), model.results[0]->getType());
  auto* type = FunctionType::get(StructType::get(place.getContext(), results),
                                 map_to_vector(arguments, [](const Value* value) { return value->getType(); }), false);
  auto* function = cast<Function>(place.getModule()->getOrInsertFunction("cpu." + form.text(), type).getCallee());
  function->setAttributes(model.call->getCalledFunction()->getAttributes());
  function->addFnAttr(warp_function_attribute, form.text());
  CallInst* call = IRBuilder<>(&place).CreateCall(function, arguments);
  return {call, form, extract_results(*call)};
}

void erase_product(const ProductCall& product) {
  for (Instruction* result : product.results) replace_instruction(*result, PoisonValue::get(result->getType()));
  product.call->eraseFromParent();
}

class Joiner {
 public:
  explicit Joiner(Function& function) : motion_(function) {}

  void join_in(BasicBlock& block) {
    std::list<ProductCall> products;
    for (Instruction& instruction : block) {
      const auto form = called_product(instruction);
      if (form && has_matrix_routine(instruction)) products.push_back({cast<CallInst>(&instruction), *form, {}});
    }
    for (ProductCall& product : products) product.results = extract_results(*product.call);
    for (const auto join :
         {&Joiner::in_depth, &Joiner::in_columns, &Joiner::in_rows, &Joiner::in_columns, &Joiner::in_rows}) {
      products.sort([](const auto& first, const auto& second) { return first.call->comesBefore(second.call); });
      for (auto first = products.begin(); first != products.end(); ++first) {
        auto second = std::next(first);
        for (unsigned i = 0; i < cost::products_in_reach && second != products.end(); ++i, ++second) {
          if (first->form != second->form || !first->call->comesBefore(second->call)) continue;
          if (!(this->*join)(*first, *second)) continue;
          products.erase(second);
          break;
        }
      }
    }
  }

 private:
  // Each of these leaves the joined product in `first`, if it returns true.
  bool in_depth(ProductCall& first, const ProductCall& second) {
    MatrixProduct form = first.form;
    if (form.depth != 1 || form.saturates || form.c != form.d) return false;
    for (const auto [result, sum] : zip(first.results, second.c())) {
      if (without_casts(sum) != result || uses_through_casts(*result).size() != 1) return false;
    }
    form.depth = 2;
    form.rounds_each_tile = form.d == "f16";
    const ProductCall joined =
        call_product(*second.call, first, form, {first.a(), second.a(), first.b(), second.b(), first.c()});
    for (const auto [old, result] : zip(second.results, joined.results)) old->replaceAllUsesWith(result);
    return replace(first, second, joined);
  }

  bool in_rows(ProductCall& first, const ProductCall& second) {
    return hold_the_same(first.b(), second.b()) && side_by_side(first, second, true);
  }
  bool in_columns(ProductCall& first, const ProductCall& second) {
    return hold_the_same(first.a(), second.a()) && side_by_side(first, second, false);
  }

  // Where both products can be done, or null.
  Instruction* meeting_place(const ProductCall& first, const ProductCall& second) {
    const auto is_later = [&](const User* user) {
      const auto* instruction = cast<Instruction>(user);
      return instruction->getParent() != second.call->getParent() || isa<PHINode>(instruction) ||
             second.call->comesBefore(instruction);
    };
    if (all_of(first.results, [&](const Instruction* result) { return all_of(result->users(), is_later); }))
      return second.call;
    return all_of(second.call->args(), [&](Value* operand) { return motion_.hoist(operand, *first.call); }) ? first.call
                                                                                                            : nullptr;
  }

  bool side_by_side(ProductCall& first, const ProductCall& second, bool adds_rows) {
    MatrixProduct form = first.form;
    (adds_rows ? form.row_tiles : form.column_tiles) *= 2;
    Instruction* place =
        form.row_tiles * form.column_tiles <= cost::most_joined_tiles ? meeting_place(first, second) : nullptr;
    if (!place) return false;
    const unsigned pieces = adds_rows ? form.column_tiles : 1;
    const ProductCall joined = call_product(*place, first, form,
                                            {adds_rows ? alternate(first.a(), second.a(), form.depth) : first.a(),
                                             adds_rows ? first.b() : alternate(first.b(), second.b(), form.depth),
                                             alternate(first.c(), second.c(), pieces)});
    for (const auto [old, result] : zip(alternate(first.results, second.results, pieces), joined.results))
      old->replaceAllUsesWith(result);
    return replace(first, second, joined);
  }

  static bool replace(ProductCall& first, const ProductCall& second, const ProductCall& joined) {
    erase_product(second);
    erase_product(first);
    first = joined;
    return true;
  }

  Motion motion_;
};

}  // namespace

void join_products(Function& function) {
  if (none_of(instructions(function), has_matrix_routine)) return;
  Joiner joiner(function);
  for (BasicBlock& block : function) joiner.join_in(block);
}

}  // namespace cuferry::lowering::cpu
