"""The things that a visitor does on the playground's page."""

from playwright.sync_api import expect

from driver import button

PASTE = """(editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def caption(page):
    return page.locator("forward-lab-network .caption")


def until_drawn(page):
    """The controls show a change at once, and Python draws it a moment later."""
    page.locator("forward-lab-network").evaluate("async ({ model }) => { await model.settled(); }")


def open_preset(page, name):
    page.get_by_label("Presets").select_option(name)


def run_file(page, code, name="forward.py"):
    if button(page, "Edit the code").count():
        button(page, "Edit the code").click()
    button(page, name).click()
    editor = page.locator(f"[label='{name}'] .cm-content")
    editor.press("Control+a")
    editor.evaluate(PASTE, code)
    page.keyboard.press("Control+Enter")


def open_file(page, name, content):
    label = "Open CSV…" if name.endswith(".csv") else "Open weights…"
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": content})


def exported(page, name):
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_bytes()


def copied(page, label):
    expect(page.get_by_role("dialog")).to_be_visible()
    text = page.get_by_role("dialog").get_by_label(label).input_value()
    button(page, "Close").click()
    return text


def shared_link(page):
    button(page, "Share").click()
    return copied(page, "Link")
