// Most statements become one function, to which even their immediates are passed. Some cannot be translated until an
// operand's value is known, as when it is a part of an opcode, and in a template only the compiler knows that value.
// Such a statement names a class template, with the values as its arguments:
//
//   asm("%1.s32 %0, %0, 7;" : "+r"(x) : "C"(op));    becomes    Statement<0, Key<'m', 'a', 'x'>>::run((x));
//
// The template is not defined, so the compiler's errors list the specialisations that are needed.
#include "overlay/ptx/translation.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "overlay/preprocessed.hpp"
#include "overlay/ptx/calls.hpp"

namespace cuferry::overlay {
namespace {

using lowering::ptx::Error;

// A statement's number, and for each of its constant operands a number or the characters of a text.
using Key = std::vector<std::string>;
using Request = std::pair<size_t, std::vector<Key>>;

std::set<Request> read_requests(llvm::StringRef log) {
  static const llvm::Regex request("Statement<([0-9]+)((, *[_a-z:]*Key<[-0-9L, ]*>)+) *>");
  std::set<Request> requests;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!request.match(line, &parts)) continue;
    std::vector<Key> keys;
    for (const llvm::StringRef list : llvm::drop_begin(llvm::split(parts[2], '<'))) {
      llvm::SmallVector<llvm::StringRef> numbers;
      llvm::SplitString(list.split('>').first, numbers, "L, ");
      keys.emplace_back(numbers.begin(), numbers.end());
    }
    requests.emplace(std::stoul(parts[1].str()), std::move(keys));
  }
  return requests;
}

std::string as_literal(llvm::StringRef text) {
  std::string literal;
  llvm::raw_string_ostream(literal).write_escaped(text);
  return '"' + literal + '"';
}

class Translation {
 public:
  Translation(Preprocessed& source, Hardware hardware)
      : source_(source),
        statements_(find_ptx_statements(source.tokens())),
        functions_(statements_, hardware),
        most_threads_(hardware.most_threads) {
    for (const auto& [number, statement] : llvm::enumerate(statements_)) {
      const auto has = [&operands = statement.operands](auto kind) {
        return llvm::any_of(operands, std::mem_fn(kind));
      };
      Definition definition = translate(number, {});
      const bool is_generic = has(&Operand::is_text) || (!definition.function && has(&Operand::is_constant));
      has_generic_ |= is_generic;
      // What only declares registers may stand outside a function.
      const bool does_nothing = definition.function && definition.function->getInstructionCount() == 1;
      for (const dialect::Token& token : statement.tokens) {
        const auto holds = [&](const Operand& operand) {
          return operand.expression.begin() <= &token && &token < operand.expression.end() &&
                 !(is_generic && operand.is_constant());
        };
        if (llvm::none_of(statement.operands, holds)) source_.replace(token, "");
      }
      if (does_nothing && statement.operands.empty()) continue;
      write_call(number, is_generic);
      if (!is_generic) definitions_.push_back(std::move(definition));
    }
  }

  bool has_generic_statements() const { return has_generic_; }

  // Whether it is new.
  bool specialise(const Request& request) {
    if (request.first >= statements_.size() || !served_.insert(request).second) return false;
    definitions_.push_back(translate(request.first, request.second));
    return true;
  }

  Overlay overlay() {
    std::string text =
        fill("#define __CUFERRY_MOST_THREADS $0\n#include <cuferry/vendor/ptx.h>\nnamespace __cuferry_ptx {\n$1",
             {std::to_string(most_threads_), functions_.print_helpers()});
    for (const Definition& definition : definitions_) text += print(definition);
    return source_.apply(text + "}\n");
  }

 private:
  struct Definition {
    size_t number;
    std::vector<Key> keys;
    llvm::Function* function = nullptr;
    std::string error;
  };

  Definition translate(size_t number, const std::vector<Key>& keys) {
    Constants constants;
    for (const auto& [index, operand] : llvm::enumerate(statements_[number].operands)) {
      if (!operand.is_constant() || constants.size() == keys.size()) continue;
      std::string text;
      for (const std::string& value : keys[constants.size()]) {
        text += operand.is_text() ? std::string(1, static_cast<char>(std::stoi(value))) : value;
      }
      constants[index] = text;
    }
    try {
      return {number, keys, &functions_.translate(statements_[number], constants)};
    } catch (const Error& error) {
      return {number, keys, nullptr, error.what()};
    }
  }

