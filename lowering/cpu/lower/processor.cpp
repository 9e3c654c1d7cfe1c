#include "lowering/cpu/lower/processor.hpp"

#include <llvm-c/Target.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <array>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/half_arithmetic.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Kunpeng 920, Graviton 2 and every later server core have these.
constexpr const char* arm_extensions = "+v8.2a,+dotprod,+fullfp16";
constexpr const char* extended_x86 = "x86-64-v4";

bool is_arm(const Machine& machine) { return Triple(machine.triple()).isAArch64(); }

std::string features_of_this_processor() {
  std::string features;
  for (const auto& feature : sys::getHostCPUFeatures())
    features += (feature.second ? ",+" : ",-") + feature.first().str();
  return features;
}

[[noreturn]] void refuse_architecture(const Options& options) {
  throw Failure("unknown processor architecture '" + options.arch + "' for " + options.host);
}

Machine::Description describe_x86(const Options& options) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  // Without fast-gather, a gather is a branch and a load for each lane.
  Machine::Description machine{.triple = "x86_64-unknown-linux-gnu",
                               .processor = options.arch.empty() ? "x86-64-v3" : options.arch,
                               .features = "+fast-gather"};
  if (options.arch == "native") {
    machine.processor = sys::getHostCPUName();
    machine.features += features_of_this_processor();
  }
  if (X86::parseArchX86(machine.processor, true) == X86::CK_None) {
    if (options.arch != "native") refuse_architecture(options);
    machine.processor = "x86-64";
  }
  return machine;
}

Machine::Description describe_arm(const Options& options) {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  Machine::Description machine{.triple = "aarch64-unknown-linux-gnu", .processor = "generic", .features = "+neon"};
  if (options.arch == "native") {
    if (AArch64::parseCpu(sys::getHostCPUName())) machine.processor = sys::getHostCPUName();
    machine.features += features_of_this_processor();
  } else if (options.arch == "armv8.2-a") {
    machine.features.append(",").append(arm_extensions);
  } else if (!options.arch.empty() && options.arch != "armv8-a") {
    refuse_architecture(options);
  }
  return machine;
}

// Armv8.0 converts each half to a float and back, and does an atomic update in a loop that other cores can defeat.
bool is_slow_on_early_arm(const Instruction& instruction) {
  if (signs_of_dot_product(instruction) || half_operation_of(instruction)) return true;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return getAtomicSyncScopeID(&instruction) == SyncScope::System;
  return instruction.getType()->getScalarType()->isHalfTy() && isa<BinaryOperator, CallInst>(instruction);
}

// Or in the vector, if it is shorter.
unsigned words_in_register(const Machine& machine, const IRBuilderBase& builder, const FixedVectorType& vector) {
  return std::min(vector.getNumElements(), register_bits(machine, *builder.GetInsertBlock()->getParent()) / 32);
}

// Applies `operation` to each register's worth of two vectors of words.
Value* by_registers(IRBuilderBase& builder, Value* a, Value* b, unsigned words,
                    function_ref<Value*(Value*, Value*)> operation) {
  SmallVector<Value*> parts;
  for (unsigned first = 0; first < cast<FixedVectorType>(a->getType())->getNumElements(); first += words) {
    const SmallVector<int, 16> part = createSequentialMask(first, words, 0);
    Value* left = builder.CreateShuffleVector(a, part);
    parts.push_back(operation(left, builder.CreateShuffleVector(b, part)));
  }
  return parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
}

// The most that a byte of the words can be, read as unsigned.
unsigned highest_byte(const Value* words, const DataLayout& layout) {
  const auto ones = static_cast<std::uint32_t>(computeKnownBits(words, layout).getMaxValue().getZExtValue());
  return (ones | ones >> 8 | ones >> 16 | ones >> 24) & 0xff;
}

