"""A set of one's own, through replays, second tabs, lost answers and other devices."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lesson import Lesson
from tests.browser.test_patterns import expect_names, pick_file, press
from tests.browser.visitor import (
    HOST,
    accessibility_violations,
    click_cell,
    expect_canvas,
    until,
    wait_for_lab,
)
from tests.live import LiveServer
from tests.released.stored import data_folder, page_of


@pytest.fixture
def page(visit):
    return wait_for_lab(visit("/", reduced_motion="reduce"))


def second_tab(page, path="/"):
    tab = page.context.new_page()
    tab.goto(path)
    return tab


def close_dialog(page):
    count = page.locator("dialog").count()
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(count - 1)


def new_set(page, text):
    """Leaves the editor open."""
    if not page.locator("dialog").count():
        press(page, "Edit or import…")
    press(page, "New set…")
    page.get_by_label("Characters to store").last.fill(text)
    press(page, "Create the set")
    expect(page.locator("dialog")).to_have_count(1)
    expect_names(page, text, "dialog")


def add(page, text, names):
    page.get_by_label("Characters to store").fill(text)
    press(page, "Add characters")
    expect_names(page, names, "dialog")
    expect(page.get_by_label("Characters to store")).to_have_value("")


def rename(page, title):
    page.get_by_label("Title of the set").fill(title)
    page.keyboard.press("Enter")
    expect_chosen(page, title)


def choose(page, title, names):
    page.get_by_label("Set of patterns").select_option(label=title)
    expect_names(page, names)


def choose_rule(page, rule):
    page.click("#network summary")
    page.get_by_label("Learning rule").select_option(rule)


def expect_chosen(page, title):
    expect(page.locator("#memories select").first.locator("option:checked")).to_have_text(title)


def on_server(page, path):
    return page.evaluate("async (path) => (await fetch(path)).json()", path)


def saved(page):
    """Each set's title, and the names of its stored memories."""
    found = {}
    for each in on_server(page, "/sets")["sets"]:
        names = on_server(page, f"/patterns/{each['patterns']}.json")["names"]
        found[each["title"]] = "".join(n for at, n in enumerate(names) if at not in each["off"])
    return found


def test_replaying_an_old_trial_rolls_nothing_back(page):
    new_set(page, "AX")
    close_dialog(page)
    page.click("#run")
    expect(page.get_by_role("button", name="Trials 1")).to_be_visible()
    press(page, "Edit or import…")
    add(page, "OT", "AXOT")
    close_dialog(page)
    press(page, "Trials 1")
    page.get_by_role("button", name="Replay").click()
    expect_names(page, "AX")
    expect_chosen(page, "My set 1 (another version)")
    assert saved(page) == {"My set 1": "AXOT"}

    press(page, "Invert")
    expect(page.locator("#outcome")).to_contain_text("120")
    press(page, "Store the grid")
    expect_names(page, [*"AXOT", "M1"])
    assert saved(page) == {"My set 1": "AXOTM1"}


def test_undoing_a_run_changes_no_set_and_the_editor_opens_on_the_newest(page):
    new_set(page, "AX")
    add(page, "O", "AXO")
    close_dialog(page)
    press(page, "Undo")
    expect_names(page, "AX")
    assert saved(page) == {"My set 1": "AXO"}
    press(page, "Edit or import…")
    expect_names(page, "AXO", "dialog")


def test_a_capacity_trial_switches_nothing_off(page):
    new_set(page, "AXOT1L7")
    page.goto("/experiments?name=capacity&sizes=120&sets=2&trials=2&steps=2")
    page.get_by_role("combobox", name="Memories").select_option(label="My set 1")
    expect(page).to_have_url(re.compile("patterns=set-"))
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
    page.locator(".mark[tabindex='0']").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    page.locator("dialog .trials a").first.click()
    expect(page.locator("#memories .memories .off")).to_have_count(4)
    expect_chosen(page, "My set 1 (another version)")
    assert saved(page) == {"My set 1": "AXOT1L7"}
    choose(page, "My set 1", "AXOT1L7")
    expect(page.locator("#memories .memories .off")).to_have_count(0)


def test_a_set_that_passes_through_anothers_content_stays_itself(page):
    new_set(page, "ABC")
    new_set(page, "AB")
    add(page, "C", "ABC")
    page.reload()
    expect_chosen(page, "My set 2")
    press(page, "Edit or import…")
    add(page, "D", "ABCD")
    assert saved(page) == {"My set 1": "ABC", "My set 2": "ABCD"}


