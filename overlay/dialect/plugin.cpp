// The plugin `cuferry_edits`, which runs beside the dialect's. It writes the files as a stock clang must get them for
// this pass, into the file that its first argument names: each path and each text ends with a null character. If it
// cannot, it leaves no such file. With the argument `mark-closures`, the types of extended lambdas get their traits.
#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Sema.h>

#include <cstdio>
#include <fstream>

#include "overlay/dialect/editor.hpp"

namespace cuferry::overlay {
namespace {

namespace tok = clang::tok;

// What the dialect's plugin did to the tokens.
void copy_repairs(const dialect::Parse& parse, Editor& editor) {
  for (const dialect::Insertion& insertion : parse.repairs.insertions) {
    if (insertion.close.empty()) {
      // This keyword means the same in every use of a macro.
      const bool is_keyword = insertion.open == "template";
      editor.insert_after(insertion.open_after, insertion.open,
                          is_keyword ? Change::Kind::harmless : Change::Kind::exact);
      continue;
    }
    const bool opens_scope = insertion.close.starts_with("}");
    editor.add({insertion.open_after + 1, insertion.close_after, insertion.open, insertion.close,
                opens_scope ? Change::Kind::vital : Change::Kind::exact});
  }
  for (const Position at : parse.repairs.dropped_tokens) {
    editor.replace(at, at, "", tok::isAnnotation(editor.kind(at)) ? Change::Kind::harmless : Change::Kind::vital);
  }
}

// The rewrite has dropped those that it can see in the text.
void drop_hints_without_loops(const dialect::Parse& parse, Editor& editor) {
  for (Position at = 0; at < parse.tokens.seen().size(); ++at) {
    if (editor.kind(at) != tok::annot_pragma_loop_hint || parse.tokens.seen()[at].location.isFileID()) continue;
    if (!llvm::is_contained({tok::kw_for, tok::kw_while, tok::kw_do, tok::l_square}, editor.kind(at + 1))) {
      editor.replace(at, at, "");
    }
  }
}

// A template calls the function whose name is at `callee`, which is declared only later.
void declare_earlier(const dialect::Parse& parse, Editor& editor, const clang::FunctionDecl& instance,
                     clang::SourceLocation callee) {
  const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(parse.declarations.named_at(callee));
  const clang::Decl* outermost = instance.getTemplateInstantiationPattern();
  if (!function || !outermost) return;
  while (!outermost->getLexicalDeclContext()->getRedeclContext()->isFileContext()) {
    outermost = llvm::cast<clang::Decl>(outermost->getLexicalDeclContext());
  }
  const std::optional<Position> name = editor.end(outermost->getLocation());
  if (!name || !outermost->getLexicalDeclContext()->Equals(function->getDeclContext())) return;
  // Beside an earlier overload, the new declaration could win a call that lies between.
  const auto is_earlier = [&](const clang::NamedDecl* other) { return editor.end(other->getLocation()) < name; };
  if (llvm::any_of(function->getDeclContext()->lookup(function->getDeclName()), is_earlier)) return;
  const std::string spaces = space_attributes(dialect::declared_spaces(*function));
  if (const std::optional<std::string> text = editor.declaration(*function, spaces)) {
    editor.insert_before(editor.statement_start(*name), *text + ";");
  }
}

// Writes down how clang recovered from an error.
void copy_recoveries(const dialect::Parse& parse, Editor& editor) {
  for (const dialect::RecordedDiagnostic& entry : parse.diagnostics) {
    const unsigned error = entry.diagnostic.getID();
    const std::optional<Position> name = editor.start(entry.diagnostic.getLocation());
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(entry.function);
    if (method &&
        (error == clang::diag::err_found_in_dependent_base || error == clang::diag::err_found_later_in_class)) {
      editor.insert_before(name, method->isInstance() ? "this->" : method->getParent()->getNameAsString() + "::");
    } else if (error == clang::diag::err_member_extra_qualification) {
      for (const clang::FixItHint& hint : entry.diagnostic.getFixIts()) {
        editor.replace(editor.start(hint.RemoveRange.getBegin()), editor.end(hint.RemoveRange.getEnd()), "");
      }
    } else if (error == clang::diag::err_not_found_by_two_phase_lookup && entry.function && !entry.notes.empty()) {
      declare_earlier(parse, editor, *entry.function, entry.notes.back().getLocation());
    }
  }
}

void write_edits(const dialect::Parse& parse, const std::vector<std::string>& arguments) {
  std::remove(arguments.front().c_str());
  if (parse.sema.Diags.hasUncompilableErrorOccurred()) return;
  Editor editor(parse);
  copy_repairs(parse, editor);
  drop_hints_without_loops(parse, editor);
  copy_recoveries(parse, editor);
  repair_spaces(parse, editor);
  repair_statements(parse, editor, llvm::is_contained(arguments, "mark-closures"));
  const auto files = editor.files();
  if (!files) return;
  std::ofstream file(arguments.front(), std::ios::binary);
  for (const auto& [name, text] : *files) file << name << '\0' << text << '\0';
}

class EditsPlugin : public clang::PluginASTAction {
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& arguments) override {
    if (arguments.empty()) return false;
    dialect::parse_observer = [arguments](const dialect::Parse& parse) { write_edits(parse, arguments); };
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::ASTConsumer>();
  }
};

const clang::FrontendPluginRegistry::Add<EditsPlugin> registration("cuferry_edits", "write the repairs as text");

}  // namespace
}  // namespace cuferry::overlay
