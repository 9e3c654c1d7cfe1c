// The table of primitives: their names, types and effects.
#include "lowering/primitives.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <array>
#include <string_view>

namespace cuferry::lowering {
namespace {

enum class Effect {
  none,          // the same result wherever a thread calls it
  collective,    // exchanges values with other lanes
  synchronises,  // orders memory between threads
  hidden,        // touches only the platform's own state
  ends,
  any,
};

struct Row {
  Primitive primitive;
  std::string_view name;
  std::string_view signature;  // the result, then the parameters: void, int, long, pointer
  Effect effect;
};

constexpr std::string_view prefix = "__cuferry_";

constexpr std::array rows{
    Row{Primitive::thread_index, "thread_index", "ii", Effect::none},
    Row{Primitive::block_index, "block_index", "ii", Effect::none},
    Row{Primitive::block_size, "block_size", "ii", Effect::none},
    Row{Primitive::grid_size, "grid_size", "ii", Effect::none},
    Row{Primitive::cluster_size, "cluster_size", "ii", Effect::none},
    Row{Primitive::lane_index, "lane_index", "i", Effect::none},
    Row{Primitive::processor_index, "processor_index", "i", Effect::none},
    Row{Primitive::processor_count, "processor_count", "i", Effect::none},
    Row{Primitive::static_shared_size, "static_shared_size", "i", Effect::none},
    Row{Primitive::dynamic_shared_size, "dynamic_shared_size", "i", Effect::none},
    Row{Primitive::is_cooperative, "is_cooperative", "i", Effect::none},
    Row{Primitive::shuffle, "shuffle", "ilii", Effect::collective},
    Row{Primitive::ballot, "ballot", "lli", Effect::collective},
    Row{Primitive::match, "match", "lll", Effect::collective},
    Row{Primitive::active_mask, "active_mask", "l", Effect::collective},
    Row{Primitive::warp_sync, "warp_sync", "vl", Effect::synchronises},
    Row{Primitive::barrier, "barrier", "vii", Effect::synchronises},
    Row{Primitive::barrier_arrive, "barrier_arrive", "vii", Effect::synchronises},
    Row{Primitive::barrier_count, "barrier_count", "iiii", Effect::synchronises},
    Row{Primitive::grid_sync, "grid_sync", "v", Effect::synchronises},
    Row{Primitive::sleep, "sleep", "vi", Effect::any},
    Row{Primitive::exit, "exit", "v", Effect::ends},
    Row{Primitive::trap, "trap", "v", Effect::ends},
    Row{Primitive::clock, "clock", "l", Effect::hidden},
    Row{Primitive::nanoseconds, "nanoseconds", "l", Effect::hidden},
    Row{Primitive::address_space, "address_space", "ip", Effect::none},
    Row{Primitive::is_parameter, "is_parameter", "ip", Effect::none},
    Row{Primitive::to_shared, "to_shared", "ip", Effect::none},
    Row{Primitive::from_shared, "from_shared", "pi", Effect::none},
    Row{Primitive::printf, "printf", "ipp", Effect::any},
    Row{Primitive::assert_fail, "assert_fail", "vppip", Effect::ends},
    Row{Primitive::malloc, "malloc", "pl", Effect::hidden},
    Row{Primitive::free, "free", "vp", Effect::any},
    Row{Primitive::runtime_call, "runtime_call", "iip", Effect::any},
};

constexpr bool rows_are_in_order() {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].primitive != static_cast<Primitive>(i)) return false;
  }
  return rows.back().primitive == Primitive::runtime_call;
}
static_assert(rows_are_in_order());

llvm::Type* type_for(char letter, llvm::LLVMContext& context) {
  if (letter == 'v') return llvm::Type::getVoidTy(context);
  if (letter == 'p') return llvm::PointerType::getUnqual(context);
  return llvm::Type::getIntNTy(context, letter == 'i' ? 32 : 64);
}

void set_attributes(llvm::Function& function, Effect effect) {
  function.setAttributes({});
  function.setDoesNotThrow();
  if (effect == Effect::collective || effect == Effect::synchronises) function.setConvergent();
  if (effect == Effect::collective || effect == Effect::hidden) function.setOnlyAccessesInaccessibleMemory();
  if (effect == Effect::ends) {
    function.setDoesNotReturn();
    function.addFnAttr(llvm::Attribute::Cold);
  }
  if (effect == Effect::none) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    function.setWillReturn();
    function.setNoSync();
  }
}

}  // namespace

llvm::Function* declare(llvm::Module& module, Primitive primitive) {
  const Row& row = rows[static_cast<std::size_t>(primitive)];
  const std::string name = std::string(prefix).append(row.name);
  llvm::Function* function = module.getFunction(name);
  if (!function) {
    llvm::SmallVector<llvm::Type*> parameters;
    for (const char letter : row.signature.substr(1)) parameters.push_back(type_for(letter, module.getContext()));
    auto* type = llvm::FunctionType::get(type_for(row.signature[0], module.getContext()), parameters, false);
    function = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, module);
  }
  set_attributes(*function, row.effect);
  return function;
}

void annotate_primitives(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const auto primitive = primitive_named(function.getName());
    if (!primitive) continue;
    declare(module, *primitive);
    for (llvm::User* user : function.users()) {
      // Clang marks every call in device code as convergent.
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) call->setNotConvergent();
    }
  }
}

std::optional<Primitive> primitive_named(llvm::StringRef name) {
  if (!name.consume_front(prefix)) return std::nullopt;
  for (const Row& row : rows) {
    if (row.name == std::string_view(name)) return row.primitive;
  }
  return std::nullopt;
}

std::optional<Primitive> called_primitive(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee ? primitive_named(callee->getName()) : std::nullopt;
}

}  // namespace cuferry::lowering
