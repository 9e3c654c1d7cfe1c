// The grammar of a module's directives.
#include "lowering/ptx/module/declarations.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/MathExtras.h>

#include "lowering/ptx/parser.hpp"

namespace cuferry::lowering::ptx {
namespace {

// docs/reference/ptx.md states these.
constexpr std::uint64_t max_variable_size = std::uint64_t{1} << 32;
constexpr std::uint64_t max_variable_alignment = 65536;
constexpr std::size_t max_dimensions = 16;
constexpr std::size_t max_parameters = 8192;
constexpr std::size_t max_name_length = 65536;
constexpr std::size_t max_tokens_in_body = std::size_t{1} << 23;
constexpr std::size_t max_declarations = std::size_t{1} << 20;
constexpr std::uint64_t max_extent = 65536;

std::uint64_t product_of(llvm::ArrayRef<std::uint64_t> factors) {
  std::uint64_t product = 1;
  for (const std::uint64_t factor : factors) product = llvm::SaturatingMultiply(product, factor);
  return product;
}

class ModuleParser : public Parser {
 public:
  using Parser::Parser;

  Declarations module() {
    Declarations all{header()};
    while (!at_end()) {
      if (accept_filler() || accept_debug_directive()) continue;
      count_declaration();
      if (const unsigned line = peek().line; accept(".alias")) {
        const llvm::StringRef name = identifier();
        expect(",");
        all.aliases.push_back({line, name, identifier()});
        expect(";");
        continue;
      }
      const Linkage linkage = accept_linkage();
      if (llvm::is_contained({".entry", ".func"}, peek_directive())) {
        all.routines.push_back(routine(linkage));
      } else if (llvm::is_contained({".global", ".const", ".shared"}, peek_directive())) {
        llvm::append_range(all.variables, variables(linkage));
      } else if (!peek_directive().empty()) {
        fail("'" + peek_directive() + "' is not supported here");
      } else {
        expected("a directive");
      }
    }
    return all;
  }

  Body body() {
    Body result;
    const auto add = [&](unsigned line, Directive directive) {
      result.statements.push_back({.kind = Statement::Kind::directive, .line = line});
      result.directives.push_back(std::move(directive));
    };
    while (!at_end()) {
      if (accept_filler() || accept_debug_directive()) continue;
      const Token first = peek();
      const Linkage linkage = accept_linkage();
      if (linkage != Linkage::none ||
          llvm::is_contained({".global", ".const", ".shared", ".local", ".param"}, peek_directive())) {
        for (Variable& variable : variables(linkage)) add(first.line, std::move(variable));
        continue;
      }
      Statement next_statement = statement();
      const bool is_label = next_statement.kind == Statement::Kind::label;
      if (is_label && accept(".callprototype")) {
        Routine prototype{first.line};
        signature(prototype);
        expect(";");
        prototype.name = first.text;
        add(first.line, std::move(prototype));
      } else if (is_label && llvm::is_contained({".branchtargets", ".calltargets"}, peek().text)) {
        const bool are_functions = next() == ".calltargets";
        add(first.line, Targets{first.text, are_functions, declared_names()});
        expect(";");
      } else {
        result.statements.push_back(std::move(next_statement));
      }
    }
    return result;
  }

  // Returns the number of elements along the outermost dimension.
  std::uint64_t elements(llvm::ArrayRef<std::uint64_t> dimensions, llvm::function_ref<void(const Operand&)> visit) {
    if (dimensions.empty()) {
      at_line(peek().line, [&] { visit(lone_expression()); });
      return 1;
    }
    expect("{");
    std::uint64_t count = 0;
    if (accept("}")) return count;
    do {
      if (count > 0 && count == dimensions.front()) fail("the initialiser has too many elements");
      elements(dimensions.drop_front(), visit);
      ++count;
    } while (accept(","));
    expect("}");
    return count;
  }

 private:
  void count_declaration() {
    if (++declarations_ > max_declarations) fail("there are too many declarations");
  }

  llvm::StringRef identifier() {
    if (peek().text.find_first_of(".:") != llvm::StringRef::npos) expected("a name");
    if (peek().text.size() > max_name_length) fail("the name is too long");
    return word("a name");
  }