def test_a_link_names_no_set_and_editing_it_makes_a_copy(page):
    new_set(page, "AX")
    close_dialog(page)
    press(page, "Share")
    link = page.get_by_label("Link", exact=True).input_value()
    assert on_server(page, "/sets")["sets"][0]["id"] not in link
    tab = second_tab(page, "/?" + link.partition("?")[2])
    expect_chosen(tab, "A copy of “My set 1”")
    press(tab, "Edit or import…")
    add(tab, "O", "AXO")
    press(tab, "Undo")
    expect_names(tab, "AX", "dialog")
    add(tab, "T", "AXT")
    assert saved(page) == {"My set 1": "AX", "My set 2": "AXT"}


@pytest.fixture
def stale(page):
    """A tab whose editor shows AX, while another has made that XO."""
    new_set(page, "AX")
    tab = wait_for_lab(second_tab(page))
    choose(tab, "My set 1", "AX")
    press(tab, "Edit or import…")
    press(tab, "Remove")
    add(tab, "O", "XO")
    expect_names(page, "AX", "dialog")
    return page


def test_a_stale_tabs_addition_goes_to_the_newest_version(stale):
    add(stale, "T", "XOT")
    press(stale, "Undo")
    expect_names(stale, "XO", "dialog")
    expect(stale.get_by_role("button", name="Undo").last).to_be_disabled()
    assert saved(stale) == {"My set 1": "XO"}


def test_a_stale_tabs_removal_is_refused(stale):
    press(stale, "Remove")
    expect(stale.locator("dialog .toasts")).to_contain_text("changed elsewhere")
    expect_names(stale, "XO", "dialog")
    assert saved(stale) == {"My set 1": "XO"}


def test_a_stale_tabs_strokes_land_on_no_other_memory(stale):
    before = on_server(stale, "/sets")
    stale.locator(".pad").evaluate(
        """(pad) => {
          for (const key of [" ", "ArrowRight", " "])
            pad.dispatchEvent(new KeyboardEvent("keydown", { key }));
        }"""
    )
    add(stale, "T", "XOT")
    [own] = before["sets"]
    assert on_server(stale, "/sets")["sets"][0]["version"] == own["version"] + 1


def test_a_list_that_arrives_in_mid_edit_does_not_hide_that_the_tab_is_stale(stale):
    held = []
    stale.route("**/import", lambda route: held.append(route), times=1)
    press(stale, "Import…")
    stale.get_by_label("Or type or paste patterns as text").fill("#########.\n" * 12)
    press(stale, "Read the text")
    with stale.expect_request("**/import"):
        press(stale, "Add to the present set")
    stale.evaluate("dispatchEvent(new Event('visibilitychange'))")
    expect_chosen(stale, "My set 1 (another version)")
    held[0].continue_()
    expect(stale.locator("dialog")).to_have_count(1)
    assert saved(stale) == {"My set 1": "XOPasted text"}


def test_a_stale_tab_deletes_nothing(stale):
    press(stale, "Delete…")
    press(stale, "Delete the set")
    expect_names(stale, "XO", "dialog")
    assert saved(stale) == {"My set 1": "XO"}


def test_a_deleted_set_leaves_the_list_and_a_tab_that_had_it_open_keeps_a_copy(page):
    new_set(page, "AX")
    tab = wait_for_lab(second_tab(page))
    choose(tab, "My set 1", "AX")
    press(tab, "Edit or import…")
    press(tab, "Delete…")
    press(tab, "Delete the set")
    expect_names(tab, "012346.9")
    expect(tab.locator("#memories option", has_text="My set")).to_have_count(0)
    add(page, "O", "AXO")
    assert saved(page) == {"My set 1": "AXO"}


def test_an_earlier_version_comes_back_from_the_history(page):
    new_set(page, "AX")
    add(page, "O", "AXO")
    add(page, "T", "AXOT")
    press(page, "Undo")
    expect_names(page, "AXO", "dialog")
    page.reload()
    press(page, "Edit or import…")
    press(page, "History…")
    expect(page.locator(".found figcaption")).to_have_text(list("AXOT"))
    assert accessibility_violations(page) == []
    page.get_by_role("slider", name="Version").press("Home")
    expect(page.locator(".found figcaption")).to_have_text(list("AX"))
    press(page, "Bring this version back")
    expect_names(page, "AX", "dialog")
    [own] = on_server(page, "/sets")["sets"]
    assert (own["version"], saved(page)) == (5, {"My set 1": "AX"})


