axpy: axpy.cu
	nvcc $< -o $@
