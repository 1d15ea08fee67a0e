"""Gets each run to a worker, and tells readers of new events. All lasting state is in the database."""
