// Matrices that are spread over a warp. In every layout, a row of 8 (a column of B) lies with a group of four lanes.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include "lowering/ptx/instructions/numbers.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::ptx {
namespace {

class Warp {
 public:
  explicit Warp(Emitter& e) : e_(e), lane_(e.call(Primitive::lane_index)) {}

  Value* group() const { return e_.ir.CreateLShr(lane_, 2); }
  Value* place() const { return e_.ir.CreateAnd(lane_, 3); }
  // Each lane holds two neighbouring columns.
  Value* column(unsigned which) const { return scaled(place(), 2, which); }
  Value* scaled(Value* index, unsigned factor, unsigned offset) const {
    return e_.ir.CreateAdd(e_.ir.CreateMul(index, e_.ir.getInt32(factor)), e_.ir.getInt32(offset));
  }

  Value* fetch(Value* value, Value* lane) const {
    Values words = e_.split(value, value->getType()->isIntegerTy(32) ? 1 : 2);
    for (Value*& word : words) word = e_.call(Primitive::shuffle, {e_.ir.getInt64(UINT32_MAX), word, lane});
    return e_.join(words);
  }

  Value* transpose(Value* fragment) const {
    auto& ir = e_.ir;
    Values halves;
    for (const unsigned which : {0, 1}) {
      Value* holder = ir.CreateAdd(scaled(column(which), 4, 0), ir.CreateLShr(lane_, 3));
      Value* pair = fetch(fragment, holder);
      halves.push_back(e_.resize(ir.CreateLShr(pair, scaled(ir.CreateAnd(group(), 1), 16, 0)), 16));
    }
    return e_.join(halves);
  }

 private:
  Emitter& e_;
  Value* lane_;
};

Emitter& require_whole_warp(Emitter& e) {
  if (e.options.warp_size != 32) throw Error("it needs a warp of 32 lanes");
  e.ignore({"sync", "aligned"});
  return e;
}

using Expansion = llvm::function_ref<Values(const Warp& warp, llvm::ArrayRef<Value*> operands)>;

llvm::Function* define_warp_function(Emitter& e, llvm::ArrayRef<Value*> operands, llvm::ArrayRef<llvm::Type*> results,
                                     Expansion expand) {
  auto& ir = e.ir;
  llvm::SmallVector<llvm::Type*> parameters{ir.getInt64Ty()};
  for (const Value* operand : operands) parameters.push_back(operand->getType());
  auto* type = llvm::FunctionType::get(llvm::StructType::get(ir.getContext(), results), parameters, false);
  llvm::Function* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage,
                                                    "__cuferry_" + e.mnemonic(), ir.GetInsertBlock()->getModule());
  function->addFnAttr(warp_function_attribute);
  function->setConvergent();
  function->setDoesNotThrow();
  const auto reads = e.opcode() == "ldmatrix" ? llvm::MemoryEffects::readOnly() : llvm::MemoryEffects::none();
  function->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly() | reads);

  const llvm::IRBuilderBase::InsertPointGuard restore(ir);
  ir.SetInsertPoint(llvm::BasicBlock::Create(ir.getContext(), "", function));
  ir.SetCurrentDebugLocation({});
  const Values values = expand(Warp(e), Values(llvm::make_pointer_range(llvm::drop_begin(function->args()))));
  ir.CreateAggregateRet(values.data(), values.size());
  return function;
}

// The expansion depends on nothing but the instruction's modifiers, and gives `count` values of the type `result`.
Values across_warp(Emitter& e, Values operands, llvm::Type* result, unsigned count, Expansion expand) {
  require_whole_warp(e);
  if (!e.options.has_warp_functions) return expand(Warp(e), operands);
  llvm::Function* function = e.ir.GetInsertBlock()->getModule()->getFunction("__cuferry_" + e.mnemonic());
  if (!function) function = define_warp_function(e, operands, llvm::SmallVector<llvm::Type*>(count, result), expand);
  operands.insert(operands.begin(), e.ir.getInt64(UINT32_MAX));
  Value* call = e.ir.CreateCall(function, operands);
  return llvm::map_to_vector<4>(llvm::seq(count), [&](unsigned i) { return e.ir.CreateExtractValue(call, i); });
}

