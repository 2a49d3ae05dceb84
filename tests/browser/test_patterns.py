import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from hopfield_lab.core import preset, read_patterns
from hopfield_lab.core.patterns import to_bits
from tests.browser.visitor import (
    click_cell,
    expect_canvas,
    wait_for_lab,
)

DIGITS = preset("lab")
CROSS = "#.#\n.#.\n#.#\n"
TRANSFER = """([kind, text]) => {
  const data = new DataTransfer();
  if (kind === "drop") data.items.add(new File([text], "cross.txt"));
  else data.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
}"""


@pytest.fixture
def lab(visit):
    def open_lab(query="start=3", **options):
        return wait_for_lab(visit(f"/?{query}", reduced_motion="reduce", **options))

    return open_lab


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def expect_names(page, names, where="#memories"):
    expect(page.locator(f"{where} .memories .name")).to_contain_text(list(names))
    expect(page.locator(f"{where} .memories button")).to_have_count(len(names))


def pick_file(page, name, content):
    press(page, "Edit or import…")
    press(page, "Import…")
    page.set_input_files("[type=file]", {"name": name, "mimeType": "", "buffer": content})


def test_a_stored_drawing_survives_a_reload_a_preset_and_a_new_tab(lab):
    page = lab()
    press(page, "Clear")
    expect_canvas(page, "0" * 120)
    click_cell(page, 0)
    expect_canvas(page, "1" + "0" * 119)
    press(page, "Store the grid")
    expect_names(page, [*DIGITS.names, "M1"])
    page.reload()
    expect_names(page, [*DIGITS.names, "M1"])
    page.get_by_label("Set of patterns").select_option("tiny")
    expect_names(page, "AB")

    tomorrow = page.context.new_page()
    tomorrow.goto("/")
    wait_for_lab(tomorrow).get_by_label("Set of patterns").select_option(label="My set 1")
    expect_names(tomorrow, [*DIGITS.names, "M1"])


def test_an_own_set_travels_in_a_link(lab):
    page = lab()
    press(page, "Invert")
    expect_canvas(page, to_bits(-DIGITS.cells[3]))
    press(page, "Store the grid")
    expect_names(page, [*DIGITS.names, "M1"])
    page.keyboard.press("Escape")
    press(page, "Share")
    friend = lab(page.get_by_label("Link", exact=True).input_value().partition("?")[2])
    expect_names(friend, [*DIGITS.names, "M1"])
    expect_canvas(friend, to_bits(-DIGITS.cells[3]))


def test_a_first_failure_opens_the_lesson_and_its_remedy_works(lab):
    page = lab()
    click_cell(page, 0)
    expect(page.locator("#outcome")).to_contain_text("1 wrong cell")
    press(page, "Store the grid")
    expect(page.locator("dialog .votes")).to_contain_text("itself")
    page.locator("dialog button.primary").click()
    expect(page.locator("#memories")).to_contain_text("Each is a fixed point")


def test_every_edit_shows_at_once_and_undo_takes_it_back(lab):
    page = lab()
    press(page, "Edit or import…")
    press(page, "New set…")
    page.get_by_label("Characters to store").last.fill("EFPș")
    press(page, "Create the set")
    expect_names(page, "EFPș", "dialog")
    expect(page.locator("dialog")).to_contain_text("not fixed points")

    page.get_by_label("Name of the memory").fill("<b>e</b>")
    page.keyboard.press("Enter")
    # Both presses come before the first is saved.
    page.get_by_role("button", name="Move later").evaluate(
        "b => { b.blur(); b.click(); b.click() }"
    )
    expect_names(page, ["F", "P", "<b>e</b>", "ș"], "dialog")
    page.get_by_label("Stored in the network").uncheck()
    expect(page.locator("dialog .memories .off")).to_contain_text("<b>e</b>")
    press(page, "Remove")
    expect_names(page, "FPș", "dialog")
    press(page, "Add random")
    expect_names(page, [*"FPș", "r1", "r2", "r3", "r4", "r5"], "dialog")
    press(page, "Undo")
    expect_names(page, "FPș", "dialog")
    press(page, "Undo")
    expect_names(page, ["F", "P", "<b>e</b>", "ș"], "dialog")
    expect(page.get_by_label("Title of the set")).to_have_value("My set 1")
    expect(page.locator("#memories option", has_text="My set")).to_have_count(1)


