import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.console import Console, poll_quickly
from tests.browser.crew import crew, plan, task
from tests.support.browser import intercept, wait_until
from tests.support.providers import Call, Hold, Refuse

REFUND = Call("refund", {"order": "A-1", "cents": 500})


@pytest.fixture
def open_console(open_chat, context):
    poll_quickly(context)

    def open_page(address="/console"):
        console = Console(open_chat(address).page)
        console.page.set_viewport_size({"width": 1440, "height": 900})
        return console

    return open_page


def test_an_operator_launches_watches_and_steers_an_objective_to_its_answer(open_console, model, site):
    work = [
        task("refund", "Refund it", "order"),
        task("letter", "Write to them"),
        task("stock", "Count lamps"),
    ]
    script = {
        "Settle the complaint": [
            plan(task("order", "Find the order")),
            plan(*work, task("report", "Sum it up", "refund", "letter", "stock")),
            "All is **settled**.",
        ],
        "Find the order": [Call("ask_user", {"question": "Which order?"}), "It is A-1."],
        "Refund it": [REFUND, "Refunded."],
        "Write to them": [["Most esteemed", Hold()]],
        "Keep it short": ["Sorry!"],
        "Count lamps": [[Hold()]],
        "Sum it up": ["Summed up."],
    }
    model.play(crew(script))
    console = open_console()
    console.button("Settle the complaint").click()
    assert console.accessibility_faults() == []
    console.button("Launch").click()

    console.inspect("Order", "Waiting")
    expect(console.nodes).to_have_count(2)
    console.inspector.get_by_role("textbox", name="Your answer").fill("A-1")
    console.page.keyboard.press("Enter")
    expect(console.nodes).to_have_count(6)

    console.inspect("Refund", "Waiting")
    expect(console.link("Inbox")).to_contain_text("1")
    assert console.accessibility_faults() == []
    assert site.effects() == []
    console.button("Approve").click()
    expect(console.inspector).to_contain_text(
        re.compile(r"Refunded\..*Depends on\s*Order.*20 tokens in", re.S)
    )

    console.inspect("Letter", "Running")
    console.button("Transcript").click()
    expect(console.inspector.get_by_role("log")).to_contain_text("Most esteemed")
    console.button("Overview").click()
    console.button("Pause").click()
    expect(console.button("Resume")).to_be_visible()
    console.command("redirect")
    console.page.get_by_label("Instruction").fill("Keep it short")
    console.page.keyboard.press("Enter")
    expect(console.inspector).to_contain_text(re.compile(r"Sorry!.*Pause by local.*Redirect by local", re.S))

    console.inspect("Stock", "Running")
    console.direct("Complete by hand", "12 lamps")
    expect(console.node("Report")).to_contain_text("Done")
    console.node("Lead").click()

    expect(console.answers).to_have_text(["All is settled."])
    expect(console.button("5 done")).to_be_visible()
    assert site.effects() == ["refund A-1 500 slow"]
    brief = model.requests[-2]["messages"][-1]["content"]
    assert all(result in brief for result in ("Refunded.", "Sorry!", "12 lamps"))
    console.page.emulate_media(color_scheme="dark")
    console.page.keyboard.press("Control+k")
    assert console.accessibility_faults() == []


def test_a_failed_task_is_retried_and_others_are_rewired_and_pruned(open_console, model):
    script = {
        "Go": [
            plan(
                task("slow", "Wait"),
                task("fetch", "Fetch"),
                task("use", "Use", "fetch"),
                task("end", "End", "slow"),
            ),
            "Over.",
        ],
        "Wait": [[Hold()]],
        "Fetch": [Refuse(400, "No such shelf")],
        "Use": ["Used."],
    }
    model.play(crew(script))
    console = open_console()
    console.launch("Go")
    expect(console.node("Use")).to_contain_text("Blocked")

    console.button("1 failed").click()
    expect(console.inspector.locator(".notice.error")).to_be_visible()
    script["Fetch"] = ["Fetched."]
    console.direct("Retry", "Other shelf")
    expect(console.node("Use")).to_contain_text("Done")
    assert "Other shelf" in str(model.requests)

    console.command("end")
    console.button("Add a dependency").click()
    console.page.get_by_label("Wait for").select_option(label="Use")
    console.button("Add a dependency").click()
    expect(console.inspector).to_contain_text(re.compile(r"Depends on\s*Slow\s*Use", re.S))

    console.inspect("Slow", "Running")
    console.direct("Prune", "Not needed")
    expect(console.node("End")).to_contain_text("Cancelled")


