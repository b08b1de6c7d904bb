"""A spreadsheet's file, from its questions to a link, on the playground's page."""

import re

from playwright.sync_api import expect

from driver import button
from playground import homes
from playground_page import exported, open_file, open_preset, shared_link


def test_a_file_from_excel_is_asked_about_and_leaves_as_it_is_shown(visit, host):
    host.faults["runtime/rest"] = "missing"  # chardet's pack has all that it needs
    page = visit(host.site + "playground.html")
    open_preset(page, "A small network")
    content = homes().replace("area,year,price,kind", "Fläche,Jahr,Preis,Art")
    content += "Average,1990,360000,\n,,,Ende\n"
    open_file(page, "homes.csv", content.encode("cp1252"))
    expect(page.get_by_role("alert")).to_contain_text("Row 83 is Ende")
    button(page, "Leave out").click()
    expect(page.get_by_role("alert")).to_contain_text("Row 82 is Average")
    button(page, "Leave out").click()
    expect(page.get_by_role("alert")).to_contain_text("80 rows")
    page.get_by_label("Target column").select_option("Preis")
    button(page, "Open").click()
    expect(page.get_by_text("Fläche across")).to_be_visible()
    button(page, "Numbers").click()
    area = page.get_by_label("Input Fläche value").input_value()
    prediction = page.locator("svg.network .unit .value").last
    expect(prediction).to_have_text(re.compile(r"^\d{6}$"))
    shown = prediction.text_content()

    picture = exported(page, "SVG")
    button(page, "Off").click()
    expect(page.locator("svg.network")).not_to_contain_text("tanh")
    assert exported(page, "SVG") == picture
    assert b"tanh" in picture
    expect(page.locator("svg.network")).not_to_contain_text("tanh")

    reader = visit(shared_link(page))
    expect(reader.get_by_label("Input x1 value")).to_have_value(area)
    expect(reader.locator("svg.network .unit .value").last).to_have_text(shown)
