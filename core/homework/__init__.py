"""Exercises: setting one, judging a network against its goal, and marking hand-ins."""
