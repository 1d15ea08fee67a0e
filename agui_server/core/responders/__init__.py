"""The interface of a language model, the rules for what it is sent, and a remote agent's settings."""
