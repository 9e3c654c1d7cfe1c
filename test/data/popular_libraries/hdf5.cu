// nvcc: -I/usr/include/hdf5/serial -lhdf5_serial_cpp -lhdf5_serial
#include <H5Cpp.h>

#include "check.cuh"

int main() {
  const int written = result_of(twice, 4);
  int read = 0;
  H5::H5File file("values.h5", H5F_ACC_TRUNC);
  file.createDataSet("one", H5::PredType::NATIVE_INT, H5::DataSpace()).write(&written, H5::PredType::NATIVE_INT);
  file.openDataSet("one").read(&read, H5::PredType::NATIVE_INT);
  HOLDS(read == 8);
  return verdict();
}
