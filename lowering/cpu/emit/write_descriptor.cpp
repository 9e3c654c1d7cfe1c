// write-descriptor: the runtime finds a module's kernels and variables through the records of abi/cpu_module.h. Each
// record is the bytes of the runtime's own struct, with relocations laid over its pointers. This pass assumes that
// every variant is finished. It leaves the descriptor as the only exported symbol, and nothing that it does not reach.
#include <array>
#include <cstring>

#include "abi/sections.hpp"
#include "lowering/cpu/emit/passes.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/processor.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class Writer {
 public:
  explicit Writer(Module& module) : module_(module), pointer_(PointerType::getUnqual(module.getContext())) {}

  // The record must have no padding, which would make the output differ from run to run.
  template <class Record>
  SmallVector<Constant*> words(const Record& record,
                               std::initializer_list<std::pair<std::size_t, Constant*>> pointers) {
    static_assert(std::has_unique_object_representations_v<Record> && sizeof(Record) % 8 == 0);
    std::array<std::uint64_t, sizeof(Record) / 8> numbers;
    std::memcpy(numbers.data(), &record, sizeof record);
    SmallVector<Constant*> words;
    Type* number_type = Type::getInt64Ty(module_.getContext());
    for (const std::uint64_t number : numbers) {
      words.push_back(ConstantExpr::getIntToPtr(ConstantInt::get(number_type, number), pointer_));
    }
    for (const auto& [offset, pointer] : pointers) {
      if (pointer) words[offset / 8] = ConstantExpr::getPointerBitCastOrAddrSpaceCast(pointer, pointer_);
    }
    return words;
  }

  GlobalVariable* table(ArrayRef<Constant*> words) {
    return constant(ConstantArray::get(ArrayType::get(pointer_, words.size()), words));
  }

  GlobalVariable* extents(ArrayRef<abi::Extent> list) {
    SmallVector<Constant*> all;
    for (const abi::Extent& extent : list) all.append(words(extent, {}));
    return table(all);
  }

  GlobalVariable* text(StringRef value) { return constant(ConstantDataArray::getString(module_.getContext(), value)); }

 private:
  GlobalVariable* constant(Constant* value) {
    auto* variable = new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value);
    GlobalValue::SanitizerMetadata unchecked;
    unchecked.NoAddress = true;
    variable->setSanitizerMetadata(unchecked);
    return variable;
  }

  Module& module_;
  PointerType* pointer_;
};

GlobalVariable* write_kernel(Writer& writer, const Kernel& kernel, Constant* module) {
  abi::Kernel facts = kernel.facts;
  facts.shared_variable_count = kernel.shared_variables.size();
  if (kernel.vector.function) facts.vector = kernel.vector.facts;
  if (kernel.scalar.function) facts.scalar = kernel.scalar.facts;
  SmallVector<Constant*> specialisations;
  for (const Variant& variant : kernel.specialisations) {
    specialisations.append(writer.words(abi::Specialisation{variant.facts, variant.traits},
                                        {{offsetof(abi::Specialisation, variant.run), variant.function}}));
  }
  facts.specialisation_count = kernel.specialisations.size();
  GlobalVariable* record = writer.table(
      writer.words(facts, {{offsetof(abi::Kernel, name), writer.text(kernel.name)},
                           {offsetof(abi::Kernel, module), module},
                           {offsetof(abi::Kernel, parameters), writer.extents(kernel.parameters)},
                           {offsetof(abi::Kernel, shared_variables), writer.extents(kernel.shared_variables)},
                           {offsetof(abi::Kernel, specialisations), writer.table(specialisations)},
                           {offsetof(abi::Kernel, vector.run), kernel.vector.function},
                           {offsetof(abi::Kernel, scalar.run), kernel.scalar.function}}));
  if (kernel.record) kernel.record->replaceAllUsesWith(record);
  return record;
}

// Devices share a managed variable by mapping its pages into each one's instance of the module. Returns a page's size.
std::uint32_t pad_to_pages(GlobalVariable& variable, std::uint64_t size, Align page) {
  Type* padding = ArrayType::get(Type::getInt8Ty(variable.getContext()), offsetToAlignment(size, page));
  variable.replaceInitializer(
      ConstantStruct::getAnon({variable.getInitializer(), Constant::getNullValue(padding)}, /*Packed=*/true));
  variable.setAlignment(std::max(page, variable.getAlign().valueOrOne()));
  return page.value();
}

}  // namespace

void write_descriptor(Module& module, const std::vector<Kernel>& kernels, const Options& options, Machine& machine) {
  Writer writer(module);
  abi::Module facts{.version = abi::abi_version,
                    .warp_size = options.warp_size,
                    .max_threads_per_block = options.max_threads_per_block,
                    .shared_bytes_per_block = static_cast<std::uint32_t>(options.shared_memory_per_block),
                    .poisons_memory = options.poison_memory,
                    .sanitized = options.sanitize_address};
  const std::string& architecture =
      options.arch.empty() || options.arch == "native" ? machine.processor() : options.arch;
  SmallVector<Constant*> variables;
  for (GlobalVariable& variable : module.globals()) {
    unsigned space = 0;
    if (variable.getAttribute(space_attribute).getValueAsString().getAsInteger(10, space)) continue;
    abi::Variable row{.size = module.getDataLayout().getTypeAllocSize(variable.getValueType()),
                      .space = static_cast<abi::Space>(space)};
    // The sanitizer would not see an access to the padding.
    if (variable.getSection() == StringRef(sections::managed))
      row.managed = options.sanitize_address || variable.isDeclaration()
                        ? 1
                        : pad_to_pages(variable, row.size, Align(page_size(machine)));
    variables.append(writer.words(row, {{offsetof(abi::Variable, name), writer.text(variable.getName())},
                                        {offsetof(abi::Variable, address), &variable}}));
    variable.setSection("");
    variable.setConstant(false);
    ++facts.variable_count;
  }
  for (GlobalObject& object : module.global_objects()) {
    object.setComdat(nullptr);
    if (!object.isDeclaration() && !object.hasLocalLinkage() && !object.hasAppendingLinkage()) {
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  }

  GlobalVariable* descriptor = writer.table(writer.words(facts, {}));
  descriptor->setName(abi::module_symbol);
  descriptor->setLinkage(GlobalValue::ExternalLinkage);
  descriptor->setVisibility(GlobalValue::ProtectedVisibility);
  SmallVector<Constant*> records;
  for (const Kernel& kernel : kernels) {
    records.push_back(write_kernel(writer, kernel, descriptor));
    facts.cuda_arch = std::max(facts.cuda_arch, kernel.facts.cuda_arch);
  }
  facts.kernel_count = kernels.size();
  descriptor->setInitializer(
      ConstantArray::get(cast<ArrayType>(descriptor->getValueType()),
                         writer.words(facts, {{offsetof(abi::Module, architecture), writer.text(architecture)},
                                              {offsetof(abi::Module, features), writer.text(machine.features())},
                                              {offsetof(abi::Module, kernels), writer.table(records)},
                                              {offsetof(abi::Module, variables), writer.table(variables)}})));
  machine.run("globaldce", module);
}

}  // namespace cuferry::lowering::cpu
