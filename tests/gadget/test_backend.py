"""The whole of Stubwise on the sample wiki: a trained model, `serve`, and a post that the bot made."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from scripts.sandbox import BOT
from tests import sample_wiki
from tests.gadget.driver import MODES, NOTE, SOURCE, VISUAL, WIKIEDITOR
from tests.gadget.pages import changed, lines_of, post, with_lines
from tests.gadget.setting_up import stubwise
from tests.wikitext.pages import ENDINGS

STUBS = list(sample_wiki.stubs().items())
ASKED = "address => performance.getEntriesByType('resource').filter(({name}) => name.includes(address)).length"


@pytest.fixture
def wiki(served_wiki, server):
    return served_wiki


def test_suggestions_follow_the_unsaved_text_and_are_saved_in_their_place(editor):
    title, text = STUBS[0]
    editor.start(title, SOURCE).open_panel()
    assert "Neutrino" not in editor.offered("Mentions")

    editor.type_after("It is studied", " 🔬 with a neutrino")
    editor.click("Mentions", "Neutrino", "Link")
    heading = editor.offered("Sections")[0]
    with editor.page.expect_response(lambda reply: "\\nLike" in (reply.request.post_data or "")):
        editor.add_section(heading, "Like")
    expect(editor.panel.locator("[aria-busy=false]")).to_be_attached()  # the heading may change which links are offered
    editor.page.mouse.move(0, 0)
    target = editor.offered("Links")[0]
    editor.click("Links", target, "Insert")
    saved = editor.save()

    assert saved["text"] == changed(
        text,
        ("It is studied", "It is studied 🔬 with a [[neutrino]]"),
        ("== References", f"== {heading} ==\nLike [[{target}]]\n\n== References"),
    )
    assert saved["comment"] == NOTE


@pytest.mark.parametrize("mode", MODES)
def test_the_backends_last_section_goes_where_the_body_ends(editor, mode):
    title, text = STUBS[5]
    lead = text.partition("\n==")[0].partition("<ref")[0].strip() + "\n\n"
    script = """async ({load, offered, click, type, saved}, texts) => {
        const results = [];
        for (const text of texts) {
            await load(text);
            const heading = offered('Sections').pop();
            const isLast = !document.querySelector('.stubwise-rows').textContent.split(heading).pop().includes('Uses');
            click('Sections', heading, 'Add');
            type('Mild.');
            results.push([heading, isLast, await saved()]);
        }
        return results;
    }"""
    results = (
        editor.start(title, mode).open_panel().bench(script, [lead + c.replace("§", "") for c in ENDINGS.values()])
    )

    for case, (heading, is_last, saved) in zip(ENDINGS.values(), results, strict=True):
        # The backend may well think that it comes before the one chapter that some cases have.
        marked = case if is_last else changed(case.replace("§", ""), ("\n\n== Uses", "§\n\n== Uses"))
        assert lines_of(saved) == lines_of(lead + with_lines(marked, f"\n\n== {heading} ==\nMild."))


@pytest.mark.parametrize("mode", [WIKIEDITOR, VISUAL])
def test_a_page_that_does_not_exist_gets_suggestions_once_it_has_some_text(editor, mode):
    lead = "A particle known for the cloud chamber, the magnetic moment and the weak interaction."
    editor.start(f"New particle in {mode}", mode).open_panel()
    editor.put_cursor_after("")
    editor.page.keyboard.insert_text(lead)
    editor.click("Mentions", "Cloud chamber", "Link")
    editor.add_section("Decay", "It decays.")

    assert (
        editor.save()["text"] == changed(lead, ("cloud chamber", "[[cloud chamber]]")) + "\n\n== Decay ==\nIt decays."
    )


def test_the_backend_is_sent_the_whole_page_at_the_click_and_offers_nothing_struck_out(editor, server, wiki):
    title, text = STUBS[3]
    suggested = server.suggest(title, text).json()
    heading, target = suggested["sections"][0]["heading"], suggested["mentions"][0]["target"]
    wiki.edit(f"Talk:{title}", post(1, f"<s><b data-section>{heading}</b><b data-link>[[{target}]]</b></s>"))
    editor.start(title, section="0")
    for address in "action=parse", "rvsection=0":  # the wiki is read ahead of the click
        editor.page.wait_for_function(ASKED, arg=address)
    editor.page.wait_for_load_state("networkidle")
    assert editor.page.evaluate(ASKED, server.url) == 0

    with editor.page.expect_request(f"{server.url}/v1/suggest") as sent:
        editor.open_panel()

    assert editor.page.evaluate(ASKED, "action=parse") == 1
    assert sent.value.post_data_json["wikitext"].split() == text.split()
    assert editor.offered("Sections")
    assert heading not in editor.offered("Sections")
    assert target not in editor.offered("Mentions") + editor.offered("Links")


def test_a_draft_that_came_from_another_editor_is_sent_nowhere_before_the_click(editor, server):
    def note(request):
        if request.url.startswith(server.url) or "serialize" in (request.post_data or ""):
            sent.append(request.url)

    page, sent = editor.start(STUBS[1][0]).page, []
    editor.type_after("It is studied", " by neutrino")
    page.on("request", note)
    editor.switch_to(VISUAL)
    page.wait_for_function(ASKED, arg="revids=")  # the saved text is read ahead
    assert sent == []

    assert "Neutrino" in editor.open_panel().offered("Mentions")
    assert sent == [editor.wiki.api_url, f"{server.url}/v1/suggest"]
    page.remove_listener("request", note)


def test_with_the_backend_down_it_falls_back_to_what_is_not_struck_in_the_bots_post(
    editor, server, wiki, talkative, tmp_path
):
    title, text = STUBS[4]
    data = shutil.copytree(talkative, tmp_path / "data")
    stubwise("run", title, "--wiki", wiki.url, "--data", data, "--post", "--min-age", 0, "--edit-delay", 0, user=BOT)
    posted = wiki.text(f"Talk:{title}")
    item = re.search(r"<bdi data-section[^>]*>(.*?)</bdi>", posted)
    wiki.edit(f"Talk:{title}", changed(posted, (item[0], f"{{{{strikethrough|{item[0]}}}}}")))
    editor.start(title)
    editor.block(f"{server.url}/*")

    editor.open_panel()

    expect(editor.panel.get_by_role("alert")).to_contain_text("These are the suggestions that the bot posted")
    assert item[1] not in editor.offered("Sections")
    heading, target = editor.offered("Sections")[0], editor.offered("Mentions")[0]
    editor.click("Mentions", target, "Link")
    editor.add_section(heading, "Text.")
    assert editor.save()["text"] == changed(
        text, (target.lower(), f"[[{target.lower()}]]"), ("== References", f"== {heading} ==\nText.\n\n== References")
    )


def test_new_suggestions_wait_until_the_pointer_has_left_the_list(editor):
    titles = editor.start(STUBS[6][0]).open_panel().tab("Mentions").locator(".stubwise-card__title")
    before = titles.all_inner_texts()
    titles.first.hover()

    editor.type_after("It is studied", " with a neutrino")

    editor.panel.get_by_role("button", name="Show new suggestions").wait_for()
    assert titles.all_inner_texts() == before
    editor.page.mouse.move(0, 0)
    expect(titles.filter(has_text="Neutrino")).to_have_count(1)


def test_the_panel_tells_what_has_failed_and_stays_usable_on_a_phone(editor, server):
    page, alert = editor.page, editor.panel.get_by_role("alert")
    page.set_viewport_size({"width": 390, "height": 664})
    editor.block("*action=parse*")
    editor.start(STUBS[7][0]).open_panel()
    expect(alert).to_contain_text("suggestions that editors have struck out may be shown")
    editor.block()
    offered = editor.offered("Sections")
    editor.click("Sections", offered[0], "Dismiss")
    alert.get_by_role("button", name="Try again").click()
    expect(alert).to_be_hidden()

    text = page.locator("#wpTextbox1").input_value()
    page.locator("#wpTextbox1").fill(text + "{{a|" * 20_000)
    expect(alert).to_contain_text(re.compile("earlier version of your text. It said: .* Mend its markup"))
    assert editor.tab("Sections").bounding_box()["height"] > 120
    editor.panel.get_by_role("button", name="Restore 1 dismissed").click()
    assert offered[0] in editor.offered("Sections")

    page.locator("#wpTextbox1").fill(text)
    expect(alert).to_be_hidden()
    page.route(f"{server.url}/**", lambda route: None)  # it never answers
    # The wait is cut from 10 s to 4 s, which is still longer than the pauses in the typing.
    page.evaluate("() => { const timeout = AbortSignal.timeout; AbortSignal.timeout = () => timeout(4000); }")
    page.evaluate("setInterval(() => { document.getElementById('wpTextbox1').value += 'x'; }, 2500)")
    expect(alert).to_contain_text("The suggestion server failed")


def test_only_what_the_wiki_holds_goes_in_whatever_the_backend_says(editor, server, wiki):
    """The real answer is added to, since no real backend would forge a reference."""
    title = STUBS[8][0]
    book = "{{Cite book |last=Smith |year=2000 |title=A long history of small things}}"
    sentence = "It was first measured in 1950.{{sfn|Smith|2000|p=3}}"
    revision = wiki.edit("Measurements", f"{sentence}\n\n== Books ==\n* {book}")
    passage = {"page": "Measurements", "text": "It was first measured in 1950.", "revision": revision, "section": None}
    references = [f"<ref>{book} p. 3</ref>", "<ref>[https://spam.example Buy this fine product]</ref>"]
    added = {
        "passages": [
            passage | {"start": 0, "end": len(sentence), "references": references},
            passage | {"start": 0, "end": 30, "text": "It was invented by us.", "references": references},
        ],
        "checks": [{"code": "no-infobox", "detail": "Infobox particle"}, {"code": "unheard-of"}],
        "languages": [
            {"language": "de", "title": "Zinn", "url": "https://de.example/Zinn", "size": 48210, "references": 31}
            | {"outline": ["Geschichte", "Verwendung"], "headings": ["History", None], "cited": ["javascript:x()"]}
        ],
    }

    def answer(route):
        reply = route.fetch()
        route.fulfill(response=reply, json=reply.json() | added)

    editor.start(title).page.route(f"{server.url}/v1/suggest", answer)
    editor.open_panel()

    real, forged = editor.tab("Passages").locator(".stubwise-card").all()
    expect(forged).to_contain_text("could not be confirmed")
    expect(forged.get_by_role("button")).to_have_count(1)  # to dismiss it
    expect(real.locator("pre")).to_have_text(f"It was first measured in 1950.<ref>{book} p. 3</ref>")
    expect(editor.tab("Checks").locator(".stubwise-card")).to_have_text(
        "No infoboxSimilar articles use: Infobox particle"
    )
    version = editor.tab("Languages").locator(".stubwise-card")
    expect(version).to_have_text("de:Zinn49 kB, 31 referencesOutline: History, Verwendung")
    expect(version.get_by_role("link")).to_have_attribute("href", "https://de.example/Zinn")
    section = editor.tab("Sections").locator(".stubwise-card").first
    expect(section).to_contain_text(re.compile(r"Usually about [\d,]+ characters.*Best example:"))
    best = section.get_by_role("link").first.get_attribute("href")
    assert best.endswith("#" + editor.offered("Sections")[0].replace(" ", "_"))
