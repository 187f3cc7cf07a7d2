"""Tournaments between bots that cannot be trusted to behave, and comparisons of two.

`classes` finds the students in a folder or a download, `run` checks the arguments, and `schedule`
makes the list of games. `dispatch` hands those that the `journal` lacks to a `referee`, here or on
an executor. `scores` adds up for `tables`, the `gradebook` and each student's `feedback` to show.
"""
