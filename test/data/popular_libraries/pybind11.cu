// nvcc: -I/usr/include/python3.11 -lpython3.11
#include <pybind11/embed.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "check.cuh"

PYBIND11_EMBEDDED_MODULE(gpu, module) {
  module.def("twice", [](int value) { return result_of(twice, value); }, pybind11::arg("value"));
}

int main() {
  setenv("PYTHONHOME", "/usr", 1);
  pybind11::scoped_interpreter interpreter;
  HOLDS(pybind11::eval("__import__('gpu').twice(value=4)").cast<int>() == 8);
  return verdict();
}
