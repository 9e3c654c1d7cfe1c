// What a file of generated kernels shares with the program that runs them, on a device or as the twin.
#pragma once

using U8 = unsigned char;
using S8 = signed char;
using U16 = unsigned short;
using S16 = short;
using U = unsigned;
using U64 = unsigned long long;
using S64 = long long;

constexpr int reach = 4096;  // of the input, to either side
constexpr int dynamic_shared_bytes = 2048;

struct Launch {
  U grid_x, grid_y, grid_z, block_x, block_y, block_z, n, big;
};

using Kernel = void (*)(const U* in, U* out, U* zeros, U n, U big);

struct Test {
  const char* name;
  Kernel kernel;
  U out_words, zero_words;
  bool waits_for_earlier_blocks;
  Launch launches[5];  // those that are left over have no grid
};

bool add_test(const Test& test);

// Runs the kernel on the host's arrays. `memory` is `out` and then `zeros`. Returns an error's name, or null.
const char* execute(const Test& test, const Launch& launch, const U* input, U* memory);

#define TEST(kernel, out_words, zero_words, waits, ...) \
  static const bool kernel##_is_added = add_test({#kernel, kernel, out_words, zero_words, waits, {__VA_ARGS__}})
