cmake_minimum_required(VERSION 3.16)
project(Axpy CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(axpy ../axpy.cu)
