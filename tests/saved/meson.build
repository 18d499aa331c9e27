saved_sources = files('checkpoints_test.cpp', 'files_test.cpp', 'models_test.cpp')
# Training with every strategy doubles the compile time. The sanitizers still see every kind of
# model being read, from the fixtures.
if get_option('b_sanitize') == 'none'
  saved_sources += files('round_trip_test.cpp')
endif

saved_tests = executable('saved-tests', saved_sources,
  cpp_args: '-DSEMISUP_FIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
  dependencies: unit_test_dep,
  # The models are tiny, so optimizing would cost more time than it saves.
  override_options: ['unity=on', 'unity_size=1000', 'optimization=0'])
unit_test_programs += saved_tests
test('saved', saved_tests, args: ['--report_level=short'], suite: 'unit', timeout: 600,
  env: ['OMP_WAIT_POLICY=passive'])
