#include "dialect/plugin/redeclarations.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/token_filter.hpp"

namespace cuferry::dialect {
namespace {

bool is_friend(const clang::FunctionDecl& function) { return function.getFriendObjectKind() != clang::Decl::FOK_None; }

bool is_friend_of_template(const clang::FunctionDecl& function) {
  return is_friend(function) && function.getLexicalDeclContext()->isDependentContext();
}

// The parameters' types, with the function's own template parameters named alike however deep it is in templates.
std::string parameter_types(const clang::FunctionDecl& function) {
  std::string text;
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    text += parameter->getType().getCanonicalType().getUnqualifiedType().getAsString() + ";";
  }
  const clang::FunctionTemplateDecl* pattern = function.getDescribedFunctionTemplate();
  if (!pattern) return text;
  const std::string own = "type-parameter-" + std::to_string(pattern->getTemplateParameters()->getDepth()) + "-";
  for (size_t at = text.find(own); at != std::string::npos; at = text.find(own, at)) text.replace(at, own.size(), "#");
  return text + std::to_string(pattern->getTemplateParameters()->size());
}

// clang requires the primary template's attributes, but overlooks implicit ones, which can thus add a space.
void inherit_from_primary(clang::FunctionDecl& specialization, const clang::FunctionDecl& primary) {
  clang::ASTContext& context = primary.getASTContext();
  const Spaces own = declared_spaces(specialization);
  const Spaces inherited = declared_spaces(primary);
  specialization.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAGlobalAttr>();
  if (!inherited.global) {
    if (own.host && !inherited.host) specialization.addAttr(clang::CUDAHostAttr::CreateImplicit(context));
    if (own.device && !inherited.device) specialization.addAttr(clang::CUDADeviceAttr::CreateImplicit(context));
  }
  for (const clang::Attr* attribute : primary.attrs()) {
    if (llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAGlobalAttr>(attribute)) {
      specialization.addAttr(attribute->clone(context));
    }
  }
}

// Code written for clang may define one function for the host and another for the device.
bool are_deliberate_overloads(const clang::FunctionDecl& earlier, const clang::FunctionDecl& later) {
  const Spaces old_spaces = declared_spaces(earlier);
  const Spaces new_spaces = declared_spaces(later);
  const bool disjoint =
      old_spaces.on_host() != new_spaces.on_host() && old_spaces.on_device() != new_spaces.on_device();
  const bool both_annotated = (old_spaces.host || old_spaces.device) && (new_spaces.host || new_spaces.device);
  const bool in_library = earlier.getASTContext().getSourceManager().isInSystemHeader(earlier.getLocation());
  return disjoint &&
         (both_annotated || (!is_friend(later) && (earlier.isDefined() || (in_library && new_spaces.device))));
}

Spaces merged_spaces(const clang::FunctionDecl& earlier, Spaces own) {
  const Spaces old = declared_spaces(earlier);
  if (!own.host && !own.device) return old;
  return {old.on_host() || own.host, old.device || own.device};
}

// A class template may leave `__global__` out when it names a kernel as its friend.
void befriend_kernel(clang::FunctionDecl& declaration) {
  const Spaces spaces = declared_spaces(declaration);
  if (!is_friend_of_template(declaration) || spaces.host || spaces.on_device()) return;
  declaration.addAttr(clang::CUDAGlobalAttr::Create(declaration.getASTContext(), declaration.getLocation()));
}

void give_spaces(clang::FunctionDecl& function, Spaces spaces, bool lend) {
  for (clang::FunctionDecl* declaration : function.redecls()) {
    if (!declared_spaces(*declaration).has_sides_of(spaces)) set_spaces(*declaration, spaces);
    if (lend) lend_missing_space(*declaration);
  }
}

}  // namespace

Redeclarations::Functions Redeclarations::namesakes(const clang::FunctionDecl& function) const {
  const clang::DeclContext* scope = function.getDeclContext()->getRedeclContext();
  Functions found;
  for (clang::NamedDecl* declaration : scope->lookup(function.getDeclName())) {
    if (clang::FunctionDecl* other = declaration->getUnderlyingDecl()->getAsFunction()) {
      // A member hides what a using-declaration brings in from a base.
      if (!scope->isRecord() || !llvm::isa<clang::UsingShadowDecl>(declaration)) found.push_back(other);
    }
  }
  if (const auto friends = friends_of_templates_.find(function.getDeclName()); friends != friends_of_templates_.end()) {
    llvm::copy_if(friends->second, std::back_inserter(found), [&](const clang::FunctionDecl* other) {
      return other->getDeclContext()->getRedeclContext()->Equals(scope);
    });
  }
  llvm::erase_if(found, [&](const clang::FunctionDecl* other) {
    return other == &function || other->getNumParams() != function.getNumParams();
  });
  return found;
}

// `template <> void f(int)`, or `friend void f<>(int)`.
bool Redeclarations::is_specialization(const clang::FunctionDecl& function) const {
  if (function.getDescribedFunctionTemplate()) return false;
  if (is_friend(function)) return tokens_.kind_after(function.getNameInfo().getEndLoc()) == clang::tok::less;
  const unsigned lists = function.getNumTemplateParameterLists();
  return lists > 0 && function.getTemplateParameterList(lists - 1)->empty();
}

