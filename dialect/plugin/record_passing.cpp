// On x86-64 each eight bytes of a small structure go in an integer or a vector register, by the members in them. g++
// also counts unnamed bit-fields and arrays of length 0, which clang skips, and it passes nothing for an empty
// structure of any size. Such a structure gets a stand-in that clang passes as g++ passes the original. clang decides
// once for each signature, so the decision for a signature is overwritten by that for the same one with stand-ins.
// What no stand-in can mend is an error in a function that another file calls or defines.
//
// On Arm a structure of up to four like floats or vectors goes in vector registers. The compilers differ on whether it
// still does with an array of length 0, or as a union with a bit-field of width 0, and stand-ins mend that too.
#include "dialect/plugin/record_passing.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/MultiplexConsumer.h>

#include <algorithm>
#include <array>
#include <vector>

#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/traversal.hpp"

namespace clang {

// clang's library exports this class, but its header is not installed.
class BackendConsumer : public ASTConsumer {
  virtual void anchor();

 public:
  CodeGenerator* getCodeGenerator();
};

}  // namespace clang

namespace cuferry::dialect {
namespace {

using clang::CodeGen::CGFunctionInfo;

clang::CodeGenerator* find_generator(clang::ASTConsumer& consumer) {
  struct Multiplexer : clang::MultiplexConsumer {
    using MultiplexConsumer::Consumers;
  };
  if (auto* back_end = dynamic_cast<clang::BackendConsumer*>(&consumer)) return back_end->getCodeGenerator();
  auto* multiplexer = dynamic_cast<clang::MultiplexConsumer*>(&consumer);
  if (!multiplexer) return nullptr;
  for (const auto& inner : multiplexer->*&Multiplexer::Consumers) {
    if (clang::CodeGenerator* generator = find_generator(*inner)) return generator;
  }
  return nullptr;
}

// Where two members share eight bytes, the later class in this list prevails.
enum class Class { none, vector, integer };
using Classes = std::array<Class, 2>;

// The classes of a structure of at most 16 bytes, by each compiler.
class Classifier {
 public:
  explicit Classifier(const clang::ASTContext& context) : context_(context) {}

  // Offsets and sizes are in bits. What starts at `end` or later is outside the object.
  void add(clang::QualType type, uint64_t offset, uint64_t end = 128, bool only_for_gcc = false) {
    if (offset >= end) return;
    if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
      const clang::QualType element = array->getElementType();
      const uint64_t step = context_.getTypeSize(element);
      // An array of nothing counts as its first element, in what is left of its eight bytes.
      if (step == 0 || array->isZeroSize()) return add(element, offset, llvm::alignTo(offset, 64), true);
      for (uint64_t i = 0; i < array->getZExtSize(); ++i) add(element, offset + i * step, end, only_for_gcc);
    } else if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
      add_members(*record, offset, end, only_for_gcc);
    } else {
      const uint64_t size = context_.getTypeSize(type);
      const bool is_vector = type->isVectorType() ? size >= 64 : type->isFloatingType();
      mark(is_vector ? Class::vector : Class::integer, offset, std::min(offset + size, end), only_for_gcc);
    }
  }

  Classes by_clang{};
  Classes by_gcc{};

 private:
  void add_members(const clang::CXXRecordDecl& record, uint64_t offset, uint64_t end, bool only_for_gcc) {
    const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      const clang::CharUnits at = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
      add(base.getType(), offset + context_.toBits(at), end, only_for_gcc);
    }
    for (const clang::FieldDecl* field : record.fields()) {
      const uint64_t at = offset + layout.getFieldOffset(field->getFieldIndex());
      if (!field->isBitField()) {
        add(field->getType(), at, end, only_for_gcc);
        continue;
      }
      // In a union g++ counts even one of width 0.
      const uint64_t width = std::max(field->getBitWidthValue(), record.isUnion() ? 1U : 0U);
      mark(Class::integer, at, std::min(at + width, end), only_for_gcc || field->isUnnamedBitField());
    }
  }

  void mark(Class kind, uint64_t from, uint64_t to, bool only_for_gcc) {
    for (uint64_t i = from / 64; from < to && i * 64 < to && i < by_gcc.size(); ++i) {
      by_gcc[i] = std::max(by_gcc[i], kind);
      if (!only_for_gcc) by_clang[i] = std::max(by_clang[i], kind);
    }
  }

  const clang::ASTContext& context_;
};

