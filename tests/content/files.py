import base64
import json

from agui_server import ApiKeys, User
from agui_server.core.content.attachments import HEADING

KEYS = ApiKeys(
    {
        "key-of-ana-0123456": User("ana"),
        "key-of-bob-0123456": User("bob"),
        "key-of-ops-0123456": User("ops", ["operator"]),
    }
)


def signed_in(serve, *users):
    return [serve.client(headers={"Authorization": f"Bearer key-of-{user}-0123456"}) for user in users]


async def upload(api, data, name="file.txt", media_type="application/octet-stream"):
    response = await api.post("/attachments", files={"file": (name, data, media_type)})
    assert response.status_code == 201, response.text
    return response.json()


def inline(data, name="file.txt", media_type="application/octet-stream"):
    source = {"type": "data", "value": base64.b64encode(data).decode(), "mimeType": media_type}
    return {"type": "document", "source": source, "metadata": {"filename": name}}


def text(words):
    return {"type": "text", "text": words}


def told(request):
    """What the model was told of each file."""
    pieces = [piece for message in request.messages for piece in message.text.split(f"{HEADING}\n")[1:]]
    return [json.loads(piece.split("\n")[0]) for piece in pieces]