// Lanes 8i to 8i+7 give the addresses of the rows of matrix i.
void load_or_store(Emitter& e) {
  auto& ir = e.ir;
  e.require_any({"m8n8"});
  e.require_any({"b16"});
  const unsigned count = e.require_any({"x1", "x2", "x4"})[1] - '0';
  const bool transposed = e.take("trans");
  const bool loads = e.opcode() == "ldmatrix";
  Value* own_row = e.call(Primitive::to_shared, e.address(loads ? 1 : 0, e.take_space()));
  const auto word_in = [&](const Warp& warp, Value* rows, unsigned matrix) {
    Value* row = e.call(Primitive::from_shared, warp.fetch(rows, warp.scaled(warp.group(), 1, 8 * matrix)));
    return ir.CreateGEP(ir.getInt32Ty(), row, warp.place());
  };
  const auto load = [&](const Warp& warp, llvm::ArrayRef<Value*> operands) {
    return llvm::map_to_vector<4>(llvm::seq(count), [&](unsigned i) {
      Value* fragment = ir.CreateLoad(ir.getInt32Ty(), word_in(warp, operands[0], i));
      return transposed ? warp.transpose(fragment) : fragment;
    });
  };
  const Values fragments =
      loads ? across_warp(e, {own_row}, ir.getInt32Ty(), count, load) : e.read_vector(1, u32, count);
  if (!loads) {
    const Warp warp(require_whole_warp(e));
    for (const auto [i, fragment] : llvm::enumerate(fragments)) {
      Value* address = word_in(warp, own_row, i);
      ir.CreateStore(transposed ? warp.transpose(fragment) : fragment, address);
    }
  }
  e.call(Primitive::warp_sync, ir.getInt64(UINT32_MAX));
  if (loads) e.write_vector(0, fragments, u32);
}

void move_transposed(Emitter& e) {
  const Warp warp(require_whole_warp(e));
  for (const llvm::StringRef modifier : {"m8n8", "trans", "b16"}) e.require_any({modifier});
  e.write(0, warp.transpose(e.read(1, u32)), u32);
}

// For the four lanes of `group` in each register of `fragment`, the elements as numbers to multiply.
Values gather(Emitter& e, const Warp& warp, llvm::ArrayRef<Value*> fragment, Value* group, Type type) {
  Values numbers;
  for (Value* packed : fragment) {
    for (unsigned place = 0; place < 4; ++place) {
      Value* word = warp.fetch(packed, warp.scaled(group, 4, place));
      // Single bits are multiplied a word at a time.
      for (Value* element : e.split(word, type.width == 1 ? 1 : std::max(1U, 32 / type.width))) {
        numbers.push_back(type.is_float() ? widen(e, e.ir.CreateBitCast(element, e.type(type)), type)
                                          : e.resize(element, 32, type.is_signed()));
      }
    }
  }
  return numbers;
}

struct Accumulation {
  llvm::StringRef bit_operation;
  bool saturates;

  Value* operator()(Emitter& e, Value* start, const Values& row, const Values& column) const {
    auto& ir = e.ir;
    const bool is_float = start->getType()->isFloatingPointTy();
    Value* total = is_float ? start : ir.getInt32(0);
    for (const auto [a, b] : llvm::zip(row, column)) {
      if (is_float) {
        total = ir.CreateIntrinsic(total->getType(), llvm::Intrinsic::fma, {a, b, total});
      } else if (bit_operation.empty()) {
        total = ir.CreateAdd(total, ir.CreateMul(a, b));
      } else {
        total =
            ir.CreateAdd(total, ir.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, combine_bits(e, bit_operation, a, b)));
      }
    }
    if (is_float) return total;
    return saturates ? ir.CreateBinaryIntrinsic(llvm::Intrinsic::sadd_sat, start, total) : ir.CreateAdd(start, total);
  }
};