  // Returns the architecture.
  llvm::StringRef header() {
    expect(".version");
    const auto [major, minor] = peek().text.split('.');
    if (unsigned part = 0; !llvm::to_integer(major, part, 10) || !llvm::to_integer(minor, part, 10)) {
      expected("a version such as 8.0");
    }
    next();
    expect(".target");
    llvm::StringRef architecture;
    do {
      llvm::StringRef name = peek().text;
      if (unsigned number = 0; (name.consume_front("sm_") || name.consume_front("compute_")) &&
                               !name.consumeInteger(10, number) && llvm::is_contained({"", "a", "f"}, name)) {
        architecture = peek().text;
      } else if (!llvm::is_contained({"debug", "texmode_unified", "texmode_independent"}, peek().text)) {
        fail("target '" + peek().text + "' is not supported");
      }
      next();
    } while (accept(","));
    if (architecture.empty()) fail("'.target' names no architecture");
    if (accept(".address_size") && !accept("64")) fail("only an address size of 64 is supported");
    return architecture;
  }

  // Passes over an opening brace, its partner and all between.
  Source braces(std::size_t most_tokens) {
    const Token first = peek();
    expect("{");
    for (std::size_t depth = 1, tokens = 0;; ++tokens) {
      if (at_end()) throw Error("this '{' is not closed", first.line);
      if (tokens == most_tokens) throw Error("the function is too long", first.line);
      const llvm::StringRef text = next();
      if (text == "{") ++depth;
      if (text == "}" && --depth == 0)
        return {{first.text.begin(), std::size_t(text.end() - first.text.begin())}, first.line};
    }
  }

  void source_position() {
    for (const char* part : {"the number of a file", "a line", "a column"}) integer(part);
  }

  bool accept_debug_directive() {
    if (accept(".loc")) {
      source_position();
      while (accept(",")) {
        if (accept("inlined_at")) {
          source_position();
        } else {
          expect("function_name");
          lone_expression();
        }
      }
    } else if (accept(".file")) {
      integer("the number of a file");
      if (peek().kind != Token::Kind::string) expected("the name of a file");
      while (peek().kind == Token::Kind::string) next();
      while (accept(",")) integer("a number");
    } else if (accept(".section")) {
      word("the name of a section");
      braces(SIZE_MAX);
    } else {
      return false;
    }
    return true;
  }

  Linkage accept_linkage() {
    return accept_directive(".extern")    ? Linkage::external
           : accept_directive(".visible") ? Linkage::visible
           : accept_directive(".weak")    ? Linkage::weak
           : accept_directive(".common")  ? Linkage::common
                                          : Linkage::none;
  }

  std::uint64_t alignment() {
    const unsigned line = peek().line;
    const std::uint64_t bytes = integer("an alignment");
    if (!llvm::isPowerOf2_64(bytes) || bytes > max_variable_alignment) {
      throw Error("an alignment is a power of two up to " + llvm::Twine(max_variable_alignment), line);
    }
    return bytes;
  }

  // All that comes before a variable's name.
  Variable specifiers(Linkage linkage) {
    Variable variable{peek().line, linkage, peek_directive()};
    if (!accept_directive(variable.space)) expected("a state space");
    std::optional<Type> type;
    for (llvm::StringRef name; accept_directive(name = peek_directive());) {
      if (name == ".align") {
        variable.alignment = alignment();
      } else if (name == ".v2" || name == ".v4") {
        variable.vector_length = name.back() - '0';
      } else if (name == ".attribute") {
        for (const llvm::StringRef part : {"(", ".managed", ")"}) expect(part);
        variable.is_managed = true;
      } else if (name == ".ptr") {
        // What follows describes the memory pointed to.
        for (const llvm::StringRef space : {".global", ".const", ".shared", ".local"}) accept_directive(space);
        if (accept_directive(".align")) alignment();
      } else if (!type && type_named(name.drop_front())) {
        type = type_named(name.drop_front());
      } else {
        throw Error("'" + name + "' is not supported in a declaration", variable.line);
      }
    }
    if (!type || (type->size() < 8 && (*type != pred || variable.space != ".reg"))) expected("a type");
    variable.type = *type;
    variable.alignment = std::max(variable.alignment, variable.element_size() * variable.vector_length);
    return variable;
  }

