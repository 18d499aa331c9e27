if not find_program('cmake', required: get_option('tests')).found()
  subdir_done()
endif
test('consumers', find_program('python3'), depends: semisup_cli,
  args: [files('consumers_test.py'), meson.project_source_root(), meson.project_build_root(),
         find_program('meson').full_path()],
  suite: 'packaging', timeout: 600, priority: 1)
# Never built: it shows the linters the program.
executable('app', 'app/main.cpp', dependencies: semisup_dep, build_by_default: false)
