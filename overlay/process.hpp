// Running a compiler. It stays in this process's group, so the driver stops both together.
#pragma once

#include <string>
#include <vector>

namespace cuferry::overlay {

using Command = std::vector<std::string>;

// Whether it succeeded. All that it prints goes to the file `log`.
bool run(const Command& command, const std::string& log);

}  // namespace cuferry::overlay
