compiler_command = cpp.cmd_array() + [
  '-I' + meson.project_source_root() / 'include',
  '-isystem', eigen.get_variable(pkgconfig: 'prefix') / 'include/eigen3',
]
test('compile_fail', find_program('python3'),
  args: [files('compile_fail_test.py'), compiler_command], timeout: 600)
