"""Rules for attachments, documents, notes and shared state."""
