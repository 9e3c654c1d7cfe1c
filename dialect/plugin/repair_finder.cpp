// One repair for each kind of error that clang gives and nvcc does not. Inserted text calls <cuferry/repairs.h>.
#include "dialect/plugin/repair_finder.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

#include "dialect/plugin/spaces.hpp"

namespace cuferry::dialect {
namespace {

namespace diag = clang::diag;
namespace tok = clang::tok;

// Errors that no order of parsing and no execution space could have caused.
bool is_beyond_repair(const clang::StoredDiagnostic& error) {
  const unsigned id = error.getID();
  return id < diag::DIAG_START_SEMA || id == diag::err_undeclared_var_use ||
         id == diag::err_undeclared_var_use_suggest || id == diag::err_unknown_typename ||
         id == diag::err_unknown_typename_suggest || id == diag::err_typename_missing ||
         id == diag::err_diagnose_if_succeeded;
}

class RepairFinder {
 public:
  RepairFinder(Repairs& repairs, clang::Sema& sema, TokenFilter& tokens, const Declarations& declarations)
      : repairs_(repairs), sema_(sema), tokens_(tokens), seen_(tokens.seen()), declarations_(declarations) {}

  // Whether the error is of a known kind.
  bool repair(const RecordedDiagnostic& entry) {
    const clang::StoredDiagnostic& error = entry.diagnostic;
    const std::optional<Position> position = tokens_.position_of(error.getLocation());
    if (position && seen_[*position].kind == tok::annot_pragma_loop_hint) {
      repairs_.dropped_tokens.insert(*position);
      return true;
    }
    switch (error.getID()) {
      case diag::err_bad_reinterpret_cast_small_int:
        if (position && is_device_code(entry) && !error.getRanges().empty()) {
          narrow_pointer(*position, error.getRanges().back());
        }
        return true;
      case diag::err_reference_to_local_in_enclosing_context:
        return position && entry.in_instantiation && capture_for_assembly(*position);
      case diag::err_member_decl_does_not_match:
        if (position) define_in_namespace(*position);
        return true;
      case diag::err_param_default_argument_references_param:
        if (position) qualify_hidden_name(*position);
        return true;
      case diag::err_typecheck_pointer_arith_void_type:
        for (const clang::CharSourceRange& operand : error.getRanges()) wrap(operand, "__bytes");
        return true;
      case diag::err_variable_object_no_init:
        if (position) assign_variable_array(*position);
        return true;
      case diag::err_explicit_instantiation_not_known:
      case diag::err_explicit_instantiation_member_function_not_instantiated:
        if (position) annotate_instantiation(entry, *position);
        return true;
      case diag::err_ovl_ambiguous_oper_binary:
        if (!position || !assigns_empty_braces(*position) || error.getRanges().empty()) return false;
        wrap(error.getRanges()[0], "__own_type");
        return true;
      case diag::err_template_kw_missing:
      case diag::err_ovl_unresolvable:
      case diag::err_bound_member_function:
        return add_template_keyword(error);
      case diag::err_switch_into_protected_scope:
      case diag::err_goto_into_protected_scope:
        accept_if(llvm::all_of(entry.notes, [&](const auto& note) { return may_bypass(note); }), position, error);
        return true;
      case diag::err_cuda_nonstatic_constdev:
        accept_if(position && declares_shared_variable(*position), position, error);
        return true;
      default:
        return show_hidden_candidates(entry);
    }
  }

  // nvcc checks little of a template's body until it is instantiated.
  void parse_late(const RecordedDiagnostic& entry) {
    if (entry.in_instantiation || !entry.function || !entry.function->isDependentContext()) return;
    const clang::FunctionDecl* function = entry.function;
    while (const auto* outer = function->getParentFunctionOrMethod()) function = llvm::cast<clang::FunctionDecl>(outer);
    const std::optional<Position> name = tokens_.position_of(function->getLocation());
    const std::optional<Position> end = tokens_.position_of(
        function->getFunctionTypeLoc() ? function->getFunctionTypeLoc().getRParenLoc() : function->getLocation());
    if (name && end) repairs_.late_templates.insert({*name, *end});
  }

