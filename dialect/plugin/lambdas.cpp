// What nvcc tells a program about its extended lambdas, and how it names them.
#include "dialect/plugin/lambdas.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

// The second argument of __cuferry_closure_trait.
enum class Trait { device, host_device, preserved_return_type };

const clang::FunctionDecl* enclosing_named_function(const clang::CXXRecordDecl& closure) {
  const clang::DeclContext* context = closure.getDeclContext();
  while (clang::isLambdaCallOperator(context)) {
    if (!declared_spaces(*llvm::cast<clang::Decl>(context)).on_host()) return nullptr;
    context = context->getParent()->getParent();
  }
  return llvm::dyn_cast<clang::FunctionDecl>(context);
}

bool is_extended(const clang::CXXRecordDecl* closure) {
  if (!closure || !closure->isLambda() || !closure->getLambdaCallOperator()) return false;
  const auto* annotation = closure->getLambdaCallOperator()->getAttr<clang::CUDADeviceAttr>();
  if (!annotation || annotation->isImplicit()) return false;
  const clang::FunctionDecl* function = enclosing_named_function(*closure);
  return function && declared_spaces(*function).on_host();
}

bool holds(Trait trait, const clang::CXXRecordDecl* closure) {
  if (!is_extended(closure)) return false;
  const clang::CXXMethodDecl& call = *closure->getLambdaCallOperator();
  if (declared_spaces(call).host) return trait == Trait::host_device;
  if (trait != Trait::preserved_return_type) return trait == Trait::device;
  const clang::QualType written = call.getDeclaredReturnType();
  return call.getType()->castAs<clang::FunctionProtoType>()->hasTrailingReturn() && !written->getContainedAutoType() &&
         !written->isDependentType();
}

// A trait's value is whether its class is final, which can still be decided when its instantiation begins.
class TraitAnswers : public clang::TemplateInstantiationCallback {
 public:
  explicit TraitAnswers(const clang::IdentifierInfo& name) : name_(name) {}

  void atTemplateBegin(const clang::Sema& sema, const clang::Sema::CodeSynthesisContext& step) override {
    if (step.Kind != clang::Sema::CodeSynthesisContext::TemplateInstantiation) return;
    auto* question = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(step.Entity);
    if (!question || question->getIdentifier() != &name_) return;
    const clang::TemplateArgumentList& arguments = question->getTemplateArgs();
    const auto trait = static_cast<Trait>(arguments[1].getAsIntegral().getExtValue());
    if (holds(trait, arguments[0].getAsType()->getAsCXXRecordDecl())) {
      question->addAttr(clang::FinalAttr::CreateImplicit(sema.Context));
    }
  }

  void atTemplateEnd(const clang::Sema&, const clang::Sema::CodeSynthesisContext&) override {}
  void initialize(const clang::Sema&) override {}
  void finalize(const clang::Sema&) override {}

 private:
  const clang::IdentifierInfo& name_;
};

}  // namespace

void answer_closure_traits(clang::Sema& sema) {
  sema.TemplateInstCallbacks.push_back(
      std::make_unique<TraitAnswers>(sema.Context.Idents.get("__cuferry_closure_trait")));
}

unsigned closure_traits(const clang::CXXRecordDecl& closure) {
  unsigned bits = 0;
  for (const Trait trait : {Trait::device, Trait::host_device, Trait::preserved_return_type}) {
    if (holds(trait, &closure)) bits |= 1U << static_cast<unsigned>(trait);
  }
  return bits;
}

void renumber_extended_lambdas(clang::ASTContext& context) {
  // Above any number that clang gave.
  constexpr unsigned first_number = 10000;
  llvm::DenseMap<const clang::DeclContext*, unsigned> counts;
  for_each_declaration(context, [&](clang::Decl& declaration) {
    auto* closure = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
    if (!is_extended(closure) || closure->isDependentContext()) return;
    // The name also holds the numbers of the lambdas around it.
    while (closure && closure->getLambdaManglingNumber() < first_number) {
      clang::CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
      clang::DeclContext* around = closure->getDeclContext();
      if (numbering.ManglingNumber == 0) return;
      numbering.ManglingNumber = numbering.DeviceManglingNumber = first_number + counts[around]++;
      closure->setLambdaNumbering(numbering);
      closure = clang::isLambdaCallOperator(around) ? llvm::cast<clang::CXXRecordDecl>(around->getParent()) : nullptr;
    }
  });
}

}  // namespace cuferry::dialect
