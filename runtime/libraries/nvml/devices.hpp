// What NVML asks of a back end. Each function throws the nvmlReturn_t of its failure.
#pragma once

#include <cstddef>
#include <string>

namespace cuferry::libraries::nvml {

int count_devices();
std::string name_of(int device);
void measure_memory(int device, std::size_t& free, std::size_t& total);

}  // namespace cuferry::libraries::nvml