 private:
  static bool is_device_code(const RecordedDiagnostic& entry) {
    // A lambda in a host function may be device code too.
    const auto is_closure = [](const clang::Decl* local) {
      const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(local);
      return record && record->isLambda();
    };
    return entry.function &&
           (declared_spaces(*entry.function).on_device() || llvm::any_of(entry.function->decls(), is_closure));
  }

  // A place in a template can have an error for each instantiation, and every one must be harmless.
  void accept_if(bool harmless, std::optional<Position> position, const clang::StoredDiagnostic& error) {
    if (!position) return;
    const std::pair place(*position, error.getID());
    if (!harmless) refused_.insert(place);
    if (refused_.contains(place)) {
      repairs_.accepted_errors.erase(place);
    } else {
      repairs_.accepted_errors.insert(place);
    }
  }

  bool may_bypass(const clang::StoredDiagnostic& note) const {
    if (note.getID() == diag::note_protected_by_variable_init ||
        note.getID() == diag::note_protected_by_variable_non_pod) {
      const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(declarations_.named_at(note.getLocation()));
      return variable && !variable->getType().isDestructedType();
    }
    return !note.getMessage().starts_with("jump ");
  }

  bool declares_shared_variable(Position from) const {
    for (Position at = from; at < seen_.size() && seen_[at].kind != tok::semi; ++at) {
      if (const clang::Decl* variable = declarations_.named_at(seen_[at].location)) {
        return llvm::isa<clang::VarDecl>(variable) && llvm::cast<clang::VarDecl>(variable)->hasGlobalStorage();
      }
    }
    return false;
  }

  void wrap(const clang::CharSourceRange& operand, const std::string& function) {
    const std::optional<Position> before = tokens_.position_before(operand.getBegin());
    const std::optional<Position> last = tokens_.position_of(operand.getEnd());
    if (before && last) repairs_.insertions.insert({*before, "::__cuferry_dialect::" + function + "(", *last, ")"});
  }

  bool assigns_empty_braces(Position at) const {
    return at + 2 < seen_.size() && seen_[at].kind == tok::equal && seen_[at + 1].kind == tok::l_brace &&
           seen_[at + 2].kind == tok::r_brace;
  }

  Position after_brackets(Position open) const {
    Position at = open;
    for (int depth = 0; at < seen_.size() && (at == open || depth > 0); ++at) depth += nesting_change(seen_[at].kind);
    return at;
  }

  bool is_all_zero(Position open) const {
    if (seen_[open].kind != tok::l_brace) return false;
    const Position end = after_brackets(open);
    for (Position at = open; at < end; ++at) {
      if (seen_[at].kind == tok::l_brace || seen_[at].kind == tok::r_brace) continue;
      const llvm::StringRef number = spelling(at);
      if (seen_[at].kind != tok::numeric_constant || !number.ltrim("0.fFuUlL").empty()) return false;
    }
    return true;
  }

  llvm::StringRef spelling(Position at) const {
    const clang::SourceLocation location = sema_.SourceMgr.getSpellingLoc(seen_[at].location);
    return clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(location), sema_.SourceMgr,
                                       sema_.LangOpts);
  }

  std::string text_of(Position from, Position to) const {
    std::string text;
    for (Position at = from; at < to; ++at) text += spelling(at).str() + " ";
    return text;
  }

  // `(int)p`, `int(p)` and `reinterpret_cast<int>(p)` get `narrowed<int>(p)` for their operand.
  void narrow_pointer(Position cast, const clang::CharSourceRange& operand) {
    const std::optional<Position> before = tokens_.position_before(operand.getBegin());
    if (!before) return;
    const std::string type = seen_[cast].kind == tok::kw_reinterpret_cast ? text_of(cast + 1, *before)
                             : seen_[cast].kind == tok::l_paren           ? "< " + text_of(cast + 1, *before) + ">"
                                                                          : "< " + text_of(cast, *before) + ">";
    wrap(operand, "__narrowed" + type);
  }

