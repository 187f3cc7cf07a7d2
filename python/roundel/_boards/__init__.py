"""The boards to play, study and train on, for the widgets and the app alike.

Each has a model, which takes a message and returns a scene. The scripts in `web` show scenes and
send messages, and know no rules.
"""
