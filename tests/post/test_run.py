"""The bot's manners, each on a real MediaWiki."""

import json
import re
import signal

import pytest
from filelock import FileLock
from lxml.html import fromstring

from scripts.sandbox import ADMIN, BOT, BOT_PASSWORD
from stubwise.post import editor
from stubwise.post.format.readback import items_in, read_items
from stubwise.recommend.recommender import Recommender
from tests import sample_wiki
from tests import wiki_faults as faults
from tests.post.examples import post_in_format_1
from tests.post.operator import HEADING, PHYSICS, STUBS, TAGS, Operator, add_talk_pages, reasons, talk
from tests.wiki_faults import quick_retries  # noqa: F401

FIRST, SECOND, THIRD = PHYSICS[:3]
WITH_LINKS = "min_score = {links = 0, inbound = 0}\n"  # whatever the model makes of this invented wiki


def before_save(monkeypatch, act):
    """Something happens on the wiki between the bot's first reading of a page and its save."""
    save, pending = editor.save, [act]

    def interrupted(wiki, edit):
        while pending:
            pending.pop()(edit)
        return save(wiki, edit)

    monkeypatch.setattr(editor, "save", interrupted)


def test_a_dry_run_writes_nothing_and_shows_just_what_is_then_saved(bot):
    bot.wiki.edit(f"Talk:{FIRST}", "== Old ==\nWords.")
    shown = bot.json("run")["edits"]
    assert f"+{HEADING}" in bot.call("run", FIRST).stdout
    assert bot.edits() == []
    assert bot.post()["edits"] == shown
    for edit in shown:
        lines = [line[1:] for line in edit["diff"].splitlines()[3:]]
        assert re.sub(r"\[\[User:StubBot.*\(UTC\)$", "~~~~", bot.wiki.text(edit["title"])) == "\n".join(lines)
    assert {edit["title"] for edit in bot.edits()} == talk(PHYSICS)
    assert bot.post()["edits"] == []


def test_pages_that_the_bot_must_leave_alone_are_skipped_with_the_reason(bot):
    wiki, titles, expected = bot.wiki, iter(STUBS), {}
    wiki.edit("Template:Nobots", "<!-- nothing -->")
    wiki.edit("Template:Keep out", "#REDIRECT [[Template:Nobots]]")
    wiki.edit("Template:Banner", "{{Nobots}}")

    def case(reason):
        title = next(titles)
        expected[title] = reason
        return title

    for text in ("{{nobots}}", "{{bots|deny=StubBot}}", "{{bots|allow=OtherBot}}", "{{keep out}}", "{{Banner}}"):
        wiki.edit(f"Talk:{case('opted_out')}", text)
    wiki.edit(title := case("opted_out"), STUBS[title] + "{{bots|optout=all}}")
    wiki.edit(f"Talk:{case('talk_redirect')}", "#REDIRECT [[Talk:Main Page]]")
    wiki.edit(f"Talk:{case('talk_unclosed')}", "<!-- and so")
    wiki.edit(f"Talk:{case('would_change')}", "{{subst:Welcome}}")
    wiki.edit("Template:Welcome", "Hello")
    wiki.edit(f"Talk:{case('talk_not_wikitext')}", "{}", ADMIN, contentmodel="json")
    wiki.api(ADMIN, action="protect", title=f"Talk:{case('talk_protected')}", protections="create=sysop", token=True)
    wiki.edit(page := f"Talk:{case('talk_protected')}", "Words.")
    wiki.api(ADMIN, action="protect", title=page, protections="edit=autoconfirmed", token=True)
    wiki.edit(page := f"Talk:{case('talk_deleted')}", "Words.")
    wiki.api(ADMIN, action="delete", title=page, token=True)
    wiki.edit(title := case("recently_edited"), STUBS[title] + "\nMore.")
    wiki.import_pages({"Tangle": "{{Physics-stub}}" + "[[a|" * 1000, "Long": "Words and more words. " * 400})
    expected |= {"Tangle": "unreadable", "Long": "not_a_stub", "Nowhere": "no_article", "Main Page|x": "no_article"}
    expected |= {"Template:Banner": "no_article"}
    wiki.edit(f"Talk:{(welcome := next(titles))}", "{{bots|allow=StubBot}} {{wikipedia:Nobots}} <nowiki><!--</nowiki>")

    assert reasons(bot.post(*expected, welcome)) == expected
    assert [edit["title"] for edit in bot.edits()] == [f"Talk:{welcome}"]


