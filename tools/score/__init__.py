"""`build.py score`: how often the tutor names a mistake, and how often it blames a sound line."""
