import json
from datetime import UTC, datetime

import pytest

from network.feeds import apart
from network.feeds.markup import decode
from network.feeds.opml import Listed, read_opml, write_opml
from network.feeds.parsing import NotAFeed, parse_feed
from network.refusals import Invalid, Refusal, TooLarge
from tests.sites import item, rss

HTML = "&lt;p&gt;It’s &lt;b&gt;o&lt;/b&gt;pen.&lt;/p&gt;&lt;script&gt;no()&lt;/script&gt;&lt;p&gt;Come.&lt;/p&gt;"
FORMATS = {
    "rss": f"""<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>News</title><item>
        <title>Café &amp; bar</title><link>/cafe</link><description>{HTML}</description>
        <pubDate>Tue, 03 Mar 2026 09:30:00 +0100</pubDate></item><item><title/></item></channel></rss>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>Café &amp; bar</title>
        <link href="/cafe"/><content type="html">{HTML}</content><updated>2026-03-03T08:30:00Z</updated></entry>
        </feed>""",
    "rdf": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>News</title></channel><item><link>/cafe</link>
        <title>Café &amp; bar</title><description>{HTML}</description><dc:date>2026-03-03T08:30:00Z</dc:date></item>
        </rdf:RDF>""",
    "json": """{"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": [7, {"id": 1, "url": "/cafe",
        "title": "Café & bar", "content_html": "<p>It’s open.<p>Come.",
        "date_published": "2026-03-03T09:30+01:00"}]}""",
}
FORMATS["careless"] = "\n<b>Warning</b>: deprecated\n" + FORMATS["rss"].replace("&amp;", "&")
OPML = """<opml><body><outline text="Folder"><!-- <outline xmlUrl="https://off.example/"/> -->
    <outline text="Q&A café" description="By <a href="https://x.example">us</a>" xmlUrl="https://a.example/?a&copy=1"/>
    <OUTLINE XMLURL='https://b.example/?a=1&amp;b=2' title='Tom &amp; Jo'></OUTLINE></outline></body></opml>"""


def parse(data):
    text = decode(data if isinstance(data, bytes) else data.encode())
    return parse_feed(text, url="https://me:secret@news.example/feed?key=secret")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_in_every_encoding_reads_the_same(name, encoding):
    document = parse(FORMATS[name].encode(encoding))
    assert document.title == "News"
    assert [(one.text, one.link, one.published_at) for one in document.items] == [
        ("Café & bar\nIt’s open. Come.", "https://news.example/cafe", datetime(2026, 3, 3, 8, 30, tzinfo=UTC))
    ]


def test_a_declared_code_page_is_believed():
    text = '<?xml version="1.0" encoding="windows-1251"?>' + rss(title="Новости")
    assert parse(text.encode("cp1251")).title == "Новости"


def test_what_cannot_be_stored_or_followed_is_dropped():
    odd = {"title": "A\0b\ud800", "url": "javascript:alert(1)", "date_published": "0001-01-01T00:00:00Z"}
    (one,) = parse(json.dumps({"title": "News", "items": [odd]})).items
    assert (one.text, one.link, one.published_at) == ("Ab", "", None)


ENTITIES = '<!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
REFUSED = {
    "empty": ("", "no RSS"),
    "page": ("<!DOCTYPE html><html><feed >", "no RSS"),
    "other JSON": ('{"items": 3}', "no RSS"),
    "cut XML": (FORMATS["rss"][:-40], "cut short"),
    "cut JSON": (FORMATS["json"][:-40], "cut short"),
    "deep JSON": ('{"a":' * 100_000, "damaged"),
    "entities": (ENTITIES + rss(item("&b;")), "XML entities"),
    "wide entities": ((ENTITIES + rss()).encode("utf-16"), "XML entities"),
    "entries": (rss("<item></item>" * 10_001), "limit is 10,000"),
    "tags": (rss("<a>" * 400_001), "400,000 tags"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name):
    data, cause = REFUSED[name]
    with pytest.raises(Refusal, match=cause):
        parse(data)


def test_a_large_feed_reads_the_same_in_its_own_process_which_is_stopped_if_it_takes_too_long(monkeypatch):
    url, large = "https://news.example/", rss(*(item(f"Note {n}") for n in range(501)))
    assert len(large) > apart.SMALL
    document = apart.parse_apart(large, url=url)
    assert (document, len(document.items)) == (parse_feed(large, url=url), 500)
    with pytest.raises(NotAFeed):
        apart.parse_apart(f"<html>{large}", url=url)

    monkeypatch.setattr(apart, "PROCESSOR_SECONDS", 1)
    categories = "".join(f"<category>{n}</category>" for n in range(20_000))
    with pytest.raises(TooLarge, match="takes longer"):
        apart.parse_apart(rss(f"<item>{categories}</item>"), url=url)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_opml_that_is_not_well_formed_is_read_and_can_be_written_again(encoding):
    listed = read_opml(OPML.encode(encoding))
    assert listed == [
        Listed("https://a.example/?a&copy=1", "Q&A café"),
        Listed("https://b.example/?a=1&b=2", "Tom & Jo"),
    ]
    assert read_opml(write_opml(listed)) == listed


def test_opml_refusals_name_their_cause():
    causes = {rss(): "not an OPML", OPML[:-20]: "cut short", "<opml></opml>": "no feeds", ENTITIES + OPML: "entities"}
    for text, cause in causes.items():
        with pytest.raises(Invalid, match=cause):
            read_opml(text.encode())
    for text in (OPML + " " * 2**21, f"<opml>{'<outline >' * 10_001}</opml>"):
        with pytest.raises(TooLarge, match="limit"):
            read_opml(text.encode())
