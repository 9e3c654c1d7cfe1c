// nvcc: -O2
// only: cpu
// Freed small blocks serve other sizes or go back to the system, also around blocks that stay, and come back as zeros.
#include <algorithm>
#include <random>

#include "expect.h"

long resident_mib() {
  long size = 0, pages = 0;
  FILE* file = fopen("/proc/self/statm", "r");
  CHECK(fscanf(file, "%ld %ld", &size, &pages) == 2);
  fclose(file);
  return pages / 256;
}

// Takes 100 MiB in each of six sizes. One block in `period` is never freed, if that is not 0.
void expect_small_peak(size_t period) {
  const long before = resident_mib();
  for (size_t kib : {256, 192, 128, 96, 64, 5}) {
    std::vector<char*> blocks(100 * 1024 / kib);
    for (char*& block : blocks) OK(cudaMallocManaged(&block, kib * 1024)), memset(block, 1, kib * 1024);
    CHECK(resident_mib() - before < 200);
    for (size_t i = 0; i < blocks.size(); ++i) {
      if (!period || i % period) OK(cudaFree(blocks[i]));
    }
  }
  CHECK(resident_mib() - before < (period ? 100 : 60));
}

// Sizes that share pages, freed in any order: each block starts as zeros and keeps what it is given.
void expect_blocks_apart() {
  struct Block {
    char* bytes;
    size_t size;
  };
  std::mt19937 random(1);
  std::vector<Block> blocks(3000);
  const auto holds = [](const Block& block, char value) {
    return std::all_of(block.bytes, block.bytes + block.size, [&](char byte) { return byte == value; });
  };
  for (int pass = 0; pass < 4; ++pass) {
    for (size_t i = 0; i < blocks.size(); ++i) {
      if (blocks[i].bytes) continue;
      blocks[i].size = 1 + random() % (random() % 2 ? 3000 : 100000);
      OK(cudaMallocManaged(&blocks[i].bytes, blocks[i].size));
      CHECK(holds(blocks[i], 0));
      memset(blocks[i].bytes, 1 + i % 100, blocks[i].size);
    }
    for (size_t i = 0; i < blocks.size(); ++i) {
      CHECK(holds(blocks[i], 1 + i % 100));
      if (random() % 4) OK(cudaFree(blocks[i].bytes)), blocks[i] = {};
    }
  }
}

int main() {
  OK(cudaFree(nullptr));
  expect_small_peak(0);
  expect_small_peak(16);
  expect_blocks_apart();
  return verdict();
}