  // `T lib::f(T) {...}`, which matches no declaration, becomes `namespace lib { T f(T) {...} }`.
  void define_in_namespace(Position name) {
    const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declarations_.named_at(seen_[name].location));
    if (!function || !function->getDeclContext()->isNamespace() || !declared_spaces(*function).on_device()) return;
    // Like nvcc, this takes only a new overload of a name that the namespace has.
    const auto is_earlier = [&](const clang::NamedDecl* other) { return !other->isInvalidDecl(); };
    const std::optional<Position> qualifier = tokens_.position_of(function->getQualifierLoc().getBeginLoc());
    if (!qualifier || llvm::none_of(function->getDeclContext()->lookup(function->getDeclName()), is_earlier)) return;
    Position before = *qualifier;
    while (before > 0 && !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, seen_[before].kind)) --before;
    Position body = name;
    while (body < seen_.size() && seen_[body].kind != tok::l_brace) body = after_brackets(body);
    Insertion around{.open_after = before, .close_after = after_brackets(body) - 1};
    for (const clang::DeclContext* scope = function->getDeclContext()->getRedeclContext();
         !scope->Encloses(function->getLexicalDeclContext()); scope = scope->getParent()->getRedeclContext()) {
      around.open.insert(0, "namespace " + llvm::cast<clang::NamespaceDecl>(scope)->getNameAsString() + " { ");
      around.close += "}";
    }
    repairs_.insertions.insert(around);
    for (Position at = *qualifier; at < name; ++at) repairs_.dropped_tokens.insert(at);
  }

  // A generic lambda misses the captures that only an asm statement needs, so another statement names the variable.
  bool capture_for_assembly(Position name) {
    Position keyword = name;
    while (keyword > 0 && seen_[keyword].kind != tok::kw_asm && seen_[keyword].kind != tok::semi) --keyword;
    Position end = name;
    while (end < seen_.size() && seen_[end].kind != tok::semi) ++end;
    if (seen_[keyword].kind != tok::kw_asm) return false;
    repairs_.insertions.insert({keyword - 1, "{ (void)&" + spelling(name).str() + ";", end, "}"});
    return true;
  }

  // In `f(int size = size)`, nvcc takes the second name for what the parameter hides.
  void qualify_hidden_name(Position name) {
    const clang::Decl* function = nullptr;
    for (Position at = name; at > 0 && !llvm::isa_and_nonnull<clang::FunctionDecl>(function); --at) {
      function = declarations_.named_at(seen_[at].location);
    }
    if (!function) return;
    for (const clang::DeclContext* scope = function->getDeclContext(); scope; scope = scope->getParent()) {
      clang::LookupResult hidden(sema_, &sema_.Context.Idents.get(spelling(name)), {}, clang::Sema::LookupOrdinaryName);
      hidden.suppressDiagnostics();
      if (!scope->isLookupContext() || !sema_.LookupQualifiedName(hidden, const_cast<clang::DeclContext*>(scope)))
        continue;
      const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
      if (named && !named->getDeclName()) continue;
      repairs_.insertions.insert({name - 1, (named ? named->getNameAsString() : "") + "::"});
      return;
    }
  }

  // `T a[n] = {...}` becomes `T a[n], *unused = assigner(a, sizeof a) = {...}`.
  void assign_variable_array(Position in_declarator) {
    const auto is_array = [&](Position at) {
      const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(declarations_.named_at(seen_[at].location));
      return variable && variable->getType()->isVariableArrayType();
    };
    Position name = in_declarator;
    while (name > 0 && !is_array(name)) --name;
    Position end = name + 1;
    while (end < seen_.size() && seen_[end].kind == tok::l_square) end = after_brackets(end);
    if (name == 0 || end + 1 >= seen_.size()) return;
    const bool has_equal = seen_[end].kind == tok::equal;
    const std::string array = spelling(name).str();
    const char* assigner = is_all_zero(has_equal ? end + 1 : end) ? "__zeros(" : "__elements(";
    repairs_.insertions.insert({end - 1, ", *__cuferry_" + array + " __attribute__((unused)) = ::__cuferry_dialect::" +
                                             assigner + array + ", sizeof " + array + (has_equal ? ")" : ") =")});
  }

  // `X<T>::f<N>(a)`, which clang reads as two comparisons. The error may have only its start.
  bool add_template_keyword(const clang::StoredDiagnostic& error) {
    const bool has_range = !error.getRanges().empty();
    const std::optional<Position> from =
        tokens_.position_of(has_range ? error.getRanges()[0].getEnd() : clang::SourceLocation(error.getLocation()));
    for (Position name = from.value_or(0); name > 0 && name + 1 < seen_.size() && seen_[name].kind != tok::semi;
         ++name) {
      const tok::TokenKind before = seen_[name - 1].kind;
      const bool qualified = before == tok::coloncolon || before == tok::period || before == tok::arrow;
      if (qualified && seen_[name].kind == tok::identifier && seen_[name + 1].kind == tok::less) {
        repairs_.insertions.insert({name - 1, "template"});
        return true;
      }
      if (has_range) break;
    }
    return false;
  }

  // An explicit instantiation takes the spaces of its template.
  void annotate_instantiation(const RecordedDiagnostic& entry, Position name) {
    Position keyword = name;
    while (keyword > 0 && seen_[keyword].kind != tok::kw_template) --keyword;
    for (const clang::StoredDiagnostic& note : entry.notes) {
      const clang::Decl* candidate = declarations_.named_at(note.getLocation());
      if (note.getID() != diag::note_cuda_ovl_candidate_target_mismatch || !candidate) continue;
      const Spaces spaces = declared_spaces(*candidate);
      std::string attributes;
      if (spaces.global) attributes += "__attribute__((global))";
      if (spaces.host) attributes += "__attribute__((host))";
      if (spaces.device) attributes += "__attribute__((device))";
      repairs_.insertions.insert({keyword, attributes});
      return;
    }
  }

  bool show_hidden_candidates(const RecordedDiagnostic& entry) {
    bool found = false;
    for (const clang::StoredDiagnostic& note : entry.notes) {
      if (note.getID() != diag::note_ovl_candidate_bad_target) continue;
      found = true;
      const clang::Decl* candidate = declarations_.named_at(note.getLocation());
      if (!candidate) continue;
      for (const clang::Decl* declaration : candidate->redecls()) {
        const std::optional<Position> name = tokens_.position_of(declaration->getLocation());
        if (name) repairs_.visible_on_both_sides.insert(*name);
      }
    }
    return found;
  }

  Repairs& repairs_;
  clang::Sema& sema_;
  TokenFilter& tokens_;
  const std::vector<TokenFilter::Seen>& seen_;
  const Declarations& declarations_;
  std::set<std::pair<Position, unsigned>> refused_;
};

}  // namespace

Repairs find_repairs(const Repairs& repairs, llvm::ArrayRef<RecordedDiagnostic> diagnostics, clang::Sema& sema,
                     TokenFilter& tokens, const Declarations& declarations) {
  if (sema.Diags.hasFatalErrorOccurred()) return repairs;
  Repairs found = repairs;
  RepairFinder finder(found, sema, tokens, declarations);
  std::vector<const RecordedDiagnostic*> unexplained;
  for (const RecordedDiagnostic& entry : diagnostics) {
    if (entry.is_hard_error && !finder.repair(entry) && !is_beyond_repair(entry.diagnostic)) {
      unexplained.push_back(&entry);
    }
  }
  // The broader remedy waits until the other errors are gone, since these may only follow from them.
  if (found != repairs) return found;
  for (const RecordedDiagnostic* entry : unexplained) finder.parse_late(*entry);
  return found;
}

}  // namespace cuferry::dialect