def test_nothing_is_posted_when_no_suggestion_is_confident(bot):
    bot.set_up(extra="min_score = 1.0")
    assert set(reasons(bot.post()).values()) == {"nothing_confident"}


def test_targets_are_checked_on_the_live_wiki(bot, monkeypatch):
    bot.set_up(extra=WITH_LINKS)
    targets = [
        item.name for item in read_items(bot.json("run", FIRST)["edits"][0]["diff"]) if item.subject[0] == "target"
    ]
    deleted, moved, ambiguous = targets[:3]
    bot.wiki.api(ADMIN, action="delete", title=deleted, token=True)
    bot.wiki.api(ADMIN, action="move", to="New name", token=True, **{"from": moved})
    bot.wiki.edit(ambiguous, "It may be many things. {{Disambiguation}}")
    monkeypatch.setattr("stubwise.recommend.training.is_stale", lambda *arguments: False)
    bot.post(FIRST)
    names = {item.name for item in read_items(bot.wiki.text(f"Talk:{FIRST}"))}
    assert "New name" in names
    assert names.isdisjoint({deleted, moved, ambiguous})


def test_never_link_takes_pasted_titles_and_follows_renames_since_training(bot, monkeypatch):
    bot.set_up(extra=WITH_LINKS)
    planned = read_items(bot.json("run", FIRST)["edits"][0]["diff"])
    renamed, linked, addressed = [item.name for item in planned if item.subject[0] == "target"][:3]
    bot.move(renamed, "New name")
    never = ["new name", f"[[{linked}]]", bot.wiki.page_url(addressed)]
    bot.set_up(extra=f"{WITH_LINKS}never_link = {json.dumps(never)}")
    monkeypatch.setattr("stubwise.recommend.training.is_stale", lambda *arguments: False)
    bot.post(f"# [[{FIRST}]]", "--only", "links", "--only", "mentions", "--jobs", "1")
    assert bot.items(FIRST, "sections") == []
    assert set(bot.items(FIRST, "links", "mentions")).isdisjoint({renamed, linked, addressed, "New name"})


def test_a_rename_does_not_win_a_page_a_second_post(bot):
    archived, deleted, banned, left, twice, fresh = titles = PHYSICS[:6]
    bot.post(archived, deleted, left, twice)
    for title in (archived, twice):
        bot.move(f"Talk:{title}", f"Talk:{title}/Archive 1", noredirect=1)
    bot.move(f"Talk:{twice}/Archive 1", "Talk:Elsewhere", noredirect=1)
    bot.wiki.api(ADMIN, action="delete", title=f"Talk:{deleted}", token=True)
    bot.wiki.edit(f"Talk:{banned}", "{{nobots}}")
    for title in titles:
        bot.move(title, f"{title} (new)", reason=f"Unlike [[{left}]]", **{"noredirect": 1} if title == twice else {})
    bot.move(f"{twice} (new)", "Newest", noredirect=1)
    summary = bot.post(*titles, "Newest", "--min-age", "0")
    assert summary["posted"] == [f"Talk:{fresh} (new)"]
    assert reasons(summary) == {
        f"{archived} (new)": "post_gone", f"{deleted} (new)": "talk_deleted", f"{banned} (new)": "opted_out",
        f"{left} (new)": "post_gone", twice: "no_article", "Newest": "post_gone",
    }  # fmt: skip


def test_posts_in_format_1_are_tended_by_the_run_of_their_own_subject(bot):
    film = next(iter(sample_wiki.stubs("Film")))
    for title in (FIRST, SECOND, film):
        post = post_in_format_1(bot.wiki.history(title)[-1]["revid"])
        bot.wiki.edit(f"Talk:{title}", post, BOT, summary="Stubwise: suggesting sections and links for this stub")
    bot.write_section(FIRST)
    bot.finish(SECOND)
    bot.finish(film)
    summary = bot.post("--category", "Category:Particles", "--min-age", "0", "--max-edits", "3")
    assert (summary["updated"], summary["removed"]) == ([f"Talk:{FIRST}"], [f"Talk:{SECOND}"])
    assert reasons(summary)[film] == "other_selection"
    assert 'data-stubwise="2"' in bot.wiki.text(f"Talk:{FIRST}")


