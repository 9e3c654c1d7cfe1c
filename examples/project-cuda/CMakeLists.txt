cmake_minimum_required(VERSION 3.16...3.25)
project(Axpy CUDA)
add_executable(axpy ../axpy.cu)
