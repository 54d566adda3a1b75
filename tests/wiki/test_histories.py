from scripts.sandbox import ADMIN
from stubwise.wiki import records
from stubwise.wiki.connection import connect
from stubwise.wiki.histories import short_histories
from tests import sample_wiki


def test_short_histories_are_read_together_and_a_long_or_broken_one_is_left_out(sandbox, tmp_path):
    lengths = {f"Page {number}": 1 + number % 4 for number in range(30)} | {"Long": 60}
    pages = {
        title: [(f"2015-01-01T00:{step:02}:00Z", f"Text {step}") for step in range(length)]
        for title, length in lengths.items()
    }
    (tmp_path / "dump.xml").write_text(sample_wiki.dump(pages))
    sandbox.import_dump(tmp_path / "dump.xml")
    sandbox.edit("Merged", "First.", ADMIN)
    sandbox.sql("UPDATE revision SET rev_parent_id = 0 WHERE rev_id = ?", sandbox.edit("Merged", "Second."))
    sandbox.sql("UPDATE revision SET rev_parent_id = 1 WHERE rev_id = ?", sandbox.edit("Split", "From another page."))
    sandbox.sql("UPDATE revision SET rev_parent_id = rev_id WHERE rev_id = ?", sandbox.edit("Circle", "Round."))
    wiki = connect(sandbox.api_url, tmp_path)
    listed = {title: records.edits_of_page(wiki, title) for title in (*pages, "Merged", "Split", "Circle")}
    before = wiki.requests

    found = short_histories(wiki, {title: edits[-1].revision for title, edits in listed.items()})

    assert found == {title: edits for title, edits in listed.items() if title.startswith("Page")}
    assert wiki.requests - before <= 6