def test_review_asks_about_each_post_and_remembers_the_answers(bot, tmp_path):
    planned = bot.json("run", "--max-edits", "3", "--preview", str(tmp_path / "preview.html"))["edits"]
    first, second, third = (edit["title"].removeprefix("Talk:") for edit in planned)
    shown = fromstring((tmp_path / "preview.html").read_text())
    assert [items_in(one) for one in shown.iter("article")] == [read_items(edit["diff"]) for edit in planned]
    assert all(url.startswith(bot.wiki.url) for url in shown.xpath("//a/@href"))

    result = bot.call("run", "--post", "--review", "--json", typed="\n99\n1\nY\nno\nq\n")
    assert (result.exit_code, reasons(json.loads(result.stdout))) == (0, {second: "declined"})
    assert [edit["title"] for edit in bot.edits()] == [f"Talk:{first}"]
    [dropped] = set(read_items(planned[0]["diff"])) - set(read_items(bot.wiki.text(f"Talk:{first}")))
    assert re.search(rf" 1  section +\d+%  {dropped.name}", result.stderr)

    bot.write_section(first)
    summary = bot.post("--min-age", "0", "--max-edits", "2")
    assert (summary["updated"], summary["posted"]) == ([f"Talk:{first}"], [f"Talk:{third}"])
    assert dropped.name not in bot.items(first, "sections")


def test_runs_go_on_where_the_last_stopped_most_promising_first(bot):
    planned = bot.json("run")["edits"]
    priorities = [sum(item.score for item in read_items(edit["diff"])) for edit in planned]
    assert priorities == pytest.approx(sorted(priorities, reverse=True), abs=0.1)
    first = bot.post("--max-edits", "3")
    assert (first["posted"], first["waiting"]) == ([edit["title"] for edit in planned[:3]], 7)
    rest = bot.post("--budget", "1")
    assert rest["posted"] == [edit["title"] for edit in planned[3:]]
    assert rest["requests"] - bot.post("--budget", "1")["requests"] <= 3 * len(rest["posted"])


def test_a_waiting_stub_is_looked_at_again_when_it_changes_or_its_turn_comes(bot):
    assert bot.post("--max-edits", "0")["waiting"] == len(PHYSICS)
    bot.wiki.edit(FIRST, STUBS[FIRST] + "\nMore.")
    bot.set_up(extra="min_score = 1.0")
    assert reasons(bot.post("--max-edits", "0")) == {FIRST: "recently_edited"}
    summary = bot.post()
    assert (summary["edits"], summary["waiting"], reasons(summary)[SECOND]) == ([], 0, "nothing_confident")


def test_a_post_on_a_talk_page_takes_under_five_requests_and_its_past_still_counts(bot):
    bot.set_up(tags=TAGS)
    add_talk_pages(bot.wiki, list(STUBS))
    titles = iter(STUBS)
    bot.wiki.edit(f"Talk:{(removed := next(titles))}", "Ideas.", ADMIN, summary="Stubwise: another operator's post")
    bot.wiki.edit(f"Talk:{removed}", "No, thanks.")
    bot.wiki.edit(f"Talk:{(banned := next(titles))}", "{{nobots}}")
    bot.move(banned, "Renamed", noredirect=1)
    bot.backdate()
    idle = [bot.post("--max-edits", "0") for _ in ("to crawl the changes", "to count")][-1]
    summary = bot.post("--max-edits", "50")
    assert reasons(summary) == {removed: "post_gone", "Renamed": "opted_out"}
    assert set(summary["posted"]) == talk(titles)
    assert idle["requests"] <= 25
    assert summary["requests"] - idle["requests"] <= 3.6 * len(summary["posted"])


def test_a_category_larger_than_the_budget_is_worked_through(bot):
    ways = [(), ("--template", "Physics-stub")] * 2
    assert [len(bot.post("--budget", "4", *way)["posted"]) for way in ways] == [4, 4, 2, 0]


def test_edits_are_ten_seconds_apart_unless_told_otherwise(bot, monkeypatch):
    (bot.data / "stubwise.toml").write_text(f'wiki = "{bot.wiki.url}"')
    waits = []
    monkeypatch.setattr(editor.time, "sleep", waits.append)
    monkeypatch.setattr(editor.time, "monotonic", lambda: 1000.0)
    bot.post(FIRST, SECOND, THIRD)
    assert [wait for wait in waits if wait > 1] == [10, 10]