// pmaddubsw multiplies unsigned bytes by signed ones and adds them in pairs, which does not saturate if the former are
// at most 128. pmaddwd then adds those in pairs, with a factor. VNNI does both steps for any bytes, with no factor.
class X86DotProducts {
 public:
  X86DotProducts(IRBuilderBase& builder, Type* type, unsigned words, bool has_vnni = false)
      : builder_(builder),
        layout_(builder.GetInsertBlock()->getDataLayout()),
        words_(words),
        has_vnni_(has_vnni),
        halves_(FixedVectorType::get(builder.getInt16Ty(), 2 * cast<FixedVectorType>(type)->getNumElements())) {}

  void add(Value* a, Value* b, Signs signs) {
    if (highest_byte(b, layout_) < highest_byte(a, layout_)) {
      std::swap(a, b);
      std::swap(signs.a, signs.b);
    }
    const unsigned highest = highest_byte(a, layout_);
    if (signs.b && highest < 128) return add_pairs(multiply_bytes(a, b), 2 * 128 * highest, false);
    if (!signs.b && highest <= 64) return add_pairs(multiply_bytes(b, a), 2 * 255 * highest, false);
    if (has_vnni_) return add_words(with_vnni(a, b, signs));
    if (signs.a && signs.b) {
      // The sign bit weighs -128. A sum of two products may be 32768, so it is made negated, which fits.
      Value* above = multiply_bytes(builder_.CreateAnd(a, 0x80808080), b);
      return add_pairs(builder_.CreateSub(above, multiply_bytes(builder_.CreateAnd(a, 0x7f7f7f7f), b)), 32768, true);
    }
    for (const unsigned above : {8, 0}) {
      const auto bytes = [&](Value* operand, bool is_signed) {
        Value* at_top = builder_.CreateShl(builder_.CreateBitCast(operand, halves_), above);
        return is_signed ? builder_.CreateAShr(at_top, 8) : builder_.CreateLShr(at_top, 8);
      };
      Value* left = bytes(a, signs.a);
      add_words(multiply_halves(left, bytes(b, signs.b)));
    }
  }

  Value* multiply_halves(Value* a, Value* b) {
    return call({"sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d.512"}, builder_.getInt16Ty(), a, b);
  }

  Value* finish(Value* factor) {
    // One bit is spare, so that the factor may be negated.
    const bool scales_pairs = factor && !sum_ && pairs_.size() == 1 && ComputeMaxSignificantBits(factor, layout_) < 16;
    for (const Pairs& pairs : pairs_) {
      Value* weights = ConstantInt::get(halves_, 1);
      if (scales_pairs) {
        SmallVector<int> low_halves;
        for (unsigned half = 0; half < halves_->getNumElements(); ++half) low_halves.push_back(half & ~1U);
        weights = builder_.CreateShuffleVector(builder_.CreateBitCast(factor, halves_), low_halves);
      }
      add_words(multiply_halves(pairs.sums, pairs.is_negated ? builder_.CreateNeg(weights) : weights));
    }
    return factor && !scales_pairs ? builder_.CreateMul(sum_, factor) : sum_;
  }

 private:
  struct Pairs {
    Value* sums;
    unsigned bound;
    bool is_negated;
  };

  Value* call(std::array<StringRef, 3> names, Type* element, Value* a, Value* b) {
    const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(("llvm.x86." + names[Log2_32(words_ / 4)]).str());
    Type* in_words = FixedVectorType::get(builder_.getInt32Ty(), halves_->getNumElements() / 2);
    Type* operand = FixedVectorType::get(element, 32 * words_ / element->getIntegerBitWidth());
    Value* left = builder_.CreateBitCast(a, in_words);
    return by_registers(builder_, left, builder_.CreateBitCast(b, in_words), words_, [&](Value* x, Value* y) {
      SmallVector<Value*, 3> operands{builder_.CreateBitCast(x, operand), builder_.CreateBitCast(y, operand)};
      // VNNI's instruction first takes a sum to add to.
      if (Intrinsic::getType(x->getContext(), id)->getNumParams() == 3)
        operands.insert(operands.begin(), Constant::getNullValue(x->getType()));
      return builder_.CreateIntrinsic(id, operands);
    });
  }
  Value* multiply_bytes(Value* a, Value* b) {
    return call({"ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw", "avx512.pmaddubs.w.512"}, builder_.getInt8Ty(), a, b);
  }

