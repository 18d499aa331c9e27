project('semisup', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.9.0',
  default_options: ['cpp_std=c++23', 'cuda_std=c++20', 'buildtype=release', 'b_ndebug=if-release',
                    'warning_level=3', 'pkgconfig.relocatable=true'])

eigen = dependency('eigen3', version: '>=3.4', include_type: 'system')
openmp = dependency('openmp', required: get_option('openmp'))

semisup_dep = declare_dependency(include_directories: 'include', dependencies: [eigen, openmp])
meson.override_dependency('semisup', semisup_dep)

if host_machine.system() == 'none'
  if not meson.is_subproject()
    subdir('examples/embedded')
  endif
  subdir_done()
endif

# For the readers in semisup/io/.
isal = dependency('libisal', required: false, disabler: true)
utf8proc = dependency('libutf8proc', required: false, disabler: true)
iconv = dependency('iconv', required: false, disabler: true)
# Debian describes this header-only library to CMake alone.
has_fast_float = meson.get_compiler('cpp').has_header('fast_float/fast_float.h')
fast_float = has_fast_float ? [] : dependency('fast_float', required: false, disabler: true)
stb = dependency('stb', required: false, disabler: true, include_type: 'system')
json = dependency('nlohmann_json', required: false, disabler: true, include_type: 'system')
semisup_io_dep = declare_dependency(
  dependencies: [semisup_dep, isal, utf8proc, iconv, fast_float, stb, json])

cpp = meson.get_compiler('cpp')
is_native = get_option('native') and not meson.is_subproject() and not meson.is_cross_build()
native_flags = is_native ? cpp.get_supported_arguments('-march=native') : []
add_project_arguments(native_flags, language: 'cpp')

mpi_feature = get_option('mpi').disable_auto_if(meson.is_subproject())
mpi = dependency('mpi', language: 'cpp', required: mpi_feature, disabler: true, include_type: 'system')
semisup_mpi_dep = declare_dependency(dependencies: [semisup_dep, mpi])
if semisup_mpi_dep.found()
  meson.override_dependency('semisup-mpi', semisup_mpi_dep)
endif

subdir('cuda')

if meson.is_subproject()
  subdir_done()
endif

subdir('packaging')

# The headers are C++20, for nvcc and for microcontrollers' compilers. Our programs are not.
if get_option('cli').disabled() and get_option('tests').disabled() and get_option('benchmarks').disabled()
  if get_option('core_tests')
    subdir('tests/portability')
  endif
  subdir_done()
endif
assert(cpp.get_id() != 'gcc' or cpp.version().version_compare('>=16'),
  'The command line, tests and benchmarks need GCC 16 or later; name it in CXX.')

subdir('examples')
subdir('tests')
subdir('benchmarks')