def test_either_shut_off_page_stops_a_run_between_edits(bot, monkeypatch):
    bot.set_up(extra='shutoff_page = "[[Project:Stop]]"')
    before_save(monkeypatch, lambda edit: bot.wiki.edit("User:StubBot/Shutoff", "Stop, please."))
    assert "shut off" in bot.post(status=1)["stopped"]
    bot.wiki.edit("User:StubBot/Shutoff", "<!-- Write anything here to stop the bot. -->")
    bot.wiki.edit("Project:Stop", "Stop.")
    assert "Sandbox:Stop is not empty" in bot.post(status=1)["stopped"]
    assert len(bot.edits()) == 1
    bot.wiki.edit("Project:Stop", "")
    assert len(bot.post("--max-edits", "1")["posted"]) == 1


@pytest.mark.parametrize(("theirs", "posts"), [("== Question ==\nWhy?", 1), ("{{nobots}}", 0)])
def test_an_edit_made_while_the_bot_was_deciding_is_kept_and_heeded(bot, monkeypatch, theirs, posts):
    bot.wiki.edit(f"Talk:{FIRST}", "Banner")
    before_save(monkeypatch, lambda edit: bot.wiki.edit(edit.title, f"Banner\n\n{theirs}"))
    bot.post(FIRST)
    text = bot.wiki.text(f"Talk:{FIRST}")
    assert text.startswith(f"Banner\n\n{theirs}")
    assert text.count(HEADING) == posts


def test_a_strike_that_the_wiki_merged_into_an_update_protects_the_post(bot, monkeypatch):
    bot.post(FIRST)
    bot.write_section(FIRST)
    intro = "A bot made these suggestions."
    before_save(monkeypatch, lambda edit: bot.change_talk(FIRST, lambda text: text.replace(intro, f"<s>{intro}</s>")))
    bot.post(FIRST, "--min-age", "0")
    bot.finish(FIRST)
    assert reasons(bot.post(FIRST, "--min-age", "0")) == {FIRST: "post_touched"}
    assert f"<s>{intro}</s>" in bot.wiki.text(f"Talk:{FIRST}")


def test_a_second_bot_with_its_own_data_does_not_post_again(bot, crawled, tmp_path, monkeypatch):
    other = Operator(bot.wiki, tmp_path / "other").set_up(crawled)
    bot.wiki.edit(f"Talk:{FIRST}", "== One ==\nA.\n\n== Two ==\nB.")
    before_save(monkeypatch, lambda edit: other.spawn("run", FIRST, "--post").communicate())
    assert bot.post(FIRST)["posted"] == []
    assert bot.wiki.text(f"Talk:{FIRST}").count(HEADING) == len(bot.edits()) == 1


def test_a_second_run_on_the_same_data_does_nothing(bot):
    with FileLock(bot.data / "run.lock"):
        assert "Another run" in bot.post(status=1)["stopped"]
    assert bot.edits() == []


def test_a_time_out_after_a_save_does_not_post_twice(bot):
    faults.lose_answer_to_edit(bot.wiki)
    assert bot.post(FIRST)["posted"] == [f"Talk:{FIRST}"]
    assert len(bot.edits()) == 1


def test_a_filter_skips_one_page_and_is_not_tripped_again_but_stops_a_run_if_it_refuses_all(bot):
    faults.add_abuse_filter(bot.wiki, f"page_title == '{FIRST}'")
    assert reasons(bot.post()) == {FIRST: "refused"}
    assert reasons(bot.post())[FIRST] == "refused"
    assert bot.wiki.sql("SELECT count(*) FROM abuse_filter_log") == [(1,)]
    faults.add_abuse_filter(bot.wiki, "user_name == 'StubBot'")
    assert "5 edits in a row" in bot.post("--category", "Film stubs", status=1)["stopped"]


