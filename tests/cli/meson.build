foreach name : ['images', 'tables']
  test(name, find_program('python3'), args: [files(name + '_test.py'), semisup_cli], suite: 'cli',
    timeout: 600, env: ['OMP_WAIT_POLICY=passive', 'PYTHONDONTWRITEBYTECODE=1'])
endforeach
test('export', find_program('python3'), args: [files('export_test.py'), semisup_cli, compiler_command],
  suite: 'cli', timeout: 600, env: ['OMP_WAIT_POLICY=passive', 'PYTHONDONTWRITEBYTECODE=1'])
