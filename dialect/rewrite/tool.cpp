// cuferry-rewrite: the source rewrite for compilers that cannot load the plugin. It follows the includes of every
// branch, writes the files that change into a folder, and describes them in a file for clang's -ivfsoverlay.
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

#include "dialect/rewrite/rewrite.hpp"
#include "dialect/rewrite/tokens.hpp"

namespace cuferry::dialect {
namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

cl::OptionCategory category("cuferry-rewrite options");
cl::list<std::string> sources(cl::Positional, cl::OneOrMore, cl::desc("SOURCE..."), cl::cat(category));
cl::list<std::string> folders("I", cl::Prefix, cl::desc("Search this folder for headers"), cl::cat(category));
cl::opt<std::string> overlay_file("o", cl::Required, cl::cat(category),
                                  cl::desc("The overlay to write; rewritten files go to this name plus .files"));

std::string absolute(llvm::StringRef name) {
  llvm::SmallString<256> result(name);
  if (fs::make_absolute(result)) return name.str();
  return std::string(result);
}

// The header that a directive names. A macro whose body is one may be used in a computed #include.
llvm::StringRef header_name(const Directive& directive) {
  const size_t first = directive.is("define") ? 3 : 2;
  const bool may_name = directive.is("include") || directive.is("include_next") || directive.is("define");
  if (!may_name || directive.tokens.size() <= first) return {};
  const char* begin = directive.tokens[first].text.begin();
  const llvm::StringRef text(begin, directive.tokens.back().text.end() - begin);
  const bool delimited =
      (text.starts_with("\"") && text.ends_with("\"")) || (text.starts_with("<") && text.ends_with(">"));
  return delimited && text.size() > 2 ? text.drop_front().drop_back() : llvm::StringRef();
}

class Rewriter {
 public:
  llvm::Error add(llvm::StringRef source) {
    pending_.push_back(absolute(source));
    while (!pending_.empty()) {
      const std::string file = std::move(pending_.back());
      pending_.pop_back();
      if (llvm::Error error = visit(file)) return error;
    }
    return llvm::Error::success();
  }

  llvm::Error write(const std::string& overlay_path) const {
    llvm::vfs::YAMLVFSWriter overlay;
    overlay.setUseExternalNames(false);
    const std::string folder = overlay_path + ".files";
    size_t number = 0;
    for (const auto& [original, text] : rewritten_) {
      if (const std::error_code code = fs::create_directories(folder)) return llvm::createFileError(folder, code);
      const std::string copy = folder + "/" + std::to_string(number++);
      if (llvm::Error error = write_file(copy, text)) return error;
      overlay.addFileMapping(original, copy);
    }
    std::string description;
    llvm::raw_string_ostream stream(description);
    overlay.write(stream);
    return write_file(overlay_path, description);
  }

 private:
  static llvm::Error write_file(llvm::StringRef name, llvm::StringRef text) {
    return llvm::writeToOutput(name, [&](llvm::raw_ostream& out) {
      out << text;
      return llvm::Error::success();
    });
  }

  llvm::Error visit(const std::string& file) {
    // The overlay is searched by name with the dots removed, so each such spelling of a file needs its entry.
    llvm::SmallString<256> name(file);
    path::remove_dots(name, /*remove_dot_dot=*/true);
    if (!seen_.insert(name).second) return llvm::Error::success();
    const auto buffer = llvm::MemoryBuffer::getFile(file);
    if (!buffer) return llvm::createFileError(file, buffer.getError());
    const llvm::StringRef text = (*buffer)->getBuffer();
    if (std::optional<std::string> changed = rewrite_source(text)) rewritten_[std::string(name)] = std::move(*changed);
    for (const Directive& directive : lex(text).directives) {
      const llvm::StringRef header = header_name(directive);
      if (header.empty()) continue;
      consider(path::parent_path(file), header);
      for (const std::string& folder : folders) consider(folder, header);
    }
    return llvm::Error::success();
  }

  // Every match is taken: which one the compiler reads depends on the include's form, and an unread entry is harmless.
  void consider(llvm::StringRef folder, llvm::StringRef header) {
    std::string candidate = path::is_absolute(header) ? header.str() : absolute((folder + "/" + header).str());
    if (fs::is_regular_file(candidate)) pending_.push_back(std::move(candidate));
  }

  std::vector<std::string> pending_;
  llvm::StringSet<> seen_;
  std::map<std::string, std::string> rewritten_;
};

}  // namespace
}  // namespace cuferry::dialect

int main(int argc, char** argv) {
  using namespace cuferry::dialect;
  llvm::cl::HideUnrelatedOptions(category);
  llvm::cl::ParseCommandLineOptions(argc, argv, "rewrites nvcc's spellings for a compiler that is based on clang\n");
  const llvm::ExitOnError check("cuferry-rewrite: error: ");
  Rewriter rewriter;
  for (const std::string& source : sources) check(rewriter.add(source));
  check(rewriter.write(absolute(overlay_file)));
}