@pytest.mark.parametrize("trouble", ["blocked", "readonly", "captcha"])
def test_trouble_that_would_meet_every_edit_stops_the_run_and_loses_no_page(bot, trouble):
    if trouble == "blocked":
        bot.wiki.api(ADMIN, action="block", user=BOT, token=True)
    elif trouble == "readonly":
        faults.on_action(bot.wiki, "edit", "$wgReadOnly = 'Upgrading';", times=100)
    else:
        bot.wiki.configure("$wgCaptchaTriggers['create'] = $wgRevokePermissions['bot']['skipcaptcha'] = true;")
    summary = bot.post(status=1)
    assert trouble in summary["stopped"]
    assert (summary["posted"], summary["skipped"], summary["waiting"]) == ([], {}, len(PHYSICS))


def test_one_page_that_fails_does_not_end_the_run(bot, monkeypatch):
    suggest = Recommender.suggest
    monkeypatch.setattr(
        Recommender,
        "suggest",
        lambda self, article, ask: 1 / 0 if article.title == FIRST else suggest(self, article, ask),
    )
    summary = bot.post(FIRST, SECOND, status=1)
    assert (list(summary["failed"]), summary["posted"]) == ([FIRST], [f"Talk:{SECOND}"])


def test_sigterm_ends_a_run_with_its_summary_and_no_password_is_left_anywhere(bot):
    process = bot.spawn("run", "--post", "--edit-delay", "600")
    assert "posted" in process.stdout.readline()
    process.send_signal(signal.SIGTERM)
    output, messages = process.communicate()
    assert process.returncode == 1
    assert "1 posted" in output
    assert messages.splitlines()[-1].startswith("stubwise: Interrupted")
    files = b"".join(path.read_bytes() for path in bot.data.rglob("*") if path.is_file())
    assert BOT_PASSWORD.encode() not in files + (output + messages).encode()


def test_a_save_that_went_through_is_in_the_summary_of_an_interrupted_run(bot):
    process = bot.spawn("run", FIRST, "--post", "--json")
    terminate = f"exec('kill -TERM {process.pid}'); usleep(300000);"
    faults.on_action(bot.wiki, "edit", f"ignore_user_abort(true); {terminate}")
    summary = json.loads(process.communicate()[0])
    assert summary["stopped"].startswith("Interrupted")
    assert summary["posted"] == [edit["title"] for edit in bot.edits()] == [f"Talk:{FIRST}"]


def test_retract_undoes_the_untouched_edits_since_a_time_while_the_bot_is_shut_off(bot):
    old, updated, removed, new, alone, answered = PHYSICS[:6]
    bot.post(old, updated, removed)
    bot.change_talk(removed, lambda text: f"{text}\n\n== Later == <!-- note -->\nWhy?")
    bot.backdate()
    kept = {title: bot.wiki.text(f"Talk:{title}") for title in (old, updated, removed)}
    bot.write_section(updated)
    bot.finish(removed)
    bot.wiki.edit(f"Talk:{new}", "Banner")
    assert len(bot.post(updated, removed, new, alone, answered, "--min-age", "0")["edits"]) == 5
    kept |= {new: "Banner", alone: "", answered: bot.change_talk(answered, lambda text: f"{text}\n:Thanks.")}
    bot.wiki.edit("User:StubBot/Shutoff", "Stop!")

    count = len(bot.edits())
    assert bot.json("retract", "--since", "1h", "--category", "Film stubs")["edits"] == []
    assert set(bot.json("retract", "--since", "1h", "--template", "Physics-stub")["retracted"]) == talk(
        [updated, removed, new, alone]
    )
    assert len(bot.edits()) == count
    named = bot.json("retract", f"[[Talk:{alone}]]", "Freedonia", "--post")
    assert (named["emptied"], reasons(named)) == ([f"Talk:{alone}"], {"Freedonia": "nothing_to_retract"})
    assert reasons(bot.json("retract", "--since", "2024-01-01T00:00+02:00", "--post")) == {answered: "post_touched"}
    assert {title: bot.wiki.text(f"Talk:{title}") for title in kept} == kept
    assert bot.json("retract", "--since", "20240101000000", "--post")["edits"] == []
    assert {fate["article"] for fate in bot.json("report")["fates"]} == {old, updated, removed, answered}

    bot.wiki.edit("User:StubBot/Shutoff", "")
    bot.change_talk(updated, lambda text: "")  # a person removes the post that `retract` had restored
    assert reasons(bot.post(new)) == {new: "post_gone"}
    again = bot.post(new, updated, "--repost", "--min-age", "0")
    assert (again["posted"], reasons(again)) == ([f"Talk:{new}"], {updated: "post_gone"})