// Whether one compiler takes a structure for what Arm calls a homogeneous aggregate.
class Homogeneity {
 public:
  Homogeneity(const clang::ASTContext& context, clang::QualType type, bool is_gcc)
      : context_(context), is_gcc_(is_gcc) {
    const uint64_t found = count(type);
    const bool fits = !is_mixed_ && found >= 1 && found <= 4;
    if (fits && found * context.getTypeSize(element) == context.getTypeSize(type)) elements = found;
  }

  clang::QualType element;
  uint64_t elements = 0;  // stays 0 if it is none

 private:
  uint64_t count(clang::QualType type) {
    if (const clang::ConstantArrayType* array = context_.getAsConstantArrayType(type)) {
      is_mixed_ |= array->isZeroSize() && !is_gcc_;
      return array->getZExtSize() * count(array->getElementType());
    }
    if (const auto* complex = type->getAs<clang::ComplexType>()) return 2 * count(complex->getElementType());
    if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) return count_members(*record);
    const uint64_t bits = type->isIncompleteType() ? 0 : context_.getTypeSize(type);
    if (element.isNull()) element = type.getUnqualifiedType();
    is_mixed_ |= type->isVectorType() ? bits != 64 && bits != 128 : !type->isRealFloatingType();
    is_mixed_ = is_mixed_ || type->isVectorType() != element->isVectorType() || bits != context_.getTypeSize(element);
    return 1;
  }

  uint64_t count_members(const clang::CXXRecordDecl& record) {
    uint64_t total = 0;
    for (const clang::CXXBaseSpecifier& base : record.bases()) total += count(base.getType());
    for (const clang::FieldDecl* field : record.fields()) {
      if (field->isZeroLengthBitField() && !(is_gcc_ && record.isUnion())) continue;
      const uint64_t own = count(field->getType());
      total = record.isUnion() ? std::max(total, own) : total + own;
    }
    return total;
  }

  const clang::ASTContext& context_;
  const bool is_gcc_;
  bool is_mixed_ = false;
};

bool is_for_arm(const clang::ASTContext& context) { return context.getTargetInfo().getTriple().isAArch64(); }

bool holds_nothing(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && llvm::all_of(record->bases(), [](const auto& base) { return holds_nothing(base.getType()); }) &&
         llvm::all_of(record->fields(), [](const clang::FieldDecl* field) {
           return field->isUnnamedBitField() || holds_nothing(field->getType());
         });
}

// Whether the type is a vector of one `float`, or has one among its members.
bool has_lone_float(clang::QualType type) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  if (const auto* vector = element->getAs<clang::VectorType>()) {
    return vector->getNumElements() == 1 && vector->getElementType()->isSpecificBuiltinType(clang::BuiltinType::Float);
  }
  const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
  const auto has = [&](const auto& part) { return has_lone_float(part.getType()); };
  return record &&
         (llvm::any_of(record->bases(), has) || llvm::any_of(llvm::make_pointee_range(record->fields()), has));
}

// Whether all that the type holds is one vector of that many bits.
bool is_one_vector(const clang::ASTContext& context, clang::QualType type, uint64_t bits) {
  const clang::Type* element = type->getBaseElementTypeUnsafe();
  if (context.getTypeSize(element) != bits) return false;
  const clang::CXXRecordDecl* record = element->getAsCXXRecordDecl();
  if (!record) return element->isVectorType();
  const auto fits = [&](const auto& part) {
    return holds_nothing(part.getType()) || is_one_vector(context, part.getType(), bits);
  };
  return !holds_nothing(type) && llvm::all_of(record->bases(), fits) &&
         llvm::all_of(llvm::make_pointee_range(record->fields()), fits);
}