def test_the_graph_pans_zooms_and_follows_the_arrow_keys(open_console, model):
    model.play(
        crew(
            {
                "Go": [plan(task("first", "One"), task("second", "Two", "first")), "Over."],
                "One": ["1"],
                "Two": ["2"],
            }
        )
    )
    console = open_console()
    console.launch("Go")
    expect(console.answers).to_have_text(["Over."])
    mouse, first = console.page.mouse, console.node("First")
    fitted = first.bounding_box()
    assert fitted["y"] + fitted["height"] < console.node("Second").bounding_box()["y"]

    mouse.move(fitted["x"] + 20, fitted["y"] + 20)
    mouse.down()
    mouse.move(fitted["x"] + 80, fitted["y"] + 20)
    mouse.up()
    assert first.bounding_box()["x"] == pytest.approx(fitted["x"] + 60, abs=1)
    expect(console.inspector).to_have_count(0)
    console.button("Zoom in").click()
    assert first.bounding_box()["width"] > fitted["width"]
    console.button("Fit the graph").click()
    assert first.bounding_box() == fitted

    # On a phone the whole graph would be too small to read.
    size = console.page.viewport_size
    console.page.set_viewport_size({"width": 390, "height": 780})
    wait_until(lambda: first.bounding_box()["width"] == pytest.approx(0.8 * fitted["width"], abs=1))
    console.page.set_viewport_size(size)

    console.node("Lead").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        console.page.keyboard.press(key)
    expect(console.inspector.get_by_role("heading")).to_have_text("Second")
    console.page.set_viewport_size({"width": 380, "height": 760})
    console.page.reload()
    expect(console.inspector.get_by_role("heading")).to_be_in_viewport()
    assert console.accessibility_faults() == []


def test_an_approver_decides_in_the_inbox_and_the_audit_trail_says_so(open_console, open_chat, model, site):
    model.play([["It arrived broken.", REFUND], "Refunded."])
    ben = open_console("/team/console#view=inbox").sign_in("key-of-ben")
    expect(ben.page.get_by_text("Nothing is waiting for you.")).to_be_visible()
    ana = open_chat("/team/").sign_in("key-of-ana")
    expect(ana.button("Where is my order?")).to_be_visible()
    ana.say("Refund <b>A-1</b>")

    item = ben.page.get_by_role("article")
    expect(item).to_contain_text(
        re.compile(r"from ana.*Shop.*Refund <b>A-1</b>.*500.*It arrived broken\.", re.S)
    )
    expect(ben.page.get_by_role("navigation").get_by_role("listitem")).to_contain_text("ana")
    assert ben.accessibility_faults() == []
    ben.button("Approve").click()
    expect(item).to_contain_text(re.compile("waits for 1 more.*You approved", re.S))
    expect(item.get_by_role("button")).to_have_count(0)
    open_console("/team/console#view=inbox").sign_in("key-of-cy").button("Approve").click()
    ana.settles_on("It arrived broken.", "Refunded.")
    assert site.effects() == ["refund A-1 500 slow"]

    ben.page.goto(f"{site.url}/team/console#view=audit&thread={ana.thread}")
    ben.page.get_by_label("Action").select_option(label="Any decision")
    rows = ben.page.locator("tbody tr")
    expect(rows).to_have_text([re.compile(r"Approved.*cy", re.S), re.compile(r"quorum.*ben", re.S)])
    rows.first.get_by_role("button").click()
    expect(rows.nth(1)).to_contain_text(ana.thread)
    assert ben.accessibility_faults() == []
    ben.page.set_viewport_size({"width": 360, "height": 740})
    assert ben.page.locator(".ledger").evaluate("table => table.scrollWidth <= table.clientWidth")
    assert ben.accessibility_faults() == []
    with ben.page.expect_download() as download:
        ben.button("Export").click()
    assert [json.loads(line)["user"] for line in download.value.path().read_text().splitlines()] == [
        "cy",
        "ben",
    ]
    intercept(ben.page, "**/audit?*", lambda route: route.abort())
    ben.page.get_by_label("Tool").fill("other")
    expect(ben.page.get_by_role("main").get_by_role("alert")).to_contain_text("cannot be reached")
    expect(rows).to_have_count(0)

    ana.page.goto(f"{site.url}/team/console#view=documents")
    expect(ana.page.get_by_role("main")).to_contain_text("Only operators see the agents’ documents.")


