// A target becomes clang's attribute of that name. Each option of `optimize` becomes an annotation, which the pass
// apply-optimize-options carries out.
#include "dialect/plugin/function_options.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

#include "dialect/ir/passes.hpp"
#include "dialect/plugin/traversal.hpp"

namespace cuferry::dialect {
namespace {

using Names = std::vector<std::string>;

// They change results, and clang has them for a whole file or not at all.
constexpr std::array options_of_files = {"trapv",       "rounding-math", "signaling-nans", "non-call-exceptions",
                                         "short-enums", "short-wchar",   "pack-struct"};

void refuse(clang::DiagnosticsEngine& engine, clang::SourceLocation where, const llvm::Twine& message) {
  // This message of clang's is just its argument.
  engine.Report(where, clang::diag::err_diagnose_if_succeeded) << message.str();
}

// g++ takes "-ffast-math" and "fast-math", and "-O2", "O2" and "2".
Names read_optimize(llvm::StringRef list, clang::DiagnosticsEngine& engine, clang::SourceLocation where) {
  Names options;
  for (llvm::StringRef option : llvm::split(list, ',')) {
    if (!option.consume_front("-f")) option.consume_front("-");
    const bool is_level = option == "s" || (!option.empty() && llvm::isDigit(option.front()));
    if (option == "single-precision-constant") {
      refuse(engine, where, "the option 'single-precision-constant' is not supported; end each constant with 'f'");
    } else if (llvm::is_contained(options_of_files, option.split('=').first)) {
      refuse(engine, where,
             "the option '" + option + "' is not supported for single functions; give the file -Xcompiler -f" + option +
                 ", or move them to a .cpp file");
    }
    options.push_back((is_level ? "O" : "") + option.str());
  }
  return options;
}

Names read_target(llvm::StringRef list, const clang::Preprocessor& preprocessor, clang::SourceLocation where) {
  const clang::TargetInfo& target = preprocessor.getTargetInfo();
  Names features;
  for (const llvm::StringRef feature : llvm::split(list, ',')) {
    llvm::StringRef name = feature;
    // These leave the set of instructions as it is.
    if (name.starts_with("tune=") || name.starts_with("prefer-vector-width=") || name == "fpmath=sse") continue;
    if (name == "abm") {
      features.insert(features.end(), {"lzcnt", "popcnt"});
    } else if (name.consume_front("arch=") ? target.isValidCPUName(name)
                                           : target.isValidFeatureName(name.substr(name.starts_with("no-") ? 3 : 0))) {
      features.push_back(feature.str());
    } else {
      refuse(preprocessor.getDiagnostics(), where,
             "the target '" + feature + "' is not supported; leave it out, or move these functions to a .cpp file");
    }
  }
  return features;
}

clang::Attr* annotation_of(const std::string& option, clang::ASTContext& context) {
  return clang::AnnotateAttr::CreateImplicit(context, (optimize_annotation + option).str(), nullptr, 0);
}

struct OptimizeAttribute : clang::ParsedAttrInfo {
  OptimizeAttribute() {
    // clang parses the arguments of [[gnu::optimize]] only if it also finds the name without its scope.
    static constexpr std::array<Spelling, 3> spellings{{{clang::ParsedAttr::AS_GNU, "optimize"},
                                                        {clang::ParsedAttr::AS_CXX11, "optimize"},
                                                        {clang::ParsedAttr::AS_CXX11, "gnu::optimize"}}};
    Spellings = spellings;
    // The largest number stands for any.
    OptArgs = 15;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    if (sema.getLangOpts().CUDAIsDevice || !llvm::isa<clang::FunctionDecl>(declaration)) return AttributeApplied;
    for (unsigned i = 0; i < attribute.getNumArgs(); ++i) {
      const clang::Expr* argument = attribute.isArgExpr(i) ? attribute.getArgAsExpr(i)->IgnoreParenCasts() : nullptr;
      std::string list;
      if (const auto* text = llvm::dyn_cast_or_null<clang::StringLiteral>(argument)) {
        list = text->getBytes();
      } else if (const auto* level = llvm::dyn_cast_or_null<clang::IntegerLiteral>(argument)) {
        list = std::to_string(level->getValue().getLimitedValue());
      } else {
        refuse(sema.Diags, attribute.getLoc(), "the attribute 'optimize' takes strings or a number");
      }
      for (const std::string& option : read_optimize(list, sema.Diags, attribute.getLoc())) {
        declaration->addAttr(annotation_of(option, sema.Context));
      }
    }
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<OptimizeAttribute> optimize_registration("optimize", "");

// The strings and numbers of the rest of a pragma, with commas between them.
std::string read_arguments(clang::Preprocessor& preprocessor) {
  std::string list;
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(clang::tok::eod); preprocessor.Lex(token)) {
    if (token.is(clang::tok::string_literal)) {
      list += clang::StringLiteralParser(token, preprocessor).GetString();
    } else if (token.isOneOf(clang::tok::numeric_constant, clang::tok::comma)) {
      list += preprocessor.getSpelling(token);
    }
  }
  return llvm::StringRef(list).trim(',').str();
}

void add_target(clang::FunctionDecl& function, Names features) {
  clang::ASTContext& context = function.getASTContext();
  if (features.empty() || function.isMultiVersion()) return;
  if (const auto* own = function.getAttr<clang::TargetAttr>()) {
    // An intrinsic must stay open to every function that has its own features.
    if (context.getSourceManager().isInSystemHeader(function.getLocation())) return;
    features.push_back(own->getFeaturesStr().str());
  }
  // clang takes one architecture at most.
  const auto is_architecture = [](llvm::StringRef feature) { return feature.contains("arch="); };
  while (llvm::count_if(features, is_architecture) > 1) features.erase(llvm::find_if(features, is_architecture));
  for (clang::FunctionDecl* declaration : function.redecls()) {
    declaration->dropAttr<clang::TargetAttr>();
    declaration->addAttr(clang::TargetAttr::CreateImplicit(context, llvm::join(features, ",")));
  }
}

// The function's own attribute comes after the pragmas, and so prevails.
void add_optimize(clang::FunctionDecl& function, const Names& options) {
  for (clang::FunctionDecl* declaration : function.redecls()) {
    for (const std::string& option : llvm::reverse(options)) {
      declaration->addAttr(annotation_of(option, function.getASTContext()));
      std::ranges::rotate(declaration->getAttrs(), declaration->getAttrs().end() - 1);
    }
  }
}

bool asks_for_optimisation(const clang::AnnotateAttr* attribute) {
  llvm::StringRef option = attribute->getAnnotation();
  return option.consume_front(optimize_annotation) && option.starts_with("O") && option != "O0";
}

}  // namespace

class FunctionOptions::Pragma : public clang::PragmaHandler {
 public:
  Pragma(llvm::StringRef name, FunctionOptions& state) : PragmaHandler(name), state_(state) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer, clang::Token&) override {
    const clang::SourceLocation where = preprocessor.getSourceManager().getExpansionLoc(introducer.Loc);
    const std::string list = read_arguments(preprocessor);
    Options options = state_.regions_.empty() ? Options{} : state_.regions_.back().options;
    if (getName() == "push_options") {
      state_.pushed_.push_back(options);
    } else if (getName() == "pop_options" && !state_.pushed_.empty()) {
      options = std::move(state_.pushed_.back());
      state_.pushed_.pop_back();
    } else if (getName() == "reset_options") {
      options = {};
    } else if (getName() == "optimize" && !list.empty()) {
      llvm::append_range(options.optimize, read_optimize(list, preprocessor.getDiagnostics(), where));
    } else if (getName() == "target" && !list.empty()) {
      llvm::append_range(options.target, read_target(list, preprocessor, where));
    }
    state_.regions_.push_back({where, std::move(options)});
  }

