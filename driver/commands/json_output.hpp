// The output of --json.
#pragma once

#include <nlohmann/json.hpp>

#include "driver/support/system.hpp"

namespace cuferry::driver {

/// Paths and tools' messages need not be UTF-8; JSON must.
inline std::string json_text(const nlohmann::json& value) {
  return value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

inline void print_json(const nlohmann::json& value) { print(json_text(value)); }

}  // namespace cuferry::driver
