# Training with every strategy is slow to compile, so it is no unit test. The sanitizers still see
# every kind of model being read, from the fixtures.
foreach name, sources : {
  'saved': files('checkpoints_test.cpp', 'files_test.cpp', 'models_test.cpp'),
  'round-trip': files('round_trip_test.cpp'),
}
  program = executable(name + '-tests', sources,
    cpp_args: '-DSEMISUP_FIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    dependencies: unit_test_dep, build_by_default: false,
    # The models are tiny, so optimizing would cost more time than it saves.
    override_options: ['unity=on', 'unity_size=1000', 'optimization=0'])
  test(name, program, args: ['--report_level=short'], suite: name == 'saved' ? 'unit' : [],
    timeout: 600, env: ['OMP_WAIT_POLICY=passive'])
endforeach
