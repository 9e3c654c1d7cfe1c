// It reads the tools' errors rather than the source, so what a program only probes for stays quietly absent.
#include "driver/toolkit/absence.hpp"

#include <cctype>
#include <set>

#include "driver/support/libraries.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {
namespace {

constexpr std::size_t nowhere = std::string::npos;

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

/// Also makes plain the quotation marks that gcc writes in a UTF-8 locale.
std::string without_styles(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("\033[")) {
      length = std::min(text.find_first_of("mK"), text.size() - 1) + 1;
    } else if (text.starts_with("‘") || text.starts_with("’")) {
      length = std::string_view("‘").size();
      plain += '\'';
    } else {
      plain += text.front() == '`' ? '\'' : text.front();
    }
    text.remove_prefix(length);
  }
  return plain;
}

/// The text between `before` and `after`, or nothing. An empty `after` is the end of the line.
std::string enclosed(const std::string& line, std::string_view before, std::string_view after) {
  const std::size_t end = after.empty() ? line.size() : line.rfind(after);
  const std::size_t start = end == nowhere || end == 0 ? nowhere : line.rfind(before, end - 1);
  return start == nowhere ? "" : line.substr(start + before.size(), end - start - before.size());
}

std::string missing_header(const std::string& line) {
  return enclosed(line, "'", "' file not found") + enclosed(line, "error: ", ": No such file or directory");
}

/// Linkers are often translated, so this looks for the flag alone. A placeholder's message has it too. A line that
/// has several is a command.
std::string missing_file(const std::string& line) {
  const std::size_t flag = line.find(" -l");
  if (flag == nowhere || line.find(" -l", flag + 1) != nowhere) return "";
  const auto start = line.begin() + flag + 3;
  return {start, std::find_if(start, line.end(), [](char c) { return !is_in_name(c) && c != '-'; })};
}

std::string undeclared_name(const std::string& line) {
  for (const char* phrase : {"undeclared identifier '", "unknown type name '", "undeclared function '"}) {
    if (const std::size_t place = line.find(phrase); place != nowhere) return split(line.substr(place), '\'').at(1);
  }
  for (const char* phrase :
       {"' was not declared", "' has not been declared", "' does not name a type", "' undeclared"}) {
    if (std::string name = enclosed(line, "'", phrase); !name.empty()) return name;
  }
  return "";
}

std::string undefined_symbol(const std::string& line) {
  return enclosed(line, "undefined reference to '", "'") + enclosed(line, "undefined symbol: ", "");
}

/// The runtime's prefixes are also common in programs' own names.
bool has_own_prefix(const Library& library) {
  return !library.name_prefix.starts_with("cuda") && library.name_prefix != "cu";
}

struct Absence {
  const Library* library = nullptr;
  /// The start of the message: the compiler's own line, or one to follow the linker's.
  std::string error;
  bool is_whole = false;
};

class Examiner {
 public:
  Examiner(const std::string& errors, const Context& context)
      : errors_(errors), context_(context), include_(context.toolkit.root / "include") {}

  Absence examine(const std::string& line) {
    if (line.starts_with(' ')) return {};
    if (const std::string header = missing_header(line); const Library* library = library_of_header(header)) {
      return {library, line, headers_of(*library).empty()};
    }
    if (const std::string file = cudas_name(missing_file(line)); const Library* library = library_of_file(file)) {
      const std::string main_file = "lib" + split(library->files, ' ').front() + ".so";
      const bool is_whole = headers_of(*library).empty() || !is_present(context_.toolkit.root / "lib64" / main_file);
      return {library, "nvcc fatal   : cannot link -l" + file, is_whole};
    }
    const std::string symbol = undefined_symbol(line);
    const std::string name = line.find("error") == nowhere || !symbol.empty() ? symbol : undeclared_name(line);
    const Library* library = std::ranges::all_of(name, is_in_name) ? library_of_name(name) : nullptr;
    if (!library || !examined_.insert(name).second ||
        !(symbol.empty() ? is_call_or_type(name, line) : has_own_prefix(*library)))
      return {};
    // Then the program has only left out an #include or a flag.
    if (is_declared(name, *library)) return {};
    const bool is_whole = !library->headers.empty() && headers_of(*library).empty();
    return {library, line, is_whole};
  }

