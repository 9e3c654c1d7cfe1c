inc = include_directories('/usr/local/cuda/include')  # warns: fixed-path
cuda = dependency('cuda', modules: ['nvjpeg'])        # warns: missing-library
