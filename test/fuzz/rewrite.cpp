// Fuzzes the source rewrite, which must keep every line's number.
#include "dialect/rewrite/rewrite.hpp"

#include "dialect/rewrite/rules.hpp"
#include "test/fuzz/fuzzer.hpp"

namespace cuferry::fuzz {

void try_input(std::string_view input) {
  const std::string source(input);
  if (const auto text = dialect::rewrite_source(source)) {
    check(llvm::StringRef(*text).count('\n') == llvm::StringRef(source).count('\n'));
  }
  // Only the plugin uses this rule.
  const dialect::LexedFile file = dialect::lex(source);
  dialect::Edits edits;
  dialect::splice_assembly_constants(file.code, edits);
}

}  // namespace cuferry::fuzz