// It is defined elsewhere, or it is defined here for the other files that include its header.
bool is_shared_with_other_files(const clang::FunctionDecl& function) {
  const clang::ASTContext& context = function.getASTContext();
  if (!function.isExternallyVisible() || !declared_spaces(function).on_host()) return false;
  if (!function.isDefined()) return function.isUsed();
  return !context.getSourceManager().isInMainFile(function.getFirstDecl()->getLocation()) &&
         !clang::isDiscardableGVALinkage(context.GetGVALinkageForFunction(function.getDefinition()));
}

class Signatures {
 public:
  Signatures(clang::ASTContext& context, clang::CodeGen::CodeGenModule& code) : context_(context), code_(code) {}

  // `owner` is the class of a member function, or null. Returns whether the signature has such a structure.
  bool mend(const clang::FunctionProtoType& signature, const clang::CXXRecordDecl* owner) {
    const auto is_complete = [](clang::QualType type) { return !type->isIncompleteType() || type->isVoidType(); };
    // Each call of a variadic function has a signature of its own.
    if (signature.isDependentType() || signature.isVariadic() || signature.getReturnType()->isUndeducedType() ||
        !is_complete(signature.getReturnType()) || !llvm::all_of(signature.param_types(), is_complete)) {
      return false;
    }
    std::vector<clang::QualType> parameters;
    for (const clang::QualType parameter : signature.param_types()) parameters.push_back(stand_in(parameter));
    const clang::QualType result = stand_in(signature.getReturnType());
    if (result == signature.getReturnType() && llvm::equal(parameters, signature.param_types())) return false;

    auto& real = const_cast<CGFunctionInfo&>(arrange(signature, owner));
    const CGFunctionInfo& model = arrange(with_types(signature, result, parameters), owner);
    real.getReturnInfo() = model.getReturnInfo();
    for (auto [argument, modelled] : llvm::zip(real.arguments(), model.arguments())) argument.info = modelled.info;
    return true;
  }

  // The constructor of a base class with virtual bases also takes a table of their vtables.
  void mend_constructor(const clang::FunctionProtoType& signature, const clang::CXXRecordDecl& owner) {
    std::vector<clang::QualType> parameters{context_.getPointerType(context_.VoidPtrTy)};
    llvm::append_range(parameters, signature.param_types());
    mend(with_types(signature, signature.getReturnType(), parameters), &owner);
  }

