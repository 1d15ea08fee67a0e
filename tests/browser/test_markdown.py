from playwright.sync_api import expect

from tests.support.providers import Call, Hold

DOCUMENT = """\
# Title

Fish &amp; chips, `a &amp; b`, ~~old~~ and [a link][ref].

1. First

   More of it
2. Second
   - [x] nested

| Item | Price |
|---|--:|
| Tea<br>hot | 2 |

```python
def pay():

    return 1
```

> Quoted

Underlined
---

[ref]: https://shop.test/?a=1&b=2
"""

MARKUP = "<img src=x onerror='window.ran=1'><script>window.ran=1</script><b style='color:red'>bold</b>"


def test_markdown_streamed_in_scraps_ends_as_it_would_whole(chat, model):
    holds = [Hold() for _ in DOCUMENT[::12]]
    scraps = [step for n, hold in enumerate(holds) for step in (DOCUMENT[n * 12 : n * 12 + 12], hold)]
    model.play([scraps])
    chat.say("Show me")
    answer = chat.answers
    for hold in holds[:-1]:
        assert hold.reached.wait(30)
        chat.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        hold.release()

    expect(answer.get_by_role("heading")).to_have_text(["Title", "Underlined"])
    expect(answer.locator("ol > li")).to_have_count(2)
    expect(answer.get_by_role("cell")).to_have_text(["Teahot", "2"])
    assert answer.locator("pre").text_content() == "def pay():\n\n    return 1"
    expect(answer.locator(".hljs-keyword")).to_have_text(["def", "return"])
    holds[-1].release()

    expect(answer.get_by_role("link")).to_have_attribute("href", "https://shop.test/?a=1&b=2")
    expect(answer).to_contain_text("Fish & chips, a &amp; b, old and a link.")
    streamed = answer.aria_snapshot()
    chat.page.reload()
    assert answer.aria_snapshot() == streamed


def test_hostile_text_stays_text_and_loads_nothing(open_host, model, site, host):
    """On a page with no content security policy, so that nothing but the element stands guard."""
    hostile = [
        MARKUP,
        f"Inline {MARKUP} too",
        "[a](javascript:window.ran=1) [b](JaVa&#x53;cript:window.ran=1) [c](data:text/html,x) [d](/logout)",
        f"![leak]({host.url}/leak.png?secret) ![ref][r]\n\n[r]: {host.url}/leak.png",
        f"<iframe src='{host.url}/leak'></iframe><style>*{{display:none}}</style><svg onload='window.ran=1'>",
        "```\"><img src=x onerror='window.ran=1'>\ncode\n```",
        "&lt;img src=x&gt; &#60;img src=x&#62;",
        ">" * 5000 + " deep",
    ]
    calls = [Call("notify_user", {"message": MARKUP}), Call("find_order", {"order": MARKUP})]
    asks = [Call("ask_user", {"question": MARKUP, "options": [MARKUP]}), Call("deploy", {"argv": [MARKUP]})]
    model.play([[hostile[-1], calls[0]], ["\n\n".join(hostile[:-1]), calls[1]], asks])
    site.post("/threads", {"agent": "shop", "id": "hostile", "title": MARKUP})
    run = {"workflow": MARKUP, "repository": MARKUP, "url": "javascript:window.ran=1"}
    for kind in ("github.workflow_run", "other"):
        external = {"messageType": kind, "textContent": MARKUP, "body": run, "wake": False}
        site.post("/threads/hostile/external", external)
    chat = open_host('<agui-chat thread="hostile"></agui-chat>', policy=None)

    chat.say(MARKUP)

    expect(chat.approval).to_contain_text("<script>")
    expect(chat.answers.last).to_contain_text(f"Inline {MARKUP} too")
    expect(chat.page.locator("agui-chat").locator("img, script, iframe, style, b, [onload]")).to_have_count(0)
    links = chat.log.get_by_role("link").evaluate_all("(links) => links.map((link) => link.href)")
    assert links == [f"{host.url}/leak.png?secret", f"{host.url}/leak.png"]
    assert chat.page.evaluate("window.ran") is None
    assert not [path for path in host.requested if "leak" in path]


def test_images_load_only_from_origins_that_the_host_names(open_host, model, host, site):
    model.play([f"![ours]({host.url}/a.png) ![theirs]({site.url}/b.png)"])
    chat = open_host(f'<agui-chat image-origins="{host.url}"></agui-chat>')

    chat.say("Show me")

    expect(chat.answers.get_by_role("link")).to_have_text(["theirs"])
    expect(chat.answers.locator("img")).to_have_attribute("src", f"{host.url}/a.png")
