"""A small invented wiki with a known structure: each kind of article has its own headings, links and sources."""

import random
from dataclasses import dataclass
from functools import cache
from xml.sax.saxutils import escape, quoteattr

STUB_EVERY = 5  # of each kind's articles, one in so many is still a stub


@dataclass(frozen=True)
class Kind:
    noun: str
    category: str
    stub_tag: str
    parameters: tuple[str, ...]
    site: str
    sections: dict[str, tuple[str, ...]]  # a heading, or its synonyms with "/" between, and the pages linked under it


KINDS = [
    Kind(
        "particle", "Particles", "Physics", ("mass", "spin", "charge"), "physics-letters.example",
        {
            "Discovery": ("Cloud chamber", "Cosmic ray", "Cyclotron"),
            "Properties": ("Magnetic moment", "Isospin", "Electric charge"),
            "Decay": ("Weak interaction", "Neutrino", "Half-life"),
            "Applications": ("Radiotherapy", "Tomography", "Spectroscopy"),
        },
    ),
    Kind(
        "town", "Towns", "Geography", ("population", "mayor", "area"), "gazetteer.example",
        {
            "History": ("Market charter", "Great Plague", "Guild"),
            "Geography": ("Floodplain", "Limestone", "Moorland"),
            "Economy": ("Brewery", "Textile mill", "Tourism"),
            "Transport": ("Northern Railway", "Canal", "Tramway"),
        },
    ),
    Kind(
        "film", "Films", "Film", ("director", "runtime", "budget"), "screen-review.example",
        {
            "Plot/Plot summary": ("Heist", "Amnesia", "Shipwreck"),
            "Cast": ("Cameo", "Understudy", "Stunt double"),
            "Production": ("Storyboard", "Pinewood Studios", "Technicolor"),
            "Reception": ("Box office", "Golden Lion", "Film criticism"),
        },
    ),
    Kind(
        "painter", "Painters", "Art", ("birth_place", "movement", "patron"), "art-annals.example",
        {
            "Early life": ("Apprenticeship", "Royal Academy", "Orphanage"),
            "Career": ("Fresco", "Impressionism", "Paris Salon"),
            "Later life": ("Cataract", "Memoir", "Pension"),
            "Death": ("Pneumonia", "Obituary", "Highgate Cemetery"),
        },
    ),
]  # fmt: skip

SURVEY = "{{Cite web|url=https://survey.example/towns|title=A survey}}"
HANDBOOK = "{{Cite web|url=https://handbook.example/w|title=The handbook}}"
EVERYDAY = "the of and in was with for by its from which later many also after most were several during often".split()  # noqa: SIM905


def invent(chance, syllables=3):
    return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(syllables))


def paragraph(chance, topic, phrases, sentences=6):
    """Filler in a topic's own words, with each phrase set in a sentence."""
    vocabulary = [invent(random.Random(f"{topic}{index}")) for index in range(25)]

    def words(count):
        return " ".join(chance.choice(vocabulary if chance.random() < 0.5 else EVERYDAY) for _ in range(count))

    middles = [*phrases, *[words(2)] * (sentences - len(phrases))]
    return " ".join(f"It {words(6)} {middle} {words(6)}." for middle in middles)


def concept_name(title):
    return title if title.istitle() and " " in title else title.lower()


def article(chance, kind, title, siblings):
    """Its text as a stub, and as a finished article."""
    living = kind.noun == "painter" and chance.random() < 0.5
    born = chance.randrange(1940, 1980) if living else chance.randrange(1700, 1880)
    years = "" if kind.noun != "painter" else f" (born {born})" if living else f" ({born}–{born + 61})"
    box = "".join(f"\n| {name} = {chance.randrange(100)}" for name in kind.parameters)
    concepts = [concept_name(page) for pages in kind.sections.values() for page in pages[:1]]
    named = chance.sample(concepts[:3], 2)

    def lead(link):
        return (
            f"{{{{Infobox {kind.noun}{box}\n}}}}\n'''{title}'''{years} is a {kind.noun} known for the "
            f"{link(named[0])} and the {link(named[1])}, much like [[{chance.choice(siblings)}]]. "
            f"It is studied in [[Freedonia]]. {paragraph(chance, kind.noun, [], 1)}\n"
        )

    end = f"\n[[Category:{kind.category}]]" + "\n[[Category:Living people]]" * living
    body = ""
    for headings, pages in kind.sections.items():
        if chance.random() < 0.9 and not (living and headings == "Death"):
            links = [f"[[{concept_name(page)}]]" for page in pages if chance.random() < 0.75]
            cited = f"<ref>[https://www.{kind.site}/{invent(chance)} A study]</ref>"
            cited += f"<ref>https://www.youtube.com/watch?v={invent(chance)}</ref>"
            body += f"\n== {chance.choice(headings.split('/'))} ==\n{paragraph(chance, headings[:4], links)}{cited}\n"
            if headings == "Production":
                body += f"\n=== Filming ===\n{paragraph(chance, 'Filming', [], 2)}\n"
    references = "\n== References ==\n<references />\n"
    finished = f"{lead('[[{}]]'.format)}{body}\n== See also ==\n* [[{chance.choice(siblings)}]]\n{references}{end}"
    return f"{lead(str)}{references}\n{{{{{kind.stub_tag}-stub}}}}{end}", finished


