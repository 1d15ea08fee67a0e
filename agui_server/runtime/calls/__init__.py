"""The gate. A tool call is proposed, reviewed, put to people if it needs approval, and run once.

It knows nothing of models, and writes no chat message.
"""
