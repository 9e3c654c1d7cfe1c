// Makes nvcc's rules for execution spaces hold for a stock clang, in one pass.
//
// Each declaration spells out the spaces that it inherits. A function that is named from the wrong side gets an
// overload for that side, which stops the program. And a function of both sides that only the host uses becomes
// discardable on the device, since clang checks only what it emits.
//
//   int limit();    becomes    int limit(); __attribute__((device, always_inline)) inline int limit() { trap }
#include "dialect/plugin/spaces.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include "overlay/dialect/editor.hpp"

namespace cuferry::overlay {
namespace {

using clang::FunctionDecl;
using dialect::declared_spaces;
using dialect::Spaces;

// The first declaration of the function as written.
const FunctionDecl& written(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return *(pattern ? pattern : &function)->getFirstDecl();
}

struct Uses {
  struct Call {
    const FunctionDecl* callee;
    const clang::Expr* expression;
    bool is_evaluated;
  };
  std::vector<Call> calls;
  std::vector<const clang::CXXThrowExpr*> throws;
  bool has_host_variable = false;
  bool has_lambda = false;
};

class UseFinder : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit UseFinder(clang::Sema& sema) : sema_(sema) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
    TraverseDecl(sema.Context.getTranslationUnitDecl());
  }

  // The key is null for what lies outside of functions, as default arguments do.
  llvm::MapVector<const FunctionDecl*, Uses> uses;
  llvm::SetVector<const FunctionDecl*> declarations;
  // Those where clang would choose between overloads by another side than the caller's.
  llvm::DenseSet<const FunctionDecl*> used_without_caller;

  bool TraverseDecl(clang::Decl* declaration) override {
    if (!llvm::isa_and_nonnull<FunctionDecl, clang::FieldDecl, clang::ParmVarDecl>(declaration)) {
      return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    }
    const auto* function = llvm::dyn_cast<FunctionDecl>(declaration);
    if (function) declarations.insert(function);
    const llvm::SaveAndRestore caller(caller_, function ? function->getFirstDecl() : nullptr);
    const llvm::SaveAndRestore evaluated(is_evaluated_, true);
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool TraverseStmt(clang::Stmt* statement) override {
    const bool evaluates =
        !llvm::isa_and_nonnull<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::RequiresExpr>(statement);
    const llvm::SaveAndRestore evaluated(is_evaluated_, is_evaluated_ && evaluates);
    return clang::DynamicRecursiveASTVisitor::TraverseStmt(statement);
  }

  bool TraverseTypeLoc(clang::TypeLoc type, bool qualifier) override {
    const llvm::SaveAndRestore evaluated(is_evaluated_, false);
    return clang::DynamicRecursiveASTVisitor::TraverseTypeLoc(type, qualifier);
  }

  bool VisitCallExpr(clang::CallExpr* call) override {
    callees_.insert(call->getCallee()->IgnoreParenImpCasts());
    return note_call(call->getDirectCallee(), *call);
  }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr* construction) override {
    const clang::CXXConstructorDecl* constructor = construction->getConstructor();
    return constructor->isTrivial() || note_call(constructor, *construction);
  }
  bool VisitCXXThrowExpr(clang::CXXThrowExpr* expression) override {
    uses[caller_].throws.push_back(expression);
    return true;
  }
  bool VisitLambdaExpr(clang::LambdaExpr* /*lambda*/) override { return uses[caller_].has_lambda = true; }

  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override {
    if (name->isNonOdrUse()) return true;
    const auto* function = llvm::dyn_cast<FunctionDecl>(name->getDecl());
    if (function && !callees_.contains(name)) used_without_caller.insert(&written(*function));
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
    if (variable && variable->isFileVarDecl() && sema_.CUDA().IdentifyTarget(variable) == clang::SemaCUDA::CVT_Host) {
      uses[caller_].has_host_variable = true;
    }
    return true;
  }