 private:
  FunctionOptions& state_;
};

FunctionOptions::FunctionOptions(clang::CompilerInstance& compiler) : compiler_(compiler) {
  for (const char* name : {"optimize", "target", "push_options", "pop_options", "reset_options"}) {
    compiler.getPreprocessor().AddPragmaHandler("GCC", new Pragma(name, *this));
  }
  clang::DiagnosticsEngine& engine = compiler.getDiagnostics();
  engine.setSeverity(clang::diag::warn_unsupported_target_attribute, clang::diag::Severity::Warning, {});
  // clang does not know that an OpenMP region has its function's target. pass-vectors-in-registers checks such calls.
  if (compiler.getLangOpts().OpenMP) {
    engine.setSeverity(clang::diag::err_avx_calling_convention, clang::diag::Severity::Ignored, {});
  }
}

// The pragmas before the definition count, or else those before a declaration.
const FunctionOptions::Options* FunctionOptions::options_of(const clang::FunctionDecl& function) const {
  const clang::SourceManager& sources = compiler_.getSourceManager();
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  const Options* found = nullptr;
  for (const clang::FunctionDecl* declaration : (pattern ? pattern : &function)->redecls()) {
    const clang::SourceLocation where = sources.getExpansionLoc(declaration->getLocation());
    if (where.isInvalid()) continue;
    const auto next = llvm::partition_point(
        regions_, [&](const Region& region) { return !sources.isBeforeInTranslationUnit(where, region.start); });
    if (next == regions_.begin()) continue;
    const Options& options = next[-1].options;
    if (options.optimize.empty() && options.target.empty()) continue;
    if (!found || declaration->isThisDeclarationADefinition()) found = &options;
  }
  return found;
}

void FunctionOptions::apply() const {
  clang::CodeGenOptions& code = compiler_.getCodeGenOpts();
  if (regions_.empty() && code.OptimizationLevel > 0) return;
  llvm::DenseSet<const clang::Decl*> done;
  bool is_optimised = false;
  for_each_declaration(compiler_.getASTContext(), [&](clang::Decl& declaration) {
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (!function || function->isDependentContext()) return;
    const Options* options = regions_.empty() ? nullptr : options_of(*function);
    if (options && done.insert(function->getCanonicalDecl()).second) {
      add_target(*function, options->target);
      add_optimize(*function, options->optimize);
    }
    is_optimised |= llvm::any_of(function->specific_attrs<clang::AnnotateAttr>(), asks_for_optimisation);
  });
  // The optimiser has to run. The pass keeps it from all other functions.
  if (is_optimised && code.OptimizationLevel == 0) code.OptimizationLevel = 2;
}

}  // namespace cuferry::dialect
