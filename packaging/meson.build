# What `meson install` puts beside the command line. All of it can be moved to another prefix.
install_subdir('../include/semisup', install_dir: get_option('includedir'))

# Headers serve any processor, so their descriptions go under share/.
import('pkgconfig').generate(
  name: 'semisup',
  description: 'Trains a classifier from a few labels and much unlabeled data',
  requires: ['eigen3 >= 3.4'],
  extra_cflags: openmp.found() ? ['-fopenmp'] : [],
  libraries: openmp.found() ? ['-fopenmp'] : [],
  install_dir: get_option('datadir') / 'pkgconfig')

cmake_folder = get_option('datadir') / 'cmake' / 'semisup'
cmake_values = {
  'VERSION': meson.project_version(),
  'OPENMP': openmp.found() ? 'ON' : 'OFF',
  'INCLUDE': import('fs').relative_to(get_option('prefix') / get_option('includedir'),
                                      get_option('prefix') / cmake_folder),
}
foreach name : ['semisup-config', 'semisup-config-version']
  configure_file(input: name + '.cmake.in', output: name + '.cmake',
    configuration: cmake_values, install_dir: cmake_folder)
endforeach