 private:
  bool note_call(const FunctionDecl* callee, const clang::Expr& expression) {
    if (!callee) return true;
    if (!caller_ && is_evaluated_) used_without_caller.insert(&written(*callee));
    uses[caller_].calls.push_back({callee->getFirstDecl(), &expression, is_evaluated_});
    return true;
  }

  clang::Sema& sema_;
  const FunctionDecl* caller_ = nullptr;
  bool is_evaluated_ = true;
  llvm::DenseSet<const clang::Expr*> callees_;
};

class SpaceRepair {
 public:
  SpaceRepair(const dialect::Parse& parse, Editor& editor)
      : sema_(parse.sema), editor_(editor), found_(parse.sema), device_(parse.sema.LangOpts.CUDAIsDevice) {}

  void run() {
    for (const FunctionDecl* function : found_.declarations) {
      if (is_editable(*function) && !function->isTemplateInstantiation()) spell_out_spaces(*function);
    }
    // No function of one side can even name one of the other.
    for (const auto& [caller, uses] : found_.uses) {
      const Spaces spaces = caller ? sides(*caller) : Spaces();
      if (spaces.on_host() && spaces.on_device()) continue;
      for (const Uses::Call& call : uses.calls) {
        if (!has_side(*call.callee, spaces.on_device())) add_side(*call.callee, spaces.on_device());
      }
    }
    const Functions emitted = reached_from(roots(/*optional_ones=*/false).getArrayRef());
    for (const FunctionDecl* function : emitted) stop_at_wrong_side(*function);
    for (const FunctionDecl* function : roots(/*optional_ones=*/true)) {
      const auto needs_host = [&](const FunctionDecl* part) { return !emitted.contains(part) && is_host_code(*part); };
      if (!emitted.contains(function) && llvm::any_of(reached_from(function), needs_host)) make_discardable(*function);
    }
  }

 private:
  using Functions = llvm::SetVector<const FunctionDecl*>;

  static bool is_editable(const FunctionDecl& function) {
    const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(function.getDeclContext());
    return !function.isImplicit() && !(owner && owner->isLambda()) && !dialect::is_in_prelude(function);
  }

  // clang finds the spaces of a special member by itself, and takes a built-in function on either side.
  static Spaces sides(const FunctionDecl& function) {
    const bool is_free = function.isImplicit() || function.isDefaulted();
    return is_free ? Spaces{.host = true, .device = true} : declared_spaces(*function.getMostRecentDecl());
  }
  static bool has_side(const FunctionDecl& function, bool device) {
    return sides(function).global || (device ? sides(function).device : sides(function).on_host());
  }

  void spell_out_spaces(const FunctionDecl& function) {
    const std::optional<Position> first = editor_.start(function.getInnerLocStart());
    // The plugin gives an attribute of its own the place of the function's name, and a copied one keeps its place.
    const auto is_unwritten = [&](const clang::Attr* attribute) {
      return llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDAGlobalAttr>(attribute) &&
             !attribute->isImplicit() &&
             (attribute->getLocation() == function.getLocation() ||
              editor_.end(attribute->getLocation()) < editor_.statement_start(*first));
    };
    const Spaces spaces = declared_spaces(function);
    if (first && spaces.on_device() && llvm::any_of(function.attrs(), is_unwritten)) {
      editor_.insert_before(first, space_attributes(spaces));
    }
  }

  // Whether it could be done.
  bool add_side(const FunctionDecl& callee, bool device) {
    const FunctionDecl& function = written(callee);
    if (!is_editable(function) || found_.used_without_caller.contains(&function)) return false;
    if (function.isConstexpr()) {
      for (const FunctionDecl* declaration : function.redecls()) {
        editor_.insert_before(editor_.start(declaration->getInnerLocStart()), space_attributes({true, true}));
      }
      return true;
    }
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    const std::optional<std::string> text =
        editor_.declaration(function, space_attributes({.device = device}) + "__attribute__((always_inline)) inline");
    const std::optional<Editor::Extent> extent = editor_.extent(function);
    if (!text || !extent || (method && method->isVirtual()) || function.isLocalExternDecl() ||
        function.isFunctionTemplateSpecialization() || function.getDeclaredReturnType()->getContainedAutoType()) {
      return false;
    }
    editor_.insert_after(extent->last, *text + "{ __builtin_trap(); }");
    return true;
  }