clang::FunctionDecl* Redeclarations::find_primary_template(const clang::FunctionDecl& specialization,
                                                           Functions primaries) const {
  llvm::erase_if(primaries, [](const clang::FunctionDecl* other) {
    return !other->getDescribedFunctionTemplate() || is_friend_of_template(*other);
  });
  if (primaries.size() < 2) return primaries.empty() ? nullptr : primaries[0];
  const auto alike = [&](const clang::FunctionDecl* primary) {
    return declared_spaces(*primary).has_sides_of(declared_spaces(specialization));
  };
  if (llvm::all_of(primaries, alike)) return primaries[0];
  // The explicit arguments are not known yet, so the templates are told apart only if they need none.
  const auto fits = [&](clang::FunctionDecl* primary) {
    if (specialization.getType()->isDependentType()) {
      return llvm::all_of(llvm::zip(primary->parameters(), specialization.parameters()), [](const auto& pair) {
        const auto class_of = [](const clang::ParmVarDecl* parameter) {
          const std::string type = parameter->getType().getCanonicalType().getAsString();
          return type.substr(0, type.find('<'));
        };
        return class_of(std::get<0>(pair)) == class_of(std::get<1>(pair));
      });
    }
    clang::sema::TemplateDeductionInfo info(specialization.getLocation());
    clang::FunctionDecl* result = nullptr;
    return sema_.DeduceTemplateArguments(primary->getDescribedFunctionTemplate(), nullptr, specialization.getType(),
                                         result, info) == clang::TemplateDeductionResult::Success;
  };
  Functions fitting;
  llvm::copy_if(primaries, std::back_inserter(fitting), fits);
  const Functions& choices = fitting.empty() ? primaries : fitting;
  const auto* match = llvm::find_if(choices, alike);
  return match == choices.end() ? choices[0] : *match;
}

bool Redeclarations::are_one_function(clang::FunctionDecl& a, clang::FunctionDecl& b) const {
  if (!is_friend_of_template(a) && !is_friend_of_template(b)) {
    return !sema_.IsOverload(&a, &b, /*UseMemberUsingDeclRules=*/false, /*ConsiderCudaAttrs=*/false);
  }
  // Two classes' friends may differ in their classes' parameters alone.
  return is_friend_of_template(a) != is_friend_of_template(b) && parameter_types(a) == parameter_types(b);
}

void Redeclarations::merge_spaces(clang::FunctionDecl& function, bool lend_device) {
  const Spaces own = declared_spaces(function);
  if (is_in_prelude(function) && !lend_device) return;
  bool lend = lend_device || (own.device && !own.host);
  const Functions others = namesakes(function);
  const auto agrees = [&](const clang::FunctionDecl* other) {
    return declared_spaces(*other).has_sides_of(own) && has_lent_space(*other) == lend;
  };
  const bool all_agree = llvm::all_of(others, agrees);
  if (!all_agree && is_specialization(function)) {
    if (clang::FunctionDecl* primary = find_primary_template(function, others)) {
      const bool widens = is_friend(function) && (own.host || own.device) && !declared_spaces(*primary).global;
      if (widens) give_spaces(*primary, merged_spaces(*primary, own), false);
      return inherit_from_primary(function, *primary);
    }
  }
  if (is_friend_of_template(function)) friends_of_templates_[function.getDeclName()].push_back(&function);

  Functions earlier;
  if (!all_agree) {
    llvm::copy_if(others, std::back_inserter(earlier), [&](auto* other) { return are_one_function(function, *other); });
  }
  if (earlier.empty()) {
    if (lend) lend_missing_space(function);
    return;
  }

  clang::FunctionDecl& previous = *earlier[0];
  const Spaces old = declared_spaces(previous);
  const auto is_twin = [&](const clang::FunctionDecl* other) { return !declared_spaces(*other).has_sides_of(old); };
  if (old.global && !own.global) befriend_kernel(function);
  if (own.global && !old.global) llvm::for_each(earlier, [](clang::FunctionDecl* other) { befriend_kernel(*other); });
  if (llvm::any_of(earlier, is_twin) || old.global || own.global) return;
  const bool is_foreign =
      !previous.getDeclContext()->getRedeclContext()->Equals(function.getDeclContext()->getRedeclContext());
  if (is_foreign ||
      (!old.has_sides_of(own) && (is_in_prelude(previous) || are_deliberate_overloads(previous, function)))) {
    for (clang::FunctionDecl* declaration : previous.redecls()) return_lent_spaces(*declaration);
    return;
  }
  // clang's own additions to a constexpr function are implicit, and it repeats them on each declaration.
  if (function.isConstexpr() && !own.host && !own.device && old.host && old.device) return;
  const Spaces merged = merged_spaces(previous, own);
  lend = has_lent_space(previous) || lend_device || (merged.device && !merged.host && !is_in_prelude(previous));
  earlier.push_back(&function);
  for (clang::FunctionDecl* declaration : earlier) give_spaces(*declaration, merged, lend);
}

}  // namespace cuferry::dialect
