test('cli', find_program('python3'), args: [files('cli_test.py'), semisup_cli], timeout: 600)
