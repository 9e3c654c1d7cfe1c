// nvcc: -I/usr/lib/x86_64-linux-gnu/openmpi/include -lmpi_cxx -lmpi
// only: x86-64
#include <mpi.h>

#include "check.cuh"

// These calls need no MPI_Init, which would start a daemon.
int main() {
  int version = 0, subversion = 0;
  HOLDS(MPI_Get_version(&version, &subversion) == MPI_SUCCESS && version == MPI_VERSION);
  HOLDS(!MPI::Is_initialized());
  return verdict();
}
