// The files that a vendor's compiler reads in place of the user's, by clang's -ivfsoverlay.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/Twine.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace cuferry::overlay {

// Ends the tool.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const llvm::Twine& message) : std::runtime_error(message.str()) {}
};

std::string read_file(const std::string& path);
void write_file(const std::string& path, llvm::StringRef text);

std::string without_byte_order_mark(llvm::StringRef text);

// The name by which the compiler looks a file up in an overlay: absolute, and with its dots removed.
std::string overlay_name(llvm::StringRef path);

enum class Pass { host, device };

class Overlay {
 public:
  // Follows the includes of every branch through `folders`, and mends the spellings that only nvcc accepts.
  Overlay(llvm::ArrayRef<std::string> sources, llvm::ArrayRef<std::string> forced_headers,
          std::vector<std::string> folders);

  // What was seen on the way.
  bool has_file(llvm::StringRef path) const { return files_.contains(overlay_name(path)); }
  bool has_word(llvm::StringRef word) const { return words_.contains(word); }
  const llvm::StringSet<>& files() const { return files_; }
  const llvm::StringSet<>& words() const { return words_; }
  bool has_ptx_literal() const { return has_ptx_literal_; }
  bool is_recursive_macro(llvm::StringRef word) const { return recursive_macros_.contains(word); }

  // The same, with each raw string of several lines as an ordinary one. Preprocessors miscount those lines.
  Overlay with_one_line_literals() const;

  // A file as the device pass gets it.
  std::string text(const std::string& path) const;
  void replace(const std::string& path, std::string text) { changed_[overlay_name(path)] = std::move(text); }
  // The same for one pass, while the other keeps its text.
  void replace(Pass pass, const std::string& path, std::string text);

  // The changed files go to the folder `path`.files.
  void write(const std::string& path) const;

  // What the compiler needs for the new text.
  std::vector<std::string> flags;

  bool operator==(const Overlay& other) const { return changed_ == other.changed_ && on_host_ == other.on_host_; }

 private:
  void find_header(llvm::StringRef header, llvm::StringRef beside, std::vector<std::string>& found) const;
  void visit(const std::string& file, std::vector<std::string>& pending);

  std::vector<std::string> folders_;
  llvm::StringSet<> files_, words_, recursive_macros_;
  std::vector<std::string> files_with_long_literals_;
  bool has_ptx_literal_ = false;
  std::map<std::string, std::string> changed_, on_host_;
};

}  // namespace cuferry::overlay
