semisup_cli = disabler()
subdir('cli')
