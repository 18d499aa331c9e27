# The programs of scripts/gpu-check. Unlike the rest of the tests, they need only Eigen and CUDA.
gpu_checks_dep = declare_dependency(
  include_directories: '../../tests',
  dependencies: semisup_cudnn_dep,
  link_with: static_library('gpu_checks',
    '../../tests/backend/cudnn/checks.cpp', '../../tests/backend/cudnn/cpu_traces.cpp',
    dependencies: semisup_dep, override_options: ['optimization=2'], build_by_default: false))

# The host only queues their work, so optimizing it would just slow the build.
check_program = cuda_program + {
  'override_options': cuda_program['override_options'] + ['optimization=1'],
  'build_by_default': get_option('tests').allowed(),
}
gpu_test = executable('gpu_test', 'gpu_test.cu',
  dependencies: gpu_checks_dep, kwargs: check_program)
executable('time_steps', 'time_steps.cu', include_directories: '../../tests',
  dependencies: semisup_cudnn_dep, kwargs: check_program)
