"""Short views of a history, for these tests to compare."""


def contents(messages):
    return [message.get("content") for message in messages if message["role"] != "activity"]


def read(model, index=-1):
    """What the model was given in one of its calls."""
    return [message.text for message in model.requests[index].messages]
