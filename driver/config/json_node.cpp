#include "driver/config/json_node.hpp"

#include <nlohmann/json.hpp>

#include "driver/support/error.hpp"

namespace cuferry::driver {
namespace {

using nlohmann::json;

constexpr std::size_t largest_file = 1 << 20;
constexpr int deepest_nesting = 16;

json parse_file(const fs::path& file) {
  const auto check_depth = [&](int depth, json::parse_event_t, json&) {
    if (depth > deepest_nesting) throw Error(file.string() + ": nested deeper than the limit of 16");
    return true;
  };
  try {
    return json::parse(read_file(file, largest_file), check_depth, true, true);
  } catch (const json::exception& error) {
    const std::string message = error.what();
    throw Error(file.string() + ":" + message.substr(message.find(']') + 1));
  }
}

}  // namespace

JsonNode JsonNode::load(const fs::path& file, int newest_version) {
  JsonNode root;
  root.file_ = std::make_shared<const std::string>(file);
  root.layers_.push_back({root.file_, std::make_shared<const json>(parse_file(file))});
  const JsonNode version = root["version"];
  if (version.required().number() < 1 || version.number() > newest_version) {
    version.fail("this cuferry reads versions up to " + std::to_string(newest_version));
  }
  return root;
}

JsonNode JsonNode::laid_over(const JsonNode& base) const {
  JsonNode merged = *this;
  merged.layers_.insert(merged.layers_.end(), base.layers_.begin(), base.layers_.end());
  return merged;
}

JsonNode JsonNode::operator[](const std::string& key) const {
  if (*this && !top().is_object()) fail("expected an object");
  JsonNode child;
  child.key_.reserve(key_.size() + key.size() + 1);
  child.key_.append(key_).append(key_.empty() ? "" : ".").append(key);
  for (const Layer& layer : layers_) {
    const auto found = layer.value->find(key);
    if (found == layer.value->end()) continue;
    if (found->is_null()) break;
    child.layers_.push_back({layer.file, {layer.value, &*found}});
  }
  child.file_ = child ? child.layers_.front().file : file_;
  return child;
}

bool JsonNode::has(const std::string& key) const {
  for (const Layer& layer : layers_) {
    if (const auto found = layer.value->find(key); found != layer.value->end()) return !found->is_null();
  }
  return false;
}

std::string JsonNode::text(const std::string& otherwise) const {
  if (!*this) return otherwise;
  if (!top().is_string()) fail("expected a string");
  return top().get<std::string>();
}

int JsonNode::number(int otherwise) const {
  if (!*this) return otherwise;
  if (!top().is_number_unsigned() || top().get<std::uint64_t>() > std::numeric_limits<int>::max()) {
    fail("expected a whole number that is not negative");
  }
  return top().get<int>();
}

bool JsonNode::truth() const {
  if (*this && !top().is_boolean()) fail("expected true or false");
  return *this && top().get<bool>();
}

std::vector<JsonNode> JsonNode::items() const {
  if (!*this) return {};
  if (!top().is_array()) fail("expected a list");
  std::vector<JsonNode> items(top().size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].layers_.push_back({file_, {layers_.front().value, &top()[i]}});
    items[i].file_ = file_;
    items[i].key_ = key_ + "[" + std::to_string(i) + "]";
  }
  return items;
}

Words JsonNode::words() const {
  Words words;
  for (const JsonNode& item : items()) words.push_back(item.text());
  return words;
}

Words JsonNode::keys() const {
  if (*this && !top().is_object()) fail("expected an object");
  Words keys;
  for (const Layer& layer : layers_) {
    if (!layer.value->is_object()) break;
    for (const auto& member : layer.value->items()) keys.push_back(member.key());
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  std::erase_if(keys, [&](const std::string& key) { return !has(key); });
  return keys;
}

std::string JsonNode::version() const {
  std::string value = required().text();
  const Words parts = split(value, '.');
  const auto is_number = [](const std::string& part) {
    return part.size() < 6 && part.find_first_not_of("0123456789") == std::string::npos;
  };
  if (parts.size() != 3 || !std::ranges::all_of(parts, is_number)) fail("expected three numbers, as in 12.8.0");
  return value;
}

std::string JsonNode::pattern(const Words& known) const {
  std::string value = text();
  for (const std::string& name : placeholders(value)) {
    if (!contains(known, name)) fail("unknown placeholder {" + name + "}; there are {" + join(known, "}, {") + "}");
  }
  return value;
}

Words JsonNode::patterns(const Words& known) const {
  Words words;
  for (const JsonNode& item : items()) words.push_back(item.pattern(known));
  return words;
}

const JsonNode& JsonNode::required() const {
  if (!*this) fail("missing");
  return *this;
}

void JsonNode::allow_keys(const Words& allowed) const {
  for (const std::string& key : keys()) {
    if (!contains(allowed, key)) (*this)[key].fail("unknown key" + suggestion(key, allowed));
  }
}

void JsonNode::fail(const std::string& problem) const {
  throw Error(*file_ + ": " + (key_.empty() ? "" : key_ + ": ") + problem);
}

}  // namespace cuferry::driver
