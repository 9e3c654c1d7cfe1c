// Reads and changes the attributes that give a function its execution spaces.
#include "dialect/plugin/spaces.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace cuferry::dialect {
namespace {

// A lent attribute is known by this location, which stays with the copies made for templates and redeclarations.
clang::SourceLocation lent_mark(const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  return sources.getLocForEndOfFile(sources.getMainFileID());
}

bool is_lent(const clang::Decl& declaration, const clang::Attr* attribute) {
  return llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr>(attribute) && attribute->isImplicit() &&
         attribute->getLocation().isValid() && attribute->getLocation() == lent_mark(declaration.getASTContext());
}

}  // namespace

Spaces declared_spaces(const clang::Decl& declaration) {
  Spaces spaces;
  for (const clang::Attr* attribute : declaration.attrs()) {
    if (is_lent(declaration, attribute)) continue;
    spaces.host |= llvm::isa<clang::CUDAHostAttr>(attribute);
    spaces.device |= llvm::isa<clang::CUDADeviceAttr>(attribute);
    spaces.global |= llvm::isa<clang::CUDAGlobalAttr>(attribute);
  }
  return spaces;
}

void set_spaces(clang::FunctionDecl& function, Spaces spaces) {
  clang::ASTContext& context = function.getASTContext();
  function.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
  if (spaces.host) function.addAttr(clang::CUDAHostAttr::Create(context, function.getLocation()));
  if (spaces.device) function.addAttr(clang::CUDADeviceAttr::Create(context, function.getLocation()));
}

// The attribute is implicit, since clang overlooks those when it matches a specialization with its template.
void lend_missing_space(clang::FunctionDecl& function) {
  clang::ASTContext& context = function.getASTContext();
  if (function.hasAttr<clang::CUDAGlobalAttr>()) return;
  if (!function.hasAttr<clang::CUDAHostAttr>()) {
    function.addAttr(declared_spaces(function).on_host()
                         ? clang::CUDAHostAttr::Create(context, function.getLocation())
                         : clang::CUDAHostAttr::CreateImplicit(context, lent_mark(context)));
  }
  if (!function.hasAttr<clang::CUDADeviceAttr>()) {
    function.addAttr(clang::CUDADeviceAttr::CreateImplicit(context, lent_mark(context)));
  }
}

bool has_lent_space(const clang::FunctionDecl& function) {
  return llvm::any_of(function.attrs(), [&](const clang::Attr* attribute) { return is_lent(function, attribute); });
}

void return_lent_spaces(clang::FunctionDecl& function) {
  if (has_lent_space(function)) set_spaces(function, declared_spaces(function));
}

bool is_in_prelude(const clang::SourceManager& sources, clang::SourceLocation location) {
  return location.isInvalid() ||
         (sources.isInSystemHeader(location) &&
          (sources.isLoadedSourceLocation(sources.getExpansionLoc(location)) ||
           sources.isBeforeInTranslationUnit(sources.getExpansionLoc(location),
                                             sources.getLocForStartOfFile(sources.getMainFileID()))));
}

bool is_in_prelude(const clang::Decl& declaration) {
  return is_in_prelude(declaration.getASTContext().getSourceManager(), declaration.getLocation());
}

}  // namespace cuferry::dialect
