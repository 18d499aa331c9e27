cli_dependencies = [
  semisup_io_dep,
  dependency('CLI11', required: get_option('cli'), include_type: 'system'),
]
foreach found : cli_dependencies
  if not found.found()
    assert(not get_option('cli').enabled(), 'The command needs the libraries of semisup_io_dep.')
    subdir_done()
  endif
endforeach

cli_flags = ['-DSEMISUP_VERSION="@0@"'.format(meson.project_version())]
cli_sources = files('classical.cpp', 'on_eigen.cpp')
if semisup_mpi_dep.found()
  cli_flags += '-DSEMISUP_CLI_MPI'
  cli_dependencies += semisup_mpi_dep
endif
if semisup_cudnn_dep.found()
  cli_flags += '-DSEMISUP_CLI_CUDNN'
  cli_sources += 'on_cudnn.cu'
  cli_dependencies += semisup_cudnn_dep
endif

# Each of these is one translation unit, since parsing the library takes longer than they do.
one_unit = ['unity=on', 'unity_size=100']
# Reading flags takes no time, but optimizing CLI11 does.
cli_front = static_library('cli_front',
  'main.cpp', 'flags.cpp', 'classical_flags.cpp', 'consistency_flags.cpp', 'network_flags.cpp',
  'shared_flags.cpp',
  cpp_args: cli_flags, dependencies: cli_dependencies, override_options: one_unit + ['optimization=0'])
cli_commands = static_library('cli_commands',
  'bench.cpp', 'compare.cpp', 'export.cpp', 'find_backend.cpp', 'fit.cpp', 'predict.cpp', 'processes.cpp',
  'whitening.cpp',
  cpp_args: cli_flags, dependencies: cli_dependencies, override_options: one_unit + (get_option('optimization') == '3' ? ['optimization=2'] : []))

# The optimized copies of inline functions must come first: the linker keeps the first it meets.
semisup_cli = executable('semisup', cli_sources, kwargs: cuda_program,
  cpp_args: cli_flags, dependencies: cli_dependencies, link_whole: [cli_commands, cli_front], install: true)
