// The marked lines keep data in doubles. In the others a literal only promotes a float, or the host has the double.
#include <algorithm>
#include <cstdio>

typedef REAL real;

struct Step {
  int count;
  double time;
};

template <class T>
__device__ T squared(T x) {
  return x * x;
}

__global__ void arrays(real* x) { x[threadIdx.x] *= 2; }  // error

__global__ void accumulator(const float* x, float* out, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += x[i];  // error
  *out = sum;
}

__global__ void shared(float* x) {
  __shared__ double cells[32];
  cells[threadIdx.x] = x[threadIdx.x];  // error
  __syncthreads();
  x[threadIdx.x] = cells[31 - threadIdx.x];
}

__global__ void widened(float* x) { x[0] = (double)x[1] * x[2] - 1; }  // error

__global__ void atomic(double* sum) { atomicAdd(sum, 1.0); }  // error

__global__ void parameter(float* x, double start, double end) { *x = end - start; }  // error

__global__ void field(float* x, Step step) { *x = step.time - 1e9; }  // error

__global__ void literals(float* x, double scale, Step step) {
  const double pi = 2 * acos(0.0);
  const float y = x[threadIdx.x] * 0.5 + exp(-2.0 * x[0]) + pow(x[1], 2) * pi + squared(x[2] / 3.0);
  x[threadIdx.x] = std::max(0.0, y * 1.5) * float(scale) + step.count;
  if (y > 1e-6) printf("%f\n", y);
}

__device__ double unused(double* x) { return *x; }

double on_host(const double* x) { return x[0] + x[1]; }
