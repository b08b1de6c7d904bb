def finish_times(durations, needs):
    times = {}

    def walk(task):
        if task not in times:
            ready = max((walk(other) for other in needs.get(task, ())), default=0)
            times[task] = ready + durations[task]
        return times[task]

    return {task: walk(task) for task in durations}