def test_tasks_show_what_they_did_outlast_a_question_and_can_all_be_stopped(open_console, model, site):
    work = [task(name, f"Refund the {name}") for name in ("lamp", "desk", "rug")]
    script = {"Go": [plan(*work), "Over."], "Refund the": [REFUND, "Finished."], "did not finish": [REFUND]}
    model.play(crew(script | {"Any news": ["None."]}))
    console = open_console()
    console.launch("Go")
    expect(console.button("3 waiting")).to_be_visible()
    console.say("Any news?")
    expect(console.said).to_have_count(2)

    console.inspect("Desk", "Waiting")
    console.inspector.get_by_role("button", name="Decline").click()
    console.page.keyboard.press("Enter")
    expect(console.node("Desk")).to_contain_text("Not done")
    expect(console.inspector).to_contain_text("Not carried out: Refund (declined).")
    console.direct("Retry", "")
    expect(console.node("Desk")).to_contain_text("Waiting")

    console.inspect("Lamp", "Waiting")
    with site.holding_tools():
        console.button("Approve").click()
        wait_until(site.effects)
        console.direct("Cancel the task", "Too late")
        expect(console.node("Lamp")).to_contain_text("Stopping")
    expect(console.node("Lamp")).to_contain_text("Stopped after acting")
    expect(console.inspector).to_contain_text("Carried out, and not undone: Refund.")

    console.button("Stop everything").click()
    expect(console.button("2 cancelled")).to_be_visible()
    expect(console.button("Stop everything")).to_have_count(0)
    assert site.effects() == ["refund A-1 500 slow"]


def test_no_document_is_lost_overwritten_or_doubled(open_console, site):
    ben, cy = (
        open_console("/team/console#view=documents").sign_in(f"key-of-{name}") for name in ("ben", "cy")
    )
    text, listed = ben.page.get_by_label("Text"), ben.page.locator(".document .card-title")
    ben.button("New document").click()
    expect(ben.page.get_by_role("main")).to_contain_text("Give it the tool search_documents.")
    ben.page.get_by_label("Title").fill("rules.txt")
    text.fill("Ten days.")
    ben.link("Audit trail").click()
    ben.link("Documents").click()
    ben.page.reload()
    expect(text).to_have_value("Ten days.")
    ben.page.evaluate("""sessionStorage['agui:key:/team/'] = '"run-out"'""")
    ben.sign_in("key-of-ben")
    expect(text).to_have_value("Ten days.")

    intercept(ben.page, "**/documents", lambda route: (route.fetch(), route.abort()), times=1)
    ben.button("Save").click()
    expect(ben.page.get_by_role("main")).to_contain_text("cannot be reached")
    text.fill("Twenty days.")
    ben.button("Save").click()
    expect(listed).to_have_text(["rules.txt"])

    cy.page.reload()
    for each in (ben, cy):
        each.button("Edit rules.txt").click()
        expect(each.page.get_by_label("Text")).to_have_value("Twenty days.")
    cy.page.get_by_label("Text").fill("Thirty days.")
    cy.button("Save").click()
    expect(cy.button("New document")).to_be_visible()
    text.fill("Forty days.")
    ben.button("Save").click()
    expect(ben.page.get_by_role("group", name="Their version")).to_contain_text("Thirty days.")
    expect(text).to_have_value("Forty days.")
    assert ben.accessibility_faults() == []
    ben.button("Replace theirs with mine").click()

    ben.pick(
        {"name": "rules.txt", "mimeType": "text/plain", "buffer": b"Reimbursed at once."}, "Import a file"
    )
    ben.button("Save").click()
    ben.button("Replace it").click()
    expect(listed).to_have_text(["rules.txt"])
    ben.page.get_by_label("Search the documents").fill("reimb")
    expect(ben.page.locator(".document")).to_contain_text("Reimbursed at once.")


def test_someone_with_no_agent_to_talk_to_is_offered_no_chat(open_chat):
    dot = Console(open_chat("/team/console#inbox").page)
    dot.sign_in("key-of-dot")
    expect(dot.page.get_by_text("dot", exact=True)).to_be_visible()
    assert [dot.link(name).count() for name in ("Inbox", "New objective", "Chat")] == [1, 0, 0]
