# The pages on classical strategies are run by tests/classical/. Those of the others are compiled.
test('docs', find_program('python3'), args: [files('docs_test.py'), compiler_command],
  suite: 'docs', timeout: 600,
  env: {'PYTHONPATH': meson.project_source_root() / 'scripts', 'PYTHONDONTWRITEBYTECODE': '1'})
