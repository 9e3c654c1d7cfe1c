// Rewrites the variables and statements that the dialect's plugin accepts by changing clang's rules.
//
//   extern __shared__ T a;           extern __shared__ T a[];  and each use is a[0]
//   __shared__ Constructed a[4];     a's bytes in a plain class, and each use is a.__get()
//   case 0: int i = 1; case 1:       case 0: int i; i = 1; case 1:
//   p->x, before p's class is whole  __later<a local class>(p)->x, which waits for the template's instantiation
//   [] __device__ {}                 __mark<its traits>([] __device__ {}), if the program asks for such traits
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/Support/FormatVariadic.h>

#include "dialect/plugin/lambdas.hpp"
#include "dialect/plugin/spaces.hpp"
#include "dialect/plugin/traversal.hpp"
#include "overlay/dialect/editor.hpp"

namespace cuferry::overlay {
namespace {

using clang::VarDecl;
constexpr Change::Kind vital = Change::Kind::vital;

// The plugin marks a __shared__ object that may have a constructor as managed.
bool is_shared(const VarDecl& variable) {
  return variable.hasAttr<clang::CUDASharedAttr>() || variable.hasAttr<clang::HIPManagedAttr>();
}

class StatementRepair : public clang::DynamicRecursiveASTVisitor {
 public:
  StatementRepair(const dialect::Parse& parse, Editor& editor, bool marks_closures)
      : parse_(parse), editor_(editor), marks_closures_(marks_closures) {
    ShouldVisitTemplateInstantiations = true;
  }

  void run() {
    for (clang::Decl* declaration : parse_.sema.Context.getTranslationUnitDecl()->decls()) {
      if (!dialect::is_in_prelude(*declaration)) TraverseDecl(declaration);
    }
    for (const auto& [range, traits] : closures_) {
      editor_.add({editor_.start(range.first), editor_.end(range.second),
                   llvm::formatv("::__cuferry_dialect::__mark<{0}>(", traits), ")", vital});
    }
    for (const clang::DeclRefExpr* name : shared_names_) {
      const auto suffix = suffixes_.find(name->getDecl()->getLocation());
      if (suffix != suffixes_.end()) editor_.insert_after(editor_.end(name->getLocation()), suffix->second, vital);
    }
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override {
    const auto* variable = llvm::dyn_cast<VarDecl>(name->getDecl());
    if (variable && is_shared(*variable)) shared_names_.push_back(name);
    return true;
  }

  bool VisitLambdaExpr(clang::LambdaExpr* lambda) override {
    const unsigned traits = marks_closures_ ? dialect::closure_traits(*lambda->getLambdaClass()) : 0;
    if (traits) closures_[{lambda->getBeginLoc(), lambda->getEndLoc()}] |= traits;
    return true;
  }

  bool VisitVarDecl(VarDecl* variable) override {
    const std::optional<Position> name = editor_.end(variable->getLocation());
    if (name && is_shared(*variable)) repair_shared(*variable, *name);
    return true;
  }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    const std::optional<Position> name = editor_.end(function->getLocation());
    if (!name || function->isTemplateInstantiation() || !function->isThisDeclarationADefinition()) return true;
    const std::optional<Editor::Extent> extent = editor_.extent(*function);
    if (!extent) return true;
    const auto late = parse_.repairs.late_templates.lower_bound({*name, 0});
    if (late != parse_.repairs.late_templates.end() && late->name == *name) postpone_checks(*function, *extent);
    if (has_accepted(*name, extent->last, clang::diag::err_switch_into_protected_scope) ||
        has_accepted(*name, extent->last, clang::diag::err_goto_into_protected_scope)) {
      dialect::for_each_statement(function->getBody(), [&](clang::Stmt& statement) {
        if (auto* block = llvm::dyn_cast<clang::CompoundStmt>(&statement)) allow_jumps(*block);
      });
    }
    return true;
  }

 private:
  bool has_accepted(Position first, Position last, unsigned error) const {
    return llvm::any_of(parse_.repairs.accepted_errors, [&](const auto& accepted) {
      return accepted.second == error && first <= accepted.first && accepted.first <= last;
    });
  }

