"""Load users' Python files, and watch the files and the shared data that their code uses."""
