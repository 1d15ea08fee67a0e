"""What a thread holds besides its messages: attachments, documents and shared state."""
