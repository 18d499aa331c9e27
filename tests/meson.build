boost_test = dependency('boost', modules: ['unit_test_framework'],
  required: get_option('tests'), include_type: 'system')
xtensor = dependency('xtensor', required: get_option('tests'), include_type: 'system')
zlib = dependency('zlib', required: get_option('tests'))
has_random123 = cpp.has_header('Random123/philox.h', required: get_option('tests'))
if not (boost_test.found() and xtensor.found() and zlib.found() and has_random123)
  subdir_done()
endif

# For any Boost.Test program: main(), the helpers in support/, and the library.
unit_test_dep = declare_dependency(
  dependencies: [semisup_io_dep, boost_test, zlib],
  link_with: static_library('test_main', 'main.cpp', 'support/allocation_count.cpp',
    dependencies: boost_test))

# `meson test` builds the unit tests that it runs; `ninja` alone does not.
# Program -> sources. A program is one translation unit, because parsing Eigen and Boost and
# compiling the kernels cost far more than the tests themselves.
unit_tests = {
  'networks': files(
    'backend/eigen_cpu_test.cpp',
    'model/gradient_test.cpp',
    'model/network_test.cpp',
    'model/plan_test.cpp',
    'model/zca_test.cpp',
    'presets_test.cpp',
    'strategy/consistency_test.cpp',
    'strategy/edge_cases_test.cpp',
    'strategy/saas_test.cpp',
    'training/custom_policies_test.cpp',
    'training/errors_test.cpp',
    'training/exported_test.cpp',
    'training/memory_test.cpp',
    'training/observer_test.cpp',
    'training/repeatability_test.cpp',
  ),
  'parts': files(
    'core/random_test.cpp',
    'core/result_test.cpp',
    'core/samples_test.cpp',
    'core/share_test.cpp',
    'data/augmentation_test.cpp',
    'data/split_test.cpp',
    'io/cifar_test.cpp',
    'io/idx_test.cpp',
    'io/image_set_test.cpp',
    'observe/progress_bar_test.cpp',
    'optimizer/adam_test.cpp',
    'optimizer/schedules_test.cpp',
    'optimizer/sgd_test.cpp',
    'optimizer/sgld_test.cpp',
    'projection/prior_matched_test.cpp',
    'projection/simplex_test.cpp',
    'projection/thresholded_test.cpp',
  ),
}

foreach name, sources : unit_tests
  program = executable(name, sources,
    dependencies: [unit_test_dep, xtensor, dependency('threads')], build_by_default: false,
    override_options: ['unity=on', 'unity_size=1000'])
  test(name, program, args: ['--report_level=short'], suite: 'unit', timeout: 900,
    # Some tests start more threads than there are cores.
    env: ['OMP_WAIT_POLICY=passive'])
endforeach
subdir('classical')
subdir('table')
subdir('saved')

# For the tests that compile programs themselves.
compiler_command = cpp.cmd_array() + [
  '-I' + meson.project_source_root() / 'include',
  '-isystem', eigen.get_variable(pkgconfig: 'prefix') / 'include/eigen3',
]

test('layers', find_program('python3'), args: files('layers_test.py'))
subdir('backend/cudnn')
subdir('cli')
subdir('compile_fail')
subdir('docs')
subdir('mpi')
if semisup_cli.found()
  subdir('consumers')
  subdir('embedded')
endif
