"""Wording that marks a passage as asking for something, or as giving it. The cues are English; "?" is not."""

import re

from network.passages import split_sentences

_SOMEONE = r"(?:any|some) ?(?:one|body|1)"
_QUESTION = re.compile(
    rf"""[?？؟][\s?!.)"'”]*$ | ^¿
    | ^(?:(?:hi|hello|so|and|but|also)\W+)?
      (?: (?:does|did|has|can|could|would|is|will)\ {_SOMEONE} | {_SOMEONE}\ (?:know|else|got|have|tried)
        | (?:how|where|what|why|which|who)\ (?:do|does|can|should|much\ is)\ (?:i|we|you|u|people|it)
        | (?:is|are)\ there )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_PLEA = re.compile(
    rf"""(?:^|\b(?:i'?m|i\ am|we'?re|we\ are|been|still|also)\ )(?:(?:still|also|desperately|urgently|now)\ )?
      (?:looking\ (?:for|to)|hunting|searching|seeking|struggling|wondering|hoping|stuck|blocked
        |trying\ to|on\ the\ lookout|waiting\ (?:for|on))\b
    | (?:^|\b(?:i|we)\ )(?:(?:still|also|really|urgently|desperately)\ )?(?:need\ (?:an?|some|help|to\ find)
        |(?:can'?t|cannot)\ (?:find|work\ out|figure|get)|could\ (?:really\ )?(?:use|do\ with))\b
    | (?:would|'d)\ (?:really\ )?(?:love|like|welcome|appreciate|be\ grateful)\b(?!\ (?:it|them|this|that)\b)
    | \b(?:advice|help|tips|ideas|suggestions|pointers|leads|recommendations|names)\ (?:\w+\ ){{0,3}}
      (?:welcome|appreciated|received|needed|wanted|please)\b
    | \bif\ {_SOMEONE}\ (?:knows|has|hears|can|could)\b
    | \b(?:please|pls|plz)\ (?:help|advi[sc]e|tell|share|suggest|guide|let\ me\ know)\b
    | \b(?:send|tell|point)\ me\b | \bwanted:
    | \b(?:(?<!had\ )no\ (?:idea|clue)\ (?:why|how|what|where)|out\ of\ ideas|no\ luck|haven'?t\ found|yet\ to\ find
        |same\ (?:question|boat)|following\ (?:this|in\ case))\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Offers and advice are often put as questions, and a search is often told along with how it ended.
_GIVING = re.compile(
    rf"""\b(?:{_SOMEONE}\ (?:wants?|needs?|like|interested|fancy)|have\ you\ (?:tried|considered)|ever\ tried
        |why\ not|why\ don'?t\ (?:you|u)|did\ you\ know|(?:how|what)\ about|help\ yourself|welcome\ to|happy\ to
        |glad\ to|free\ to|going\ free|for\ sale|giving\ away|(?:a\ good|a\ new)\ home|finally|turn(?:s|ed)\ out
        |(?:fixed|solved|cured|sorted)\ it|you\ can\ (?:have|borrow|get|use)
        |(?:love|like)\ to\ (?:help|offer|lend|give|share|recommend)
        |(?:looking|trying|hoping|need)\ to\ (?:sell|give|rehome|let|get\ rid)
        |looking\ for\ (?:\w+\ ){{0,3}}(?:work|job|role))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_OFFER = re.compile(
    r"""\b(?:(?:'m|'re|am|are|is)\ selling|for\ (?:sale|rent|hire)
        |to\ (?:let|rent)|giv(?:e|ing)\ away|going\ (?:free|spare)|you\ can\ (?:have|borrow)|welcome\ to|happy\ to
        |(?<!not\ )(?<!n't\ )recommend)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_MUTUAL = re.compile(
    r"""\b(?:an?\ (?:[\w-]+\ ){0,2}(?:partner|buddy|companion|flatmate|housemate|roommate|co-?founder)
        |(?:people|someone|anyone|others)\ (?:to|who\ wants?\ to)\ (?:join|share|swap|(?:\w+\ ){1,3}with\b(?!\ \w))
        |(?:anyone|who'?s)\ up\ for
        |(?:people|others|anyone|someone|teams|customers)\ (?:who\ |that\ )?(?:is\ |are\ )?
          (?:needs?|wants?|asking|looking\ for)
        |who\ (?:else\ )?(?:needs|wants)|(?:i'?m|we'?re|i\ am)\ (?:selling|giving\ away))\b""",
    re.IGNORECASE | re.VERBOSE,
)


def asking_share(text: str) -> float:
    """From 0 to 1: how plainly the wording asks. A passage that ends by asking is usually told for that."""
    plain = text.replace("’", "'")
    sentences = [sentence.strip() for sentence in split_sentences(plain)]
    if not sentences or _GIVING.search(plain):
        return 0.0
    asks = [bool(_QUESTION.search(sentence) or _PLEA.search(sentence)) for sentence in sentences]
    share = sum(len(sentence) for sentence, ask in zip(sentences, asks, strict=True) if ask) / sum(map(len, sentences))
    return min(1.0, share + 0.5) if asks[-1] and len(sentences) <= 3 else share


def only_asks(text: str) -> bool:
    """Whether every sentence is a question, so that nothing is lost by offering none of it."""
    sentences = split_sentences(text)
    return (
        asking_share(text) == 1
        and not seeks_seekers(text)
        and all(_QUESTION.search(sentence) for sentence in sentences)
    )


def seeks_seekers(text: str) -> bool:
    """Whether someone who is asking too would be the answer: a tennis partner, a lift to share, a buyer."""
    return bool(_MUTUAL.search(text.replace("’", "'")))


def plainly_offers(text: str) -> bool:
    """Whether the wording offers or recommends something outright, which small talk does not."""
    return bool(_OFFER.search(text.replace("’", "'")))