  // The operands' expressions stay where they are, as they may hold statements of their own.
  void write_call(size_t number, bool is_generic) {
    const Statement& statement = statements_[number];
    std::string classes;
    std::string keys;
    const char* separator = "(";
    for (const auto& [index, operand] : llvm::enumerate(statement.operands)) {
      const std::vector<std::string> parts{std::to_string(index), dialect::spell(operand.expression)};
      if (!is_generic || !operand.is_constant()) {
        source_.replace(operand.expression.front(), std::exchange(separator, ", ") + std::string("("));
      } else if (operand.is_text()) {
        classes += fill("struct __text$0 { static constexpr const char* get() { return $1; } }; ", parts);
        keys += fill(", ::__cuferry_ptx::Spelling<__text$0>", parts);
      } else {
        keys += fill(", ::__cuferry_ptx::Key<(long long)$1>", parts);
      }
    }
    const char* head = is_generic ? "do { $1::__cuferry_ptx::Statement<$0$2>::run" : "::__cuferry_ptx::statement_$0";
    source_.replace(statement.tokens.front(), fill(head, {std::to_string(number), classes, keys}));
    source_.replace(statement.tokens.back(),
                    std::string(*separator == '(' ? "()" : ")") + (is_generic ? "; } while (0)" : ""));
  }

  // The whole definition has the statement's line, so that every error in it names that.
  std::string print(const Definition& definition) const {
    const Statement& statement = statements_[definition.number];
    std::vector<std::string> types{"int = 0"};
    std::vector<std::string> parameters;
    for (const auto& [index, operand] : llvm::enumerate(statement.operands)) {
      if (!definition.keys.empty() && operand.is_constant()) continue;
      types.push_back("class _A" + std::to_string(index));
      parameters.push_back(fill(operand.is_output() ? "_A$0& __a$0" : "_A$0 __a$0", {std::to_string(index)}));
    }
    std::string text = source_.line_directive(statement.tokens.front());
    std::string body;
    if (definition.function) {
      body = Functions::print(*definition.function);
    } else {
      // As on the other targets, it is an error only if a kernel still reaches it after optimisation.
      const std::string name = "inline_ptx_" + std::to_string(&definition - definitions_.data());
      text += fill("__device__ void $0() __attribute__((error($1))); ",
                   {name, as_literal("inline PTX: " + definition.error)});
      body = name + "(); ";
    }
    const std::string number = std::to_string(definition.number);
    const std::string function = fill("template <$0> __CUFERRY_STATEMENT $1($2) { $3}",
                                      {llvm::join(types, ", "), definition.keys.empty() ? "statement_" + number : "run",
                                       llvm::join(parameters, ", "), body});
    if (definition.keys.empty()) return text + function + "\n";
    std::string keys;
    for (const Key& key : definition.keys) keys += ", Key<" + llvm::join(key, ", ") + ">";
    return text + fill("template <> struct Statement<$0$1> { $2 };\n", {number, keys, function});
  }

  Preprocessed& source_;
  const std::vector<Statement> statements_;
  Functions functions_;
  const unsigned most_threads_;
  std::vector<Definition> definitions_;
  std::set<Request> served_;
  bool has_generic_ = false;
};

}  // namespace

Overlay translate_inline_ptx(const Overlay& overlay, const DevicePass& pass) {
  const std::string log = pass.overlay_path + ".log";
  overlay.with_one_line_literals().write(pass.overlay_path);
  if (!run(pass.preprocess, log)) return overlay;
  Preprocessed source(read_file(pass.overlay_path + ".i"), overlay, pass.vendor_folders);
  Translation translation(source, pass.hardware);
  Command probe = pass.preprocess;
  llvm::replace(probe, std::string("-E"), std::string("-fsyntax-only"));
  probe.emplace_back("-ferror-limit=0");
  bool may_need_more = translation.has_generic_statements();
  for (unsigned count = 0; count < pass.most_probes && std::exchange(may_need_more, false); ++count) {
    translation.overlay().write(pass.overlay_path);
    run(probe, log);
    for (const Request& request : read_requests(read_file(log))) may_need_more |= translation.specialise(request);
  }
  return translation.overlay();
}

}  // namespace cuferry::overlay
