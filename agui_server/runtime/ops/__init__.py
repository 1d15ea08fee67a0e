"""What the server does with nobody connected: timers, schedules, retention, erasure, health and the channels."""
