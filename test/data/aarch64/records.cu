#include <cstdio>

#include "records.h"

int main() {
  const double got[] = {doubled(7, Trailing{3}, 8).value, doubled(7, Leading{{}, 3, 1}, 8).value,
                        doubled(7, Padded{3}, 8).value, doubled(7, Nested{{3}}, 8).value.value,
                        doubled(7, Plain{3, 1}, 8).value};
  for (const double& value : got) {
    if (value != 6) return printf("record %d: %g\n", int(&value - got), value), 1;
  }
  puts("PASSED");
}
