"""What the figures of part four share: texts, a GPT's weights, its training, and GPT-2's files."""