// Accumulators of halves come in pairs.
Values unpack_sums(Emitter& e, Type type, llvm::ArrayRef<Value*> registers) {
  if (type != f16) return Values(registers);
  Values sums;
  for (Value* pair : registers) {
    for (Value* half : e.split(pair, 2)) sums.push_back(widen(e, half, f16));
  }
  return sums;
}

Values pack_sums(Emitter& e, Type type, Values sums) {
  if (type != f16) return sums;
  for (Value*& sum : sums) sum = narrow(e, sum, f16, Rounding::nearest_even);
  Values pairs;
  for (std::size_t i = 0; i < sums.size(); i += 2) pairs.push_back(e.join({sums[i], sums[i + 1]}));
  return pairs;
}

void multiply_accumulate(Emitter& e) {
  const llvm::StringRef shape = e.require_any({"m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8",
                                               "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128", "m16n8k256"});
  if (e.take_any({"row", "col"}) != "row" || !e.take("col")) throw Error("it is supported only as .row.col");
  e.ignore({"popc", "rn"});
  const Accumulation accumulate{e.take_any({"and", "xor"}), e.take("satfinite")};
  const Type d_type = e.take_type(Type::numbers, 16);
  const Type a_type = e.take_type(Type::numbers, 1);
  const Type b_type = e.take_type(Type::numbers, 1);
  const Type c_type = e.take_type(Type::numbers, 16);
  const unsigned row_blocks = shape.starts_with("m16") ? 2 : 1;
  const Type packed = a_type == f64 ? u64 : u32;
  const unsigned depth = std::stoi(shape.split('k').second.str()) * a_type.width / (4 * packed.width);
  const auto fits = [&](Type sum) {
    return !a_type.is_float() ? sum == s32 : a_type == f64 ? sum == f64 : sum == f32 || sum == f16;
  };
  if (depth == 0 || a_type.size() != b_type.width || a_type.is_float() != b_type.is_float() || !fits(c_type) ||
      !fits(d_type) || (a_type.width == 1) == accumulate.bit_operation.empty()) {
    throw Error("this shape is not supported with these types");
  }
  const auto register_type = [](Type sum) { return sum == f16 ? u32 : sum; };
  const auto registers = [&](Type sum) { return sum == f16 ? row_blocks : 2 * row_blocks; };
  Values fragments = e.read_vector(1, packed, row_blocks * depth);
  fragments.append(e.read_vector(2, packed, depth));
  fragments.append(e.read_vector(3, register_type(c_type), registers(c_type)));
  const auto multiply = [&](const Warp& warp, llvm::ArrayRef<Value*> operands) {
    const auto a = operands.take_front(row_blocks * depth);
    const auto b = operands.slice(a.size(), depth);
    const std::array columns = {gather(e, warp, b, warp.column(0), b_type), gather(e, warp, b, warp.column(1), b_type)};
    Values sums = unpack_sums(e, c_type, operands.take_back(registers(c_type)));
    for (unsigned block = 0; block < row_blocks; ++block) {
      Values fragment;
      for (unsigned i = block; i < a.size(); i += row_blocks) fragment.push_back(a[i]);
      const Values row = gather(e, warp, fragment, warp.group(), a_type);
      for (const unsigned which : {0, 1}) {
        sums[2 * block + which] = accumulate(e, sums[2 * block + which], row, columns[which]);
      }
    }
    return pack_sums(e, d_type, sums);
  };
  const Type result = register_type(d_type);
  e.write_vector(0, across_warp(e, fragments, e.type(result), registers(d_type), multiply), result);
}

}  // namespace

void add_matrix_instructions(Table& table) {
  table.add({"ldmatrix", "stmatrix"}, load_or_store);
  table.add({"movmatrix"}, move_transposed);
  table.add({"mma"}, multiply_accumulate);
}

}  // namespace cuferry::lowering::ptx
