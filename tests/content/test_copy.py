from pathlib import Path

import pytest

from agui_server.store.connect import database_for
from agui_server.store.copy import copy_database
from tests.content.files import upload
from tests.support.pdfs import png


@pytest.mark.databases("postgres")
async def test_files_and_search_survive_the_move_to_postgresql(serve, model, database, tmp_path):
    source = Path(tmp_path, "old.db")
    api = await serve(model, server={"database": f"sqlite:///{source}"})
    image = await upload(api, png())
    await api.say([image["part"]])
    await api.post("/documents", json={"title": "Old", "content": "Parcels ship on Monday."})
    await serve.stack.aclose()

    await copy_database(source, database_for(database))
    api = await serve(model)
    await api.post("/documents", json={"title": "New", "content": "One parcel was lost."})
    found = (await api.get("/documents", params={"q": "parcel"})).json()["items"]
    assert {document["title"] for document in found} == {"Old", "New"}
    assert (await api.get(f"/attachments/{image['id']}")).content == png()
