# An independent writer of .mat files.
matio = dependency('matio', required: get_option('tests'), disabler: true, include_type: 'system')
table_tests = executable('table-tests',
  files(
    'csv_columns_test.cpp',
    'csv_forms_test.cpp',
    'fuzz/seeds_test.cpp',
    'image_folder_test.cpp',
    'labels_test.cpp',
    'npy_test.cpp',
    'output_test.cpp',
    'sparse_files_test.cpp',
    'svhn_test.cpp',
  ),
  dependencies: [unit_test_dep, matio], build_by_default: false,
  # The files are tiny, so optimizing would cost more time than it saves.
  override_options: ['unity=on', 'unity_size=1000', 'optimization=0'])
test('table', table_tests, args: ['--report_level=short'], suite: 'unit', timeout: 300)
