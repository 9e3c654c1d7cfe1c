// Shapes in which a product may or may not be fused with a sum.
#define KERNEL(name, statements)                                    \
  extern "C" __global__ void name(volatile float* p) {              \
    const float a = p[0], b = p[1], c = p[2], d = p[3], ab = a * b; \
    statements;                                                     \
  }

KERNEL(two_products, p[0] = ab + c * d)
KERNEL(difference, p[0] = ab - c * d)
KERNEL(added_twice, p[0] = ab + c; p[1] = ab + d)
KERNEL(also_stored, p[0] = ab + c; p[1] = ab)
KERNEL(sum_and_difference, p[0] = ab + c * d; p[1] = ab - c * d)
