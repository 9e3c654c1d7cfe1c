# /usr/local/cuda in a comment is no hazard.
CUDA_PATH ?= /usr/local/cuda                   # warns: fixed-path
NVCC = /opt/cuda-12.4/bin/nvcc                 # warns: fixed-path
FLAGS = -I/usr/local/cuda/include              # warns: fixed-path
FLAGS += -I$(CUDA_PATH)/include -I$(TOP)/opt/cuda -Isrc/cuda
LIBS = -L/opt/nvidia/hpc_sdk/lib -lcudnn -lm   # warns: fixed-path missing-library
all:
	@echo "CUDA is often in /usr/local/cuda"
