#include "api/generator/table.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

namespace cuferry::api {
namespace {

void expect(bool condition, const std::string& otherwise) {
  if (!condition) throw std::runtime_error(otherwise);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool has_version(std::string_view name) {
  return name.size() > 3 && name.substr(name.size() - 3).starts_with("_v") &&
         std::isdigit(static_cast<unsigned char>(name.back()));
}

struct Precision {
  char letter;
  const char *element, *real, *data_type;
};

const Precision& precision_of(const std::string& letters) {
  static constexpr Precision all[] = {{'S', "float", "float", "CUDA_R_32F"},
                                      {'D', "double", "double", "CUDA_R_64F"},
                                      {'C', "cuComplex", "float", "CUDA_C_32F"},
                                      {'Z', "cuDoubleComplex", "double", "CUDA_C_64F"},
                                      {'H', "__half", "__half", "CUDA_R_16F"}};
  // In these two, the first letter is the result's.
  const int letter = std::toupper(static_cast<unsigned char>(letters[is_one_of(letters, {"Sc", "Dz"}) ? 1 : 0]));
  const Precision* found = std::ranges::find(all, letter, &Precision::letter);
  expect(found != std::end(all), "'" + letters + "' is none of S, D, C, Z and H");
  return *found;
}

Enumerators enumerators_in(const std::string& row) {
  Enumerators found;
  const std::size_t open = row.find('{');
  if (open == row.npos || !(row.starts_with("enum") || row.starts_with("typedef enum"))) return found;
  for (const std::string& entry : split(row.substr(open + 1, row.rfind('}') - open - 1), ",")) {
    const Words sides = split(entry, "=");
    const long long next = found.empty() ? 0 : found.back().second + 1;
    found.emplace_back(sides.at(0), sides.size() > 1 ? std::stoll(sides[1], nullptr, 0) : next);
  }
  return found;
}

/// Splits `const float* x` after the type.
std::pair<std::string, std::string> type_and_name(const std::string& declaration) {
  const std::size_t space = declaration.find_last_of(" *");
  expect(space != declaration.npos && space + 1 < declaration.size(), "'" + declaration + "' needs a type and a name");
  return {join(split(declaration.substr(0, space + 1)), " "), declaration.substr(space + 1)};
}

void substitute(Function& function, std::string_view placeholder, std::string_view type) {
  function.result = replace_identifier(function.result, placeholder, type);
  for (Parameter& parameter : function.parameters)
    parameter.type = replace_identifier(parameter.type, placeholder, type);
}

/// Returns the ending that a macro gives the name, such as _v2.
std::string read_marks(Function& function, const Words& marks) {
  std::string version;
  for (const std::string& mark : marks) {
    const std::size_t equals = mark.find('=');
    const std::string key = mark.substr(0, equals), value = equals == mark.npos ? "" : mark.substr(equals + 1);
    if (has_version("x_" + key)) {
      version = "_" + key;
    } else if (is_one_of(key, {"ptsz", "ptds"})) {
      function.twin = "_" + key;
      function.twin_since = value.empty() ? 0 : std::stoi(value);
    } else if (key == "since") {
      function.since = std::stoi(value);
    } else if (key == "via") {
      function.via = value;
    } else {
      expect(is_one_of(mark, {"hidden", "local", "typedef", "hipcc"}), "unknown mark '" + mark + "'");
      function.is_hidden |= key == "hidden";
      function.is_local |= key == "local";
      function.names_typedef |= key == "typedef";
      function.over_hipcc |= key == "hipcc";
    }
  }
  return version;
}

class Reader {
 public:
  explicit Reader(Library& library) : library_(library) {}

  void read(const std::string& row) {
    const Words words = split(row);
    const std::string& keyword = words.at(0);
    const auto operand = [&](std::size_t place) {
      expect(place < words.size(), "this row is too short");
      return words[place];
    };
    if (keyword == "library") {
      expect(operand(1) == library_.name, "a library has the name of its file");
      library_.title = join({words.begin() + 2, words.end()}, " ");
    } else if (keyword == "status") {
      library_.status_type = operand(1);
      library_.refusal = operand(2);
    } else if (keyword == "soname") {
      library_.sonames.insert(library_.sonames.end(), words.begin() + 1, words.end());
    } else if (keyword == "aliases") {
      library_.aliases = alternatives(operand(1));
    } else if (keyword == "optional") {
      library_.is_optional = true;
    } else if (keyword == "header") {
      library_.headers.push_back({operand(1), words.size() > 2 ? words[2] : ""});
    } else if (is_one_of(keyword, {"done", "stub", "cpu", "gpu"})) {
      read_function(keyword, join({words.begin() + 1, words.end()}, " "));
    } else if (keyword == "same") {
      const std::string other = operand(2);
      read_same(operand(1), other, {words.begin() + 3, words.end()});
    } else if (is_one_of(keyword, {"versions", "pointers"})) {
      items().push_back({keyword == "versions" ? Item::versions : Item::pointers, operand(1)});
    } else if (keyword == "list") {
      read_list(operand(1), operand(2));
    } else {
      expect(keyword[0] == '#' || is_one_of(keyword, {"typedef", "enum", "struct", "union"}),
             "no row starts with '" + keyword + "'");
      items().push_back({Item::text, keyword[0] == '#' ? join(split(row, "\n"), " ") : row});
    }
  }

  /// A row may come before the one that it is the same as.
  void finish() {
    for (Header& header : library_.headers) {
      for (Item& item : header.items) {
        Function& function = item.described;
        if (function.same_as.empty()) continue;
        const auto all = library_.functions();
        const auto other = std::ranges::find(all, function.same_as, &Function::name);
        expect(other != all.end() && (*other)->same_as.empty(), "no row describes " + function.same_as);
        function.result = (*other)->result;
        function.parameters = (*other)->parameters;
        function.on_cpu = function.on_gpu = (*other)->on_cpu;
      }
    }
  }

 private:
  std::vector<Item>& items() {
    expect(!library_.headers.empty(), "a `header` row must come first");
    return library_.headers.back().items;
  }

  void add(Function function, const std::string& name, const std::string& version, const std::string& width = "") {
    function.name = name + width;
    function.declared = function.symbol = name + version + width;
    if (function.is_hidden && name.ends_with("_v1")) function.symbol = function.base();
    expect(symbols_.insert(function.symbol).second, function.symbol + " has a row already");
    items().push_back({Item::function, "", std::move(function)});
  }

  void read_function(const std::string& state, const std::string& text) {
    const std::size_t open = text.find('('), close = text.rfind(')');
    expect(open < close && close != text.npos, "a function's row needs its parameters in parentheses");
    Function row;
    std::tie(row.result, row.family) = type_and_name(text.substr(0, open));
    row.on_cpu = is_one_of(state, {"done", "cpu"}) && !library_.is_optional;
    row.on_gpu = is_one_of(state, {"done", "gpu"});
    expect(state == "done" || row.result == library_.status_type, "a function with no status to return must be done");
    expect(row.on_cpu == row.on_gpu || !library_.is_runtime(), "the runtime's functions are `done` or `stub`");
    for (const std::string& parameter : split(text.substr(open + 1, close - open - 1), ",")) {
      const Words sides = split(parameter, "=");
      const auto [type, name] = type_and_name(sides.at(0));
      row.parameters.push_back({type, name, sides.size() > 1 ? sides[1] : ""});
    }
    const std::string version = read_marks(row, split(text.substr(close + 1)));
    const std::size_t brace = row.family.find('{');
    for (const std::string& name : alternatives(row.family)) {
      Function member = row;
      if (brace != row.family.npos) {
        const std::size_t after = row.family.size() - row.family.find('}') - 1;
        const Precision& precision = precision_of(name.substr(brace, name.size() - after - brace));
        substitute(member, "T", member.element = precision.element);
        substitute(member, "R", precision.real);
        member.data_type = precision.data_type;
      }
      Function wide = member;
      substitute(member, "I", member.index);
      substitute(wide, "I", wide.index = "int64_t");
      add(member, name, version);
      if (wide.parameter_list() != member.parameter_list()) add(wide, name, version, "_64");
    }
  }

  void read_same(const std::string& name, const std::string& other, const Words& marks) {
    expect(library_.is_runtime(), "only the runtime's functions can be the same as another");
    Function function{.family = name, .same_as = other};
    const std::string version = read_marks(function, marks);
    add(function, name, version);
  }

  void read_list(const std::string& file, const std::string& tag) {
    for (const Item& item : items()) {
      if (item.content.find(concatenate({"enum ", tag, " {"})) != tag.npos)
        library_.lists[file] = enumerators_in(item.content);
    }
    expect(library_.lists.contains(file), "this header has no enum " + tag);
  }

  Library& library_;
  std::set<std::string> symbols_;
};

}  // namespace

std::string Function::base() const { return name.substr(0, name.size() - (has_version(name) ? 3 : 0)); }

std::string Function::parameter_list(bool with_defaults) const {
  Words list;
  for (const Parameter& parameter : parameters) {
    list.push_back(concatenate({parameter.type, " ", parameter.name}));
    if (with_defaults && !parameter.fallback.empty())
      list.back() += concatenate({" __CUFERRY_DEFAULT(", parameter.fallback, ")"});
  }
  return list.empty() ? "void" : join(list, ", ");
}

std::string Function::argument_list() const {
  Words list;
  for (const Parameter& parameter : parameters) list.push_back(parameter.name);
  return join(list, ", ");
}

std::vector<const Function*> Header::functions() const {
  std::vector<const Function*> found;
  for (const Item& item : items) {
    if (item.kind == Item::function) found.push_back(&item.described);
  }
  return found;
}

std::vector<const Function*> Library::functions() const {
  std::vector<const Function*> found;
  for (const Header& header : headers) std::ranges::copy(header.functions(), std::back_inserter(found));
  return found;
}

long long Library::value_of(const std::string& enumerator) const {
  for (const Header& header : headers) {
    for (const Item& item : header.items) {
      if (item.content.find(enumerator) == enumerator.npos) continue;
      for (const auto& [found, value] : enumerators_in(item.content)) {
        if (found == enumerator) return value;
      }
    }
  }
  throw std::runtime_error(name + ".api has no enumerator '" + enumerator + "'");
}

const Header& Table::header(const std::string& name) const {
  for (const Library& library : libraries) {
    const auto found = std::ranges::find(library.headers, name, &Header::name);
    if (found != library.headers.end()) return *found;
  }
  throw std::runtime_error("the table has no header " + name);
}

Table read_table(const fs::path& folder) {
  Table table;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.extension() != ".api") continue;
    Library& library = table.libraries.emplace_back(Library{file.stem()});
    Reader reader(library);
    read_rows(file, [&](const std::string& row) { reader.read(row); });
    reader.finish();
    expect(library.value_of(library.refusal) != 0, file.string() + ": a stub must not return success");
  }
  return table;
}

}  // namespace cuferry::api