def test_the_report_tells_what_editors_took_up(bot):
    bot.set_up(extra=WITH_LINKS).post(FIRST, SECOND, THIRD)
    target = bot.items(FIRST, "links")[0]
    heading = bot.write_section(FIRST)
    bot.wiki.edit("Another name", f"#REDIRECT [[{target}]]")
    bot.wiki.edit(FIRST, bot.wiki.text(FIRST) + "\nSee [[another name]].")
    bot.write_section(SECOND)
    bot.wiki.edit(SECOND, STUBS[SECOND])
    source = next(title for title in bot.items(SECOND, "inbound") if title not in (FIRST, THIRD))
    bot.wiki.edit(source, f"{bot.wiki.text(source)}\nSee [[{SECOND}]].")
    empty = "== {} ==\n{{{{Empty section}}}}\n== {} ==\n<!-- Later -->\n{{{{Physics".format(
        *bot.items(THIRD, "sections")
    )
    bot.wiki.edit(THIRD, STUBS[THIRD].replace("{{Physics", empty))
    bot.change_talk(THIRD, lambda text: f"<s>Never closed\n\n{text}")
    assert bot.post("--min-age", "0", FIRST)["updated"] == [f"Talk:{FIRST}"]

    report = bot.json("report")
    taken = {(fate["article"], fate["item"]["name"]) for fate in report["fates"] if fate["taken"]}
    assert taken == {(FIRST, heading), (FIRST, target), (SECOND, source)}
    assert {band["kind"] for band in report["bands"] if band["taken"]} == {"sections", "links", "inbound"}
    assert not any(band["struck"] for band in report["bands"])
    assert f"took up 3 of {len(report['fates'])}" in bot.call("report").stdout


def test_a_private_wiki_in_another_language_gets_the_operators_wording(make_wiki, sample_original, crawled, tmp_path):
    wiki = make_wiki("$wgLanguageCode = 'de';", "$wgGroupPermissions['*']['read'] = false;", like=sample_original)
    operator = Operator(wiki, tmp_path / "data").set_up(
        crawled, extra='[wording]\nheading = "Vorschläge"\nsummary-post = "Ideen"'
    )
    assert operator.post(FIRST)["posted"] == [f"Diskussion:{FIRST}"]
    [post] = wiki.history(f"Talk:{FIRST}")
    assert post["text"].startswith("== Vorschläge ==")
    assert "Diese Vorschläge stammen von einem Bot." in post["text"]
    assert post["comment"] == "Stubwise: Ideen"
    assert reasons(operator.post(FIRST)) == {FIRST: "nothing_new"}


@pytest.mark.parametrize(
    ("arguments", "environment", "status", "named"),
    [
        (["run", "--category", "No such stubs"], {}, 1, "No such stubs"),
        (["run", "--post"], {"STUBWISE_PASSWORD": "b" * 32}, 1, "refused the login"),
        (["run", "--post"], {"STUBWISE_USERNAME": "", "STUBWISE_PASSWORD": ""}, 1, "needs a login"),
        (["retract", "--since", "lately"], {}, 2, "--since"),
        (["run", "--edit-delay", "nan"], {}, 2, "--edit-delay"),
    ],
)
def test_a_mistake_ends_in_one_clear_line(sandbox, tmp_path, arguments, environment, status, named):
    process = Operator(sandbox, tmp_path).set_up().spawn(*arguments, **environment)
    output, messages = process.communicate()
    assert (process.returncode, output) == (status, "")
    assert named in messages.splitlines()[-1]
    assert "Traceback" not in messages


