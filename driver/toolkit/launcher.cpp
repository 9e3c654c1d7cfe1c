// Every toolkit's bin/nvcc, and its small tools. It only tells the driver which toolkit and tool were called, so that a
// toolkit made long ago still runs today's driver. It uses the C library alone, to start quickly.
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "driver/toolkit/tools.hpp"

int main(int count, char** arguments) {
  static char driver[PATH_MAX + sizeof "cuferry"];
  static char root[PATH_MAX];
  const char* command = "nvcc";
  auto** forwarded = static_cast<char**>(std::calloc(count + 3, sizeof(char*)));
  if (forwarded && realpath("/proc/self/exe", root)) {
    char* slash = std::strrchr(root, '/');
    for (const char* tool : cuferry::driver::small_tools) {
      if (std::strcmp(slash + 1, tool) == 0) command = tool;
    }
    *slash = '\0';
    std::snprintf(driver, sizeof driver, "%s/cuferry", root);
    if (char* bin = std::strrchr(root, '/')) *bin = '\0';
    forwarded[0] = driver;
    forwarded[1] = const_cast<char*>(command);
    forwarded[2] = root;
    for (int i = 1; i < count; ++i) forwarded[i + 2] = arguments[i];
    execv(driver, forwarded);
  }
  std::fprintf(stderr, "%s fatal   : Could not run '%s': %m. Use the %s in its toolkit, or a symbolic link to it.\n",
               command, driver, command);
  return 1;
}