  // It takes unsigned bytes and signed ones. With its sign bit flipped, a byte is of the other kind, and off by 128.
  Value* with_vnni(Value* a, Value* b, Signs signs) {
    const auto sum = [&](Value* x, Value* y) {
      return call({"avx512.vpdpbusd.128", "avx512.vpdpbusd.256", "avx512.vpdpbusd.512"}, builder_.getInt8Ty(), x, y);
    };
    if (signs.a != signs.b) return signs.b ? sum(a, b) : sum(b, a);
    Value* sign_bits = ConstantInt::get(a->getType(), 0x80808080);
    Value* flipped = builder_.CreateXor(a, sign_bits);
    Value* whole = signs.a ? sum(flipped, b) : sum(b, flipped);
    return builder_.CreateSub(whole, signs.a ? sum(sign_bits, b) : sum(b, sign_bits));
  }

  void add_words(Value* words) { sum_ = sum_ ? builder_.CreateAdd(sum_, words) : words; }

  void add_pairs(Value* sums, unsigned bound, bool is_negated) {
    if (pairs_.empty() || pairs_.back().bound + bound > INT16_MAX) return pairs_.push_back({sums, bound, is_negated});
    pairs_.back().sums = builder_.CreateAdd(pairs_.back().sums, sums);
    pairs_.back().bound += bound;
  }

  IRBuilderBase& builder_;
  const DataLayout& layout_;
  const unsigned words_;  // in a register
  const bool has_vnni_;
  FixedVectorType* const halves_;
  SmallVector<Pairs> pairs_;
  Value* sum_ = nullptr;
};

Value* arm_dot_products(IRBuilderBase& builder, Value* a, Value* b, bool is_signed) {
  const Intrinsic::ID dot =
      Intrinsic::lookupIntrinsicID(is_signed ? "llvm.aarch64.neon.sdot" : "llvm.aarch64.neon.udot");
  Type* bytes = FixedVectorType::get(builder.getInt8Ty(), 16);
  return by_registers(builder, a, b, 4, [&](Value* left, Value* right) {
    return builder.CreateIntrinsic(dot, {left->getType(), bytes},
                                   {Constant::getNullValue(left->getType()), builder.CreateBitCast(left, bytes),
                                    builder.CreateBitCast(right, bytes)});
  });
}

}  // namespace

Machine::Description describe_machine(const Options& options) {
  set_llvm_option("pragma-unroll-threshold", std::to_string(cost::pragma_unroll_threshold));
  set_llvm_option("expand-variadics-override", "lowering");
  // Wider divisions would call the compiler's support library.
  set_llvm_option("expand-div-rem-bits", "64");
  set_llvm_option("expand-fp-convert-bits", "64");

  const Triple::ArchType host = Triple(options.host).getArch();
  if (options.arch == "native" && host != Triple(sys::getProcessTriple()).getArch())
    throw Failure("the architecture 'native' is this machine's, and the host compiler builds for " + options.host);
  if (host != Triple::x86_64 && host != Triple::aarch64) throw Failure("no code can be made for " + options.host);
  Machine::Description machine = host == Triple::aarch64 ? describe_arm(options) : describe_x86(options);
  machine.level = options.debug ? CodeGenOptLevel::None : CodeGenOptLevel::Default;
  machine.traps_where_unreachable = true;
  return machine;
}

bool has_weak_memory_order(const Machine& machine) { return is_arm(machine); }

std::uint32_t page_size(const Machine& machine) { return is_arm(machine) ? 64 << 10 : 4 << 10; }

bool has_long_registers(const Machine& machine, std::uint64_t traits) {
  return !is_arm(machine) && ((traits & abi::trait_extended) || machine.has("avx512f"));
}

