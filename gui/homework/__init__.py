"""Homework in the window: the goal as a student sees it, setting one, and marking."""
