"""The one trainer, for lessons and the playground: its loop, its checkpoints and its advice."""