  void refuse_what_is_beyond_mending(const clang::FunctionDecl& function) {
    if (function.isFirstDecl() && is_shared_with_other_files(function)) {
      check(function.getReturnType(), function, function.getLocation());
      for (const clang::ParmVarDecl* parameter : function.parameters()) {
        check(parameter->getType(), function, parameter->getLocation());
      }
    }
    if (!function.doesThisDeclarationHaveABody()) return;
    for_each_statement(function.getBody(), [&](const clang::Stmt& statement) {
      const auto* taken = llvm::dyn_cast<clang::VAArgExpr>(&statement);
      if (taken && is_shared_with_other_files(function)) check(taken->getType(), function, taken->getExprLoc());
      const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement);
      const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
      if (!callee || !callee->isVariadic() || callee->getBuiltinID() || !is_shared_with_other_files(*callee)) return;
      for (unsigned i = callee->getNumParams(); i < call->getNumArgs(); ++i) {
        check(call->getArg(i)->getType(), *callee, call->getArg(i)->getExprLoc());
      }
    });
  }

 private:
  void check(clang::QualType type, const clang::FunctionDecl& function, clang::SourceLocation where) {
    if (type->isDependentType() || type->isIncompleteType() || !is_beyond_mending(type, function)) return;
    context_.getDiagnostics().Report(where, clang::diag::err_diagnose_if_succeeded)
        << "'" + type.getAsString(context_.getPrintingPolicy()) +
               "' cannot be passed as g++ passes it, so another file might misread it; pass it by reference";
  }

  bool is_beyond_mending(clang::QualType type, const clang::FunctionDecl& function) {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record ? !record->canPassInRegisters() : !type->isVectorType()) return false;
    if (is_for_arm(context_)) return function.isVariadic() && stand_in(type) != type;
    const uint64_t bits = context_.getTypeSize(type);
    if (bits <= 128 && has_lone_float(type)) return true;
    if (stand_in(type) != type) {
      Classifier classes(context_);
      classes.add(type, 0);
      return function.isVariadic() || (bits <= 128 && classes.by_clang == Classes{});
    }
    // g++ goes by the function's own target, and clang by the file's.
    if (!record || (bits != 256 && bits != 512) || !is_one_vector(context_, type, bits)) return false;
    llvm::StringMap<bool> features;
    context_.getFunctionFeatureMap(features, function.getMostRecentDecl());
    return features.lookup(bits == 256 ? "avx" : "avx512f") && goes_in_memory(type);
  }

  const clang::FunctionProtoType& with_types(const clang::FunctionProtoType& signature, clang::QualType result,
                                             llvm::ArrayRef<clang::QualType> parameters) const {
    clang::FunctionProtoType::ExtProtoInfo details;
    details.ExtInfo = signature.getExtInfo();
    return *context_.getFunctionType(result, parameters, details)->castAs<clang::FunctionProtoType>();
  }

  const CGFunctionInfo& arrange(const clang::FunctionProtoType& signature, const clang::CXXRecordDecl* owner) const {
    const auto canonical = signature.getCanonicalTypeUnqualified().getAs<clang::FunctionProtoType>();
    return owner ? clang::CodeGen::arrangeCXXMethodType(code_, owner, canonical.getTypePtr(), nullptr)
                 : clang::CodeGen::arrangeFreeFunctionType(code_, canonical);
  }

  // The type itself if the compilers agree on it.
  clang::QualType stand_in(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (!record || record->isInvalidDecl() || !record->canPassInRegisters()) return type;
    const auto [known, is_new] = stand_ins_.try_emplace(record);
    if (is_new) known->second = is_for_arm(context_) ? make_arm_stand_in(type) : make_stand_in(type);
    return known->second.isNull() ? type : known->second;
  }

  clang::QualType make_arm_stand_in(clang::QualType type) const {
    const Homogeneity by_gcc(context_, type, true), by_clang(context_, type, false);
    if (by_gcc.elements == by_clang.elements) return {};
    // An integer of an element's size keeps the alignment, by which the first register is chosen.
    const clang::QualType element =
        by_gcc.elements ? by_gcc.element : context_.getIntTypeForBitwidth(context_.getTypeSize(by_clang.element), 0);
    const std::vector members(std::max(by_gcc.elements, by_clang.elements), element);
    return structure_of(members, context_.getTypeAlignInChars(type).getQuantity());
  }

  clang::QualType make_stand_in(clang::QualType type) const {
    const uint64_t size = context_.getTypeSizeInChars(type).getQuantity();
    if (size > 16) return holds_nothing(type) ? structure_of({}) : clang::QualType();
    Classifier classes(context_);
    classes.add(type, 0);
    if (classes.by_gcc == classes.by_clang || goes_in_memory(type)) return {};
    std::vector<clang::QualType> members;
    for (uint64_t offset = 0; offset < size; offset += 8) {
      const uint64_t bytes = std::min<uint64_t>(8, size - offset);
      const Class kind = classes.by_gcc[offset / 8];
      const clang::QualType byte = kind == Class::integer ? context_.UnsignedCharTy : structure_of({});
      members.push_back(kind == Class::vector ? (bytes > 4 ? context_.DoubleTy : context_.FloatTy)
                                              : context_.getConstantArrayType(byte, llvm::APInt(64, bytes), nullptr,
                                                                              clang::ArraySizeModifier::Normal, 0));
    }
    return structure_of(members, context_.getTypeAlignInChars(type).getQuantity());
  }

  // That is for members that are not aligned, and for `long double`.
  bool goes_in_memory(clang::QualType type) const {
    const clang::QualType taker = context_.getFunctionType(context_.VoidTy, type.getUnqualifiedType(), {});
    return arrange(*taker->castAs<clang::FunctionProtoType>(), nullptr).arg_begin()->info.isIndirect();
  }

  clang::QualType structure_of(llvm::ArrayRef<clang::QualType> members, uint64_t alignment = 1) const {
    clang::RecordDecl* record = context_.buildImplicitRecord("__cuferry_stand_in");
    record->startDefinition();
    // Its size must not grow to a multiple of a member's alignment.
    record->addAttr(clang::MaxFieldAlignmentAttr::CreateImplicit(context_, alignment * 8));
    clang::Expr* bytes = clang::IntegerLiteral::Create(context_, llvm::APInt(32, alignment), context_.IntTy, {});
    record->addAttr(clang::AlignedAttr::CreateImplicit(context_, /*IsAlignmentExpr=*/true, bytes));
    for (const clang::QualType member : members) {
      clang::FieldDecl* field = clang::FieldDecl::Create(context_, record, {}, {}, &context_.Idents.get("part"), member,
                                                         nullptr, nullptr, /*Mutable=*/false, clang::ICIS_NoInit);
      field->setAccess(clang::AS_public);
      record->addHiddenDecl(field);
    }
    record->completeDefinition();
    record->setArgPassingRestrictions(clang::RecordArgPassingKind::CanPassInRegs);
    return context_.getCanonicalTagType(record);
  }

  clang::ASTContext& context_;
  clang::CodeGen::CodeGenModule& code_;
  llvm::DenseMap<const clang::CXXRecordDecl*, clang::QualType> stand_ins_;
};

}  // namespace

