"""What a thread holds besides its messages: attachments, documents, notes, feedback and shared state."""
