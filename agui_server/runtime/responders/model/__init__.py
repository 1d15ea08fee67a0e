"""The responder that asks a language model."""