def test_a_set_brings_its_rule_back_in_the_lab_and_in_the_experiments(page):
    new_set(page, "EFP")
    rename(page, "Letters")
    close_dialog(page)
    choose_rule(page, "projection")
    offer = page.get_by_role("button", name="Save the rule “Projection” with this set")
    expect(offer).to_be_visible()
    assert on_server(page, "/sets")["sets"][0]["rule"] == "hebb"
    offer.click()
    expect(offer).to_have_count(0)

    tab = wait_for_lab(second_tab(page))
    choose(tab, "Letters", "EFP")
    expect(tab.locator("#network summary")).to_contain_text("Projection")
    tab = second_tab(page, "/experiments")
    tab.get_by_role("combobox", name="Memories").select_option(label="Letters")
    expect(tab.get_by_label("Learning rule")).to_have_value("projection")
    expect(tab.locator(".stored .picture")).to_have_count(3)
    tab = wait_for_lab(second_tab(page, "/?hide=network"))
    choose(tab, "Letters", "EFP")
    expect(tab.locator("#memories")).to_contain_text("not")


def test_editing_after_a_replay_keeps_the_saved_rule(page):
    new_set(page, "AX")
    close_dialog(page)
    page.click("#run")
    expect(page.get_by_role("button", name="Trials 1")).to_be_visible()
    choose_rule(page, "projection")
    press(page, "Save the rule “Projection” with this set")
    expect(page.get_by_role("button", name="Save the rule")).to_have_count(0)
    press(page, "Trials 1")
    page.get_by_role("button", name="Replay").click()
    expect(page.locator("#network summary")).to_contain_text("Hebb")
    press(page, "Edit or import…")
    rename(page, "Two")
    add(page, "O", "AXO")
    assert on_server(page, "/sets")["sets"][0]["rule"] == "projection"
    with page.expect_download() as saving:
        press(page, "Text")
    assert 'set_rule = "projection"' in saving.value.path().read_text("utf-8")


def test_a_button_acts_on_what_was_typed_just_before_it(page):
    new_set(page, "AX")
    for label, text in ("Title of the set", "Typed"), ("Name of the memory", "First"):
        page.get_by_label(label).fill(text)
        with page.expect_download() as saving:
            press(page, "Text")
        assert text in saving.value.path().read_text("utf-8")
    page.get_by_label("Title of the set").fill("Last")
    press(page, "Delete…")
    expect(page.locator("dialog").last).to_contain_text("“Last” and its history")
    press(page, "Delete the set")
    expect_names(page, "012346.9")
    assert saved(page) == {}


def test_a_title_that_is_taken_gets_a_number(page):
    new_set(page, "AX")
    new_set(page, "OT")
    page.get_by_label("Title of the set").fill("My set 1")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Title of the set")).to_have_value("My set 1 (2)")
    assert saved(page) == {"My set 1": "AX", "My set 1 (2)": "OT"}


def test_a_set_survives_export_and_import_whole(page, visit):
    choose_rule(page, "storkey")
    new_set(page, "AXO")
    rename(page, "Ale Anei, ș")
    page.get_by_label("Stored in the network").uncheck()
    expect(page.locator("dialog .memories .off")).to_contain_text("A")
    with page.expect_download() as saving:
        press(page, "CSV")
    friend = wait_for_lab(visit("/"))
    pick_file(friend, "patterns.csv", saving.value.path().read_bytes())
    expect(friend.locator(".found input").first).not_to_be_checked()
    press(friend, "Import as a new set")
    expect_chosen(friend, "Ale Anei, ș")
    [mine], [theirs] = (on_server(each, "/sets")["sets"] for each in (page, friend))
    for field in ("title", "patterns", "off", "rule"):
        assert theirs[field] == mine[field]
    expect(friend.locator("#network summary")).to_contain_text("Storkey")


def test_a_mistyped_row_stays_in_its_box_to_be_mended(page):
    press(page, "Edit or import…")
    press(page, "Import…")
    box = page.get_by_label("Or type or paste patterns as text")
    box.fill("#.#\n.#\n#.#")
    press(page, "Read the text")
    expect(page.locator("dialog .problem")).to_contain_text("line 2")
    expect(box).to_have_value("#.#\n.#\n#.#")
    box.fill("###\n.#.\n#.#")
    press(page, "Read the text")
    expect(page.locator("dialog .found")).to_be_visible()
    box.fill("#.#\n.#.\n#.#")
    expect(page.get_by_role("button", name="Import as a new set")).to_have_count(0)
    press(page, "Read the text")
    press(page, "Import as a new set")
    expect_chosen(page, "Pasted text")
    press(page, "Put on the grid")
    expect_canvas(page, "101010101", (3, 3))


