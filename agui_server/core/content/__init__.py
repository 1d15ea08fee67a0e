"""Rules for attachments, documents and shared state."""
