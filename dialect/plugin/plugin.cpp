// The clang plugin. It parses a file as stock clang would, but for the hooks that it installs here. If that ends in
// errors that nvcc would not give, it compiles the file again with repairs. Code generation waits for the outcome.
#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

#include <array>
#include <cstdlib>

#include "dialect/ir/pipeline.hpp"
#include "dialect/plugin/argument_order.hpp"
#include "dialect/plugin/byte_copies.hpp"
#include "dialect/plugin/deferral.hpp"
#include "dialect/plugin/function_options.hpp"
#include "dialect/plugin/lambdas.hpp"
#include "dialect/plugin/mangling.hpp"
#include "dialect/plugin/name_lookup.hpp"
#include "dialect/plugin/observations.hpp"
#include "dialect/plugin/parse.hpp"
#include "dialect/plugin/preprocessing.hpp"
#include "dialect/plugin/record_passing.hpp"
#include "dialect/plugin/repair_finder.hpp"

namespace cuferry::dialect {
namespace {

// One error can hide the next, as in `bytes + i + j` on a void pointer.
constexpr int attempt_limit = 12;

struct Attempt {
  Repairs repairs;
  int number = 1;
  bool skips_device_bodies = true;
};

// Set by one attempt for the next, whose plugin clang creates.
Attempt next_attempt;

// Errors from which clang recovers by doing what nvcc does.
constexpr std::array recovered_errors = {
    clang::diag::err_found_in_dependent_base, clang::diag::err_found_later_in_class,
    clang::diag::err_not_found_by_two_phase_lookup, clang::diag::err_member_extra_qualification,
    clang::diag::err_alignas_underaligned};

// Wraps clang's own consumers.
class Compilation : public clang::MultiplexConsumer {
 public:
  Compilation(clang::CompilerInstance& compiler, std::shared_ptr<clang::CompilerInvocation> invocation)
      : MultiplexConsumer(compiler.takeASTConsumer()),
        compiler_(compiler),
        invocation_(std::move(invocation)),
        attempt_(std::exchange(next_attempt, {})),
        tokens_(compiler.getPreprocessor(), compiler.getLangOpts(), attempt_.repairs) {
    compiler.getFrontendOpts().SkipFunctionBodies =
        attempt_.skips_device_bodies && !compiler.getLangOpts().CUDAIsDevice && !parse_observer;
  }

  // The wrapped consumers are being initialized already.
  void Initialize(clang::ASTContext&) override {}

  void InitializeSema(clang::Sema& sema) override {
    MultiplexConsumer::InitializeSema(sema);
    const auto severity = parse_observer ? clang::diag::Severity::Remark : clang::diag::Severity::Ignored;
    for (const unsigned error : recovered_errors) sema.Diags.setSeverity(error, severity, {});
    recorder_.emplace(sema, tokens_);
    declarations_.emplace(sema, tokens_);
    if (compiler_.getFrontendOpts().ProgramAction != clang::frontend::GeneratePCH) {
      defer_errors_about_sides(sema, [this, &sema] {
        if (parse_observer) parse_observer({sema, tokens_, attempt_.repairs, *declarations_, recorder_->recorded()});
        declarations_->finish();
      });
      look_up_kernels_like_functions(sema, tokens_, *declarations_);
      look_up_image_references(sema, tokens_);
    }
    add_pragma_handlers(compiler_.getPreprocessor(), [this] { declarations_->disable_next_call_check(); });
    answer_closure_traits(sema);
    if (!sema.getLangOpts().CUDAIsDevice) function_options_.emplace(compiler_);
  }

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    return function && declarations_->may_skip_body(*function);
  }

