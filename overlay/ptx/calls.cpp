#include "overlay/ptx/calls.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IntrinsicInst.h>

#include "lowering/math/library.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::overlay {
namespace {

using lowering::Primitive;
using lowering::ptx::Error;

std::string along_axis(const char* variable, const llvm::CallInst& call) {
  return std::string(variable) + "." + "xyz"[llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue()];
}

void require_whole_block(const llvm::CallInst& call) {
  const auto* threads = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  if (!threads || !threads->isZero()) throw Error("this target's GPUs have no barrier for a part of a block");
}

std::string primitive_pattern(Primitive primitive, const llvm::CallInst& call) {
  switch (primitive) {
    case Primitive::thread_index:
      return along_axis("threadIdx", call);
    case Primitive::block_index:
      return along_axis("blockIdx", call);
    case Primitive::block_size:
      return along_axis("blockDim", call);
    case Primitive::grid_size:
      return along_axis("gridDim", call);
    case Primitive::cluster_size:
      return "1";
    case Primitive::lane_index:
      return "thread_rank() % 32";
    case Primitive::shuffle:
      return "__shfl_sync(u32($0), $1, int($2))";
    case Primitive::ballot:
      return "__ballot_sync(u32($0), $1 != 0)";
    case Primitive::match:
      return "__match_any_sync(u32($0), $1)";
    case Primitive::active_mask:
      return "__activemask()";
    case Primitive::warp_sync:
      return "__syncwarp(u32($0))";
    case Primitive::barrier:
      require_whole_block(call);
      return "__syncthreads()";
    case Primitive::barrier_count:
      require_whole_block(call);
      return "__syncthreads_count($2 != 0)";
    case Primitive::barrier_arrive:
      throw Error("this target's GPUs cannot arrive at a barrier without waiting");
    // PTX allows any pause from none to twice the time.
    case Primitive::sleep:
      return "keep_order()";
    case Primitive::trap:
      return "__trap()";
    case Primitive::exit:
      throw Error("one lane cannot end by itself on this target's GPUs; return from the kernel");
    case Primitive::clock:
      return "clock64()";
    case Primitive::address_space:
      return "__isShared($0) ? 3 : __isLocal($0) ? 5 : __isGlobal($0) ? 1 : 4";
    case Primitive::is_parameter:
      throw Error("this target has no known way to tell a kernel's parameter from other memory");
    case Primitive::to_shared:
      return "u32(__cvta_generic_to_shared($0))";
    case Primitive::from_shared:
      return "pointer(__cvta_shared_to_generic($0))";
    default:
      throw Error("this target has no known way to read that special register");
  }
}

// In these, # stands for the width of the result and @ for the ending of a math function.
std::string intrinsic_pattern(const llvm::CallInst& call) {
  static const llvm::StringMap<const char*> patterns = {
      {"assume", ""},
      {"abs", "with_sign<#>($0) < 0 ? -$0 : $0"},
      {"smax", "with_sign<#>($0) > with_sign<#>($1) ? $0 : $1"},
      {"smin", "with_sign<#>($0) < with_sign<#>($1) ? $0 : $1"},
      {"umax", "$0 > $1 ? $0 : $1"},
      {"umin", "$0 < $1 ? $0 : $1"},
      {"sadd.sat", "saturated<#>(s64(with_sign<#>($0)) + with_sign<#>($1))"},
      {"ssub.sat", "saturated<#>(s64(with_sign<#>($0)) - with_sign<#>($1))"},
      {"ctpop", "ones($0)"},
      {"ctlz", "leading_zeros($0) - (8 * sizeof($0) - #)"},
      {"cttz", "$0 == 0 ? # : 8 * sizeof($0) - 1 - leading_zeros($0 & -$0)"},
      {"bitreverse", "reversed($0) >> (8 * sizeof($0) - #)"},
      {"fshl", "$0 << $2 % # | $1 >> 1 >> (# - 1 - $2 % #)"},
      {"fshr", "$0 << 1 << (# - 1 - $2 % #) | $1 >> $2 % #"},
      {"fabs", "fabs@($0)"},
      {"copysign", "copysign@($0, $1)"},
      {"sqrt", "sqrt@($0)"},
      {"fma", "fma@($0, $1, $2)"},
      {"floor", "floor@($0)"},
      {"ceil", "ceil@($0)"},
      {"trunc", "trunc@($0)"},
      {"roundeven", "rint@($0)"},
      {"minnum", "smaller($0, $1)"},
      {"maxnum", "larger($0, $1)"},
      {"minimumnum", "smaller($0, $1)"},
      {"maximumnum", "larger($0, $1)"},
      {"minimum", "$0 != $0 || $1 != $1 ? $0 + $1 : smaller($0, $1)"},
      {"maximum", "$0 != $0 || $1 != $1 ? $0 + $1 : larger($0, $1)"},
      {"is.fpclass", "(float_class($0) & $1) != 0"},
      {"fptosi.sat", "to_signed<#>($0)"},
      {"fptoui.sat", "to_unsigned<#>($0)"}};
  const llvm::StringRef name = llvm::Intrinsic::getBaseName(call.getIntrinsicID()).drop_front(std::strlen("llvm."));
  const auto found = patterns.find(name);
  if (found == patterns.end()) throw Error("it needs '" + name + "', which this target lacks");
  std::string pattern;
  for (const char c : llvm::StringRef(found->second)) {
    pattern += c == '#'   ? std::to_string(call.getType()->getScalarSizeInBits())
               : c != '@' ? std::string(1, c)
                          : (call.getType()->isFloatTy() ? "f" : "");
  }
  return pattern;
}

}  // namespace

