// With no build there are no include paths, so a header is looked for near its includer, and then by its name.
#include "check/source/project.hpp"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <optional>
#include <set>

namespace cuferry::check {
namespace {

std::optional<File::Kind> file_kind(const fs::path& path) {
  const std::string name = llvm::StringRef(path.filename().native()).lower();
  const std::string extension = fs::path(name).extension();
  if (is_among(extension, {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inl",
                           ".ipp", ".tpp", ".tcc"})) {
    return File::Kind::source;
  }
  const bool is_build =
      name.starts_with("makefile") || name.starts_with("make.") ||
      is_among(extension, {".cmake", ".mk", ".mak", ".make", ".sh", ".bzl", ".bazel", ".pro", ".pri"}) ||
      is_among(name, {"cmakelists.txt", "cmakepresets.json", "gnumakefile", "meson.build", "meson.options",
                      "meson_options.txt", "configure.ac", "setup.py", "sconstruct", "sconscript"});
  if (is_build) return File::Kind::build;
  return extension == ".inc" ? std::optional(File::Kind::source) : std::nullopt;
}

/// What is there was written by tools, and repeats what the project's own files say.
bool is_generated(const fs::path& folder) {
  std::error_code ignored;
  return folder.filename().native().starts_with('.') || folder.filename() == "CMakeFiles" ||
         fs::exists(folder / "CMakeCache.txt", ignored) || fs::exists(folder / "meson-private", ignored);
}

std::ptrdiff_t shared_prefix(const fs::path& first, const fs::path& second) {
  return std::ranges::mismatch(first.native(), second.native()).in1 - first.native().begin();
}

}  // namespace

std::string read_text(const fs::path& path) {
  const auto buffer = llvm::MemoryBuffer::getFileAsStream(path.native());
  if (!buffer) throw std::runtime_error("Could not read '" + path.string() + "': " + buffer.getError().message());
  llvm::StringRef bytes = (*buffer)->getBuffer();
  const llvm::ArrayRef<char> array(bytes.data(), bytes.size());
  if (std::string text; llvm::hasUTF16ByteOrderMark(array) && llvm::convertUTF16ToUTF8String(array, text)) return text;
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes.str();
}

File::File(fs::path path, Kind kind) : path(std::move(path)), kind(kind), text(read_text(this->path)) {
  if (kind != Kind::source) return;
  lexed = lex(text);
  outline = make_outline(lexed);
}

Project::Project(const std::vector<std::string>& paths) {
  for (const fs::path path : paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      add_folder(path);
    } else {
      add(path, file_kind(path).value_or(File::Kind::source));
    }
  }
}

void Project::add(const fs::path& path, File::Kind kind) {
  const std::size_t known = loaded_.size();
  const File& file = load(path, kind);
  if (loaded_.size() == known) return;
  files_.push_back(&file);
  by_name_.emplace(path.filename(), &file);
}

void Project::add_folder(const fs::path& folder) {
  std::error_code failure;
  const std::set<fs::directory_entry> entries{fs::directory_iterator(folder, failure), {}};
  if (failure) throw std::runtime_error("Could not read '" + folder.string() + "': " + failure.message());
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_directory(failure)) {
      if (!entry.is_symlink() && !is_generated(entry)) add_folder(entry);
    } else if (const auto kind = file_kind(entry); kind && entry.is_regular_file(failure)) {
      add(entry, *kind);
    }
  }
}

const File& Project::load(const fs::path& path, File::Kind kind) {
  std::error_code unresolved;
  const fs::path identity = fs::canonical(path, unresolved);
  return loaded_.try_emplace(unresolved ? path : identity, path, kind).first->second;
}

const File* Project::find_header(const File& includer, std::string_view header) {
  const auto [known, is_new] = found_headers_.try_emplace({&includer, header});
  const File*& found = known->second;
  if (!is_new || fs::path(header).is_absolute()) return found;
  for (const char* place : {"", "include", "../include"}) {
    const fs::path path = includer.path.parent_path() / place / header;
    std::error_code absent;
    if (fs::is_regular_file(path, absent)) return found = &load(path, File::Kind::source);
  }
  for (auto [entry, end] = by_name_.equal_range(fs::path(header).filename()); entry != end; ++entry) {
    const File* file = entry->second;
    if (!file->path.native().ends_with(header)) continue;
    if (!found || shared_prefix(file->path, includer.path) > shared_prefix(found->path, includer.path)) found = file;
  }
  return found;
}

std::vector<const File*> Project::visible_from(const File& file) {
  std::vector<const File*> visible{&file};
  std::set<const File*> seen{&file};
  for (std::size_t next = 0; next < visible.size(); ++next) {
    for (const Include& include : visible[next]->lexed.includes) {
      const File* header = find_header(*visible[next], include.header);
      if (header && seen.insert(header).second) visible.push_back(header);
    }
  }
  return visible;
}

}  // namespace cuferry::check
