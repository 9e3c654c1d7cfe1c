"""Random CUDA kernels that are valid, have no races, and so have one right answer. docs/internals/testing.md says how
they are made and judged."""
