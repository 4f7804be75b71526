"""The set phrases of English guidance, which name no subject, and the words that surround one."""

import re

from agents.brains.local.words import terms

_DROP = r"(?:never mind|forget|ignore|disregard|drop|remove|clear|scrap|scratch|undo|cancel)(?: about)?"

CLAUSE_BREAK = re.compile(
    r"""\s*;\s* | \s+[-–—]\s+ | (?<!thing)(?<!where)(?<!anyone),?\s+but\s+ | ,?\s+(?:so|because|since)\s+
    | (?:,\s*(?:and\ )?|\s+and\s+)(?=(?:no|not|nothing|never|only|just|i|we|it|they|my|don't|under|max|at\ most|ideally
        |preferably|please|too|avoid|skip|forget|make|keep|must)\b)
    | (?:(?<=\ that)|(?<=\ over)|(?<=\ everything)),\s*""",
    re.IGNORECASE | re.VERBOSE,
)
OPENING = re.compile(
    r"^(?:(?:actually|please|ok|okay|oh|and|but|well|sorry|hmm|from now on|on second thoughts?|thanks|thank you"
    r"|update|correction|now|yes|no(?=,)|(?:i've |i )?changed my mind|change of plan"
    r"|(?:can|could) you|let's)\b[\s,:!]*)+",
    re.IGNORECASE,
)
CLOSING = re.compile(r"(?:,? (?:please|pls|thanks|thank you|though|actually))*[ .!?,]{0,20}$", re.IGNORECASE)
PLEASANTRY = re.compile(
    r"(?:(?:that's|that is|that was|this is|this was|very|really|so|not) )*"
    r"(?:great|good|perfect|useful|helpful|nice|brilliant|lovely|cheers|a lot|spot on|more like this|)",
    re.IGNORECASE,
)
RESET = re.compile(
    rf"start (?:over|again|afresh|fresh|from scratch)|anything goes|reset|clean slate"
    rf"|{_DROP} (?:everything|all)(?: (?:that|of that|i|my|the (?:rules|above))\b.*)?",
    re.IGNORECASE,
)
TAKE_BACK = re.compile(rf"{_DROP} (?:that|(?:my|the|that) last \w+)|(?:i )?take (?:that|it) back", re.IGNORECASE)
TOO_MUCH = {"money": r"too (?:expensive|dear|pricey|costly)", "distance": r"too far", "duration": r"too (?:long|slow)"}
LEAD_IN = re.compile(
    r"^(?:(?:any(?:thing|where)?|some(?:thing|where)?|things|ones?|stuff|those|that|which|about|with|to|be|of|or|and"
    r"|more|another|my|our|(?:an? )?(?:total|complete|absolute))\s+)+",
    re.IGNORECASE,
)
TAIL = re.compile(r"(?:\s+(?:ones?|stuff|things?|please|pls|only|now|again|or|and|of|to|in|on|for))+$", re.IGNORECASE)
HEDGE = re.compile(r"\b(?:ideally|preferably|prefer|if possible)\b", re.IGNORECASE)
# Words of a subject that a reply need not repeat.
FILLERS = terms(
    "allow accept take include involve use based friendly suitable available option place type food dish product item "
    "area near real actual proper related role job class course lesson event venue brand model version work shift "
    "suggestion idea recipe company firm service tool support access experience style person ppl requires offer come "
    "pay eat buy create travel act size teach speak handle"
)
EMPTY_VERBS = terms("come take allow accept include offer handle work")
# What someone who says this of themselves does not want.
TRAITS = {
    r"vegetarians?|veggie": "meat or fish",
    r"vegans?|plant.based": "meat, fish, dairy or eggs",
    r"pesc[ae]tarians?": "meat",
    r"co?eliacs?": "gluten",
    r"teetotal\w*|sober": "alcohol",
    r"halal": "pork or alcohol",
    r"kosher": "pork or shellfish",
    r"diabetic": "sugar",
    r"(?:a )?wheelchair(?: user)?": "stairs",
}
# A subject with one of these is an opinion, or points at something said elsewhere. No reply would name it.
VAGUE = re.compile(
    r"\b(?:what|this|it|them|too|sure|relevant|boring|interesting|right|bad|good|better|decent|nice"
    r"|cheap\w*|affordable|expensive|pricey|far|close|closer|nearby|than|enough|luck|reachable|human)\b",
    re.IGNORECASE,
)