  // Waiting also lets clang know, before it names a static __device__ variable, whether the host uses it.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    waiting_.emplace_back([this, group] {
      for (clang::Decl* declaration : group) {
        forget_alignment_in_byte_copies(*declaration);
        order_arguments_like_gcc(*declaration);
      }
      MultiplexConsumer::HandleTopLevelDecl(group);
    });
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override {
    waiting_.emplace_back([this, function] { MultiplexConsumer::HandleInlineFunctionDefinition(function); });
  }
  void HandleTagDeclDefinition(clang::TagDecl* tag) override {
    waiting_.emplace_back([this, tag] { MultiplexConsumer::HandleTagDeclDefinition(tag); });
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
    waiting_.emplace_back([this, variable] { MultiplexConsumer::HandleCXXStaticMemberVarInstantiation(variable); });
  }
  void HandleVTable(clang::CXXRecordDecl* record) override {
    waiting_.emplace_back([this, record] { MultiplexConsumer::HandleVTable(record); });
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (declarations_->misses_a_body()) compile_again({attempt_.repairs, attempt_.number, false});
    // Repairs reach into the prelude. The driver starts a failed pass again without the precompiled one.
    const bool can_repair =
        attempt_.number < attempt_limit && compiler_.getPreprocessorOpts().ImplicitPCHInclude.empty();
    if (compiler_.getDiagnostics().hasErrorOccurred() && can_repair) {
      Repairs repairs =
          find_repairs(attempt_.repairs, recorder_->recorded(), compiler_.getSema(), tokens_, *declarations_);
      if (repairs != attempt_.repairs)
        compile_again({std::move(repairs), attempt_.number + 1, attempt_.skips_device_bodies});
    }
    recorder_->replay();
    if (!compiler_.getDiagnostics().hasErrorOccurred()) {
      if (compiler_.getPreprocessor().isMacroDefined("__CUDACC_EXTENDED_LAMBDA__")) renumber_extended_lambdas(context);
      if (compiler_.getFrontendOpts().ProgramAction != clang::frontend::GeneratePCH) match_host_compiler(context);
      if (compiler_.getCodeGenOpts().hasReducedDebugInfo()) announce_loaded_usings(*context.getTranslationUnitDecl());
      // Code generation can bring more declarations in.
      for (size_t i = 0; i < waiting_.size(); ++i) std::function(std::move(waiting_[i]))();
    }
    MultiplexConsumer::HandleTranslationUnit(context);
  }

 private:
  void match_host_compiler(clang::ASTContext& context) {
    if (function_options_) function_options_->apply();
    // The device pass has had the host's sanitizers only so that __has_feature agrees.
    if (context.getLangOpts().CUDAIsDevice) compiler_.getLangOpts().Sanitize.clear();
    if (compiler_.getPreprocessor().isMacroDefined("__clang__")) return;
    mangle_like_gcc(context);
    pass_records_like_gcc(context, *this);
  }

  // Debug information lists these, but clang does not hand them over from a precompiled prelude.
  void announce_loaded_usings(const clang::DeclContext& scope) {
    for (clang::Decl* declaration : scope.decls()) {
      if (!declaration->isFromASTFile()) continue;
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        announce_loaded_usings(*llvm::cast<clang::DeclContext>(declaration));
      } else if (llvm::isa<clang::UsingDecl, clang::UsingDirectiveDecl, clang::NamespaceAliasDecl>(declaration) &&
                 !declaration->isImplicit()) {
        MultiplexConsumer::HandleTopLevelDecl(clang::DeclGroupRef(declaration));
      }
    }
  }

  // The new attempt writes every output, so this one must not return to clang, which would delete them.
  [[noreturn]] void compile_again(Attempt attempt) {
    next_attempt = std::move(attempt);
    compiler_.clearOutputFiles(/*EraseFiles=*/true);
    clang::FrontendOptions& options = invocation_->getFrontendOpts();
    // LLVM's options are global, and may be given only once.
    options.LLVMArgs.clear();
    if (options.Inputs[0].isFile() && options.Inputs[0].getFile() == "-") {
      const clang::SourceManager& sources = compiler_.getSourceManager();
      options.Inputs[0] = {sources.getBufferOrFake(sources.getMainFileID()), options.Inputs[0].getKind()};
    }
    bool succeeded = false;
    {
      clang::CompilerInstance again(invocation_, compiler_.getPCHContainerOperations());
      again.setVirtualFileSystem(compiler_.getVirtualFileSystemPtr());
      again.createDiagnostics();
      succeeded = clang::ExecuteCompilerInvocation(&again);
    }
    // LLVM's own exit function would be taken for a crash.
    std::exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
  }

  clang::CompilerInstance& compiler_;
  // As it was before the plugin changed any option.
  std::shared_ptr<clang::CompilerInvocation> invocation_;
  const Attempt attempt_;
  TokenFilter tokens_;
  std::optional<Recorder> recorder_;
  std::optional<Declarations> declarations_;
  std::optional<FunctionOptions> function_options_;
  std::vector<std::function<void()>> waiting_;
};

