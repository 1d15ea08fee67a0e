"""Task graphs. Each task is a child thread, and the scheduler moves the tree on whenever one of them changes."""
