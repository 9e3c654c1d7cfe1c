cmake_minimum_required(VERSION 3.16...3.25)
project(Axpy CXX)
enable_language(CUDA)
add_executable(axpy ../axpy.cu)
