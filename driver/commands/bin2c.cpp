// bin2c: a file's bytes as a C array. Builds edit its output with sed, so that is NVIDIA's to the last space.
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "driver/commands/commands.hpp"
#include "driver/commands/nvcc_texts.hpp"
#include "driver/parse/quoting.hpp"
#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {
namespace bin2c {

struct Flag {
  std::string_view name;
  std::string_view short_name;
  /// Empty if it takes none.
  std::string_view value;
  std::string_view help;
};

constexpr Flag flags[] = {
    {"alignment", "a", "<bytes>", "The array's alignment."},
    {"const", "c", "", "Make the array const."},
    {"help", "h", "", "Print this text."},
    {"length", "l", "", "Add a variable with the number of elements."},
    {"name", "n", "<name>", "The array's name; imageBytes by default."},
    {"nvint", "nvint", "", "Spell longlong as nv_uint64."},
    {"options-file", "optf", "<file>,...", "Read more options from these files."},
    {"padd", "p", "<byte>,...", "Bytes to put after the file's."},
    {"section", "s", "<name>", "The array's section."},
    {"static", "st", "", "Make the array static."},
    {"stdint", "stdint", "", "Spell longlong as uint64_t."},
    {"type", "t", "<type>", "The type of an element: char, which is the default, short, int or longlong."},
    {"version", "V", "", "Print the version."},
};

struct ElementType {
  std::string_view name;
  std::string_view spelling;
  std::size_t size;
  std::size_t per_line;
};

constexpr ElementType element_types[] = {{"char", "unsigned char", 1, 16},
                                         {"short", "unsigned short", 2, 12},
                                         {"int", "unsigned int", 4, 8},
                                         {"longlong", "unsigned long long", 8, 4}};

long long number(const std::string& text) {
  char* end = nullptr;
  const long long value = std::strtoll(text.c_str(), &end, 0);
  if (text.empty() || *end) throw Error("'" + text + "': expected a number");
  return value;
}

struct Request {
  Variables options;
  std::string padding;
  Words inputs;

  bool has(std::string_view name) const { return options.contains(name); }
  std::string value(std::string_view name, const std::string& otherwise) const {
    return has(name) ? options.find(name)->second : otherwise;
  }

  void read(const Words& words, int depth = 0) {
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (word->size() < 2 || word->front() != '-') {
        inputs.push_back(*word);
        continue;
      }
      const std::size_t equals = word->find('=');
      const std::string key = word->substr(0, equals).substr(1);
      const Flag* flag = key.starts_with('-') ? std::ranges::find(flags, key.substr(1), &Flag::name)
                                              : std::ranges::find(flags, key, &Flag::short_name);
      const bool has_value = equals != std::string::npos;
      if (flag == std::end(flags) || (has_value && flag->value.empty())) throw Error("Unknown option '" + *word + "'");
      if (has_value || flag->value.empty()) {
        add(std::string(flag->name), has_value ? word->substr(equals + 1) : "", depth);
      } else {
        if (word + 1 == words.end()) throw Error("argument expected after '" + *word + "'");
        add(std::string(flag->name), *++word, depth);
      }
    }
  }

  void add(const std::string& name, const std::string& text, int depth) {
    constexpr int deepest_options_file = 15;
    if (name == "options-file") {
      if (depth == deepest_options_file) throw Error("Too many options file opened '" + text + "'");
      for (const std::string& file : split(text, ',')) read(split_options_file(read_file(file)), depth + 1);
    } else if (name == "padd") {
      for (const std::string& byte : split(text, ',')) {
        if (number(byte) < 0) throw Error("Option 'padd' must be non-negative");
        padding += static_cast<char>(number(byte));
      }
    } else {
      if (value(name, text) != text) {
        print_error("bin2c warning : incompatible redefinition for option '" + name +
                    "', the last value of this option was used\n");
      }
      options[name] = text;
    }
  }
};

