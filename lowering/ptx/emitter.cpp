// Reads and writes operands. A register may be wider than the instruction's type: it is cut on reading, and
// extended by the type's sign on writing.
#include "lowering/ptx/emitter.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

namespace cuferry::lowering::ptx {
namespace {

std::string full_name(const Operand& name) {
  return name.selector.empty() ? name.text : name.text + "." + name.selector;
}

bool is_float_literal(const Operand& operand) {
  if (operand.is("-", 1)) return is_float_literal(operand.parts[0]);
  return operand.kind == Operand::Kind::float32 || operand.kind == Operand::Kind::float64;
}

}  // namespace

Emitter::Emitter(const Statement& statement, Registers& registers, llvm::IRBuilder<>& builder, const Options& options)
    : ir(builder),
      registers(registers),
      options(options),
      statement_(statement),
      modifiers_(statement.modifiers.begin(), statement.modifiers.end()) {}

std::string Emitter::mnemonic() const { return statement_.name + "." + llvm::join(statement_.modifiers, "."); }

bool Emitter::take(llvm::StringRef modifier) { return !take_any({modifier}).empty(); }

llvm::StringRef Emitter::take_any(Words choices) {
  const auto found = std::find_first_of(modifiers_.begin(), modifiers_.end(), choices.begin(), choices.end());
  if (found == modifiers_.end()) return {};
  const llvm::StringRef modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

llvm::StringRef Emitter::require_any(Words choices) {
  const llvm::StringRef modifier = take_any(choices);
  if (modifier.empty()) throw Error("it is supported only with ." + llvm::join(choices, " or ."));
  return modifier;
}

void Emitter::ignore(Words modifiers) {
  std::erase_if(modifiers_, [&](llvm::StringRef modifier) { return llvm::is_contained(modifiers, modifier); });
}

Type Emitter::take_type(unsigned kinds, unsigned min_size, unsigned max_size) {
  for (const llvm::StringRef modifier : modifiers_) {
    const std::optional<Type> found = type_named(modifier);
    if (!found) continue;
    const bool fits = *found == pred || (min_size <= found->size() && found->size() <= max_size);
    if (!(found->kind & kinds) || !fits) throw Error("type ." + modifier + " is not supported here");
    take(modifier);
    return *found;
  }
  throw Error("a type is missing or not supported");
}

Space Emitter::take_space() {
  return llvm::StringSwitch<Space>(take_any({"global", "shared", "shared::cta", "shared::cluster", "const", "local",
                                             "param", "param::entry", "param::func"}))
      .StartsWith("param", Space::parameter)
      .Case("global", Space::global)
      .StartsWith("shared", Space::shared)
      .Case("const", Space::constant)
      .Case("local", Space::local)
      .Default(Space::generic);
}

unsigned Emitter::take_vector_length() {
  const llvm::StringRef length = take_any({"v2", "v4", "v8"});
  return length.empty() ? 1 : length[1] - '0';
}

bool Emitter::has_float_type() const {
  return llvm::any_of(modifiers_, [](llvm::StringRef name) { return type_named(name).value_or(pred).is_float(); });
}

const Operand& Emitter::operand(unsigned index) {
  if (!has_operand(index)) throw Error("too few operands");
  operands_seen_ = std::max(operands_seen_, index + 1);
  return statement_.operands[index];
}

void Emitter::finish() const {
  if (!modifiers_.empty()) throw Error("modifier ." + modifiers_.front() + " is not supported here");
  if (has_operand(operands_seen_)) throw Error("too many operands");
}

Value* Emitter::as_integer(Value* value) {
  return ir.CreateBitOrPointerCast(value, ir.getIntNTy(module().getDataLayout().getTypeSizeInBits(value->getType())));
}

Value* Emitter::resize(Value* value, unsigned width, bool is_signed) {
  return ir.CreateIntCast(as_integer(value), ir.getIntNTy(width), is_signed);
}

Values Emitter::split(Value* value, unsigned pieces) {
  if (pieces == 1) return {value};
  value = as_integer(value);
  const unsigned width = value->getType()->getIntegerBitWidth() / pieces;
  Values result;
  for (unsigned i = 0; i < pieces; ++i) result.push_back(resize(ir.CreateLShr(value, i * width), width));
  return result;
}

Value* Emitter::join(llvm::ArrayRef<Value*> pieces) {
  if (pieces.size() == 1) return pieces.front();
  const unsigned width = pieces.front()->getType()->getPrimitiveSizeInBits();
  Value* result = resize(pieces.front(), width * pieces.size());
  for (unsigned i = 1; i < pieces.size(); ++i) {
    result = ir.CreateOr(result, ir.CreateShl(resize(pieces[i], width * pieces.size()), i * width));
  }
  return result;
}

// The address of a variable or function, in its own space. It is null for every other operand.
Value* Emitter::variable(const Operand& name) {
  if (name.kind != Operand::Kind::name) return nullptr;
  const std::string text = full_name(name);
  if (const Symbol* symbol = registers.find_symbol(text)) return symbol->address;
  return registers.in_module() || registers.find(text) ? nullptr : module().getNamedGlobal(text);
}

Value* Emitter::named_value(const Operand& name) {
  if (const auto found = registers.find(full_name(name))) return ir.CreateLoad(found->type, found->address);
  if (Value* address = variable(name)) {
    Value* generic = ir.CreateAddrSpaceCast(address, ir.getPtrTy());
    const bool is_shared = Space(address->getType()->getPointerAddressSpace()) == Space::shared;
    return is_shared ? call(Primitive::to_shared, generic) : generic;
  }
  if (Value* special = special_register(*this, name.text, name.selector)) return special;
  throw Error("'" + full_name(name) + "' is neither declared nor a supported special register");
}

// An asm statement's operands are C++'s, and are converted. In a module, one that is too narrow is a mistake.
void Emitter::check_width(const Operand& name, Type used) {
  if (!registers.in_module()) return;
  if (name.kind == Operand::Kind::operation || variable(name)) {
    const Value* address = variable(name.parts.empty() ? name : name.parts[0]);
    if (address && used.size() < 64 && Space(address->getType()->getPointerAddressSpace()) != Space::shared) {
      throw Error("only addresses in shared memory fit in 32 bits");
    }
  } else if (const auto found = name.kind == Operand::Kind::name ? registers.find(full_name(name)) : std::nullopt) {
    const unsigned width = found->type->getPrimitiveSizeInBits();
    const bool may_be_mask = options.warp_size > 32 && width == 32;
    if ((width == 1) != (used == pred) || (width < used.size() && !may_be_mask)) {
      throw Error("the type of register '" + name.text + "' does not fit the instruction");
    }
  }
}

Value* Emitter::float_literal(const Operand& literal, Type wanted) {
  if (literal.is("-", 1)) return ir.CreateFNeg(float_literal(literal.parts[0], wanted));
  const Type written = literal.kind == Operand::Kind::float32 ? f32 : f64;
  Value* value = ir.CreateBitCast(ir.getIntN(written.width, literal.bits), type(written));
  if (wanted.size() < 32) throw Error("a floating-point constant needs a type of 32 or 64 bits");
  return ir.CreateFPCast(value, type(wanted.size() == 32 ? f32 : f64));
}

Value* Emitter::evaluate_binary(llvm::StringRef sign, Value* left, Value* right) {
  if (sign == "&&") return ir.CreateAnd(ir.CreateIsNotNull(left), ir.CreateIsNotNull(right));
  if (sign == "||") return ir.CreateIsNotNull(ir.CreateOr(left, right));
  using Compare = llvm::CmpInst;
  static const llvm::StringMap<Compare::Predicate> comparisons = {{"<", Compare::ICMP_SLT},  {">", Compare::ICMP_SGT},
                                                                  {"<=", Compare::ICMP_SLE}, {">=", Compare::ICMP_SGE},
                                                                  {"==", Compare::ICMP_EQ},  {"!=", Compare::ICMP_NE}};
  if (comparisons.contains(sign)) return ir.CreateICmp(comparisons.at(sign), left, right);
  using Op = llvm::Instruction;
  static const llvm::StringMap<Op::BinaryOps> operations = {
      {"+", Op::Add},  {"-", Op::Sub},   {"*", Op::Mul}, {"/", Op::SDiv}, {"%", Op::URem},
      {"<<", Op::Shl}, {">>", Op::AShr}, {"&", Op::And}, {"|", Op::Or},   {"^", Op::Xor}};
  Value* result = ir.CreateBinOp(operations.at(sign), left, right);
  if (llvm::isa<llvm::UndefValue>(result)) throw Error("a constant expression has no value");
  return result;
}

Value* Emitter::evaluate(const Operand& expression) {
  if (expression.kind == Operand::Kind::integer) return ir.getInt64(expression.bits);
  if (expression.kind == Operand::Kind::name) return resize(named_value(expression), 64, true);
  if (expression.kind != Operand::Kind::operation || expression.is("(", 2)) {
    throw Error("expected a register or an integer");
  }
  if (expression.is("[", 2)) {
    const Symbol* array = registers.find_symbol(expression.parts[0].text);
    if (!array || array->element_size == 0) throw Error("'" + expression.parts[0].text + "' is not an array");
    Value* start = evaluate(expression.parts[0]);
    return ir.CreateAdd(start, ir.CreateMul(evaluate(expression.parts[1]), ir.getInt64(array->element_size)));
  }
  Value* first = evaluate(expression.parts[0]);
  if (expression.is("!", 1)) return resize(ir.CreateIsNull(first), 64);
  if (expression.parts.size() == 1) return expression.text == "-" ? ir.CreateNeg(first) : ir.CreateNot(first);
  Value* second = evaluate(expression.parts[1]);
  if (expression.parts.size() == 2) return resize(evaluate_binary(expression.text, first, second), 64);
  Value* third = evaluate(expression.parts[2]);
  return ir.CreateSelect(ir.CreateIsNotNull(first), second, third);
}

Value* Emitter::read(const Operand& source, Type wanted) {
  if (wanted == pred && source.is("!", 1)) return ir.CreateNot(read(source.parts[0], pred));
  const bool is_name = source.kind == Operand::Kind::name;
  check_width(source, wanted);
  Value* value = is_name                    ? named_value(source)
                 : is_float_literal(source) ? float_literal(source, wanted)
                                            : evaluate(source);
  if (value->getType() == type(wanted)) return value;
  if (wanted == pred) return ir.CreateIsNotNull(as_integer(value));
  if (type(wanted)->isFloatingPointTy()) {
    if (!is_name) return ir.CreateSIToFP(value, type(wanted));
    if (value->getType()->isFloatingPointTy()) throw Error("'" + source.text + "' has the wrong precision");
  }
  return ir.CreateBitCast(resize(value, wanted.size(), wanted.is_signed()), type(wanted));
}

void Emitter::write(const Operand& destination, Value* value, Type written) {
  if (destination.kind != Operand::Kind::name) throw Error("the destination is not a register");
  if (destination.text == "_") return;
  const auto target = registers.find(full_name(destination));
  if (!target) throw Error("register '" + full_name(destination) + "' is not declared");
  // Masks of lanes and the results of barriers take the width of their register.
  if (!llvm::is_contained({"vote", "match", "activemask", "bar", "barrier", "cnot"}, opcode())) {
    check_width(destination, written);
  }
  if (value->getType() != target->type) {
    if (value->getType()->isFloatingPointTy() && target->type->isFloatingPointTy()) {
      throw Error("'" + destination.text + "' has the wrong precision");
    }
    value = resize(value, module().getDataLayout().getTypeSizeInBits(target->type), written.is_signed());
  }
  ir.CreateStore(ir.CreateBitOrPointerCast(value, target->type), target->address);
}

std::uint64_t Emitter::read_constant(unsigned index) {
  const auto* value = llvm::dyn_cast<llvm::ConstantInt>(evaluate(operand(index)));
  if (!value) throw Error("operand " + llvm::Twine(index + 1) + " must be a constant");
  return value->getZExtValue();
}

std::vector<Operand> Emitter::elements(const Operand& whole) {
  if (whole.kind == Operand::Kind::vector) return whole.parts;
  std::vector<Operand> parts;
  for (const char* selector : {"x", "y", "z", "w"}) {
    Operand part{Operand::Kind::name, whole.text, selector};
    if (whole.selector.empty() && registers.find(full_name(part))) parts.push_back(std::move(part));
  }
  if (parts.empty()) parts.push_back(whole);
  return parts;
}

std::vector<Operand> Emitter::elements(unsigned index, unsigned length) {
  std::vector<Operand> parts = elements(index);
  if (parts.size() != length) {
    throw Error("operand " + llvm::Twine(index + 1) + " must have " + llvm::Twine(length) + " elements");
  }
  return parts;
}

Values Emitter::read_vector(unsigned index, Type element, unsigned length) {
  Values values;
  for (const Operand& part : elements(index, length)) values.push_back(read(part, element));
  return values;
}

void Emitter::write_vector(unsigned index, llvm::ArrayRef<Value*> values, Type element) {
  const std::vector<Operand> parts = elements(index, values.size());
  for (std::size_t i = 0; i < parts.size(); ++i) write(parts[i], values[i], element);
}

void Emitter::write_pair(Value* value, Type written, Value* predicate) {
  const Operand& destination = operand(0);
  const bool is_pair = destination.is("|", 2);
  write(is_pair ? destination.parts[0] : destination, value, written);
  if (is_pair) write(destination.parts[1], predicate, pred);
}

Value* Emitter::read_members(unsigned index) {
  if (options.warp_size == 32) return resize(read(index, u32), 64);
  // In a wider warp, the 32 ones that source code writes for "every lane" still mean that.
  Value* members = read(index, u64);
  return ir.CreateSelect(ir.CreateICmpEQ(members, ir.getInt64(UINT32_MAX)), ir.getInt64(UINT64_MAX), members);
}

Value* Emitter::address(unsigned index, Space space) {
  const Operand& location = operand(index);
  if (location.is("[", 2)) return pointer(location, space);
  if (location.kind != Operand::Kind::address || location.parts.size() != 1) {
    throw Error("operand " + llvm::Twine(index + 1) + " must be an address in brackets");
  }
  return pointer(location.parts[0], space);
}

Value* Emitter::pointer(const Operand& location, Space space) {
  if (Value* address = variable(location)) return ir.CreateAddrSpaceCast(address, ir.getPtrTy());
  Value* base = nullptr;
  if (location.is("[", 2)) {
    Value* address = evaluate(location);
    Value* start = evaluate(location.parts[0]);
    return ir.CreatePtrAdd(pointer(location.parts[0], space), ir.CreateSub(address, start));
  }
  if (location.is("+", 2) || location.is("-", 2)) {
    const Operand& start = location.parts[0];
    const auto held = start.kind == Operand::Kind::name ? registers.find(full_name(start)) : std::nullopt;
    const auto* width = held ? llvm::dyn_cast<llvm::IntegerType>(held->type) : nullptr;
    if (space != Space::shared || !width) {
      Value* offset = evaluate(location.parts[1]);
      return ir.CreatePtrAdd(pointer(start, space), location.text == "+" ? offset : ir.CreateNeg(offset));
    }
    // Shared addresses are small, so the register alone may lie below zero.
    Value* offset = resize(evaluate(location.parts[1]), width->getBitWidth(), true);
    base = ir.CreateAdd(named_value(start), location.text == "+" ? offset : ir.CreateNeg(offset));
  } else {
    base = location.kind == Operand::Kind::name ? named_value(location) : evaluate(location);
  }
  const bool is_pointer = base->getType()->isPointerTy();
  if (is_pointer && base->getType() != ir.getPtrTy()) return ir.CreateAddrSpaceCast(base, ir.getPtrTy());
  if (base->getType()->isIntegerTy(32)) {
    if (space != Space::shared) throw Error("only addresses in shared memory fit in 32 bits");
    return call(Primitive::from_shared, base);
  }
  if (base->getType()->isIntegerTy() && !base->getType()->isIntegerTy(64)) throw Error("an address has 32 or 64 bits");
  Value* bits = resize(base, 64);
  Value* generic = is_pointer ? base : ir.CreateIntToPtr(bits, ir.getPtrTy());
  if (space != Space::shared) return generic;
  // Programs also give generic addresses here, which happens to work on a GPU.
  Value* is_offset = ir.CreateIsNull(ir.CreateLShr(bits, 32));
  return ir.CreateSelect(is_offset, call(Primitive::from_shared, resize(bits, 32)), generic);
}

Value* Emitter::scratch(std::uint64_t size, llvm::Align alignment) {
  return new llvm::AllocaInst(llvm::ArrayType::get(ir.getInt8Ty(), size), 0, nullptr, alignment, "",
                              ir.GetInsertBlock()->getParent()->getEntryBlock().begin());
}

Value* Emitter::call(Primitive primitive, llvm::ArrayRef<Value*> arguments) {
  return ir.CreateCall(declare(module(), primitive), arguments);
}

Value* Emitter::call(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<Value*> arguments) {
  llvm::SmallVector<llvm::Type*> parameters;
  for (const Value* argument : arguments) parameters.push_back(argument->getType());
  auto* signature = llvm::FunctionType::get(result, parameters, false);
  return ir.CreateCall(module().getOrInsertFunction(("__cuferry_" + name).str(), signature), arguments);
}

}  // namespace cuferry::lowering::ptx
