#include "dialect/plugin/asm_operands.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

// What the class's conversion functions give. nvcc counts the explicit ones too, and leaves out the templates.
llvm::SmallVector<clang::QualType> scalar_conversions(clang::Sema& sema, const clang::CXXRecordDecl& record,
                                                      clang::SourceLocation use) {
  llvm::SmallVector<clang::QualType> types;
  for (clang::NamedDecl* declaration : record.getVisibleConversionFunctions()) {
    auto* conversion = llvm::dyn_cast<clang::CXXConversionDecl>(declaration->getUnderlyingDecl());
    if (!conversion) continue;
    if (conversion->getReturnType()->isUndeducedType() && sema.DeduceReturnType(conversion, use)) continue;
    const clang::QualType type =
        conversion->getConversionType().getNonReferenceType().getCanonicalType().getUnqualifiedType();
    if (type->isScalarType() && !llvm::is_contained(types, type)) types.push_back(type);
  }
  return types;
}

// Null if the operand stays as it is.
clang::Expr* converted(clang::Sema& sema, clang::FunctionDecl& function, clang::Expr& operand) {
  const clang::CXXRecordDecl* record = operand.getType()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || operand.containsErrors()) return nullptr;
  const clang::SourceLocation location = operand.getExprLoc();
  const llvm::SmallVector<clang::QualType> types = scalar_conversions(sema, *record, location);
  if (types.size() > 1) {
    sema.Diag(location, clang::diag::err_diagnose_if_succeeded)
        << "more than one conversion function from \"" + record->getNameAsString() +
               "\" to a built-in type applies to this asm operand; cast it";
  }
  if (types.size() != 1) return nullptr;
  const clang::Sema::SynthesizedFunctionScope scope(sema, &function);
  clang::ExprResult result =
      sema.BuildCXXNamedCast(location, clang::tok::kw_static_cast, sema.Context.getTrivialTypeSourceInfo(types[0]),
                             &operand, operand.getSourceRange(), operand.getSourceRange());
  return result.isUsable() ? sema.MaybeCreateExprWithCleanups(result.get()) : nullptr;
}

}  // namespace

bool convert_asm_operands(clang::Sema& sema, clang::FunctionDecl& definition) {
  bool changed = false;
  for_each_statement(definition.getBody(), [&](clang::Stmt& statement) {
    auto* assembly = llvm::dyn_cast<clang::GCCAsmStmt>(&statement);
    for (unsigned i = 0; assembly && i < assembly->getNumInputs(); ++i) {
      clang::Expr& operand = *assembly->getInputExpr(i);
      if (operand.isTypeDependent() || assembly->getInputConstraint(i).find('m') != std::string::npos) continue;
      if (clang::Expr* value = converted(sema, definition, operand)) {
        assembly->setInputExpr(i, value);
        changed = true;
      }
    }
  });
  return changed;
}

}  // namespace cuferry::dialect
