#include "driver/support/held_object.hpp"

#include <fstream>
#include <set>
#include <sstream>

#include "driver/support/error.hpp"
#include "driver/support/system.hpp"

namespace cuferry::driver {
namespace {

constexpr int held_version = 1;

/// A line: the marker, the version, "holds" or "merged", the digest, and the number of bytes that follow the line.
std::string record(const std::string& kind, const std::string& name, std::size_t size) {
  return held_object_marker + join({std::to_string(held_version), kind, name, std::to_string(size)}, " ") + "\n";
}

std::string assembly_string(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    quoted += '\\';
    for (const int shift : {6, 3, 0}) quoted += static_cast<char>('0' + (c >> shift & 7));
  }
  return quoted + "\"";
}

bool is_thin_archive(const std::string& file) {
  std::string first_line(8, '\0');
  return std::ifstream(file).read(first_line.data(), 8) && first_line == "!<thin>\n";
}

/// Each file, and whether it is there as a thin archive's member. ar flattens such archives, so members list none.
std::vector<std::pair<std::string, bool>> with_thin_members(const Words& files) {
  std::vector<std::pair<std::string, bool>> all;
  for (const std::string& file : files) {
    all.emplace_back(file, false);
    if (!is_thin_archive(file)) continue;
    const std::string content = read_file(file);
    // The table of long names lists the members, each as "PATH/".
    const std::size_t table = std::min(content.find("//              "), content.size());
    for (const std::string& line : split(std::string_view(content).substr(table), '\n')) {
      if (line.ends_with('/')) all.emplace_back(fs::path(file).parent_path() / line.substr(0, line.size() - 1), true);
    }
  }
  return all;
}

}  // namespace

std::string holder_assembly(const std::string& path, const std::string& content) {
  return ".section .note.GNU-stack,\"\",%progbits\n.section .cuferry.held,\"e\",%progbits\n.ascii " +
         assembly_string(record("holds", digest({content}), content.size())) + "\n.incbin " + assembly_string(path) +
         "\n";
}

std::string merge_record(const Words& digests) {
  std::string text;
  for (const std::string& name : digests) text += record("merged", name, 0);
  return text;
}

std::vector<HeldObject> objects_held_in(const Words& files) {
  std::vector<HeldObject> held;
  std::set<std::string> seen;
  for (const auto& [file, is_member] : with_thin_members(files)) {
    const std::string content = read_file(file);
    for (std::size_t at = content.find(held_object_marker); at != std::string::npos;
         at = content.find(held_object_marker, at)) {
      at += held_object_marker.size();
      const std::size_t end = std::min(content.find('\n', at), content.size() - 1) + 1;
      std::istringstream line(content.substr(at, end - at));
      int version = 0;
      std::string kind;
      HeldObject object{file, end};
      if (!(line >> version)) continue;
      if (version != held_version) throw Error("'" + file + "' was made by another version of cuferry; rebuild it");
      if (!(line >> kind >> object.digest >> object.size)) continue;
      if (object.size > content.size() - end) throw Error("'" + file + "' is cut short");
      at = end + object.size;
      if (kind == "holds") held.push_back(object);
      if (kind == "merged" && !is_member && !content.starts_with("!<arch>\n")) seen.insert(object.digest);
    }
  }
  std::vector<HeldObject> wanted;
  for (const HeldObject& object : held) {
    if (seen.insert(object.digest).second) wanted.push_back(object);
  }
  return wanted;
}

}  // namespace cuferry::driver
