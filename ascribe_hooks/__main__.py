from ascribe_hooks.cli import run

run()
