// A place in JSON files that knows its file and key, so that every mistake can be reported with both.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "driver/support/system.hpp"

namespace cuferry::driver {

/// Files can lie over one another: objects then merge key by key, and any other value hides the one below.
class JsonNode {
 public:
  /// The file must be an object whose "version" is at most `newest_version`.
  static JsonNode load(const fs::path& file, int newest_version);
  JsonNode laid_over(const JsonNode& base) const;

  /// A key that is missing or null gives an absent node.
  JsonNode operator[](const std::string& key) const;
  bool has(const std::string& key) const;
  explicit operator bool() const { return !layers_.empty(); }

  /// These fail on a value of another type. An absent node gives the empty or stated value.
  std::string text(const std::string& otherwise = "") const;
  int number(int otherwise = 0) const;
  bool truth() const;
  Words words() const;
  std::vector<JsonNode> items() const;
  Words keys() const;

  /// Text such as "12.8.0", which must be there.
  std::string version() const;

  /// As text() and words(), and fails on a {name} that `known` lacks.
  std::string pattern(const Words& known) const;
  Words patterns(const Words& known) const;

  const JsonNode& required() const;
  void allow_keys(const Words& allowed) const;
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  /// Names are shared, since every call of nvcc makes thousands of nodes.
  using Name = std::shared_ptr<const std::string>;

  struct Layer {
    Name file;
    std::shared_ptr<const nlohmann::json> value;
  };

  const nlohmann::json& top() const { return *layers_.front().value; }

  std::vector<Layer> layers_;
  /// The file to blame: the topmost that has this node, or else its parent.
  Name file_;
  std::string key_;
};

}  // namespace cuferry::driver
