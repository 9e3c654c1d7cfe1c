// cuRAND's device API: generators whose state a thread keeps for itself.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "cuferry/rand/distributions.h"
#include "cuferry/rand/sobol.h"
#include "cuferry/rand/undocumented.h"

#endif
