foreach tool : ['arm-none-eabi-g++', 'qemu-system-arm']
  if not find_program(tool, native: true, required: get_option('tests')).found()
    subdir_done()
  endif
endforeach
test('firmware', find_program('python3'),
  args: [files('firmware_test.py'), semisup_cli, write_readings, meson.current_build_dir() / 'cortex-m4f'],
  suite: 'embedded', timeout: 900, priority: 2,
  env: {'PYTHONPATH': meson.project_source_root() / 'examples/embedded',
        'PYTHONDONTWRITEBYTECODE': '1', 'OMP_NUM_THREADS': '1'})
