test('compile_fail', find_program('python3'),
  args: [files('compile_fail_test.py'), compiler_command], timeout: 600)
