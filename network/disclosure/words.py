"""The small English words by which the gate reads a sentence's shape."""

import re

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
LINK = re.compile(r"(?<![\w@.-])(?:[a-z][a-z+]{1,15}://|www\.|(?:[\w-]{1,63}\.){1,5}[a-z]{2,12}/)[^\s<>\"]+", re.I)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = word_set("at on in to from via by with for of near under into about outside opposite behind using")
DETERMINERS = word_set("a an the my our your his her their this that its")
COPULAS = word_set("is are was were it's its that's be been being i'm im we're")
FUNCTION_WORDS = (
    PREPOSITIONS
    | DETERMINERS
    | COPULAS
    | word_set("""
    i me mine we us you he him she they them it these those there here i've ive i'd i'll we've we'd we'll you're he's
    she's they're am has have had do does did don't dont doesn't didn't can can't cant could will would should may
    might must not no yes and or but so if as than then because since while when where what which who whom how why
    after before during until up down out off over just also too very really still now only even any some all much
    many more anyone anybody someone somebody anything something else please pls thanks thank cheers hi hello hey btw
    fyi ps ok okay well get got getting go going like one through again ever though although anyway what's
    """)
)
# Words that ask without saying what for.
EMPTY_ASKING = word_set("""
    know knows advice tips tip help helps helped idea ideas suggestions recommendations recommend recommendation
    experience experiences looking need needs want wants wanted appreciated appreciate welcome good best thoughts
    similar same done dealt deal cope coped work works worked people others other talk happy chat love hear start
    """)
RELATIONS = word_set("""
    wife husband partner girlfriend boyfriend fiance fiancee ex son daughter kid child baby toddler mum mom mother dad
    father sister brother aunt auntie uncle cousin niece nephew gran granny grandma nan grandad grandpa grandson
    granddaughter stepson stepdaughter law friend mate neighbour neighbor flatmate roommate housemate lodger tenant
    landlord landlady boss manager colleague coworker teammate lead supervisor intern student postdoc guy lady woman
    man bloke chap girl boy teacher tutor doctor gp nurse therapist plumber electrician builder cleaner nanny
    childminder mechanic owner director contact rep youngest eldest
    """)


def plain_words(text: str) -> list[str]:
    return [word.lower().replace("’", "'") for word in WORD.findall(text)]


def content_words(text: str) -> list[str]:
    return [word for word in plain_words(text) if word not in FUNCTION_WORDS]


def word_before(text: str, position: int) -> str:
    """The word that ends just before `position`, or nothing if punctuation comes between."""
    match = re.search(r"([^\W_]+(?:['’][^\W_]+)?)[ \t]+\Z", text[max(0, position - 30) : position])
    return match.group(1).lower().replace("’", "'") if match else ""


def word_after(text: str, position: int) -> str:
    match = re.match(r"[ \t]+([^\W_]+(?:['’][^\W_]+)?)", text[position : position + 30])
    return match.group(1).lower().replace("’", "'") if match else ""