  // The functions that clang emits whether or not they are used. On the device, those of both sides are optional.
  Functions roots(bool optional_ones) const {
    Functions roots;
    for (const FunctionDecl* function : found_.declarations) {
      const Spaces spaces = sides(*function);
      if (!function->doesThisDeclarationHaveABody() || function->isDependentContext()) continue;
      const bool is_kept = !clang::isDiscardableGVALinkage(sema_.Context.GetGVALinkageForFunction(function));
      const bool is_root = device_ ? spaces.global || (spaces.device && is_kept) : spaces.on_host() && is_kept;
      if (is_root && optional_ones == (device_ && spaces.host)) roots.insert(function->getFirstDecl());
    }
    return roots;
  }

  Functions reached_from(llvm::ArrayRef<const FunctionDecl*> roots) const {
    Functions reached(roots.begin(), roots.end());
    for (size_t i = 0; i < reached.size(); ++i) {
      for (const Uses::Call& call : uses_of(*reached[i]).calls) {
        if (call.is_evaluated && !sides(*call.callee).global && has_side(*call.callee, device_)) {
          reached.insert(call.callee);
        }
      }
    }
    return reached;
  }

  const Uses& uses_of(const FunctionDecl& function) const {
    static const Uses none;
    const auto* found = found_.uses.find(&function);
    return found == found_.uses.end() ? none : found->second;
  }

  bool is_wrong(const Uses::Call& call) const { return call.is_evaluated && !has_side(*call.callee, device_); }

  bool is_host_code(const FunctionDecl& function) const {
    const Uses& uses = uses_of(function);
    const auto needs_host = [&](const Uses::Call& call) { return is_wrong(call) || sides(*call.callee).global; };
    return uses.has_host_variable || !uses.throws.empty() || llvm::any_of(uses.calls, needs_host);
  }

  // A call in a template may be right in another instance, so only its callee can be changed.
  void stop_at_wrong_side(const FunctionDecl& function) {
    if (!sides(function).on_host() || !sides(function).on_device()) return;
    for (const Uses::Call& call : uses_of(function).calls) {
      if (!is_wrong(call) || add_side(*call.callee, device_) || function.isTemplateInstantiation()) continue;
      if (!llvm::isa<clang::CallExpr>(call.expression)) continue;
      editor_.add({editor_.start(call.expression->getBeginLoc()), editor_.end(call.expression->getEndLoc()),
                   "::__cuferry_dialect::__absent<decltype(", ")>()"});
    }
    if (!device_) return;
    for (const clang::CXXThrowExpr* expression : uses_of(function).throws) {
      editor_.replace(editor_.start(expression->getBeginLoc()), editor_.end(expression->getEndLoc()),
                      "::__cuferry_dialect::__thrown()");
    }
  }

  // `inline` does nothing for an explicit instantiation. Internal linkage would rename the kernels that take a lambda.
  void make_discardable(const FunctionDecl& function) {
    const bool is_instance = function.isTemplateInstantiation();
    if (is_instance && uses_of(function).has_lambda) return;
    for (const FunctionDecl* declaration : written(function).redecls()) {
      if (!is_instance && !declaration->doesThisDeclarationHaveABody()) continue;
      editor_.insert_before(editor_.start(declaration->getInnerLocStart()),
                            is_instance ? "__attribute__((internal_linkage))" : "inline");
    }
  }

  clang::Sema& sema_;
  Editor& editor_;
  UseFinder found_;
  const bool device_;
};

}  // namespace

std::string space_attributes(Spaces spaces) {
  if (spaces.global) return "__attribute__((global))";
  return std::string(spaces.on_host() ? "__attribute__((host))" : "") +
         (spaces.device ? "__attribute__((device))" : "");
}

void repair_spaces(const dialect::Parse& parse, Editor& editor) { SpaceRepair(parse, editor).run(); }

}  // namespace cuferry::overlay
