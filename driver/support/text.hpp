// Small operations on words and lists of words.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuferry::driver {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string, std::less<>>;

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

inline Words operator+(Words words, const Words& more) {
  append(words, more);
  return words;
}

template <class Range, class Item>
bool contains(const Range& range, const Item& item) {
  return std::find(std::begin(range), std::end(range), item) != std::end(range);
}

template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (!contains(items, item)) items.push_back(item);
}

/// The non-empty pieces between separators.
Words split(std::string_view text, char separator);
std::string join(const Words& words, std::string_view separator);

/// `word` as a shell, or CMake, reads it back.
std::string quote(std::string_view word);
std::string display(const Words& command);

/// The names in `pattern` that stand in braces.
Words placeholders(std::string_view pattern);
/// Replaces each {name} that `variables` has. Replacement text is not read again, so users' text stays text.
std::string expand(std::string_view pattern, const Variables& variables);
Words expand(const Words& patterns, const Variables& variables);

/// "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, const Words& candidates);

/// 16 hexadecimal digits that are the same in every build, for names that are stored. A cache needs a `checksum`.
std::string digest(const Words& words);

}  // namespace cuferry::driver
