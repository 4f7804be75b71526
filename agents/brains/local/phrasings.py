"""The ways in which English guidance is put. In each pattern X stands for the subject."""

import re

from agents.brains.local.note import Label

Patterns = tuple[re.Pattern[str], ...]


def _any_of(*patterns: str) -> Patterns:
    return tuple(re.compile(pattern.replace("X", "(?P<subject>.+?)"), re.IGNORECASE) for pattern in patterns)


_I = r"(?:(?:i|we)(?:'m|'re|'d|'ve| am| are| would)? )?(?:really |just |also |now |do |much )?"
_DONT = r"(?:do not|don't|dont|no longer|never)"
_SHOW = r"(?:tell|show|send|report|suggest|recommend|mention|give)(?:ing)?(?: me| us)?(?: about)?"
_NOW = r"(?: (?:now|again|too|as well|after all|any ?more|these days|by me|with me|either))*"
_FINE = r"(?:fine|ok|okay|alright|acceptable|allowed|welcome|no problem|not a problem|possible|back on|an option)"
_DROP = r"(?:never mind|forget|ignore|drop|remove|lift|scrap|scratch)(?: about)?"
_WANT = r"(?:want|need|like|interested in|after|care about|looking for)"

CLAUSE_BREAK = re.compile(
    r"""\s*;\s* | \s+[-–—]\s+ | (?<!thing)(?<!where)(?<!anyone),?\s+but\s+ | ,?\s+(?:so|because|since)\s+
    | \s+(?=(?:rather\ than|instead\ of)\b)
    | (?:,\s*(?:and\ )?|\s+and\s+)(?=(?:no|not|nothing|never|only|just|i|we|it|they|my|don't|under|max|at\ most|ideally
        |preferably|please|too|avoid|skip|forget|make|keep|must)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
OPENING = re.compile(
    r"^(?:(?:actually|please|ok|okay|oh|and|but|well|sorry|hmm|from now on|on second thoughts?|thanks|thank you"
    r"|update|correction|now|yes|no(?=,)|(?:i've |i )?changed my mind|change of plan|(?:can|could) you)\b[\s,:!]*)+",
    re.IGNORECASE,
)
CLOSING = re.compile(
    r"(?:,? (?:please|pls|thanks|thank you|from now on|for now|though|at all|for me|for us|in it"
    r"|in them|actually|this (?:year|time)))*"
    r"[ .!?,]{0,20}$",
    re.IGNORECASE,
)
PLEASANTRY = re.compile(
    r"(?:(?:that's|that is|that was|this is|this was|very|really|so|not) )*"
    r"(?:great|good|perfect|useful|helpful|nice|brilliant|lovely|cheers|a lot|spot on|more like this|)",
    re.IGNORECASE,
)
RESET = re.compile(
    rf"start (?:over|again|afresh)|anything goes|{_DROP} (?:everything|all)(?: (?:that|of that|i|my|the rules)\b.*)?",
    re.IGNORECASE,
)
TAKE_BACK = re.compile(rf"(?:{_DROP}|undo|cancel) (?:that|my last \w+)", re.IGNORECASE)
TOO_MUCH = {"money": r"too (?:expensive|dear|pricey|costly)", "distance": r"too far", "duration": r"too (?:long|slow)"}
LIMIT = re.compile(
    r"\b(?:under|below|less than|up to|at most|max(?:imum)?|within|budget|limit|cheaper than|or less|tops|cap"
    r"|afford|spend|pay|stretch|ceiling|most|exceed)\b"
    r"|(?:\b(?:no|not|no(?:thing|where|ne)|never|skip|avoid|ignore)|n't)\b.*\b(?:over|above|beyond|\w+(?:er|re) than)\b"
    r"|\btoo (?:much|far|long|expensive)\b",
    re.IGNORECASE,
)
ABOUT_PRICE = re.compile(r"\b(?:budget|price|costs?|afford|spend|pay|cheaper|a month|a week)\b", re.IGNORECASE)
FIGURE = re.compile(
    r"[£$€] ?\d[\d,.]*k?|(?:half an|\ban|[\w.,-]{1,20}(?: hundred| thousand)?) ?"
    r"(?:pounds?|quid|dollars?|bucks|euros?|€|miles?|km|kilomet\w+|min(?:ute)?s?|hours?)(?!\w)",
    re.IGNORECASE,
)
LIFTS = _any_of(
    rf"X (?:is|are|would be|will be) (?:also |now |actually |all )?{_FINE}{_NOW}",
    rf"X (?:doesn't|does not|don't|no longer) matters?{_NOW}",
    rf"X (?:isn't|is not|is no longer) (?:an issue|a problem){_NOW}",
    rf"{_I}{_DONT} mind(?: about)? X{_NOW}",
    rf"{_DROP} (?:what i said about|the rule about) X{_NOW}",
    rf"(?:{_DROP}|no|there's no|there is no) X (?:limit|rule|restriction|cap){_NOW}",
    rf"{_DROP} (?:the|my) (?P<subject>budget|price|cost|distance)",
    r"(?:i|we)(?:'ve)? (?:can )?(?:have got|have|got|bought|do|eat|use|make|get|can) "
    r"(?!no\b|only\b)X (?:now|again|after all)",
    r"(?:i|we) (?:now have|can now|have bought|just bought) X",
    rf"{_I}(?:fine|ok|okay|happy) with X{_NOW}",
    rf"any (?P<subject>day|time|price|distance)(?: will do| works)?{_NOW}",
    r"(?:you can )?(?:include|allow) X (?:again|after all)",
    rf"X (?:works?|suits?)(?: me| us)? (?:too|as well|now|again){_NOW}",
)
RULES = {
    Label.NOT: _any_of(
        rf"{_I}(?:not (?:interested in|keen on|looking for|into|a fan of|after)|(?:rather|prefer) not) X{_NOW}",
        rf"{_I}(?:hate|dislike|have no|sick of|tired of|fed up with|(?:busy|away|work) on) X",
        rf"{_I}(?:have )?already (?:tried|know about|know|have|been to) X",
        r"(?:[\w' ]{1,30} )?(?:allergic|intolerant) to X",
        rf"{_I}(?:can't|cannot|can not|won't|{_DONT}) (?!know|think|understand|afford|see|remember|forget)X{_NOW}",
        r"(?:it |they )?(?:must|should|can)(?:n't|'t| not) X",
        r"(?:no more|no|not|nothing|nowhere|none|never|avoid|skip|exclude|ignore|leave out|rule out|without|stop|drop"
        rf"|any(?:thing|where|one) (?:but|except|other than)|except|rather than|instead of|forget"
        rf"|enough|steer clear of) X{_NOW}",
        r"X (?:is|are) (?:no good|(?:of )?no use|useless|worthless|pointless|a waste of (?:my )?time)(?: to me)?",
        r"X (?:is|are) (?:a no|impossible|out|out of the question|off the table)",
        r"X (?:is not|are not|isn't|aren't) (?:an option|useful|ok|wanted|possible|any good|my thing|suitable)",
        r"X (?:won't|doesn't|don't|will not|does not|do not) (?:work|suit|help|interest)(?: me| us)?",
        r"(?:leave|rule|keep) X out",
    ),
    Label.ALSO: _any_of(
        rf"{_I}also (?:{_WANT}|look(?: out)? for|include|watch for|{_SHOW}) X",
        rf"{_I}(?:{_WANT}|look for|include|{_SHOW}) X (?:too|as well)",
    ),
    Label.ONLY: _any_of(
        rf"{_I}(?:can )?(?:only|just) (?:{_WANT}|do|make|eat|(?:free|available)(?= on| at| in)|{_SHOW}) X{_NOW}",
        rf"{_I}(?:{_SHOW} |{_WANT} )?(?:only|just(?! \w+ed\b)|strictly) X",
        r"X (?:only|is (?:a must|essential|required))",
        r"(?:it |they )?(?:must|has to|have to|needs? to|should)(?: be| have)? X",
        r"(?:stick (?:to|with)|(?:keep|limit|restrict)(?: it)? to|focus on|make (?:it|that)|i meant?) X(?: instead)?",
        r"(?:i|we)(?:'m|'re| am| are)? (?:need|after|want) (?:something|one|it to be|somewhere) X",
    ),
    Label.PREFERS: _any_of(
        rf"{_I}(?:prefer|rather(?: have)?|love|(?:most(?:ly)?|more) interested in|{_WANT}) X",
        r"(?:ideally|preferably|especially|more(?: about| on)?) X",
        r"X (?:would be|is|are) (?:best|better|ideal|preferred|great)",
    ),
}
# For a short clause in none of those forms: its attitude, from one word, and its subject, from what is left.
ALLOWING = re.compile(
    rf"\b(?:no (?:object|issue|problem|longer (?:matters?|appl))|(?<!not )(?<!n't ){_FINE}|whatever|irrelevant now)"
    r"|^(?:i|we)(?:'m|'re| am| are) (?:free|available|open to)\b.*\b(?:now|again|too)$",
    re.IGNORECASE,
)
REJECTING = re.compile(
    r"\b(?:no|nothing|never|refuse|impossible|rid|done with|bored|hates?|dislikes?|avoid\w*|exclude\w*|ban|off limits"
    r"|difficult|tricky|awkward|a problem|an issue|uncomfortable|scared|afraid of|against|away from|other than"
    r"|(?:not|n't) (?:comfortable|happy|ideal|good|great|possible)"
    r"|deal-?breaker|no-go|ruled out|filter out|cut out|spare me|unsuitable|won't|can't|cannot|pass on|gone off"
    r"|given up|quit|already|too (?:much|\w+ for)|let (?:me|us) down"
    r"|(?:not|n't) (?:\w+ )?(?:want|like|interested|keen|need|suit|work|eat|do|for (?:me|us)))\b",
    re.IGNORECASE,
)
INSISTING = re.compile(
    r"\b(?:only|must|exclusively|solely|strictly|essential|insist|required?|has to|have to|(?:switched|changed) to)\b",
    re.IGNORECASE,
)
TALK = """
suggest suggestion result finding option idea recommendation hear see send show mention interested keen suit suitable
work eat pay bother consider accept go try stand fan longer anymore absolutely definitely totally completely simply
honestly afraid sorry rather prefer object issue problem matter fine ok okay happy good great wife husband partner son
daughter kid family cut filter rule spare pass gone given limit deal breaker refuse impossible rid bored hate dislike
avoid exclude ban unsuitable cannot quit never nothing exclusively solely strictly essential insist require acceptable
alright allowed welcome possible whatever back already tried down difficult tricky awkward comfortable
uncomfortable scared against away using ideal switched changed
"""
# What stands between the rule's own words and its subject: "don't | bother with anything that needs | a car".
LEAD_IN = re.compile(
    rf"^(?:(?:{_SHOW}|{_WANT}|to hear about|to do with|bother(?: me)?(?: with)?|any(?:thing|where)?"
    r"|some(?:thing|where)?"
    r"|things|ones?|places|options|stuff|those|results|findings|(?:that|which|where)(?:'s| is| are)?|about|with|to|be"
    r"|needs|needing|requir(?:es?|ing)|involv(?:es?|ing)|contain(?:s|ing)?|uses?|have|own|eat|do|take|make|stand"
    r"|manage|buy|consider|accept|include|care for|more)(?: |$))+",
    re.IGNORECASE,
)
TRAITS = {"vegetarian": "meat or fish", "vegan": "meat, fish, dairy or eggs", "teetotal": "alcohol"}
TRAIT = re.compile(
    rf"(?:(?:i|we)(?:'m|'re| am| are) (?:a )?)?({'|'.join(TRAITS)})s?(?: \w+)??(?: only)?", re.IGNORECASE
)
# A subject with one of these is an opinion, or points at something said elsewhere.
VAGUE = re.compile(
    r"\b(?:what|this|it|them|that one|without one|too|very|sure|really|quite|relevant|boring|interesting|right|bad"
    r"|cheap\w*|expensive|far|close|nearby|than|enough|luck|idea|worries|problem|time to)\b",
    re.IGNORECASE,
)
