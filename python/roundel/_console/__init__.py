"""The parts of the console that its controller uses."""
