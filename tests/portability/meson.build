# The tests of the core, as one program that needs only headers, so that it builds for any target.
# `./run portability` runs it; an ordinary build has the same tests elsewhere.
core_tests = executable('core-tests',
  files(
    'main.cpp',
    '../backend/eigen_cpu_test.cpp',
    '../classical/arena_test.cpp',
    '../classical/every_strategy_test.cpp',
    '../classical/linear_test.cpp',
    '../classical/neighbors_test.cpp',
    '../core/result_test.cpp',
    '../data/augmentation_test.cpp',
    '../optimizer/sgld_test.cpp',
    '../projection/prior_matched_test.cpp',
    '../projection/thresholded_test.cpp',
    '../strategy/saas_test.cpp',
    '../support/allocation_count.cpp',
    '../training/memory_test.cpp',
  ),
  # A cross compiler finds Boost's headers there.
  cpp_args: ['-idirafter', '/usr/include'],
  dependencies: semisup_dep, build_by_default: false,
  override_options: ['unity=on', 'unity_size=1000'])
test('core', core_tests, args: ['--report_level=short'], timeout: 3600,
  env: ['OMP_WAIT_POLICY=passive'])
