# With a cross file this builds the firmware; without one, the PC's side of the example.
if host_machine.system() != 'none'
  write_readings = executable('write_readings', 'write_readings.cpp', dependencies: semisup_dep)
  subdir_done()
endif

board = declare_dependency(
  sources: 'board.cpp', dependencies: semisup_dep,
  link_args: ['-nostartfiles', '-T', meson.current_source_dir() / 'board.ld'])
executable('learn.elf', 'learn.cpp', dependencies: board, link_depends: 'board.ld')
# It includes the headers that `semisup export` writes into this folder of the build.
executable('adapt.elf', 'adapt.cpp', dependencies: board, link_depends: 'board.ld',
  build_by_default: false)
