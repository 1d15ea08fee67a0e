"""The platform's staff choose a tenant in the console."""

import httpx
from playwright.sync_api import expect

from tests.browser.console import Console


def test_staff_enter_one_tenant_at_a_time_and_nobody_else_sees_the_picker(open_chat, site):
    def console_of(name):
        console = Console(open_chat("/team/console").page)
        console.page.get_by_label("Access key").fill(f"key-of-{name}")
        console.page.keyboard.press("Enter")
        expect(console.page.get_by_text(name, exact=True)).to_be_visible()
        return console.page

    titles = {"acme": "Anvils", "Müller & Söhne": "Lasers"}
    for tenant, title in titles.items():
        httpx.post(
            f"{site.url}/team/threads",
            params={"tenant": tenant},
            headers={"Authorization": "Bearer key-of-sam"},
            json={"id": "orders", "agent": "shop", "title": title},
        ).raise_for_status()

    page = console_of("sam")
    picker = page.get_by_role("combobox", name="Tenant")
    expect(picker.get_by_role("option")).to_have_count(3)
    for tenant, title in titles.items():
        picker.select_option(tenant)
        page.get_by_role("button", name="Enter", exact=True).click()
        expect(page.get_by_text(title)).to_be_visible()
        expect(picker).to_have_value(tenant)
    expect(page.get_by_text("Anvils")).to_have_count(0)

    page.get_by_role("link", name="Chat", exact=True).click()
    page.get_by_role("link", name="Console").click()
    expect(picker).to_have_value("Müller & Söhne")
    expect(console_of("ben").get_by_role("combobox", name="Tenant")).to_have_count(0)