bool has_mask_registers(const Machine& machine, std::uint64_t traits) {
  return !is_arm(machine) && ((traits & abi::trait_extended) || machine.has("avx512bw"));
}

bool gains_from_extensions(const Machine& machine, Function& body) {
  if (!is_arm(machine)) return machine.processor() == "x86-64-v3";
  return !machine.has("fullfp16") && any_of(instructions(body), is_slow_on_early_arm);
}

void allow_extensions(const Machine& machine, Function& function) {
  if (is_arm(machine)) {
    function.addFnAttr("target-features", arm_extensions);
  } else {
    function.addFnAttr("target-cpu", extended_x86);
  }
}

bool has_extensions(const Function& function) {
  return function.hasFnAttribute("target-features") ||
         function.getFnAttribute("target-cpu").getValueAsString() == extended_x86;
}

bool computes_in_halves(const Machine& machine, const Function& function) {
  return is_arm(machine) ? has_extensions(function) || machine.has("fullfp16") : machine.has("avx512fp16");
}

unsigned register_bits(const Machine& machine, const Function& function) {
  if (is_arm(machine)) return 128;
  return has_extensions(function) || machine.has("avx512bw") ? 512 : machine.has("avx2") ? 256 : 128;
}

bool multiplies_pairs(const Machine& machine) { return !is_arm(machine); }

Value* products_of_pairs(const Machine& machine, IRBuilderBase& builder, Value* a, Value* b) {
  const unsigned words = register_bits(machine, *builder.GetInsertBlock()->getParent()) / 32;
  return X86DotProducts(builder, a->getType(), words).multiply_halves(a, b);
}

bool has_byte_shuffles(const Machine& machine) { return !is_arm(machine) && machine.has("ssse3"); }

Value* shuffle_bytes(const Machine& machine, IRBuilderBase& builder, Value* words, Value* indices) {
  const unsigned count = words_in_register(machine, builder, *cast<FixedVectorType>(words->getType()));
  const Intrinsic::ID shuffle = Intrinsic::lookupIntrinsicID(count == 16  ? "llvm.x86.avx512.pshuf.b.512"
                                                             : count == 8 ? "llvm.x86.avx2.pshuf.b"
                                                                          : "llvm.x86.ssse3.pshuf.b.128");
  Type* bytes = FixedVectorType::get(builder.getInt8Ty(), 4 * count);
  return by_registers(builder, words, indices, count, [&](Value* table, Value* picks) {
    return builder.CreateIntrinsic(shuffle, {builder.CreateBitCast(table, bytes), builder.CreateBitCast(picks, bytes)});
  });
}

Value* native_dot_products(const Machine& machine, IRBuilderBase& builder, ArrayRef<CallInst*> calls, Value* factor) {
  auto* type = dyn_cast<FixedVectorType>(calls[0]->getType());
  if (!type || type->getNumElements() < 4) return nullptr;
  const auto signs = [](const CallInst* call) { return *signs_of_dot_product(*call); };
  if (is_arm(machine)) {
    const bool is_extended = has_extensions(*builder.GetInsertBlock()->getParent());
    const auto is_mixed = [&](const CallInst* call) { return signs(call).a != signs(call).b; };
    if (!(is_extended || machine.has("dotprod")) || any_of(calls, is_mixed)) return nullptr;
    Value* sum = Constant::getNullValue(type);
    for (const CallInst* call : calls)
      sum = builder.CreateAdd(arm_dot_products(builder, call->getArgOperand(0), call->getArgOperand(1), signs(call).a),
                              sum);
    return factor ? builder.CreateMul(sum, factor) : sum;
  }
  if (!machine.has("ssse3")) return nullptr;
  X86DotProducts sum(builder, type, words_in_register(machine, builder, *type),
                     machine.has("avx512vnni") || machine.has("avxvnni"));
  for (const CallInst* call : calls) sum.add(call->getArgOperand(0), call->getArgOperand(1), signs(call));
  return sum.finish(factor);
}

}  // namespace cuferry::lowering::cpu
