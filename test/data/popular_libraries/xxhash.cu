// nvcc: -DXXH_INLINE_ALL
#include <xxhash.h>

#include "check.cuh"

int main() {
  HOLDS(XXH64("", 0, 0) == 0xef46db3751d8e999 && XXH3_64bits("", 0) == 0x2d06800538d394c2);
  return verdict();
}
