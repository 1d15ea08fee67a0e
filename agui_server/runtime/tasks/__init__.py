"""Task graphs. Each task is a child thread, and `task_flow` moves the tree on whenever one of them changes."""
