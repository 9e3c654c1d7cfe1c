// The routine for D = A * B + C. The sums stay in NVIDIA's layout, in which four neighbouring lanes have one row and
// every other column. So each step along the depth multiplies an element of A, repeated within those four lanes, by
// four elements of a row of B, repeated in every four lanes. B is first converted and put in that order, in a table.
// Each sum takes its products in the order of the depth, as the warp function does, so the two give the same bits.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/ir/dot_products.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class ProductWriter {
 public:
  ProductWriter(IRBuilderBase& builder, const MatrixProduct& product, ArrayRef<Value*> parameters,
                const Machine& machine)
      : builder_(builder),
        machine_(machine),
        product_(product),
        tiles_(product.row_tiles * product.column_tiles),
        a_(parameters.take_front(product.registers_of_a())),
        b_(parameters.slice(a_.size(), product.registers_of_b())),
        c_(parameters.slice(a_.size() + b_.size(), product.registers_of_sums(product.c))),
        d_(parameters.take_back(product.registers_of_sums(product.d))),
        number_(product.d == "s32"   ? builder.getInt32Ty()
                : product.d == "f64" ? builder.getDoubleTy()
                                     : builder.getFloatTy()),
        bits_(number_->getPrimitiveSizeInBits()),
        per_lane_(product.a == "f16" || product.a == "bf16" ? 2 : 1),
        splits_bytes_(product.d == "s32" && multiplies_pairs(machine)),
        element_(builder.getIntNTy(bits_ / per_lane_)) {}

  void write() {
    fill_table();
    // A block has some lanes of every register, so it reads them all before it writes any.
    const unsigned in_register = register_bits(machine_, *builder_.GetInsertBlock()->getParent()) / bits_;
    lanes_ = std::clamp(in_register * std::max(1U, cost::sums_in_flight / (2 * tiles_)), 4U, matrix_lanes);
    first_lane_ = builder_.getInt64(0);
    if (lanes_ < matrix_lanes) {
      const auto [inside, block] =
          SplitBlockAndInsertSimpleForLoop(builder_.getInt64(matrix_lanes / lanes_), builder_.GetInsertPoint());
      builder_.SetInsertPoint(inside);
      first_lane_ = builder_.CreateNUWMul(block, builder_.getInt64(lanes_));
    }
    multiply_block();
  }

 private:
  using Vectors = SmallVector<Value*, 8>;

  static FixedVectorType* like(Value* vector, Type* element) {
    return FixedVectorType::get(element, cast<FixedVectorType>(vector->getType())->getNumElements());
  }

  Value* from_halves(Value* bits) {
    return builder_.CreateFPExt(builder_.CreateBitCast(bits, like(bits, builder_.getHalfTy())), like(bits, number_));
  }
  Value* to_halves(Value* numbers) { return builder_.CreateFPTrunc(numbers, like(numbers, builder_.getHalfTy())); }

  // The odd or the even bytes of words, extended to 16 bits.
  Value* half_of_bytes(Value* words, unsigned which, StringRef type) {
    const unsigned count = 2 * like(words, number_)->getNumElements();
    Value* at_top = builder_.CreateBitCast(words, FixedVectorType::get(builder_.getInt16Ty(), count));
    if (which == 0) at_top = builder_.CreateShl(at_top, 8);
    return builder_.CreateBitCast(type == "s8" ? builder_.CreateAShr(at_top, 8) : builder_.CreateLShr(at_top, 8),
                                  words->getType());
  }

  unsigned quads() const { return splits_bytes_ ? 2 : per_lane_; }

  // Bytes stay four to a word.
  Value* to_numbers(Value* elements) {
    if (product_.a == "f16") return from_halves(elements);
    if (product_.a == "bf16")
      elements = builder_.CreateShl(builder_.CreateZExt(elements, like(elements, builder_.getInt32Ty())), 16);
    if (product_.a == "tf32") elements = builder_.CreateAnd(elements, 0xffffe000);
    return builder_.CreateBitCast(elements, like(elements, number_));
  }

  // A quad is four steps along the depth. A line of a tile has two if its elements are 16 bits long, or are made so.
  Value* quad_of(Value* elements, unsigned quad) {
    if (splits_bytes_) return half_of_bytes(elements, quad, product_.a);
    if (product_.a != "bf16") {
      return to_numbers(pick_elements(builder_, elements, lanes_,
                                      [&](unsigned i) { return (i / 4 * per_lane_ + quad) * 4 + i % 4; }));
    }
    SmallVector<int> above_zeros;
    for (unsigned i = 0; i < lanes_; ++i) {
      const int source = static_cast<int>(i / 4 * 8 + quad * 4 + i % 4);
      above_zeros.append({source, source + 2 * static_cast<int>(lanes_)});
    }
    return builder_.CreateBitCast(
        builder_.CreateShuffleVector(Constant::getNullValue(elements->getType()), elements, above_zeros),
        FixedVectorType::get(number_, lanes_));
  }

  Value* in_table(unsigned index) { return builder_.CreateConstGEP1_32(number_, table_, index); }

  void fill_table() {
    const unsigned length = 8 * per_lane_;
    auto* table = builder_.CreateAlloca(ArrayType::get(number_, b_.size() * 32 * quads()));
    table->setAlignment(Align(64));
    table_ = table;
    Type* two_lines = FixedVectorType::get(element_, length);
    for (const auto [tile, source] : enumerate(b_)) {
      std::array<Value*, 4> lines{};
      for (unsigned i = 0; i < 4; ++i)
        lines[i] = builder_.CreateAlignedLoad(two_lines, builder_.CreateConstGEP1_32(two_lines, source, i), Align(4));
      for (const auto [i, rows] : enumerate(interleave_four(builder_, lines, length / 2))) {
        for (unsigned part = 0; part < quads() / per_lane_; ++part) {
          builder_.CreateAlignedStore(splits_bytes_ ? half_of_bytes(rows, part, product_.b) : to_numbers(rows),
                                      in_table(32 * (tile * quads() + part) + i * length), Align(32));
        }
      }
    }
  }

  // The even or the odd columns of row k of one of B's tiles.
  Value* row_of_b(unsigned tile, unsigned k, unsigned parity) {
    const unsigned index = 32 * tile * quads() + ((k / per_lane_ * 2 + parity) * per_lane_ + k % per_lane_) * 4;
    Value* four = builder_.CreateAlignedLoad(FixedVectorType::get(number_, 4), in_table(index), Align(16));
    return pick_elements(builder_, four, lanes_, [](unsigned i) { return i % 4; });
  }

  Value* block_of(Value* whole) { return builder_.CreateGEP(number_, whole, first_lane_); }
  Value* read(Value* whole, Type* element) {
    const unsigned count = lanes_ * bits_ / element->getPrimitiveSizeInBits();
    return builder_.CreateAlignedLoad(FixedVectorType::get(element, count), block_of(whole), Align(4));
  }

  Vectors read_sums() {
    Vectors sums;
    for (Value* source : c_) {
      if (product_.c != "f16") {
        sums.push_back(read(source, number_));
        continue;
      }
      Value* pairs = read(source, builder_.getInt16Ty());
      for (const unsigned which : {0, 1})
        sums.push_back(from_halves(builder_.CreateShuffleVector(pairs, createStrideMask(which, 2, lanes_))));
    }
    return sums;
  }

  void write_sums(Vectors sums) {
    if (product_.d == "f16") {
      Vectors pairs;
      for (unsigned tile = 0; tile < tiles_; ++tile) {
        const auto bits = [&](Value* sum) {
          return builder_.CreateBitCast(to_halves(sum), like(sum, builder_.getInt16Ty()));
        };
        Value* even = bits(sums[2 * tile]);
        Value* both = builder_.CreateShuffleVector(even, bits(sums[2 * tile + 1]), createInterleaveMask(lanes_, 2));
        const auto constant = [&](unsigned value) { return ConstantInt::get(both->getType(), value); };
        Value* is_nan = builder_.CreateICmpSGT(builder_.CreateAnd(both, 0x7fff), constant(0x7c00));
        pairs.push_back(builder_.CreateSelect(is_nan, constant(0x7fff), both));
      }
      sums = pairs;
    }
    for (const auto [sum, target] : zip(sums, d_)) builder_.CreateAlignedStore(sum, block_of(target), Align(4));
  }

  Value* accumulate(Value* sum, Value* a, Value* b) {
    if (splits_bytes_) return builder_.CreateAdd(sum, products_of_pairs(machine_, builder_, a, b));
    if (number_->isIntegerTy())
      return builder_.CreateAdd(sum, emit_dot_product(builder_, a, b, {product_.a == "s8", product_.b == "s8"}));
    // A product of halves is exact, so a processor that cannot fuse gives the same.
    return builder_.CreateIntrinsic(sum->getType(), product_.a == "f16" ? Intrinsic::fmuladd : Intrinsic::fma,
                                    {a, b, sum});
  }

  void add_quad(Vectors& sums, unsigned depth, unsigned quad) {
    const unsigned rows = product_.row_tiles;
    Vectors fours;
    for (Value* source : a_.slice(depth * rows, rows)) fours.push_back(quad_of(read(source, element_), quad));
    for (unsigned k = 0; k < 4; ++k) {
      Vectors left;
      for (Value* four : fours)
        left.push_back(pick_elements(builder_, four, lanes_, [&](unsigned i) { return i / 4 * 4 + k; }));
      for (unsigned column = 0; column < 2 * product_.column_tiles; ++column) {
        Value* right = row_of_b(depth * product_.column_tiles + column / 2, 4 * quad + k, column % 2);
        for (unsigned row = 0; row < rows; ++row) {
          Value*& sum = sums[2 * (column / 2 * rows + row) + column % 2];
          sum = accumulate(sum, left[row], right);
        }
      }
    }
  }

  void multiply_block() {
    const Vectors start = read_sums();
    Vectors sums = product_.saturates ? Vectors(start.size(), Constant::getNullValue(start[0]->getType())) : start;
    for (unsigned depth = 0; depth < product_.depth; ++depth) {
      if (depth != 0 && product_.rounds_each_tile) {
        for (Value*& sum : sums) sum = builder_.CreateFPExt(to_halves(sum), sum->getType());
      }
      for (unsigned quad = 0; quad < quads(); ++quad) add_quad(sums, depth, quad);
    }
    for (auto [sum, first] : zip(sums, start)) {
      if (product_.saturates) sum = builder_.CreateBinaryIntrinsic(Intrinsic::sadd_sat, first, sum);
    }
    write_sums(sums);
  }

  IRBuilderBase& builder_;
  const Machine& machine_;
  const MatrixProduct& product_;
  const unsigned tiles_;
  const ArrayRef<Value*> a_, b_, c_, d_;
  Type* const number_;
  const unsigned bits_;
  const unsigned per_lane_;
  const bool splits_bytes_;
  Type* const element_;
  Value* table_ = nullptr;
  unsigned lanes_ = 0;
  Value* first_lane_ = nullptr;
};

}  // namespace

void write_product(IRBuilderBase& builder, const MatrixProduct& product, ArrayRef<Value*> parameters,
                   const Machine& machine) {
  ProductWriter(builder, product, parameters, machine).write();
}

}  // namespace cuferry::lowering::cpu
