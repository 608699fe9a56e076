"""Diagrams for the lessons, one module a lesson. Layout only: the ideas are in the notebooks."""
