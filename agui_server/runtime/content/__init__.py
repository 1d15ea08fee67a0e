"""What a thread holds besides its messages: attachments, documents, notes and shared state."""