// A plugin's consumer runs beside clang's. This one puts a Compilation around them all, as soon as they exist.
class Installer : public clang::ASTConsumer {
 public:
  explicit Installer(clang::CompilerInstance& compiler)
      : compiler_(compiler), invocation_(std::make_shared<clang::CompilerInvocation>(compiler.getInvocation())) {}

  void Initialize(clang::ASTContext&) override {
    compiler_.setASTConsumer(std::make_unique<Compilation>(compiler_, std::move(invocation_)));
  }

 private:
  clang::CompilerInstance& compiler_;
  std::shared_ptr<clang::CompilerInvocation> invocation_;
};

// `long double` has the host's size and constants, so that the passes agree. The pass narrow-long-double then has the
// device compute it as `double`.
void match_host_long_double(clang::CompilerInstance& compiler) {
  const clang::TargetInfo* host = compiler.getAuxTarget();
  const clang::LangOptions& language = compiler.getLangOpts();
  if (!host || !language.CUDAIsDevice || language.LongDoubleSize == 64) return;
  clang::TransferrableTargetInfo& device = compiler.getTarget();
  device.LongDoubleWidth = host->getLongDoubleWidth();
  device.LongDoubleAlign = host->getLongDoubleAlign();
  device.LongDoubleFormat = &host->getLongDoubleFormat();
  // Without this, clang refuses every floating type of that size in device code.
  struct Target : clang::TargetInfo {
    using TargetInfo::HasFloat128;
  };
  compiler.getTarget().*& Target::HasFloat128 = true;
}

class DialectPlugin : public clang::PluginASTAction {
  bool ParseArgs(const clang::CompilerInstance& compiler, const std::vector<std::string>& arguments) override {
    arguments_ = arguments;
    return compiler.getLangOpts().CUDA;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    auto installer = std::make_unique<Installer>(compiler);
    match_host_long_double(compiler);
    const clang::LangOptions& language = compiler.getLangOpts();
    const PassOptions options{
        .device = language.CUDAIsDevice != 0,
        .relocatable = language.GPURelocatableDeviceCode != 0,
        .nvidia = llvm::is_contained(arguments_, "nvidia"),
        .share_template_stubs = llvm::is_contained(arguments_, "share-template-stubs"),
        .long_double_is_quadruple = &compiler.getTarget().getLongDoubleFormat() == &llvm::APFloat::IEEEquad(),
        .unit_id = language.CUID,
        .optimisation = {compiler.getCodeGenOpts().OptimizationLevel, llvm::is_contained(arguments_, "ofast")}};
    for (const std::string& argument : arguments_) apply_diagnostic_option(compiler.getDiagnostics(), argument);
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [options](llvm::PassBuilder& builder) { schedule_passes(builder, options); });
    if (compiler.getFrontendOpts().ProgramAction == clang::frontend::GeneratePCH ||
        llvm::is_contained(arguments_, "observe")) {
      record_observations(compiler);
    }
    // The mocks of vendors' compilers read source as a stock clang does.
    if (llvm::is_contained(arguments_, "passes-only")) return std::make_unique<clang::ASTConsumer>();
    rewrite_files(compiler.getPreprocessor());
    return installer;
  }

  std::vector<std::string> arguments_;
};

const clang::FrontendPluginRegistry::Add<DialectPlugin> registration("cuferry", "accept the source that nvcc accepts");

}  // namespace
}  // namespace cuferry::dialect