std::string fill(llvm::StringRef pattern, llvm::ArrayRef<std::string> texts) {
  std::string text;
  for (size_t at = pattern.find('$'); at != llvm::StringRef::npos; at = pattern.find('$')) {
    text.append(pattern.take_front(at)).append(texts[pattern[at + 1] - '0']);
    pattern = pattern.drop_front(at + 2);
  }
  return text.append(pattern);
}

std::string call_pattern(const llvm::CallInst& call) {
  if (const std::optional<Primitive> primitive = lowering::called_primitive(call)) {
    return primitive_pattern(*primitive, call);
  }
  if (const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&call)) {
    return "copy<" + std::to_string(copy->getDestAlign().valueOrOne().value()) + ">($0, $1, $2)";
  }
  if (lowering::reads_descriptors(*call.getCalledFunction())) {
    throw Error(
        "this target has no tensor maps or bulk reductions, and reaches textures and surfaces only through CUDA's "
        "functions");
  }
  if (call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) return intrinsic_pattern(call);
  return call.getCalledFunction()->getName().split('.').second.str() + "($0)";
}

std::string atomic_pattern(const llvm::AtomicRMWInst& update, bool spans_system) {
  const llvm::StringRef operation = llvm::AtomicRMWInst::getOperationName(update.getOperation());
  const llvm::Type* type = update.getType();
  static const llvm::StringMap<const char*> of_halves = {{"fadd", "Sum"}, {"fmin", "Smaller"}, {"fmax", "Larger"}};
  if (type->isHalfTy() && of_halves.contains(operation)) {
    return std::string("update_half($0, $1, ") + of_halves.at(operation) + "())";
  }
  static const llvm::StringMap<const char*> functions = {
      {"add", "Add"}, {"fadd", "Add"}, {"and", "And"}, {"or", "Or"},    {"xor", "Xor"},       {"xchg", "Exch"},
      {"min", "Min"}, {"umin", "Min"}, {"max", "Max"}, {"umax", "Max"}, {"uinc_wrap", "Inc"}, {"udec_wrap", "Dec"}};
  const unsigned width = type->getScalarSizeInBits();
  if (!functions.contains(operation) || (width != 32 && width != 64)) throw Error("this target has no such atomic");
  const std::string integer = (operation == "min" || operation == "max" ? "s" : "u") + std::to_string(width);
  const std::string element = type->isIntegerTy() ? integer : type->isFloatTy() ? "float" : "double";
  return std::string("atomic") + functions.at(operation) + (spans_system ? "_system" : "") + "((" + element + "*)$0, " +
         element + "($1))";
}

bool is_warp_operation(const llvm::CallInst& call) {
  const std::optional<Primitive> primitive = lowering::called_primitive(call);
  return primitive && llvm::is_contained({Primitive::lane_index, Primitive::shuffle, Primitive::ballot,
                                          Primitive::match, Primitive::active_mask, Primitive::warp_sync},
                                         *primitive);
}

}  // namespace cuferry::overlay
