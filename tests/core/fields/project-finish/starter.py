def finish_times(durations, needs):
    pass