def test_several_runs_among_editors_leave_no_duplicate_no_lost_edit_and_no_unwanted_post(bot, crawled):
    wiki = bot.set_up(tags=TAGS[:-1], extra="min_age = 0").wiki
    painters = Operator(wiki, bot.data.with_name("painters")).set_up(crawled, tags=TAGS[-1:], extra="min_age = 0")
    opted_out, talked_on = PHYSICS[:2]
    theirs = {opted_out: bot.change_talk(opted_out, lambda text: "{{bots|deny=[[User:StubBot]]}}")}
    bot.change_talk(talked_on, lambda text: "{{Banner}}\n\n== Name ==\nIs it right? ~~~~")

    process = bot.spawn("run", "--post")
    for _ in range(14):
        assert "posted" in process.stdout.readline()
    process.kill()
    process.communicate()

    posted = [title for title in (edit["title"].removeprefix("Talk:") for edit in bot.edits()) if title != talked_on]
    answered, struck, removed, archived, moved, deleted, banned, grown, finished, untagged, merged = posted[:11]
    renamed, hidden = posted[11:13]
    painter, retired = (title.removeprefix("Talk:") for title in painters.post("--max-edits", "2")["posted"])
    theirs[answered] = bot.change_talk(answered, lambda text: f"{text}\n:Good ideas. ~~~~")
    theirs[struck] = bot.change_talk(struck, lambda text: re.sub("<b>.*?</b>", r"<s>\g<0></s>", text, count=1))
    theirs[banned] = bot.change_talk(banned, lambda text: f"{{{{nobots}}}}\n{text}")
    theirs[removed] = bot.change_talk(removed, lambda text: "")
    wiki.edit(f"Talk:{archived}/Archive 1", wiki.text(f"Talk:{archived}"))
    theirs[archived] = bot.change_talk(archived, lambda text: "{{Archives}}")
    for title in (moved, hidden):
        bot.move(f"Talk:{title}", f"Talk:{title}/Archive 1", noredirect=1)
    bot.move(hidden, "Hidden past")
    bot.move(renamed, "Renamed", movetalk=1)
    wiki.api(ADMIN, action="delete", title=f"Talk:{deleted}", token=True)
    theirs |= dict.fromkeys([moved, deleted, hidden, "Hidden past"]) | dict.fromkeys([untagged, merged, retired], "")
    theirs |= {finished: "== Later ==\nA question.", renamed: "#REDIRECT [[Talk:Renamed]]"}
    for title in (grown, finished):
        bot.change_talk(title, lambda text: f"{text}\n\n== Later ==\nA question.")
    heading = bot.write_section(grown)
    for title in (answered, banned, finished, retired):
        bot.finish(title)
    for title in (struck, painter, "Renamed"):
        bot.write_section(title)
    wiki.edit(untagged, re.sub(r"\{\{\w+-stub\}\}", "", STUBS[untagged]))
    wiki.edit(merged, "#REDIRECT [[Freedonia]]")

    second = bot.post("--max-edits", "10")
    assert (set(second["updated"]), set(second["removed"])) == (
        talk([grown, "Renamed"]),
        talk([finished, untagged, merged]),
    )
    assert set(second["skipped"]["other_selection"]) == {painter, retired}
    wiki.edit(untagged, STUBS[untagged])  # a stub once more, but it has had its post

    # From the middle of a run on, a gateway refuses every reading of past revisions.
    refusal = """http_response_code(403); exit('{"httpCode": 403, "httpReason": "Too busy"}');"""
    gateway = wiki.folder / "gateway"
    faults.on_action(wiki, "edit", f"touch('{gateway}');")
    wiki.configure(f"if (file_exists('{gateway}') && isset($_REQUEST['revids'])) {{ {refusal} }}")
    refused = painters.post(status=1)
    assert "403" in refused["stopped"]
    assert len(refused["edits"]) == 1
    gateway.unlink()
    last = painters.post()
    assert (refused["updated"] + last["updated"], refused["removed"] + last["removed"]) == (
        [f"Talk:{painter}"],
        [f"Talk:{retired}"],
    )

    third = Operator(wiki, bot.data.with_name("after the loss")).set_up(crawled, tags=TAGS[:-1], extra="min_age = 0")
    assert third.post()["posted"]
    assert third.post()["edits"] == bot.post()["edits"] == []

    assert {title: wiki.text(f"Talk:{title}") for title in theirs} == theirs
    assert all(wiki.text(f"Talk:{title}").count(HEADING) == 1 for title in {*STUBS, "Renamed"} - set(theirs))
    assert f"data-heading>{heading}<" in wiki.text(f"Talk:{grown}")
    assert wiki.text(f"Talk:{grown}").endswith("(UTC)\n\n== Later ==\nA question.")
    assert wiki.text(f"Talk:{talked_on}").startswith(wiki.history(f"Talk:{talked_on}")[0]["text"])
    assert {edit["ns"] for edit in bot.edits()} == {1}
    tended = [grown, finished, untagged, merged, renamed, painter, retired]
    assert len(bot.edits()) == len(STUBS) - len([opted_out, deleted]) + len(tended)
