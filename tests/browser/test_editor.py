import re
import textwrap

from playwright.sync_api import expect


def test_a_student_checks_mends_and_submits_a_pipeline(site, page):
    password = site.run("adduser", "typist").stdout.split()[-1]
    page.goto("/c/penguins/")
    page.get_by_role("button", name="Sign in to run it").click()
    page.get_by_label("Username").fill("typist")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()

    editor, result = page.get_by_label("Your pipeline"), page.locator("#editor-result")
    check = page.get_by_role("button", name="Check")
    check.evaluate("button => button.scrollIntoView({block: 'end', behavior: 'instant'})")
    check.click()
    expect(result).to_contain_text("It runs", timeout=60_000)
    expect(result).to_be_in_viewport()

    starter = editor.input_value()
    editor.press("Control+a")
    editor.press("Tab")
    expect(editor).to_have_value(textwrap.indent(starter, "    "))
    page.get_by_role("button", name="Back to the example").click()

    editor.press("Control+End")
    page.keyboard.type('\nif True:\nprint("<b>hello</b>", 1 / 0)')
    page.reload()
    expect(editor).to_have_value(re.compile(r"if True:\n    print"))
    page.get_by_role("button", name="Submit").click()
    expect(result).to_contain_text("ZeroDivisionError")
    expect(result).to_contain_text('print("<b>hello</b>"')
    expect(page.locator("#attempts").first).to_contain_text("20 of 20")

    page.get_by_role("button", name="Back to the example").click()
    page.get_by_role("button", name="Submit").click()
    expect(result.locator(".own-rank")).to_be_visible()
    expect(result).to_contain_text("on the training rows")
    expect(page.locator("#attempts").first).to_contain_text("19 of 20")
