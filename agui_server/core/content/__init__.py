"""Rules for attachments, documents, notes, feedback and shared state."""
