// What a library that compiles at run time and `cuferry step jit` say to each other. A program's static runtime may be
// older than the compiler that it finds, so a field keeps its meaning for as long as the heading stays.
//
//   action    fields of the request                                  fields of the reply, beside outcome and log
//   compile   name, source, option*, expression*,                    ptx, cubin, ltoir, lowered-name*
//             (header-name, header)*
//   link      option*, (input-name, input)*, wants-ptx, no-cache     cubin, ptx
//   check     input-name, input
//   nvvm      option*, (input-name, input)*,                         ptx, ltoir
//             (lazy-input-name, lazy-input)*
//
// The options of `compile` are NVRTC's, and the others are nvcc's.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cuferry::jit {

namespace outcome {
inline constexpr std::string_view done = "done";
inline constexpr std::string_view bad_option = "bad-option";
inline constexpr std::string_view bad_input = "bad-input";
// No compiler was found, or it could not do its work.
inline constexpr std::string_view unavailable = "unavailable";
}  // namespace outcome

// Named strings, in order. Each is stored as its name, a space, its size, a newline and its bytes.
class Message {
 public:
  Message& add(std::string_view name, std::string_view value) {
    fields_.emplace_back(name, value);
    return *this;
  }

  std::vector<std::string> all(std::string_view name) const {
    std::vector<std::string> values;
    for (const auto& field : fields_) {
      if (field.first == name) values.push_back(field.second);
    }
    return values;
  }

  // Empty if there is none.
  std::string_view operator[](std::string_view name) const {
    for (const auto& field : fields_) {
      if (field.first == name) return field.second;
    }
    return "";
  }

  std::string encode() const {
    std::string bytes(heading);
    for (const auto& [name, value] : fields_)
      bytes.append(name).append(" ").append(std::to_string(value.size())).append("\n").append(value);
    return bytes.append(ending);
  }

  // Nothing unless the message is whole.
  static std::optional<Message> decode(std::string_view bytes) {
    if (!bytes.starts_with(heading)) return std::nullopt;
    Message message;
    for (bytes.remove_prefix(heading.size()); bytes != ending;) {
      const std::size_t space = bytes.find(' '), newline = bytes.find('\n', space);
      std::size_t size = 0;
      if (newline == bytes.npos) return std::nullopt;
      std::from_chars(bytes.data() + space + 1, bytes.data() + newline, size);
      if (size >= bytes.size() - newline) return std::nullopt;
      message.add(bytes.substr(0, space), bytes.substr(newline + 1, size));
      bytes.remove_prefix(newline + 1 + size);
    }
    return message;
  }

 private:
  static constexpr std::string_view heading = "cuferry jit 1\n", ending = "end\n";

  std::vector<std::pair<std::string, std::string>> fields_;
};

inline Message reply_of(std::string_view outcome, std::string_view log) {
  return Message().add("outcome", outcome).add("log", log);
}

// The source of a program ends with one variable for each name expression: this, and its index.
inline constexpr std::string_view expression_prefix = "__cuferry_expression_";

}  // namespace cuferry::jit