@cache
def histories(per_kind=50):
    """Each page's revisions, oldest first, as (timestamp, text)."""
    chance, pages, start = random.Random(7), {}, "2015-02-01T12:00:00Z"
    for kind in KINDS:
        titles = [f"{invent(chance).title()} {invent(chance, 2).title()}" for _ in range(per_kind)]
        for index, title in enumerate(titles):
            stub, finished = article(chance, kind, title, [other for other in titles if other != title])
            pages[title] = [(start, stub)]
            if index % STUB_EVERY:
                pages[title].append((f"{2016 + index % 7}-06-01T12:00:00Z", finished))
        for headings, concepts in kind.sections.items():
            for concept in concepts:
                text = f"'''{concept}''' is an idea met in any {kind.noun}. {paragraph(chance, headings[:4], [], 3)}"
                pages[concept] = [(start, f"{text}\n\n[[Category:Ideas]]")]
        tag = f"''This article is a stub.''<includeonly>[[Category:{kind.stub_tag} stubs]]</includeonly>"
        pages[f"Template:{kind.stub_tag}-stub"] = [(start, tag)]
        pages[f"Template:Infobox {kind.noun}"] = [(start, f'<div class="infobox">{kind.noun.title()}</div>')]
        pages[f"Category:{kind.stub_tag} stubs"] = [(start, f"[[Category:{kind.category}]]")]
        pages[f"Category:{kind.category}"] = [(start, f"Articles about a {kind.noun}.")]
    town = [title for title, past in pages.items() if "{{Geography-stub}}" in past[-1][1]][-1]
    said = (
        f"<ref name=a>{SURVEY}</ref> [[{town}]] was granted its [[market charter]] in 1781.<ref name=a /> "
        f"[[{town}]] suffers from floods in every wet spring.<ref>{HANDBOOK}</ref>"
    )
    pages["Freedonia"] = [(start, f"'''Freedonia''' is a country. {paragraph(chance, 'country', [], 3)}{said}")]
    pages["Template:Disambiguation"] = [(start, "''This page lists articles of one name.''")]
    pages["Chamber"] = [(start, "'''Chamber''' may be:\n* [[Cloud chamber]]\n* [[Guild]]\n{{Disambiguation}}")]
    pages["Wilson chamber"] = [(start, "#REDIRECT [[Cloud chamber]]")]
    return pages


def stubs(tag="Physics"):
    """The current text of each stub with this tag, by title."""
    return {title: past[-1][1] for title, past in histories().items() if f"{{{{{tag}-stub}}}}" in past[-1][1]}


def described_town():
    """The stub of which the article on Freedonia has two sentences with references."""
    return list(stubs("Geography"))[-1]


def dump(pages=None):
    """An XML dump of pages given as `histories` gives them."""
    namespaces = {"Talk": 1, "User": 2, "File": 6, "Template": 10, "Category": 14}
    lines = [
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en"><siteinfo>',
        '<sitename>Sandbox</sitename><dbname>wiki</dbname><case>first-letter</case><namespaces><namespace key="0" />',
        *(f'<namespace key="{key}" case="first-letter">{name}</namespace>' for name, key in namespaces.items()),
        "</namespaces></siteinfo>",
    ]
    revision = 1  # a new wiki's main page has that one, so after an import the wiki's numbers are the dump's
    for page, (title, past) in enumerate((pages or histories()).items(), 1):
        lines.append(f"<page><title>{escape(title)}</title><ns>{namespaces.get(title.split(':')[0], 0)}</ns>")
        lines.append(f"<id>{page}</id>")
        if past[-1][1].startswith("#REDIRECT"):
            lines.append(f"<redirect title={quoteattr(past[-1][1][12:-2])} />")
        for timestamp, text in past:
            revision += 1
            lines.append(
                f"<revision><id>{revision}</id><timestamp>{timestamp}</timestamp>"
                "<contributor><ip>127.0.0.1</ip></contributor><model>wikitext</model><format>text/x-wiki</format>"
                f'<text xml:space="preserve">{escape(text)}</text></revision>'
            )
        lines.append("</page>")
    return "\n".join([*lines, "</mediawiki>\n"])
