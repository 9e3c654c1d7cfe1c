// Words, rows and files. The generator uses the C++ library alone, so that a cross build can make it for its own
// machine.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cuferry::api {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Leaves out empty pieces, and the space around each.
Words split(std::string_view text, std::string_view separators = " \n");
std::string join(const Words& words, std::string_view separator);
std::string concatenate(std::initializer_list<std::string_view> pieces);
Words identifiers(std::string_view text);
std::string replace_identifier(std::string text, std::string_view from, std::string_view to);

/// a{b,c}d stands for abd and acd.
Words alternatives(const std::string& pattern);

/// A row is a line with the indented lines that follow it. Lines that start with // are comments. What `take` throws
/// is thrown again with the file and the line.
void read_rows(const fs::path& file, const std::function<void(const std::string& row)>& take);

/// A file that has this text already keeps its time, so nothing is rebuilt because of it.
void update_file(const fs::path& file, const std::string& text);

}  // namespace cuferry::api