  void repair_shared(const VarDecl& variable, Position name) {
    const Position first = editor_.statement_start(name);
    if (has_accepted(first, name, clang::diag::err_cuda_nonstatic_constdev)) {
      editor_.insert_before(editor_.start(variable.getTypeSpecStartLoc()), "static");
    }
    const clang::QualType type = variable.getType();
    const bool is_extern = variable.hasExternalStorage();
    // With separate compilation, it names a variable of another file.
    if (is_extern && (type->isIncompleteArrayType() || parse_.sema.LangOpts.GPURelocatableDeviceCode)) return;
    if (is_extern && type->isArrayType()) {
      const Position keyword = editor_.find(first, clang::tok::kw_extern);
      if (keyword < name && is_declared_once_for_each_kernel(variable)) editor_.replace(keyword, keyword, "");
    } else if (is_extern && !type->isDependentType()) {
      editor_.insert_after(name, "[]", vital);
      suffixes_[variable.getLocation()] = "[0]";
    } else if (!is_extern && has_code_to_run(variable)) {
      const std::string pointer = "__cuferry_type_of_" + variable.getNameAsString();
      editor_.replace(name, name, "(*" + pointer + ")", vital);
      editor_.insert_after(editor_.find(name, clang::tok::semi),
                           llvm::formatv("static __attribute__((shared)) ::__cuferry_dialect::__storage<"
                                         "decltype(*{0}), __alignof__({0})> {1};",
                                         pointer, variable.getName()),
                           vital);
      suffixes_[variable.getLocation()] = ".__get()";
    }
  }

  // Otherwise its declarations would become several arrays.
  static bool is_declared_once_for_each_kernel(const VarDecl& variable) {
    size_t count = 0;
    bool only_in_kernels = true;
    for (const VarDecl* declaration : variable.redecls()) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration->getLexicalDeclContext());
      only_in_kernels &= function && dialect::declared_spaces(*function).global;
      ++count;
    }
    return only_in_kernels || (count == 1 && !variable.getLexicalDeclContext()->isDependentContext());
  }