  std::uint64_t array_length() {
    const Operand length = lone_expression();
    const auto fold = [&](const auto& self, const Operand& part) -> std::uint64_t {
      if (part.kind == Operand::Kind::integer) return part.bits;
      if (part.is("*", 2)) return llvm::SaturatingMultiply(self(self, part.parts[0]), self(self, part.parts[1]));
      if (part.is("+", 2)) return llvm::SaturatingAdd(self(self, part.parts[0]), self(self, part.parts[1]));
      fail("the length of an array is a sum or product of integers");
    };
    return fold(fold, length);
  }

  Variable declarator(Variable variable) {
    count_declaration();
    variable.name = identifier();
    while (accept("[")) {
      const std::uint64_t length = peek().text == "]" ? 0 : array_length();
      if (length == 0 && !variable.dimensions.empty()) fail("only the first dimension may be left open");
      if (variable.dimensions.size() == max_dimensions) fail("the array has too many dimensions");
      variable.dimensions.push_back(length);
      expect("]");
    }
    if (variable.vector_length > 1) variable.dimensions.push_back(variable.vector_length);
    if (const Token first = peek(); accept("=")) {
      const std::uint64_t count = elements(variable.dimensions, [](const Operand&) {});
      if (at_end()) expected("';'");
      variable.initialiser = {{first.text.end(), std::size_t(peek().text.begin() - first.text.end())}, first.line};
      if (variable.size() == 0) variable.dimensions.front() = count;
    }
    if (variable.size() > max_variable_size) throw Error("'" + variable.name + "' is too large", variable.line);
    return variable;
  }

  std::vector<Variable> variables(Linkage linkage) {
    const Variable model = specifiers(linkage);
    std::vector<Variable> all;
    do {
      all.push_back(declarator(model));
    } while (accept(","));
    expect(";");
    return all;
  }

  std::vector<Variable> parameter_list() {
    std::vector<Variable> all;
    if (!accept("(") || accept(")")) return all;
    do {
      if (!llvm::is_contained({".param", ".reg"}, peek_directive())) expected("'.param' or '.reg'");
      if (all.size() == max_parameters) fail("there are too many parameters");
      all.push_back(declarator(specifiers(Linkage::none)));
    } while (accept(","));
    expect(")");
    return all;
  }

  void signature(Routine& routine) {
    if (!routine.is_kernel) routine.results = parameter_list();
    routine.name = identifier();
    routine.parameters = parameter_list();
    while (!peek_directive().empty()) {
      if (peek().text == ".pragma" && accept_filler()) continue;
      const llvm::StringRef name = peek_directive();
      const int most = llvm::StringSwitch<int>(name)
                           .Cases({".maxntid", ".reqntid", ".reqnctapercluster"}, 3)
                           .Cases({".maxnreg", ".minnctapersm", ".maxnctapersm", ".maxclusterrank"}, 1)
                           .Cases({".abi_preserve", ".abi_preserve_control"}, 1)
                           .Cases({".noreturn", ".explicitcluster"}, 0)
                           .Default(-1);
      if (most < 0) fail("'" + name + "' is not supported here");
      accept_directive(name);
      std::vector<std::uint64_t>& numbers = routine.directives[name] = {};
      for (int i = 0; i < most && (i == 0 || accept(",")); ++i) {
        const unsigned line = peek().line;
        numbers.push_back(integer("a number"));
        if (most == 3 && (numbers.back() == 0 || product_of(numbers) > max_extent)) {
          throw Error("the size in '" + name + "' is out of range", line);
        }
      }
    }
  }

  Routine routine(Linkage linkage) {
    Routine result{peek().line, linkage, peek_directive() == ".entry"};
    accept_directive(peek_directive());
    signature(result);
    if (!accept(";")) result.body = braces(max_tokens_in_body);
    return result;
  }

  std::size_t declarations_ = 0;
};

}  // namespace

std::uint64_t Variable::size() const { return llvm::SaturatingMultiply(product_of(dimensions), element_size()); }

Declarations parse_module(llvm::StringRef text) { return ModuleParser(Source{text}).module(); }

Body parse_body(Source source) { return ModuleParser(source).body(); }

void parse_initialiser(const Variable& variable, llvm::function_ref<void(const Operand&)> visit) {
  ModuleParser(*variable.initialiser).elements(variable.dimensions, visit);
}

}  // namespace cuferry::lowering::ptx
