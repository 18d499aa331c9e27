google_benchmark = dependency('benchmark', required: get_option('benchmarks'), include_type: 'system')
if google_benchmark.found()
  benchmark('kernels',
    executable('semisup-benchmarks', 'peaks.cpp', 'layers.cpp', 'augmentation.cpp', 'steps.cpp',
      dependencies: [semisup_dep, google_benchmark]),
    timeout: 300)
  executable('semisup-classical', 'classical.cpp', dependencies: semisup_dep)
  executable('semisup-files', 'files.cpp', dependencies: semisup_io_dep)
endif
