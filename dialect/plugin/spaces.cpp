// Merges the execution spaces of a function's declarations, which clang would take for overloads of one another.
#include "dialect/plugin/spaces.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

namespace cuferry::dialect {
namespace {

// A lent attribute is known by this location, which stays with the copies made for templates and redeclarations.
clang::SourceLocation lent_mark(const clang::ASTContext& context) {
  const clang::SourceManager& sources = context.getSourceManager();
  return sources.getLocForEndOfFile(sources.getMainFileID());
}

bool is_lent(const clang::Decl& declaration, const clang::Attr* attribute) {
  return llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr>(attribute) && !attribute->isImplicit() &&
         attribute->getLocation() == lent_mark(declaration.getASTContext());
}

void lend_missing_space(clang::FunctionDecl& function) {
  clang::ASTContext& context = function.getASTContext();
  if (function.hasAttr<clang::CUDAGlobalAttr>()) return;
  const bool on_host = declared_spaces(function).on_host();
  if (!function.hasAttr<clang::CUDAHostAttr>()) {
    function.addAttr(clang::CUDAHostAttr::Create(context, on_host ? function.getLocation() : lent_mark(context)));
  }
  if (!function.hasAttr<clang::CUDADeviceAttr>()) {
    function.addAttr(clang::CUDADeviceAttr::Create(context, lent_mark(context)));
  }
}

template <class Attribute>
void add_space(clang::FunctionDecl& function, bool wanted, bool implicit = false) {
  if (!wanted) return;
  clang::ASTContext& context = function.getASTContext();
  function.addAttr(implicit ? Attribute::CreateImplicit(context) : Attribute::Create(context, function.getLocation()));
}

void set_spaces(clang::FunctionDecl& function, Spaces spaces) {
  function.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
  add_space<clang::CUDAHostAttr>(function, spaces.host);
  add_space<clang::CUDADeviceAttr>(function, spaces.device);
}

bool same_sides(Spaces a, Spaces b) { return a.on_host() == b.on_host() && a.on_device() == b.on_device(); }

// The prelude overloads the C library by space on purpose.
bool is_in_prelude(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  const clang::SourceLocation location = declaration.getLocation();
  return location.isInvalid() ||
         (sources.isInSystemHeader(location) &&
          (sources.isLoadedSourceLocation(location) ||
           sources.isBeforeInTranslationUnit(sources.getExpansionLoc(location),
                                             sources.getLocForStartOfFile(sources.getMainFileID()))));
}

llvm::SmallVector<clang::FunctionDecl*> functions_of_same_name(const clang::FunctionDecl& function) {
  llvm::SmallVector<clang::FunctionDecl*> found;
  for (clang::NamedDecl* declaration : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    clang::FunctionDecl* other = declaration->getAsFunction();
    if (other && other != &function && other->getNumParams() == function.getNumParams()) found.push_back(other);
  }
  return found;
}

bool is_explicit_specialization(const clang::FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  return !function.getDescribedFunctionTemplate() && lists > 0 && function.getTemplateParameterList(lists - 1)->empty();
}

clang::FunctionDecl* find_primary_template(clang::Sema& sema, const clang::FunctionDecl& specialization) {
  llvm::SmallVector<clang::FunctionDecl*> primaries = functions_of_same_name(specialization);
  llvm::erase_if(primaries, [](const clang::FunctionDecl* other) { return !other->getDescribedFunctionTemplate(); });
  if (primaries.size() < 2) return primaries.empty() ? nullptr : primaries[0];
  const auto alike = [&](const clang::FunctionDecl* primary) {
    return same_sides(declared_spaces(*primary), declared_spaces(specialization));
  };
  if (llvm::all_of(primaries, alike)) return primaries[0];
  // The explicit arguments are not known yet, so deduction tells the templates apart only if it needs none.
  llvm::SmallVector<clang::FunctionDecl*> deduced;
  for (clang::FunctionDecl* primary : primaries) {
    clang::sema::TemplateDeductionInfo info(specialization.getLocation());
    clang::FunctionDecl* result = nullptr;
    if (sema.DeduceTemplateArguments(primary->getDescribedFunctionTemplate(), nullptr, specialization.getType(), result,
                                     info) == clang::TemplateDeductionResult::Success) {
      deduced.push_back(primary);
    }
  }
  const auto& choices = deduced.empty() ? primaries : deduced;
  const auto* match = llvm::find_if(choices, alike);
  return match == choices.end() ? choices[0] : *match;
}

// clang requires the primary template's attributes, but overlooks implicit ones, which can thus add a space.
void inherit_from_primary(clang::FunctionDecl& specialization, const clang::FunctionDecl& primary) {
  const Spaces own = declared_spaces(specialization);
  specialization.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAGlobalAttr>();
  for (const clang::Attr* attribute : primary.attrs()) {
    if (llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAGlobalAttr>(attribute)) {
      specialization.addAttr(attribute->clone(primary.getASTContext()));
    }
  }
  if (primary.hasAttr<clang::CUDAGlobalAttr>()) return;
  add_space<clang::CUDAHostAttr>(specialization, own.host && !primary.hasAttr<clang::CUDAHostAttr>(), true);
  add_space<clang::CUDADeviceAttr>(specialization, own.device && !primary.hasAttr<clang::CUDADeviceAttr>(), true);
}

// Code written for clang may define one function for the host and another for the device.
bool are_deliberate_overloads(const clang::FunctionDecl& earlier, Spaces old_spaces, Spaces new_spaces) {
  const bool disjoint =
      old_spaces.on_host() != new_spaces.on_host() && old_spaces.on_device() != new_spaces.on_device();
  const bool both_annotated = (old_spaces.host || old_spaces.device) && (new_spaces.host || new_spaces.device);
  const bool in_library = earlier.getASTContext().getSourceManager().isInSystemHeader(earlier.getLocation());
  return disjoint && (both_annotated || earlier.isDefined() || (in_library && new_spaces.device));
}

}  // namespace

Spaces declared_spaces(const clang::Decl& declaration) {
  Spaces spaces;
  Spaces lent;
  for (const clang::Attr* attribute : declaration.attrs()) {
    Spaces& kind = is_lent(declaration, attribute) ? lent : spaces;
    kind.host |= llvm::isa<clang::CUDAHostAttr>(attribute);
    kind.device |= llvm::isa<clang::CUDADeviceAttr>(attribute);
    kind.global |= llvm::isa<clang::CUDAGlobalAttr>(attribute);
  }
  // An explicit instantiation has to repeat a lent attribute, which does not make it the function's own.
  spaces.host &= !lent.host;
  spaces.device &= !lent.device;
  return spaces;
}

bool has_lent_space(const clang::FunctionDecl& function) {
  return llvm::any_of(function.attrs(), [&](const clang::Attr* attribute) { return is_lent(function, attribute); });
}

void return_lent_spaces(clang::FunctionDecl& function) {
  if (has_lent_space(function)) set_spaces(function, declared_spaces(function));
}

void merge_spaces(clang::Sema& sema, clang::FunctionDecl& function, bool lend) {
  const Spaces own = declared_spaces(function);
  const bool in_prelude = is_in_prelude(function);
  if (in_prelude && !lend) return;
  llvm::SmallVector<clang::FunctionDecl*> earlier = functions_of_same_name(function);
  const auto agrees = [&](const clang::FunctionDecl* other) {
    return same_sides(declared_spaces(*other), own) && !has_lent_space(*other);
  };
  if (!lend && llvm::all_of(earlier, agrees)) return;
  llvm::erase_if(earlier, [&](clang::FunctionDecl* other) {
    return sema.IsOverload(&function, other, /*UseMemberUsingDeclRules=*/false, /*ConsiderCudaAttrs=*/false);
  });

  if (earlier.empty()) {
    const clang::FunctionDecl* primary =
        is_explicit_specialization(function) ? find_primary_template(sema, function) : nullptr;
    if (primary) {
      inherit_from_primary(function, *primary);
    } else if (lend) {
      lend_missing_space(function);
    }
    return;
  }

  clang::FunctionDecl& previous = *earlier[0];
  const Spaces old = declared_spaces(previous);
  if (earlier.size() > 1 || old.global || own.global) return;
  if (!same_sides(old, own)) {
    if (is_in_prelude(previous) || are_deliberate_overloads(previous, old, own)) {
      for (clang::FunctionDecl* declaration : previous.redecls()) return_lent_spaces(*declaration);
      return;
    }
    // clang's own additions to a constexpr function are implicit, and it repeats them on each declaration.
    if (function.isConstexpr() && !own.host && !own.device && old.host && old.device) return;
  }
  lend = has_lent_space(previous) || (lend && !previous.isDefined());
  const bool inherits = !own.host && !own.device;
  const Spaces merged = inherits ? old : Spaces{old.on_host() || own.host, old.device || own.device};
  llvm::SmallVector<clang::FunctionDecl*> declarations(previous.redecls());
  declarations.push_back(&function);
  for (clang::FunctionDecl* declaration : declarations) {
    if (!same_sides(declared_spaces(*declaration), merged)) set_spaces(*declaration, merged);
    if (lend) lend_missing_space(*declaration);
  }
}

}  // namespace cuferry::dialect
