import json
import random

import pytest

from agui_server import Agent, read_document, search_documents
from agui_server.core.content.documents import PASSAGE_LENGTH, passages
from agui_server.store import document_search
from agui_server.testing import ScriptedModel, call
from tests.content.files import KEYS, signed_in, upload
from tests.support.pdfs import pdf, png

pytestmark = pytest.mark.databases("sqlite", "postgres")
TOOLS = [search_documents, read_document]


async def add(api, title, content, **scope):
    response = await api.post("/documents", json={"title": title, "content": content, **scope})
    assert response.status_code == 201, response.text
    return response.json()


async def titles(api, q="", **params):
    found = (await api.get("/documents", params={"q": q, **params})).raise_for_status().json()
    return [item["title"] for item in found["items"]]


async def test_search_follows_edits_and_deletions(serve, model):
    api = await serve(model)
    returns, _ = await add(api, "Returns", "\ufeffWithin 30 days.\r\n"), await add(api, "Hours", "From nine.")
    path = f"/documents/{returns['id']}"
    assert (await api.get(path)).json()["content"] == "Within 30 days.\n"
    first = (await api.get("/documents", params={"limit": 1})).json()
    assert await titles(api, cursor=first["nextCursor"]) == ["Returns"]

    await api.patch(path, json={"content": "Within a fortnight."})
    await api.patch(path, json={"title": "Refunds"})
    assert await titles(api) == ["Refunds", "Hours"]
    found = [await titles(api, q) for q in ("days", "returns", "fortnight", "refund")]
    assert found == [[], [], ["Refunds"], ["Refunds"]]
    assert (await api.delete(path)).status_code == 204
    assert (await titles(api, "fortnight"), (await api.get(path)).status_code) == ([], 404)


async def test_search_takes_what_people_type(serve, model):
    api = await serve(model)
    await add(
        api, "Café", "Crème brûlée is served in the Große Straße. Order INV-2041 from chef@shop.example."
    )
    await add(
        api, "Shipping", "Parcels are shipped within two days. 東京都の配送は無料です。 Доставка бесплатна."
    )
    await add(api, "Offices", "Łódź, København, Œuvre. E-mail the manu-\nfacturer. 환불 정책은 किताब")
    await add(api, "Other", "बात कम")
    wanted = {
        "Offices": ["lodz", "kobenhavn", "oeuvre", "email", "e-mail", "manufacturer", "정책", "किताब"],
        "Café": ["cafe", "CREME", "cre\u0300me", "strasse", "inv-2041", "2041", "chef@shop.example"],
        "Shipping": [
            "When will my parcel ship?",
            "配送",
            "доставка",
            '"parcel* NOT (x) heading: & !',
            "days\0",
        ],
    }
    for title, queries in wanted.items():
        assert {q: await titles(api, q) for q in queries} == {q: [title] for q in queries}
    assert [await titles(api, q) for q in ("What is the zebra?", "?!", "'")] == [[], [], []]


async def test_search_finds_words_without_spaces_and_behind_articles(serve, model):
    api = await serve(model)
    texts = {
        "Tokyo": "東京都の配送は無料です。返品は三十日以内です。",
        "Kyoto": "京都の東にある店は、送る品を配る。",
        "Thai": "ลูกค้าสามารถคืนสินค้าได้ภายในสามสิบวัน",
        "Thai, other": "วันนี้ร้านปิดเวลาสองทุ่ม คนน้อย",
        "Arabic": "يمكن إلغاء الطلب والاسترداد بالبطاقة",
        "Hebrew": "אפשר לבטל את ההזמנה ולקבל החזר בחשבונית",
    }
    for title, content in texts.items():
        await add(api, title, content)
    wanted = {
        "Tokyo": ["東京", "配送", "すみませんが、ちょっとおたずねしたいことがあります。返品について"],
        "Kyoto": ["店", "京都の店"],
        "Thai": ["คืนสินค้า"],
        "Arabic": ["طلب", "استرداد", "البطاقة", "الإلغاء", "الغاء"],
        "Hebrew": ["הזמנה", "החשבונית", "ההחזר"],
    }
    for title, queries in wanted.items():
        assert {q: (await titles(api, q))[:1] for q in queries} == {q: [title] for q in queries}
    assert await titles(api, " ".join(f"word{n}" for n in range(40)) + " 無料") == ["Tokyo"]


async def test_the_best_match_is_found_among_more_than_are_ranked(serve, model, monkeypatch):
    monkeypatch.setattr(document_search, "RANKED", 5)
    document_search._queries.cache_clear()
    api = await serve(model)
    for number in range(21):
        special = {9: ("Refund policy", "Ask us."), 10: ("Zoo", "A zebra gets no refund.")}
        await add(api, *special.get(number, (f"Ticket {number}", "They asked about the refund policy.")))
    try:
        assert (await titles(api, "refund policy"))[0] == "Refund policy"
        assert (await titles(api, "refund policy for zebras"))[0] == "Zoo"
    finally:
        document_search._queries.cache_clear()


async def test_a_rare_word_counts_for_more_than_a_repeated_common_one(serve, model):
    api = await serve(model)
    await add(api, "Rare", "One zebra was seen.")
    for number in range(8):
        await add(api, f"Common {number}", "Horse after horse after horse.")
    assert (await titles(api, "horse zebra"))[0] == "Rare"


