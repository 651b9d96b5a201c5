from comparer.cli import run

run()
