#include "driver/support/text.hpp"

#include <array>
#include <cctype>
#include <cinttypes>
#include <cstdio>
#include <numeric>

namespace cuferry::driver {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// Calls `visit(start, name)` for each {name}.
template <class Visit>
void for_each_placeholder(std::string_view pattern, Visit visit) {
  for (auto open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{', open + 1)) {
    const auto close = pattern.find_first_of("{}", open + 1);
    if (close != std::string_view::npos && pattern[close] == '}')
      visit(open, pattern.substr(open + 1, close - open - 1));
  }
}

}  // namespace

Words split(std::string_view text, char separator) {
  Words pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string join(const Words& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : separator).append(word);
  return text;
}

std::string quote(std::string_view word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || contains(std::string_view("_-+=/.,:@%"), c); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "\"";
  for (const char c : word) {
    if (c == '!') {
      quoted += "\"'!'\"";  // Inside double quotes, an interactive shell would expand history.
    } else {
      quoted.append(contains(std::string_view("\"\\$`"), c) ? "\\" : "") += c;
    }
  }
  return quoted + '"';
}

std::string display(const Words& command) {
  Words quoted;
  for (const std::string& word : command) quoted.push_back(quote(word));
  return join(quoted, " ");
}

Words placeholders(std::string_view pattern) {
  Words names;
  for_each_placeholder(pattern, [&](std::size_t, std::string_view name) { names.emplace_back(name); });
  return names;
}

std::string expand(std::string_view pattern, const Variables& variables) {
  std::string text;
  std::size_t copied = 0;
  for_each_placeholder(pattern, [&](std::size_t start, std::string_view name) {
    const auto variable = variables.find(name);
    if (variable == variables.end()) return;
    text.append(pattern.substr(copied, start - copied)).append(variable->second);
    copied = start + name.size() + 2;
  });
  return text.append(pattern.substr(copied));
}

Words expand(const Words& patterns, const Variables& variables) {
  Words words;
  for (const std::string& pattern : patterns) words.push_back(expand(pattern, variables));
  return words;
}

std::string suggestion(std::string_view word, const Words& candidates) {
  const std::string* nearest = nullptr;
  std::size_t limit = std::min<std::size_t>(word.size() / 3, 4) + 1;
  for (const std::string& candidate : candidates) {
    if (word.size() > candidate.size() + limit) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < limit) {
      limit = distance;
      nearest = &candidate;
    }
  }
  return nearest ? "; did you mean '" + *nearest + "'?" : "";
}

std::string digest(const Words& words) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char c : join(words, std::string(1, '\0'))) hash = (hash ^ c) * 0x100000001b3;
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
  return digits.data();
}

}  // namespace cuferry::driver