def test_a_double_click_or_a_second_enter_happens_once(page):
    def twice(name):
        page.get_by_role("button", name=name, exact=True).last.dblclick(delay=150)

    page.goto("/?start=3")
    click_cell(wait_for_lab(page), 0)
    expect(page.locator("#outcome")).to_contain_text("1 wrong cell")
    twice("Store the grid")
    expect_names(page, [*"012346.9", "M1"])
    expect(page.locator("dialog .votes")).to_be_visible()
    close_dialog(page)
    twice("Edit or import…")
    twice("New set…")
    page.get_by_label("Characters to store").last.fill("ABC")
    twice("Create the set")
    expect_names(page, "ABC", "dialog")
    twice("Remove")
    page.get_by_label("Characters to store").fill("X")
    twice("Add characters")
    twice("Add a blank")
    page.get_by_label("How many random patterns").fill("1")
    page.get_by_label("How many random patterns").evaluate(
        "({ form }) => { form.requestSubmit(); form.requestSubmit(); }"
    )
    twice("Import…")
    page.get_by_label("Or type or paste patterns as text").fill("#########.\n" * 12)
    press(page, "Read the text")
    twice("Add to the present set")
    expect(page.locator("dialog")).to_have_count(1)
    add(page, "Z", [*"BCX", "M1", "r1", "Pasted text", "Z"])
    assert list(saved(page)) == ["My set 1", "My set 2"]


def test_a_save_whose_answer_is_lost_happens_once(page, server):
    sent = []

    def lose_every_other_answer(route):
        sent.append(route.request.post_data)
        if len(sent) % 2 == 0:
            return route.continue_()
        url = route.request.url.replace(HOST, "127.0.0.1")
        headers = route.request.all_headers() | {"origin": server.url}
        assert route.fetch(url=url, headers=headers).ok
        return route.abort()

    page.route("**/sets/*", lose_every_other_answer)
    new_set(page, "AX")
    add(page, "O", "AXO")
    assert sent[::2] == sent[1::2]
    assert [each["version"] for each in on_server(page, "/sets")["sets"]] == [2]


def test_the_grid_does_not_wait_for_the_list(visit):
    page = visit("/healthz")
    held = []
    page.route("**/sets", lambda route: held.append(route))
    page.goto("/")
    expect_names(wait_for_lab(page), "012346.9")
    assert len(held) == 1


def test_a_released_list_leaves_the_browser_only_once_the_server_has_it(visit, tmp_path):
    with LiveServer(data_folder(tmp_path)) as server:
        page = page_of(visit, server, "guest")
        [vowels] = json.loads(page.evaluate("localStorage['own sets']"))
        elsewhere = {**vowels, "title": "From another server", "patterns": "set-" + "0" * 20}
        page.evaluate("(list) => localStorage['own sets'] = list", json.dumps([elsewhere, vowels]))
        held, tabs = [], [page, page.context.new_page()]
        page.context.route("**/sets/carry-over", lambda route: held.append(route), times=2)
        for tab in tabs:
            with tab.expect_request("**/sets/carry-over"):
                tab.goto("/")
            wait_for_lab(tab)
        assert len(json.loads(page.evaluate("localStorage['own sets']"))) == 2
        for route in held:
            route.continue_()
        for tab in tabs:
            expect(tab.locator("#memories option", has_text="Vowels")).to_have_count(1)
        until(page, "() => JSON.parse(localStorage['own sets']).length === 1")
        assert json.loads(page.evaluate("localStorage['own sets']")) == [elsewhere]

        page.evaluate("localStorage.clear()")
        tab = wait_for_lab(second_tab(page))
        choose(tab, "Vowels", "EOZ")
        expect(tab.locator("#memories .memories .off")).to_contain_text("Z")
        press(tab, "Edit or import…")
        press(tab, "History…")
        expect(tab.locator("dialog").last).to_contain_text("1 of 2")
        assert saved(tab) == {"Vowels": "EO"}


def test_sets_follow_a_student_and_not_the_computer(visit, server):
    lesson = Lesson(visit, server)
    computer = lesson.join("Ana")
    new_set(computer, "AX")
    close_dialog(computer)
    press(computer, "Sign out")
    press(computer, "Sign out on this device")
    computer.get_by_label("Your name").fill("Dan")
    press(computer, "Join")
    new_set(wait_for_lab(computer), "OT")
    expect(computer.locator("#memories option", has_text="My set")).to_have_text(["My set 1"])

    phone = lesson.visit(f"/c/{lesson.code}")
    phone.get_by_label("Your personal code").fill(lesson.personal_codes["Ana"])
    press(phone, "Back to my work")
    choose(wait_for_lab(phone), "My set 1", "AX")
