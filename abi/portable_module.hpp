// The forms of a module that belong to no platform: IR in containers, and any module as text.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cuferry::portable {

inline constexpr std::string_view container_magic = "cuferryR";
// Version 1 is never compressed, and always relocatable.
inline constexpr std::uint32_t container_version = 2;

// It is followed by its body: the options as JSON, and then the IR of one source file.
struct ContainerHeader {
  char magic[8];
  std::uint32_t version;
  std::uint32_t options_size;
  std::uint64_t body_size;
  // LLVM's bitcode reader can crash on damaged input, so it is never shown any.
  std::uint64_t body_hash;
};

// A module as text starts with this and its version. In version 1, all other lines are the module in base64.
// Version 2 goes on like PTX, with declarations for programs to search, which are never read back. The module is in
// the comments between the lines data_start and data_end.
inline constexpr std::string_view text_heading = "// cuferry module ";
inline constexpr std::string_view text_version = "2";
inline constexpr std::string_view data_start = "// cuferry data";
inline constexpr std::string_view data_end = "// cuferry end";
inline constexpr std::string_view data_prefix = "// ";
// A text that has this line is whole PTX, and its data is a faster way to the same program. The line ends with a
// checksum of what lies between it and the data. Once a program has changed that PTX, the text is not ours, and the PTX
// counts.
inline constexpr std::string_view listing_start = "\n// cuferry listing ";

// FNV-1a.
inline std::string listing_checksum(std::string_view listing) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : listing) hash = (hash ^ byte) * 0x100000001b3;
  return std::to_string(hash);
}

inline bool has_changed_listing(std::string_view text) {
  const std::size_t start = text.find(listing_start);
  if (start == text.npos) return false;
  const std::size_t data = text.find(data_start, start), end = text.find(data_end, data);
  const std::size_t number = start + listing_start.size(), listing = text.find('\n', number);
  if (end == text.npos || listing > data) return true;
  return text.find_first_not_of(std::string_view("\r\n\t \0", 5), end + data_end.size()) != text.npos ||
         text.substr(number, listing - number) != listing_checksum(text.substr(listing + 1, data - listing - 1));
}

// Empty if the text is not a module of ours. Programs put comments of their own before the heading.
inline std::string_view version_of_text(std::string_view text) {
  const std::size_t heading = text.find(text_heading);
  if (heading == text.npos || has_changed_listing(text)) return {};
  text.remove_prefix(heading + text_heading.size());
  return text.substr(0, text.find_first_not_of("0123456789"));
}

inline std::optional<std::string> decode_base64(std::string_view text, std::string_view line_prefix) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values;
  values.fill(-1);
  for (int i = 0; i < 64; ++i) values[digits[i]] = i;

  std::string bytes;
  unsigned pending = 0, bits = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const unsigned char c = text[at];
    if (c == '\n' && text.substr(at + 1).starts_with(line_prefix)) at += line_prefix.size();
    if (c == '=' || c <= ' ') continue;
    if (values[c] < 0) return std::nullopt;
    pending = pending << 6 | values[c];
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return bytes;
}

// Nothing if the version is unknown, or if the text is damaged or has been added to.
inline std::optional<std::string> module_in_text(std::string_view text) {
  const std::string_view version = version_of_text(text);
  if (version == "1") return decode_base64(text.substr(version.data() + version.size() - text.data()), "");
  const std::size_t start = text.find(data_start), end = text.find(data_end, start);
  if (version != text_version || end == text.npos) return std::nullopt;
  if (text.find_first_not_of(std::string_view("\r\n\t \0", 5), end + data_end.size()) != text.npos) return std::nullopt;
  return decode_base64(text.substr(0, end).substr(start + data_start.size()), data_prefix);
}

}  // namespace cuferry::portable
