"""The page, driven in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000


@pytest.fixture(scope="module")
def browser(chromium, chromium_flags):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=chromium_flags)


@pytest.fixture
def page(browser, address):
    """It fails a test that raises an error in the page, breaks its security policy or asks another host."""
    faults = []
    with browser.new_context(base_url=address, permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        yield page
    assert faults == []


def line(page, number):
    return page.locator(f'.lines li[data-line="{number}"]:visible')


def test_typing_by_keyboard_gets_verdicts_and_the_draft_survives_a_reload(page):
    page.goto("/")
    page.fill("#check-given", "")
    page.keyboard.press("Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("(a + b)^2\n\n= a^2 - 2 a b + b^2")
    expect(line(page, 3).locator(".pr-verdict")).to_have_text("✗ wrong")
    expect(line(page, 3).locator(".pr-evidence")).to_contain_text("the left side is")
    mended = line(page, 3).locator("details code")
    expect(mended).to_have_text("= a^2 + 2 a b + b^2")
    expect(mended).to_be_hidden()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(mended).to_be_visible()
    page.fill("#check-working", "(a + b)^2\n\n" + mended.inner_text())
    page.reload()
    expect(line(page, 3).locator(".pr-verdict")).to_have_text("✓ proved")
    expect(line(page, 3).locator("math").first).to_be_visible()

    tag = '<img src="x" onerror="document.title = 1">'
    page.fill("#check-given", rf"a > 0 \text{{{tag}}}")
    page.fill("#check-working", f"a = ({tag}\na = a \\text{{ {tag} }}")
    expect(line(page, 1).or_(page.locator("#check .problem")).first).to_contain_text("<img")
    expect(page.locator("main img")).to_have_count(0)


def test_practice_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/#/practise")
    page.get_by_role("link", name="<i>Linear</i>").press("Enter")
    expect(page.locator("#exercise h1")).to_have_text("<i>Linear</i>")
    page.fill("#exercise-working", "2 x = 4 + 0" + " + 0 x" * 20 + "\nx = 3")
    expect(page.locator("#exercise .status")).to_contain_text("2 out of 4")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.fill("#exercise-working", "2 x = 4\nx = 2")
    page.reload()
    expect(page.locator("#exercise .status")).to_contain_text("4 out of 4")


def test_the_catalogue_reveals_one_step_at_a_time(page):
    page.goto("/#/catalogue")
    expect(page.locator("#topics li").first).to_be_visible()
    page.fill("#filter", "MED分类器的决策边界")
    page.locator("#topics a:visible").click()
    steps = page.locator("#topic .step:visible")
    expect(steps).to_have_count(1)
    page.locator("#next").press("Enter")
    expect(steps).to_have_count(2)
    expect(page.locator("#topic .result:visible")).to_have_count(0)
    page.click("#all")
    expect(page.locator("#topic .result").first).to_be_visible()


def test_solving_gives_code_to_copy(page):
    page.goto("/#/solve")
    page.fill("#solve-latex", "(w - c)^2 + w^2")
    page.fill("#solve-given", "")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#solve .result").or_(page.locator("#solve .problem")).first).to_have_class("result")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    module = {}
    exec(page.evaluate("navigator.clipboard.readText()"), module)
    assert module["minimum"](c=3.0) == 1.5
