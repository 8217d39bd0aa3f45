"""Background work. `queue.enqueue` stores a job, and a worker's `runner` runs the task that it names."""
