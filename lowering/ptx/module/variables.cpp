// A variable is an array of bytes, or a packed struct of such arrays and the addresses between them.
#include "lowering/ptx/module/variables.hpp"

#include <llvm/IR/Constants.h>

#include "abi/sections.hpp"
#include "lowering/ptx/emitter.hpp"

namespace cuferry::lowering::ptx {
namespace {

// docs/reference/ptx.md states these.
constexpr std::uint64_t max_initialised_bytes = std::uint64_t{1} << 28;
constexpr std::uint64_t max_private_size = 512 * 1024;
constexpr std::uint64_t max_parameter_size = 32764;

constexpr unsigned address_bytes = 8;

// An address in an initialiser: `a`, `generic(a)`, or either with an offset.
struct Reference {
  llvm::StringRef name;
  const Operand* offset = nullptr;
  bool subtracts = false;
};

std::optional<Reference> reference_in(const Operand& element) {
  if (element.kind == Operand::Kind::name && element.text != "WARP_SZ") return Reference{element.text};
  if (element.is("(", 2) && element.parts[0].text == "generic") return reference_in(element.parts[1]);
  if (!element.is("+", 2) && !element.is("-", 2)) return std::nullopt;
  const std::optional<Reference> start = reference_in(element.parts[0]);
  if (!start || start->offset) return std::nullopt;
  return Reference{start->name, &element.parts[1], element.text == "-"};
}

// The bytes of a variable, and the addresses that lie among them.
class Image {
 public:
  explicit Image(std::uint64_t size) : bytes_(size) {}

  void put(std::uint64_t offset, const llvm::APInt& bits) {
    for (unsigned i = 0; i < bits.getBitWidth() / 8; ++i) bytes_[offset + i] = bits.extractBitsAsZExtValue(8, 8 * i);
  }

  void put(std::uint64_t offset, llvm::Constant* address) { addresses_.emplace_back(offset, address); }

  // An address that is not aligned is written as its eight bytes: 0xFF(a), 0xFF00(a) and so on.
  void put_byte(std::uint64_t offset, std::uint64_t mask, llvm::Constant* address) {
    const bool follows = bytes_seen_ == 0 || addresses_.back() == std::pair(offset - bytes_seen_, address);
    if (mask != std::uint64_t{0xff} << 8 * bytes_seen_ || !follows) throw incomplete();
    if (bytes_seen_ == 0) put(offset, address);
    bytes_seen_ = (bytes_seen_ + 1) % address_bytes;
  }

  llvm::Constant* finish(llvm::LLVMContext& context) const {
    if (bytes_seen_ != 0) throw incomplete();
    std::vector<llvm::Constant*> parts;
    std::uint64_t end = 0;
    const auto fill_to = [&](std::uint64_t next) {
      if (next == end) return;
      parts.push_back(llvm::ConstantDataArray::get(context, llvm::ArrayRef(bytes_).slice(end, next - end)));
    };
    for (const auto& [offset, address] : addresses_) {
      fill_to(offset);
      parts.push_back(address);
      end = offset + address_bytes;
    }
    fill_to(bytes_.size());
    return parts.size() == 1 ? parts.front() : llvm::ConstantStruct::getAnon(context, parts, true);
  }

 private:
  static Error incomplete() { return Error("the bytes of an address must all follow each other, from the lowest"); }

