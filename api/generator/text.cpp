#include "api/generator/text.hpp"

#include <cctype>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace cuferry::api {
namespace {

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

}  // namespace

Words split(std::string_view text, std::string_view separators) {
  Words words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view piece = text.substr(start, end - start);
    const std::size_t first = piece.find_first_not_of(" \n");
    if (first != piece.npos) words.emplace_back(piece.substr(first, piece.find_last_not_of(" \n") + 1 - first));
  }
  return words;
}

std::string join(const Words& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : separator).append(word);
  return text;
}

std::string concatenate(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

Words identifiers(std::string_view text) {
  std::string spaced(text);
  for (char& c : spaced) c = is_in_name(c) ? c : ' ';
  return split(spaced);
}

std::string replace_identifier(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos;) {
    const bool is_whole = (at == 0 || !is_in_name(text[at - 1])) && !is_in_name(text[at + from.size()]);
    if (is_whole) text.replace(at, from.size(), to);
    at += is_whole ? to.size() : 1;
  }
  return text;
}

Words alternatives(const std::string& pattern) {
  const std::size_t open = pattern.find('{');
  if (open == pattern.npos) return {pattern};
  const std::size_t close = pattern.find('}', open);
  if (close == pattern.npos) throw std::runtime_error("'" + pattern + "' lacks a closing brace");
  Words names;
  for (std::size_t start = open + 1, end = 0; start <= close; start = end + 1) {
    end = pattern.find_first_of(",}", start);
    const Words more =
        alternatives(pattern.substr(0, open) + pattern.substr(start, end - start) + pattern.substr(close + 1));
    names.insert(names.end(), more.begin(), more.end());
  }
  return names;
}

void read_rows(const fs::path& file, const std::function<void(const std::string& row)>& take) {
  std::ifstream input(file);
  if (!input) throw std::runtime_error("cannot read " + file.string());
  std::vector<std::pair<int, std::string>> rows;
  int number = 0;
  for (std::string line; std::getline(input, line);) {
    ++number;
    line.erase(line.find_last_not_of(" \r") + 1);
    if (line.empty() || line.starts_with("//")) continue;
    if (line.starts_with(' ') && !rows.empty())
      rows.back().second.append("\n").append(line);
    else
      rows.emplace_back(number, line);
  }
  for (const auto& [line, row] : rows) {
    try {
      take(row);
    } catch (const std::exception& error) {
      throw std::runtime_error(concatenate({file.string(), ":", std::to_string(line), ": ", error.what()}));
    }
  }
}

void update_file(const fs::path& file, const std::string& text) {
  std::ostringstream before;
  before << std::ifstream(file).rdbuf();
  if (fs::exists(file) && before.str() == text) return;
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file) << text << std::flush)) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace cuferry::api