async def test_an_agent_finds_a_passage_and_reads_on(serve):
    def read(request):
        hit = json.loads(request.messages[-1].text)[0]
        return call("read_document", id=hit["id"], offset=hit["offset"])

    api = await serve(ScriptedModel(call("search_documents", query="warranty"), read, "Done."), TOOLS)
    await add(
        api, "Handbook", "Filler text.\n\n" * 3_000 + "The warranty lasts two years.\n\n" + "More. " * 5_000
    )
    (hit,), page = map(json.loads, (await api.say("How long is the warranty?")).results)
    assert (hit["title"], page["title"]) == ("Handbook", "Handbook")
    assert "lasts two years" in hit["text"]
    assert page["text"].startswith(hit["text"])
    assert page["nextOffset"] == hit["offset"] + len(page["text"])


async def test_documents_stay_with_their_agent_thread_and_owner(serve, model):
    await serve.agents([Agent(name, model=model, tools=TOOLS) for name in ("shop", "hr")], auth=KEYS)
    ana, bob, ops = signed_in(serve, "ana", "bob", "ops")
    for api, thread in ((ana, "hers"), (bob, "his")):
        await api.post("/threads", json={"agent": "shop", "id": thread})
    await add(ops, "For all", "plan", agent="shop")
    staff, hers = await add(ops, "Staff", "plan", agent="hr"), await add(ana, "Hers", "plan", threadId="hers")
    await add(bob, "His", "plan", threadId="his")

    assert [await titles(bob, q) for q in ("", "plan")] == [["His"], ["His"]]
    assert await titles(ops, "plan", agent="hr") == ["Staff"]
    for scope, status in (({"agent": "shop"}, 403), ({"threadId": "hers"}, 404)):
        assert (
            await bob.post("/documents", json={"title": "x", "content": "", **scope})
        ).status_code == status
    for method in ("GET", "PATCH", "DELETE"):
        for other in (staff, hers):
            assert (await bob.request(method, f"/documents/{other['id']}", json={})).status_code == 404

    reads = [call("read_document", id=other["id"]) for other in (staff, hers)]
    model.turns.extend([call("search_documents", query="plan"), reads])
    found, *refused = (await bob.say("What is the plan?", "his")).results
    assert {hit["title"] for hit in json.loads(found)} == {"For all", "His"}
    assert ["no such document" in result for result in refused] == [True, True]

    await ana.delete("/threads/hers")
    assert [sorted(await titles(ops, q)) for q in ("", "plan")] == [["For all", "His", "Staff"]] * 2


async def test_an_upload_becomes_a_document(serve, model):
    api = await serve(model)
    terms, image = await upload(api, pdf("Notice is one month."), "Terms.pdf"), await upload(api, png())
    assert (await api.post("/documents", json={"attachmentId": terms["id"]})).status_code == 201
    assert await titles(api, "notice") == ["Terms.pdf"]
    assert (await api.post("/documents", json={"attachmentId": image["id"]})).json()["error"][
        "code"
    ] == "no_text"


@pytest.mark.databases("sqlite")
async def test_whoever_imports_a_scan_is_told_what_is_missing(serve, model):
    api = await serve(model)
    partly, wholly = [
        (await api.post("/documents", json={"attachmentId": (await upload(api, data, "a.pdf"))["id"]})).json()
        for data in (pdf("Cover", None, None), pdf(None))
    ]
    assert partly["warning"].startswith("a.pdf has scanned pages (2-3). A document holds only text")
    assert "[Page 2]\n[This page is a scan." in partly["content"]
    assert "run text recognition (OCR) on the file first" in wholly["error"]["message"]


@pytest.mark.databases("sqlite")
def test_passages_leave_no_word_out():
    for seed in range(50):
        dice = random.Random(seed)
        pieces = dice.sample(["word", " ", "\n", "\n\n", ". ", "x" * 900], 3)
        content = "".join(dice.choices(pieces, k=dice.randrange(1_500)))[:20_000]
        reached = 0
        for start, text in passages(content):
            assert len(text) <= PASSAGE_LENGTH
            assert content.startswith(text, start)
            assert not content[reached:start].strip()
            reached = start + len(text)
        assert reached == len(content)


async def test_search_finds_a_word_at_each_stage_of_being_typed(serve, model):
    api = await serve(model)
    await add(api, "Travel", "Reimbursement of travel follows the policy.")
    await add(api, "Kitchen", "Travel mugs are in the theatre. Payments too.")
    for word in ("reimbursement", "policy"):
        for length in range(3, len(word) + 1):
            assert await titles(api, word[:length]) == ["Travel"], word[:length]
    assert (await titles(api, "travel mu"))[0] == "Kitchen"
    assert [await titles(api, q) for q in ("kitc", "pay", "reimbursex", "policies")] == [
        ["Kitchen"],
        ["Kitchen"],
        [],
        ["Travel"],
    ]


async def test_a_save_overwrites_no_newer_text_and_a_repeat_doubles_nothing(serve, model):
    api = await serve(model)
    made, again = [await add(api, "Hours", "From nine.", requestId="r1") for _ in range(2)]
    assert (again, await titles(api)) == (made, ["Hours"])
    path, base = f"/documents/{made['id']}", {"basedOn": made["updatedAt"]}

    saved, repeated = [(await api.patch(path, json={"content": "From ten."} | base)).json() for _ in range(2)]
    assert (saved["content"], repeated) == ("From ten.", saved)
    stale = await api.patch(path, json={"content": "From eight."} | base)
    assert (stale.status_code, stale.json()["error"]["code"]) == (409, "document_changed")
    assert (await api.get(path)).json() == saved

    revised = (await api.post("/attachments", files={"file": ("hours.txt", b"From noon.")})).json()
    await api.patch(path, json={"attachmentId": revised["id"], "basedOn": saved["updatedAt"]})
    assert [await titles(api, "noon"), await titles(api, title="Hours"), await titles(api, title="Hour")] == [
        ["Hours"],
        ["Hours"],
        [],
    ]
