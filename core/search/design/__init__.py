"""Designing a network for a task, and shrinking a drawn one.

A committee of many networks, each judged on rows that it has not seen, learns the task as well as we can.
Small networks are then grown and pruned to imitate it, on the training rows and on rows made up between
them. They can be fitted hard, since the committee's answers hold no noise.
"""
