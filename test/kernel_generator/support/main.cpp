// PROGRAM [--words] [KERNEL...] runs those kernels, or all, and prints a line for each: its name and a checksum for
// each launch. It ends at the first error. --words prints every word that a launch has changed instead.
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <vector>

#include "test.h"

namespace {

std::vector<Test>& tests() {
  static std::vector<Test> all;
  return all;
}

U noise(U index) {
  const U mixed = (index + 1) * 2654435761u;
  return (mixed ^ mixed >> 15) * 2246822519u >> index % 5 * 6;
}

// A kernel that hangs is ended by a signal. Processor time does not depend on what else the machine does.
void limit_time() {
  const itimerval processor_time{{}, {5, 0}};
  setitimer(ITIMER_VIRTUAL, &processor_time, nullptr);
  alarm(60);
}

bool run(const Test& test, bool prints_words) {
  std::vector<U> input(2 * reach), before(test.out_words + test.zero_words);
  for (U i = 0; i < input.size(); ++i) input[i] = noise(i);
  for (U i = 0; i < test.out_words; ++i) before[i] = noise(~i);
  std::printf("%s", test.name);
  std::fflush(stdout);
  for (const Launch& launch : test.launches) {
    if (!launch.grid_x) break;
    limit_time();
    std::vector<U> memory = before;
    if (const char* error = execute(test, launch, input.data(), memory.data())) {
      std::printf(" %s\n", error);
      return false;
    }
    U64 checksum = 0;
    for (U i = 0; i < memory.size(); ++i) {
      checksum = (checksum ^ checksum >> 29 ^ memory[i]) * 0x9e3779b97f4a7c15;
      if (!prints_words || memory[i] == before[i]) continue;
      const bool is_out = i < test.out_words;
      std::printf("\nlaunch %td: %s[%u] = %u", &launch - test.launches, is_out ? "out" : "zeros",
                  is_out ? i : i - test.out_words, memory[i]);
    }
    if (!prints_words) std::printf(" %016llx", checksum);
  }
  std::printf("\n");
  return true;
}

}  // namespace

bool add_test(const Test& test) {
  tests().push_back(test);
  return true;
}

int main(int count, char** arguments) {
  std::vector<std::string_view> names(arguments + 1, arguments + count);
  const bool prints_words = std::erase(names, "--words") != 0;
  for (const Test& test : tests()) {
    if ((names.empty() || std::ranges::count(names, test.name)) && !run(test, prints_words)) return 1;
  }
}
