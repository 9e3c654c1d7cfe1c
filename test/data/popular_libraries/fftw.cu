// nvcc: -lfftw3
#include <fftw3.h>

#include "check.cuh"

int main() {
  double in[] = {1, 2, 3, 4};
  fftw_complex out[3];
  fftw_execute(fftw_plan_dft_r2c_1d(4, in, out, FFTW_ESTIMATE));
  HOLDS(out[0][0] == 10 && out[1][1] == 2);
  return verdict();
}