void pass_records_like_gcc(clang::ASTContext& context, clang::ASTConsumer& consumer) {
  clang::CodeGenerator* generator = find_generator(consumer);
  if (!generator || (!is_for_arm(context) && context.getTargetInfo().getTriple().getArch() != llvm::Triple::x86_64))
    return;
  Signatures signatures(context, generator->CGM());
  bool has_any = false;
  // Mending adds types.
  for (const clang::Type* type : std::vector(context.getTypes().begin(), context.getTypes().end())) {
    if (!type->isCanonicalUnqualified() || type->isDependentType()) continue;
    if (const auto* signature = llvm::dyn_cast<clang::FunctionProtoType>(type)) {
      has_any |= signatures.mend(*signature, nullptr);
    } else if (const auto* member = llvm::dyn_cast<clang::MemberPointerType>(type);
               member && member->isMemberFunctionPointer()) {
      signatures.mend(*member->getPointeeType()->castAs<clang::FunctionProtoType>(),
                      member->getMostRecentCXXRecordDecl());
    }
  }
  for_each_declaration(context, [&](const clang::Decl& declaration) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function && !function->isDependentContext()) signatures.refuse_what_is_beyond_mending(*function);
  });
  if (!has_any) return;
  // The templates of the prelude have instances with such members too.
  for_each_declaration(*context.getTranslationUnitDecl(), [&](clang::Decl& declaration) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
    if (!method || method->isDependentContext()) return;
    const auto& signature = *method->getType()->castAs<clang::FunctionProtoType>();
    const clang::CXXRecordDecl& owner = *method->getParent();
    if (signatures.mend(signature, &owner) && llvm::isa<clang::CXXConstructorDecl>(method)) {
      signatures.mend_constructor(signature, owner);
    }
  });
}

}  // namespace cuferry::dialect
