"""`serve --reload`: a parent process that keeps the port, and replaces its child, the server, after each edit."""
