// Splits names into lower-case words, and reads those.
#include "check/source/naming.hpp"

#include <llvm/ADT/StringExtras.h>

namespace cuferry::check {
namespace {

const Names warp_words = {"warp", "wavefront", "subgroup"};
/// They are words of their own even where nothing sets them apart, as in WARPSIZE and laneid.
const Names leading_words = {"warp", "lane", "half", "num", "nwarp"};

}  // namespace

Name::Name(std::string_view identifier) {
  const auto add = [&](std::string word) {
    for (const std::string_view lead : leading_words) {
      if (!word.starts_with(lead) || word == lead) continue;
      if (!is_among(word.substr(lead.size()), {"size", "sz", "id", "idx", "mask", "warp", "warps", "num"})) continue;
      words_.emplace_back(lead);
      word.erase(0, lead.size());
    }
    if (!word.empty()) words_.push_back(std::move(word));
  };
  std::string word;
  for (std::size_t at = 0; at < identifier.size(); ++at) {
    const char letter = identifier[at];
    const bool starts_word = llvm::isUpper(letter) && at > 0 && llvm::isLower(identifier[at - 1]);
    if (starts_word || !llvm::isAlpha(letter)) add(std::exchange(word, {}));
    if (llvm::isAlpha(letter)) word += llvm::toLower(letter);
  }
  add(std::move(word));
}

bool Name::has(Names words) const {
  return std::ranges::any_of(words_, [&](const std::string& word) { return is_among(word, words); });
}

bool Name::has_pair(Names firsts, Names seconds) const {
  const auto matches = [&](const std::string& first, const std::string& second) {
    return is_among(first, firsts) && is_among(second, seconds);
  };
  return std::ranges::adjacent_find(words_, matches) != words_.end();
}

bool Name::is_lane() const {
  const bool is_thread_of_warp = has({"thread", "tid", "id", "idx"}) && has_pair({"in", "within"}, warp_words);
  return is_thread_of_warp || has_pair(warp_words, {"tid"}) ||
         (has({"lane"}) && !has({"mask", "per", "count", "num", "size", "width", "offset", "stride", "value", "val"}));
}

bool Name::is_warp_count() const {
  if (has({"warps", "nwarps", "nwarp"}) || has_pair(warp_words, {"per"})) return true;
  if (!has(warp_words) || is_lane()) return false;
  return words_.size() == 1 || has_pair(warp_words, {"id", "idx", "index", "num", "count", "rank", "in"}) ||
         has_pair({"num", "n", "my", "global", "local"}, warp_words);
}

bool Name::is_about_warps() const { return has(warp_words) || has({"warps", "nwarps", "nwarp", "lane", "lanes"}); }

bool Name::is_warp_width() const {
  if (has_pair(warp_words, {"size", "sz", "width", "threads", "lanes", "len", "length"}) ||
      has_pair({"wave"}, {"size"})) {
    return !has({"tile", "m", "x", "y"});
  }
  if (has_pair({"threads", "lanes", "thread"}, {"per", "in"}) && has(warp_words)) return true;
  return has({"warp", "wavefront", "lanes"}) && std::ranges::all_of(words_, [](const std::string& word) {
           return is_among(word, {"warp", "wavefront", "lanes", "k", "c", "cuda", "gpu", "full", "half"});
         });
}

bool Name::fixes_warp_size(long long value) const {
  switch (value) {
    case 32:
      return is_warp_width();
    case 31:
      return (has(warp_words) || has({"lane"})) && has({"mask", "last", "max"});
    case 16:
      return has({"half"}) && has(warp_words);
    case 5:
      return (has(warp_words) || has({"lane"})) && has({"log", "lg", "shift", "bits"});
    default:
      return false;
  }
}

bool Name::is_about_layout() const {
  return !is_about_warps() &&
         has({"tile", "block", "blk",  "dim",   "row",    "rows",  "col",   "cols",    "column",   "x",    "y",
              "tx",   "ty",    "bit",  "bits",  "word",   "words", "bin",   "bins",    "bucket",   "bank", "banks",
              "byte", "bytes", "hash", "width", "height", "pitch", "align", "channel", "channels", "radix"});
}

bool is_shuffle(std::string_view name) {
  const llvm::StringRef text(name);
  return text.contains_insensitive("shfl") ||
         (text.contains_insensitive("shuffle") && Name(name).has({"warp", "down", "up", "xor"}));
}

bool returns_lane_mask(std::string_view name) {
  return is_among(name, {"__activemask", "__match_any_sync", "__match_all_sync"}) ||
         llvm::StringRef(name).contains_insensitive("ballot");
}

bool is_warp_operation(std::string_view name) {
  return is_shuffle(name) || returns_lane_mask(name) || name.starts_with("__reduce_") ||
         is_among(name, {"__syncwarp", "__any_sync", "__all_sync", "__any", "__all"}) ||
         (llvm::StringRef(name).contains_insensitive("warp") && Name(name).has({"warp"}));
}

}  // namespace cuferry::check