  std::string message(const Absence& absence) const {
    const std::string title(absence.library->title);
    const std::string advice =
        absence.is_whole ? "Turn off the project's option for " + title + ", if it has one. Otherwise use " : "Use ";
    std::string remedy = advice + std::string(absence.library->substitute) + ", or build for another target.";
    for (const Toolchain::Component& component : context_.toolchain.notes.components) {
      const bool is_optional = component.name.find(title.substr(0, title.find(' '))) != nowhere;
      if (!absence.is_whole || !is_optional) continue;
      if (!is_present(expand(component.file, context_.variables))) remedy = component.remedy;
    }
    return absence.error + ": target " + context_.toolkit.target + " does not have " +
           (absence.is_whole ? "" : "this part of ") + title + ". " + remedy + "\n";
  }

 private:
  /// The linker was given the vendor's name for the library.
  std::string cudas_name(const std::string& file) const {
    for (const auto& [name, flags] : context_.toolchain.linking.renamed_libraries) {
      if (flags == Words{"-l" + file}) return name;
    }
    return file;
  }

  /// Variables are often named like the API, as in cusparseHandle. The errors quote the source's line.
  bool is_call_or_type(const std::string& name, const std::string& line) const {
    return name.ends_with("_t") || line.find(" type") != nowhere || errors_.find(name + "(") != nowhere ||
           errors_.find(name + " (") != nowhere;
  }

  std::vector<fs::path> headers_of(const Library& library) const {
    std::vector<fs::path> headers = folder_entries(include_);
    std::erase_if(headers, [&](const fs::path& header) {
      const Library* owner = library_of_header(header.filename().string() + (fs::is_directory(header) ? "/" : ""));
      return !owner || owner->title != library.title;
    });
    return headers;
  }

  /// Whether the library's headers, or those that they include, spell out `name`.
  bool is_declared(const std::string& name, const Library& library) const {
    std::vector<fs::path> pending = headers_of(library);
    pending.push_back(include_ / "cuda_runtime.h");
    for (std::set<fs::path> seen; !pending.empty();) {
      std::error_code absent;
      const fs::path header = fs::canonical(pending.back(), absent);
      pending.pop_back();
      if (!fs::is_regular_file(header, absent) || !seen.insert(header).second) continue;
      for (const std::string& line : split(read_file(header), '\n')) {
        for (std::size_t place = 0; (place = line.find(name, place)) != nowhere;) {
          place += name.size();
          if (!is_in_name(line[place])) return true;
        }
        if (!line.starts_with("#include")) continue;
        const std::string included = enclosed(line, "<", ">") + enclosed(line, "\"", "\"");
        pending.insert(pending.end(), {header.parent_path() / included, include_ / included});
      }
    }
    return false;
  }

  const std::string& errors_;
  const Context& context_;
  const fs::path include_;
  std::set<std::string> examined_;
};

}  // namespace

std::string explain_absence(const std::string& errors, const Context& context) {
  const std::string plain = without_styles(errors);
  Examiner examiner(plain, context);
  std::string shown;
  std::set<std::string_view> explained;
  for (const std::string& line : split(errors, '\n')) {
    const std::string plain_line = without_styles(line);
    const Absence absence = examiner.examine(plain_line);
    const bool is_new = absence.library && explained.insert(absence.library->title).second;
    if (!is_new || absence.error != plain_line) shown += line + '\n';
    if (is_new) shown += examiner.message(absence);
  }
  return explained.empty() ? errors : shown;
}

}  // namespace cuferry::driver