  std::vector<std::uint8_t> bytes_;
  std::vector<std::pair<std::uint64_t, llvm::Constant*>> addresses_;
  unsigned bytes_seen_ = 0;
};

llvm::Constant* generic_address(llvm::StringRef name, const Symbol* symbol) {
  auto* object = symbol ? llvm::dyn_cast_if_present<llvm::GlobalObject>(symbol->address) : nullptr;
  if (!object || Space(object->getAddressSpace()) == Space::shared) {
    throw Error("'" + name + "' is not a function, nor a variable in global or constant memory");
  }
  return llvm::ConstantExpr::getPointerCast(object, llvm::PointerType::getUnqual(object->getContext()));
}

}  // namespace

llvm::GlobalValue::LinkageTypes ir_linkage(Linkage linkage) {
  return linkage == Linkage::none     ? llvm::GlobalValue::InternalLinkage
         : linkage == Linkage::weak   ? llvm::GlobalValue::WeakAnyLinkage
         : linkage == Linkage::common ? llvm::GlobalValue::CommonLinkage
                                      : llvm::GlobalValue::ExternalLinkage;
}

void check_variable(const Variable& variable) {
  const auto refuse = [&](const llvm::Twine& reason) {
    throw Error("'" + variable.name + "' " + reason, variable.line);
  };
  const bool is_global = variable.space == ".global";
  const bool lasts = is_global || variable.space == ".const";
  const bool is_external = variable.linkage == Linkage::external;
  if (!lasts && variable.space != ".shared" && variable.linkage != Linkage::none) refuse("cannot have a linkage");
  if (variable.initialiser && (!lasts || is_external || variable.linkage == Linkage::common)) {
    refuse("cannot have an initialiser");
  }
  if (!is_global && (variable.is_managed || variable.linkage == Linkage::common)) refuse("must be in global memory");
  if (variable.size() == 0 && !is_external && !lasts) refuse("needs a size");
  const std::uint64_t most = variable.space == ".param" ? max_parameter_size : max_private_size;
  if (!lasts && variable.size() > most) refuse("has more than " + llvm::Twine(most) + " bytes");
}

Symbol create_variable(const Variable& variable, const llvm::Twine& name, llvm::Module& module) {
  check_variable(variable);
  const Space space = variable.space == ".global"  ? Space::global
                      : variable.space == ".const" ? Space::constant
                                                   : Space::shared;
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), variable.size());
  llvm::Constant* value = variable.linkage == Linkage::external ? nullptr
                          : space == Space::shared              ? llvm::UndefValue::get(type)
                                                                : llvm::Constant::getNullValue(type);
  // The host may name and write every variable, whether or not other modules see it.
  auto* created = new llvm::GlobalVariable(module, type, space == Space::constant, ir_linkage(variable.linkage), value,
                                           name, nullptr, llvm::GlobalValue::NotThreadLocal,
                                           static_cast<unsigned>(space), space != Space::shared);
  created->setAlignment(llvm::Align(variable.alignment));
  if (variable.is_managed) created->setSection(llvm::StringRef(sections::managed));
  return {created, variable.size(), variable.element_size() * variable.vector_length};
}

Initialisers::Initialisers(llvm::LLVMContext& context) : scratch_("", context) {
  auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
  block_ = llvm::BasicBlock::Create(context, "",
                                    llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, "", scratch_));
}

llvm::APInt Initialisers::number(const Operand& element, Type type) {
  if (element.kind == Operand::Kind::integer && !type.is_float()) {
    return llvm::APInt(64, element.bits).zextOrTrunc(type.size());
  }
  const Symbols none;
  const Statement statement{Statement::Kind::directive};
  const Options options;
  Registers registers(*block_->getParent(), none);
  llvm::IRBuilder<> ir(block_);
  Emitter e(statement, registers, ir, options);
  const auto* bits = llvm::dyn_cast<llvm::ConstantInt>(e.resize(e.read(element, type), type.size()));
  if (!bits) throw Error("an initialiser must be constant");
  return bits->getValue();
}

void Initialisers::apply(const Variable& variable, Symbol& symbol,
                         llvm::function_ref<const Symbol*(llvm::StringRef)> find) {
  if (!variable.initialiser) return;
  bytes_ += variable.size();
  if (bytes_ > max_initialised_bytes) throw Error("the initialised variables are too large");
  llvm::LLVMContext& context = scratch_.getContext();
  const auto address_of = [&](const Reference& reference) {
    const Symbol* target = find(reference.name);
    llvm::Constant* start = generic_address(reference.name, target);
    if (!symbol.signature && llvm::isa<llvm::Function>(start)) symbol.signature = target->signature;
    const llvm::APInt offset = reference.offset ? number(*reference.offset, u64) : llvm::APInt(64, 0);
    return llvm::ConstantExpr::getGetElementPtr(
        llvm::Type::getInt8Ty(context), start, llvm::ConstantInt::get(context, reference.subtracts ? -offset : offset));
  };
  Image image(variable.size());
  // The manual pads a short row with zeros, but ptxas lets the next row follow at once.
  std::uint64_t index = 0;
  parse_initialiser(variable, [&](const Operand& element) {
    const std::uint64_t offset = index++ * variable.element_size();
    const bool is_masked = element.is("(", 2) && element.parts[0].kind == Operand::Kind::integer;
    const std::optional<Reference> reference = reference_in(is_masked ? element.parts[1] : element);
    if (reference && variable.element_size() != (is_masked ? 1 : address_bytes)) {
      throw Error("an address does not fit the elements of '" + variable.name + "'");
    }
    if (reference && is_masked) return image.put_byte(offset, element.parts[0].bits, address_of(*reference));
    if (reference) return image.put(offset, address_of(*reference));
    if (!is_masked) return image.put(offset, number(element, variable.type));
    const std::uint64_t mask = element.parts[0].bits;
    const llvm::APInt chosen = (number(element.parts[1], u64) & mask).lshr(llvm::countr_zero(mask));
    image.put(offset, chosen.zextOrTrunc(variable.type.size()));
  });
  llvm::cast<llvm::GlobalVariable>(symbol.address)->replaceInitializer(image.finish(context));
}

}  // namespace cuferry::lowering::ptx
