#include "driver/parse/quoting.hpp"

#include <utility>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

constexpr std::string_view blanks = " \t\r\n";

struct Syntax {
  std::string_view separators;
  std::string_view quotes = "\"";
  bool keeps_quotes = false;
  bool has_escapes = true;
  /// As in a shell: within quotes, a backslash is mostly an ordinary character.
  bool quotes_limit_escapes = false;
};

bool escapes_next(const Syntax& syntax, char open_quote, char next) {
  if (!syntax.has_escapes) return false;
  if (!syntax.quotes_limit_escapes || !open_quote) return true;
  return open_quote == '"' && contains(std::string_view("\"\\$`"), next);
}

Words scan(std::string_view text, const Syntax& syntax) {
  Words words(1);
  char open_quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && i + 1 < text.size() && escapes_next(syntax, open_quote, text[i + 1])) {
      words.back() += text[++i];
    } else if (open_quote ? c == open_quote : contains(syntax.quotes, c)) {
      open_quote = open_quote ? '\0' : c;
      if (syntax.keeps_quotes) words.back() += c;
    } else if (!open_quote && contains(syntax.separators, c)) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  if (open_quote) throw Error(std::string("Stray '") + open_quote + "' character");
  std::erase(words, "");
  return words;
}

}  // namespace

Words split_shell_command(std::string_view command) {
  return scan(command, {.separators = blanks, .quotes = "\"'", .quotes_limit_escapes = true});
}

Words split_value(std::string_view value, Value kind) {
  switch (kind) {
    case Value::list:
    case Value::choices:
      return scan(value, {.separators = ","});
    case Value::macros:
      return scan(value, {.separators = ",", .keeps_quotes = true});
    case Value::linker_words:
      return scan(value, {.separators = ", \t", .has_escapes = false});
    case Value::shell_words: {
      Words words;
      for (const std::string& item : split_value(value, Value::macros)) {
        append(words, split_shell_command(item));
      }
      return words;
    }
    default:
      return {unquote(value)};
  }
}

Words split_options_file(std::string_view content) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (content.starts_with(byte_order_mark)) content.remove_prefix(byte_order_mark.size());
  Words words = scan(content, {.separators = blanks});
  // nvcc goes over each word again, and removes the quotes that no backslash protects any more.
  for (std::string& word : words) {
    char before = '\0';
    std::erase_if(word, [&](char c) { return std::exchange(before, c) != '\\' && c == '"'; });
  }
  return words;
}

Words split_environment_flags(std::string_view flags) {
  return scan(flags, {.separators = blanks, .keeps_quotes = true, .has_escapes = false});
}

std::string unquote(std::string_view word) {
  const bool enclosed = word.size() >= 2 && word.front() == '"' && word.back() == '"';
  return std::string(enclosed ? word.substr(1, word.size() - 2) : word);
}

}  // namespace cuferry::driver
