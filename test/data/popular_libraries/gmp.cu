// nvcc: -lgmpxx -lgmp
#include <gmpxx.h>

#include "check.cuh"

int main() {
  HOLDS(mpz_class(mpz_class(1) << 70).get_str() == "1180591620717411303424");
  return verdict();
}