std::string usage_text() {
  std::string text = "Usage  : bin2c [options] <inputfile>\n\n";
  for (const Flag& flag : flags) {
    text.append("--").append(flag.name).append(flag.value.empty() ? "" : " ").append(flag.value);
    text.append(" (-").append(flag.short_name).append(")\n        ").append(flag.help) += "\n\n";
  }
  return text;
}

std::string declarator(const Request& request, const std::string& array) {
  const long long alignment = number(request.value("alignment", "1"));
  if (alignment <= 0) throw Error("Option 'alignment' must be number greater than 0");
  const std::string section = request.value("section", "");
  if (alignment == 1) return array + (request.has("section") ? "__attribute__ ((section (" + section + ")))" : "");
  const std::string aligned = "stdALIGNED( " + array + ", " + std::to_string(alignment) + ")";
  return "#include <stdLocal.h>\n" +
         (request.has("section") ? "stdSECTION( " + aligned + ", \"" + section + "\")" : aligned);
}

/// `bytes` holds whole elements, with the low byte first.
std::string elements(const std::string& bytes, const ElementType& type) {
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += type.size) {
    if (start > 0) text += start / type.size % type.per_line ? "," : ",\n";
    text += "0x";
    for (std::size_t index = type.size; index-- > 0;) {
      const auto byte = static_cast<std::uint8_t>(bytes[start + index]);
      text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    if (type.size == 8) text += "ULL";
  }
  return bytes.empty() ? text : text + "\n";
}

std::string convert(const Request& request, std::string bytes) {
  const std::string type_name = request.value("type", "char");
  const ElementType* type = std::ranges::find(element_types, type_name, &ElementType::name);
  if (type == std::end(element_types)) throw Error("Value '" + type_name + "' is not defined for option 'type'");
  const std::size_t count = (bytes.size() + type->size - 1) / type->size;
  bytes.resize(count * type->size);

  const std::string name = request.value("name", "imageBytes");
  std::string spelling(type->spelling);
  std::string opening;
  std::string closing;
  if (type->size == 8 && request.has("nvint")) {
    std::string guard = "INCLUDE_GUARD_" + name;
    for (char& c : guard) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    spelling = " nv_uint64";
    opening = "#ifndef " + guard + "\n#define " + guard + "\n\ntypedef unsigned long long nv_uint64;\n\n" +
              "typedef char assert_" + name + "[(sizeof(nv_uint64) == 8U) ? 1 : -1];\n\n";
    closing = "#endif   /* " + guard + " */ \n\n";
  } else if (type->size == 8 && request.has("stdint")) {
    spelling = " uint64_t";
    opening = "#include <stdint.h>\n\n";
  }
  const std::string length = "uint32_t " + name + "Length = " + std::to_string(count) + ";\n\n";
  return "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n" + opening + (request.has("static") ? "static " : "") +
         (request.has("const") ? "const " : "") + declarator(request, spelling + " " + name + "[] ") + "= {\n" +
         elements(bytes, *type) + "};\n\n" + (request.has("length") ? length : "") + closing +
         "#ifdef __cplusplus\n}\n#endif\n\n";
}

}  // namespace bin2c
}  // namespace

int bin2c_command(const Home& /*home*/, Words words) {
  if (words.empty()) throw Error("Run a toolkit's bin/bin2c instead");
  bin2c::Request request;
  request.read({words.begin() + 1, words.end()});
  if (request.has("help")) {
    print(bin2c::usage_text());
  } else if (request.has("version")) {
    const std::string version = version_text(Toolkit::load(words.front()));
    print("bin2c: File to C data converter" + version.substr(version.find('\n')));
  } else {
    if (request.inputs.size() != 1) throw Error("One input file is needed; `bin2c --help` lists the options");
    const std::string& input = request.inputs.front();
    if (!is_present(input) || fs::is_directory(input)) throw Error("Could not open input file '" + input + "'");
    print(bin2c::convert(request, read_file(fs::path(".") / input) + request.padding));
  }
  return 0;
}

}  // namespace cuferry::driver
