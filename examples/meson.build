semisup_cli = disabler()
subdir('cli')
subdir('embedded')

if get_option('tests').allowed()
  foreach name : ['quick_start', 'own_policies', 'own_classifier']
    test(name, executable(name, name + '.cpp', dependencies: semisup_dep), suite: 'examples', timeout: 300)
  endforeach
endif
