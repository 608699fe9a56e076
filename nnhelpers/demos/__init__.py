"""Live demos, one a module. Each is a `Demo` (see base.py); show it as the last line of a cell."""
