"""One function for each rule of the workflow: files in, files out.

Each runs in a process of its own, so it imports what it alone needs inside the function.
"""
