foreach name : ['neutrality', 'report']
  test('cudnn ' + name, find_program('python3'), args: files(name + '_test.py'), suite: 'cudnn')
endforeach

if not semisup_cudnn_dep.found()
  subdir_done()
endif

host_tests = {
  'simulated': files('simulated_test.cpp', 'plain_libraries.cpp', 'simulated_memory.cpp'),
  'plans': files('plans_test.cpp'),
}
foreach name, sources : host_tests
  program = executable(name + '_test', sources, cpp_args: cuda_header_args,
    dependencies: gpu_checks_dep, override_options: ['optimization=2'])
  test('cudnn ' + name, program, suite: 'cudnn', timeout: 600)
endforeach

test('cudnn gpu', gpu_test, suite: 'cudnn', timeout: 600)