  bool has_code_to_run(const VarDecl& variable) const {
    const clang::CXXRecordDecl* record = variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || variable.isTemplated() || !variable.hasInit()) return false;
    const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(variable.getInit()->IgnoreImplicit());
    clang::SemaCUDA& cuda = parse_.sema.CUDA();
    return (construction && !cuda.isEmptyConstructor(variable.getLocation(), construction->getConstructor())) ||
           !cuda.isEmptyDestructor(variable.getLocation(), record->getDestructor());
  }

  void allow_jumps(clang::CompoundStmt& block) {
    const llvm::ArrayRef<clang::Stmt*> statements(block.body_begin(), block.body_end());
    for (size_t i = 0; i < statements.size(); ++i) {
      const auto* declaration = llvm::dyn_cast<clang::DeclStmt>(without_labels(statements[i]));
      const llvm::ArrayRef<clang::Stmt*> later = statements.drop_front(i + 1).drop_until(has_label);
      if (!declaration || later.empty() || split_initializers(*declaration)) continue;
      if (can_end_scope(statements.drop_front(i).drop_back(later.size()), later)) {
        const std::optional<Position> label = editor_.start(later.front()->getBeginLoc());
        if (label) editor_.add({editor_.start(declaration->getBeginLoc()), *label - 1, "{", "}"});
      }
    }
  }

  static bool has_label(const clang::Stmt* statement) { return without_labels(statement) != statement; }
  static const clang::Stmt* without_labels(const clang::Stmt* statement) {
    if (const auto* label = llvm::dyn_cast<clang::SwitchCase>(statement)) return without_labels(label->getSubStmt());
    if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(statement)) return without_labels(label->getSubStmt());
    return statement;
  }

  // Whether the variables can be assigned instead, which is then done.
  bool split_initializers(const clang::DeclStmt& declaration) {
    std::vector<Change> changes;
    const VarDecl* first = nullptr;
    for (const clang::Decl* each : declaration.decls()) {
      const auto* variable = llvm::dyn_cast<VarDecl>(each);
      const std::optional<Position> name = editor_.end(each->getLocation());
      if (!variable || !name || !variable->hasLocalStorage()) return true;
      const clang::QualType type = variable->getType();
      if (type.isConstQualified() || type->isArrayType() || type->isReferenceType() || type->getContainedAutoType() ||
          !(type->isDependentType() || type.isTrivialType(parse_.sema.Context))) {
        return false;
      }
      if (first && (editor_.kind(*name - 1) != clang::tok::comma || type != first->getType())) return false;
      if (first)
        changes.push_back({*name - 1, *name - 1, "; decltype(" + first->getNameAsString() + ")", "", vital, true});
      if (!first) first = variable;
      const bool has_sign = editor_.kind(*name + 1) == clang::tok::equal;
      if (has_sign || editor_.kind(*name + 1) == clang::tok::l_brace ||
          editor_.kind(*name + 1) == clang::tok::l_paren) {
        const char* pattern = has_sign ? "; {0}" : "; {0} = decltype({0})";
        changes.push_back({name, name, "", llvm::formatv(pattern, variable->getName()), vital});
      }
    }
    for (Change& change : changes) editor_.add(std::move(change));
    return true;
  }

  // Nothing may name what `scope` declares afterwards, or keep a pointer to it.
  static bool can_end_scope(llvm::ArrayRef<clang::Stmt*> scope, llvm::ArrayRef<clang::Stmt*> later) {
    llvm::DenseSet<const clang::Decl*> declared;
    for (const clang::Stmt* statement : scope) {
      const auto* declaration = llvm::dyn_cast<clang::DeclStmt>(without_labels(statement));
      if (declaration) declared.insert(declaration->decl_begin(), declaration->decl_end());
    }
    const auto is_declared = [&](const clang::Stmt* statement) {
      const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(statement);
      return name && declared.contains(name->getDecl());
    };
    int uses_after = 0;
    int uses_but_reads = 0;
    for (clang::Stmt* root : later) {
      dialect::for_each_statement(root, [&](const clang::Stmt& statement) { uses_after += is_declared(&statement); });
    }
    for (clang::Stmt* root : scope) {
      dialect::for_each_statement(root, [&](const clang::Stmt& statement) {
        const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&statement);
        const bool reads = cast && cast->getCastKind() == clang::CK_LValueToRValue;
        uses_but_reads += reads ? -is_declared(cast->getSubExpr()->IgnoreParens()) : is_declared(&statement);
      });
    }
    const bool leaves = llvm::isa<clang::BreakStmt, clang::ReturnStmt, clang::ContinueStmt>(scope.back());
    return llvm::all_of(declared, llvm::IsaPred<VarDecl>) && uses_after == 0 && (leaves || uses_but_reads == 0);
  }

  void postpone_checks(clang::FunctionDecl& function, Editor::Extent extent) {
    if (function.isLateTemplateParsed()) {
      editor_.replace(extent.tail, extent.last, "{ ::__cuferry_dialect::__was_not_instantiated(); }");
      return;
    }
    editor_.insert_after(editor_.end(function.getBody()->getBeginLoc()), "struct __cuferry_here;");
    dialect::for_each_statement(function.getBody(), [&](const clang::Stmt& statement) {
      const auto* access = llvm::dyn_cast<clang::MemberExpr>(&statement);
      if (!access || access->isImplicitAccess()) return;
      const clang::Expr& base = *access->getBase()->IgnoreImplicit();
      const clang::QualType type = access->isArrow() ? base.getType()->getPointeeType() : base.getType();
      const clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
      if (!record || !record->hasDefinition() || editor_.end(record->getDefinition()->getLocation()) < extent.last)
        return;
      editor_.add({editor_.start(base.getBeginLoc()), editor_.end(base.getEndLoc()),
                   "::__cuferry_dialect::__later<__cuferry_here>(", ")"});
      if (access->hasExplicitTemplateArgs() && !access->hasTemplateKeyword()) {
        editor_.insert_after(editor_.end(access->getOperatorLoc()), "template");
      }
    });
  }

  const dialect::Parse& parse_;
  Editor& editor_;
  const bool marks_closures_;
  std::map<std::pair<clang::SourceLocation, clang::SourceLocation>, unsigned> closures_;
  // A template's variable and its instances have one location. Its suffix follows each use of its name.
  llvm::DenseMap<clang::SourceLocation, std::string> suffixes_;
  std::vector<const clang::DeclRefExpr*> shared_names_;
};

}  // namespace

void repair_statements(const dialect::Parse& parse, Editor& editor, bool marks_closures) {
  StatementRepair(parse, editor, marks_closures).run();
}

}  // namespace cuferry::overlay
