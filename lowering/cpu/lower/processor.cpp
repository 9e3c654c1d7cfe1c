#include "lowering/cpu/lower/processor.hpp"

#include <llvm-c/Target.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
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
  if (signs_of_dot_product(instruction)) return true;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return getAtomicSyncScopeID(&instruction) == SyncScope::System;
  return instruction.getType()->getScalarType()->isHalfTy() && isa<BinaryOperator, CallInst>(instruction);
}

bool has_extensions(const Function& function) {
  return function.hasFnAttribute("target-features") ||
         function.getFnAttribute("target-cpu").getValueAsString() == extended_x86;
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

// pmaddubsw would saturate, so the even and the odd bytes are widened for pmaddwd.
Value* x86_dot_products(IRBuilderBase& builder, Value* a, Value* b, Signs signs, unsigned words) {
  const Intrinsic::ID multiply_pairs = Intrinsic::lookupIntrinsicID(words == 16  ? "llvm.x86.avx512.pmaddw.d.512"
                                                                    : words == 8 ? "llvm.x86.avx2.pmadd.wd"
                                                                                 : "llvm.x86.sse2.pmadd.wd");
  return by_registers(builder, a, b, words, [&](Value* left, Value* right) {
    const auto products = [&](unsigned above) {
      const auto bytes = [&](Value* operand, bool is_signed) {
        Value* halves = builder.CreateBitCast(operand, FixedVectorType::get(builder.getInt16Ty(), 2 * words));
        Value* at_top = builder.CreateShl(halves, above);
        return is_signed ? builder.CreateAShr(at_top, 8) : builder.CreateLShr(at_top, 8);
      };
      return builder.CreateIntrinsic(multiply_pairs, {bytes(left, signs.a), bytes(right, signs.b)});
    };
    Value* even = products(8);
    return builder.CreateAdd(even, products(0));
  });
}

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

Value* native_dot_products(const Machine& machine, IRBuilderBase& builder, Value* a, Value* b, Signs signs) {
  const auto* type = dyn_cast<FixedVectorType>(a->getType());
  if (!type || type->getNumElements() < 4) return nullptr;
  const bool is_extended = has_extensions(*builder.GetInsertBlock()->getParent());
  if (is_arm(machine)) {
    return (is_extended || machine.has("dotprod")) && signs.a == signs.b ? arm_dot_products(builder, a, b, signs.a)
                                                                         : nullptr;
  }
  const unsigned words = is_extended || machine.has("avx512bw") ? 16 : machine.has("avx2") ? 8 : 4;
  return x86_dot_products(builder, a, b, signs, std::min(words, type->getNumElements()));
}

}  // namespace cuferry::lowering::cpu
