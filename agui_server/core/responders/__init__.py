"""The interface of a language model, and the rules for what it is sent."""
