classical_pages = files('../../docs/classifiers.md', '../../docs/graphs.md')
foreach name : ['cluster-then-label', 'co-training', 'em', 'graph-smoothing', 'harmonic',
                'label-spreading', 'poisson', 'self-training', 'tsvm']
  classical_pages += files('../../docs/strategies' / name + '.md')
endforeach
classical_examples = custom_target(input: classical_pages, output: 'classical_examples.hpp',
  build_by_default: true,
  command: [find_program('python3'), files('../../scripts/doc_examples.py'), '@OUTPUT@', '@INPUT@'])

classical_tests = executable('classical-tests', classical_examples,
  files(
    'arena_test.cpp',
    'docs_test.cpp',
    'every_strategy_test.cpp',
    'graph_test.cpp',
    'linear_test.cpp',
    'mixture_test.cpp',
    'neighbors_test.cpp',
    'options_test.cpp',
    'rare_class_test.cpp',
    'scaling_test.cpp',
    'wrappers_test.cpp',
  ),
  dependencies: unit_test_dep, build_by_default: false,
  # More optimizing would cost more time than it saves.
  override_options: ['unity=on', 'unity_size=1000', 'optimization=g'])
test('classical', classical_tests, args: ['--report_level=short'], suite: 'unit', timeout: 900,
  env: ['OMP_WAIT_POLICY=passive'])
