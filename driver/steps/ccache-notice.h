// The output of nvcc -E names this file. In its direct mode ccache would not run -E at all, and so would miss a change
// in NVCC_APPEND_FLAGS, in a flag map or in cuferry itself. It leaves that mode when a header mentions __TIME__.
