// Stands in for a cuRAND header that nvcc does not include, and that a toolkit need not have.
