if not semisup_mpi_dep.found()
  subdir_done()
endif

mpirun = find_program('mpirun')
# CI is root, and has fewer cores than ranks.
mpi_environment = {
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'OMPI_MCA_hwloc_base_binding_policy': 'none',
  'OMPI_MCA_mpi_yield_when_idle': '1',
  'PRTE_MCA_rmaps_default_mapping_policy': ':oversubscribe',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir() / '../cli',
}

ranks_tests = executable('ranks-tests', 'ranks_test.cpp',
  dependencies: [unit_test_dep, semisup_mpi_dep], build_by_default: false,
  override_options: ['optimization=0'])
foreach count : ['2', '3']
  test(count + '-ranks', mpirun, args: ['-n', count, ranks_tests], suite: 'mpi',
    env: mpi_environment, is_parallel: false, timeout: 300)
endforeach
test('command', find_program('python3'), args: [files('command_test.py'), semisup_cli],
  suite: 'mpi', env: mpi_environment, is_parallel: false, timeout: 600)