def test_a_memory_is_drawn_by_pointer_and_by_keyboard(lab):
    page = lab()
    press(page, "Edit or import…")
    press(page, "New set…")
    page.get_by_label("Rows").fill("2")
    page.get_by_label("Columns").fill("4")
    press(page, "Create the set")
    expect_names(page, "1", "dialog")
    box = page.locator(".pad").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 30, box["y"] + 5)
    page.mouse.up()
    for key in ["ArrowDown", "Space", "ArrowRight", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    expect_canvas(page, "11111010", (2, 4))


def test_an_edit_waits_for_the_server_to_come_back(visit, own_server):
    page = wait_for_lab(visit("/", on=own_server))
    press(page, "Edit or import…")
    page.get_by_label("Characters to store").fill("A")
    own_server.kill()
    expect(page.locator("#connection")).to_contain_text("Offline")
    press(page, "Add characters")
    own_server.start()
    expect_names(page, [*DIGITS.names, "A"], "dialog")


def test_the_largest_set_is_shown_a_page_at_a_time(lab):
    page = lab("patterns=random-8x8-1024-1&start=1000")
    press(page, "Edit or import…")
    expect(page.locator("dialog")).to_contain_text("993–1,024 of 1,024")
    press(page, "Previous page")
    press(page, "Remove")
    expect(page.locator("dialog")).to_contain_text("961–992 of 1,023")


def test_the_user_picks_a_reading_and_keeps_one_pattern_as_a_cue(lab):
    page = lab("patterns=tiny")
    lines = "\n".join(" ".join(map(str, each.T.ravel())) for each in DIGITS.cells)
    pick_file(page, "digits.dat", lines.encode())
    page.get_by_label("12×10, one pattern a line, filled column by column").check()
    page.locator(".found input").last.uncheck()
    press(page, "Import as a new set")
    expect_canvas(page, to_bits(DIGITS.cells[0]))
    press(page, "8, not stored")
    press(page, "Put on the grid")
    expect_canvas(page, to_bits(DIGITS.cells[7]))
    expect(page.locator("#memories option:checked")).to_have_text("digits.dat")


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_patterns_can_be_dropped_or_pasted(lab, kind):
    page = lab()
    page.evaluate(TRANSFER, [kind, CROSS])
    press(page, "Import as a new set")
    expect_canvas(page, "101010101", (3, 3))


def test_a_bad_file_names_its_line_and_keeps_the_set(lab):
    page = lab()
    pick_file(page, "bad.csv", b"1,0,1,1\n1,0,7,1\n0,1,1,0\n")
    expect(page.locator("dialog .problem")).to_contain_text("line 2")
    expect_names(page, DIGITS.names)


def test_the_threshold_decides_what_is_ink(lab):
    greys = np.repeat(np.array([20, 100, 180, 255], np.uint8), 3)[:, None].repeat(10, axis=1)
    file = io.BytesIO()
    Image.fromarray(greys).save(file, "PNG")
    page = lab()
    pick_file(page, "bands.png", file.getvalue())
    page.get_by_label("Ink is darker than").fill("15")
    press(page, "Add as cues only")
    expect_canvas(page, "1" * 30 + "0" * 90)
    expect(page.locator("#memories .off")).to_contain_text("bands")


def test_a_grey_array_has_a_threshold_too(lab):
    greys = np.repeat(np.array([255, 180, 100, 0], np.uint8), 3)[:, None].repeat(10, axis=1)
    file = io.BytesIO()
    np.save(file, np.stack([greys, greys[::-1]]))
    page = lab()
    pick_file(page, "bands.npy", file.getvalue())
    page.get_by_label("Ink is darker than").fill("15")
    press(page, "Add as cues only")
    expect_canvas(page, "1" * 30 + "0" * 90)


def test_downloads(lab):
    page = lab("start=3&pmax1=0.75&pmax2=0.75")
    press(page, "Edit or import…")
    with page.expect_download() as saving:
        press(page, "Text")
    assert np.array_equal(read_patterns(saving.value.path()).cells, DIGITS.cells)
    page.keyboard.press("Escape")
    press(page, "Share")
    with page.expect_download() as saving:
        press(page, "Animated GIF")
    assert saving.value.suggested_filename == "run.gif"
    assert Image.open(saving.value.path()).n_frames > 10


def test_hebbs_matrix_builds_up_in_numbers(lab):
    page = lab("patterns=tiny")
    page.click("#network summary")
    press(page, "See the weights")
    first_row = page.locator(".numbers tbody tr").first.locator("td")
    expect(first_row).to_have_text(["0.000", "0.000", "0.400", "−0.400", "0.000"])
    press(page, "One pattern fewer")
    expect(first_row).to_have_text(["0.000", "0.200", "0.200", "−0.200", "−0.200"])
    expect(page.locator(".diagram path:not(.zero)")).to_have_count(10)
    with page.expect_download() as saving:
        press(page, "CSV")
    shown = [text.replace("−", "-") for text in page.locator(".numbers tbody td").all_inner_texts()]
    assert np.loadtxt(saving.value.path(), delimiter=",").ravel().tolist() == list(
        map(float, shown)
    )


def test_the_weights_are_hidden_with_the_inspector(lab):
    page = lab("hide=inspector")
    page.click("#network summary")
    expect(page.get_by_role("button", name="Compare rules")).to_be_visible()
    expect(page.get_by_role("button", name="See the weights")).to_have_count(0)


def test_a_compared_rule_can_be_taken_to_the_lab(lab):
    page = lab("patterns=alphabet&start=A&pmax1=0.9&pmax2=0.9&seed=1")
    page.click("#network summary")
    press(page, "Compare rules")
    expect(page.locator("[data-rule=hebb]")).to_contain_text("Fixed points: 0 of 26")
    expect(page.locator("[data-rule=projection]")).to_contain_text("Recognised “A”")
    press(page, "Projection: Run in the lab")
    expect(page.locator("#outcome")).to_contain_text("Recognised “A”")
