"""The forms in which clients and servers send a picture."""

import base64


def encoded(data):
    return base64.b64encode(data).decode()


def data_url(data):
    return f"data:image/png;base64,{encoded(data)}"
