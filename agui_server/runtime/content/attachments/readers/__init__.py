"""The program that turns a PDF, an Office file or a web page into text.

It runs in a process of its own, where a hostile file can hold neither the server's interpreter lock nor its memory.
It imports nothing of the server, which would take longer than most files do, so its own imports are relative.
"""
