cli_dependencies = [
  semisup_dep,
  dependency('zlib', required: get_option('cli')),
  dependency('CLI11', required: get_option('cli'), include_type: 'system'),
  dependency('nlohmann_json', required: get_option('cli'), include_type: 'system'),
]
foreach found : cli_dependencies
  if not found.found()
    subdir_done()
  endif
endforeach

cli_flags = ['-DSEMISUP_VERSION="@0@"'.format(meson.project_version())]

# Reading flags takes no time, but optimizing CLI11 does.
cli_front = static_library('cli_front', 'main.cpp', 'flags.cpp',
  cpp_args: cli_flags, dependencies: cli_dependencies, override_options: ['optimization=0'])

cli_sources = files('commands.cpp', 'on_eigen.cpp', 'whitening.cpp')

if semisup_cudnn_dep.found()
  cli_flags += '-DSEMISUP_CLI_CUDNN'
  cli_sources += cuda_sources.process('on_cudnn.cu')
  cli_dependencies += semisup_cudnn_dep
endif

semisup_cli = executable('semisup', cli_sources, kwargs: cuda_program,
  cpp_args: cli_flags, dependencies: cli_dependencies, link_with: cli_front, install: true)
