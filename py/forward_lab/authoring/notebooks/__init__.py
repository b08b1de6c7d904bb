"""`forward-lab import`: nbgrader and Otter source notebooks in, an ordinary course out."""
