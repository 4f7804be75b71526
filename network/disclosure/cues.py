"""Words that make a clause worth the classifier's time, and words that count against it."""

import re
from collections.abc import Iterator

from network.disclosure.words import RELATIONS, plain_words, word_set

_PERSONAL = RELATIONS | word_set(
    "i i'm im i've ive i'd i'll me my myself we we're we've our us he he's his him she she's her"
)

# Words that are nearly always personal when they are said of a person.
_TELLING = r"""
    mnd copd bpd motor.neurone egg.(?:collection|retrieval|freezing) embryo.transfer palliative sectioned trimester
    diagnos(?:is|ed.with) cancer\w* chemo\w* radiotherapy oncolog\w+ tumou?rs? biopsy leuka?emia lymphoma melanoma
    remission depress(?:ion|ed|ive) antidepress\w+ anxiety panic.attacks? bipolar schizo\w+
    psych(?:iatr|osis|otic|other)\w* ptsd ocd adhd autis\w+ asperger\w* dyslexi\w+ suicid\w+ self.harm\w* overdos\w+
    anorexi\w+ bulimi\w+ disorder therapist in.therapy counsell?(?:ing|or) mental.health nervous.breakdown
    signed.off.(?:with|sick|work) off.sick (?:sick|medical|stress).leave pregnan\w+ miscarr\w+ ivf fertility infertil\w+
    abortion stillbirth post(?:natal|partum) c.section ca?esarean \w{0,4}menopaus\w+ endometriosis pcos hrt hiv sti
    herpes chlamydia hepatitis diabet\w+ insulin epilep\w+ seizures? dementia alzheimer\w* parkinson\w* sclerosis
    crohn\w* colitis ibs stoma incontinen\w+ lupus fibromyalgia dialysis heart.(?:attack|condition|failure) pacemaker
    terminally disease \w{3,15}ectomy (?:colon|colp|end|gastr|lapar|cyst)oscopy meds medication rehab sober sobriety
    alcoholi(?:cs?|sm) addict(?:s|ion)? relaps\w+ gambl(?:ing|ed) methadone prozac xanax valium adderall ritalin ozempic
    wegovy viagra \w{2,10}(?:oxetine|traline|opram|azepam|azolam|apine|faxine|triptyline|statin|formin|glutide)
    \w{2,10}(?:umab|olol|opril|codone|trigine|pentin|phenidate) asthma eczema psoriasis migraines? insomnia co?eliac
    apno?ea hernia shingles \w{3,15}itis (?:at|to|my|an).aa aa.meetings? long.covid (?:hip|knee).replacement in.hospital
    in.debt debts arrears overdra(?:ft|wn) bankrupt\w* insolven\w+ bailiffs? payday.loans? eviction reposs\w+
    foreclos\w+ universal.credit on.(?:\w{3,12}.)?benefits? jobseeker\w* debt.collectors? decree.(?:absolute|nisi)
    supervised.(?:visits?|contact) food.stamps credit.(?:score|rating) maxed.out iva ccj my.salary inheritance severance
    behind.(?:on|with).(?:the|my|our).(?:rent|mortgage|bills|payments) divorc\w+ custody an.affair cheat(?:ed|ing).on
    (?:has|have|had).cheated break.?up left.me walked.out.on leav(?:e|ing).(?:him|my.(?:husband|wife|partner))
    (?:husband|wife|partner).(?:has.)?(?:left(?!\s(?:a|the|it|his|her|my)\b)|died) estranged abusive
    domestic.(?:violence|abuse) restraining stalk(?:ing|er) gay lesbian bisexual transgender widow\w* bereave\w+
    passed.away (?:a|my|his|her).pip(?!.install) (?:performance|improvement).plan (?:written|final).warning disciplinary
    grievance tribunal (?:got|was|been|being|be|getting).(?:fired|let.go) sacked made.redundant laid.off lay.?offs
    lost.(?:my|his|her).job unemployed demoted managed.out bull(?:ied|ying) harass\w+ resign(?:ing|ed|ation)?
    (?:my|his|her).notice job.hunting arrested convict\w+ criminal.record prison jail parole on.bail
    court.(?:date|case|hearing|fine) dui drink.driving driving.ban sued deport\w+ asylum undocumented overstay\w*
    assault(?:ed)? raped? cocaine heroin
"""
# Words that have innocent uses too.
_SUGGESTIVE = r"""
    diagnos\w+ psycholog\w+ therapy breakdown burn(?:t|ed)?.?out signed.off std ms transplant stroke surgery operation
    op hospice hospital clinic terminal \w{3,15}(?:osis|a?emia|algia|opathy|plasty|phobia) mri scan prescription aa
    drinking lithium chronic disab\w+ ill illness syndrome condition blood.pressure lump cardiolog\w+ neurolog\w+
    treatment symptoms infection pills tablets injections debt evicted homeless skint broke food.bank owe[sd]? loans?
    salary earns? earning pay.(?:cut|rise) bonus inherited savings credit.cards? can'?t.afford money.is.tight
    separat(?:ed|ing|ion) affair broke.up split(?:ting)?.up ex(?!-(?!wife|husband|partner|[bg])) dumped
    called.(?:it|the.wedding).off moved.out abus\w+ violen\w+ refuge marriage walked.out fall(?:en|ing).out fell.out
    not.speaking trans transitioning com(?:e|ing).out griev(?:ing|e) grief funeral died dying pip performance.review
    fired dismiss\w+ redundan\w+ suspended probation passed.over bully quit(?:ting)? interview(?:ing|s)? recruiters? hr
    complaint investigation whistle\w+ reorg restructur\w+ acquisition acquired merger toxic micromanag\w+ underpaid
    criminal charged.with immigration visa police
"""
_SENSITIVE = re.compile(rf"\b(?:(?P<telling>{'|'.join(_TELLING.split())})|{'|'.join(_SUGGESTIVE.split())})\b", re.I)
_ANIMALS = word_set("cat cats kitten dog dogs puppy rabbit horse pony hamster hens vet mice mouse plant plants tree")

_SECRECY = re.compile(
    r"\b(?:between (?:us|you and me|ourselves)(?! we)|in confidence|off the record|confidentially|"
    r"(?:still|strictly|is|it's|that's|all) (?:confidential|secret|under wraps|hush)|under (?:nda|embargo)|unannounced|"
    r"(?:don'?t|do not|please don'?t) (?:tell|repeat|spread|mention|share (?:this|that))|keep (?:this|it|"
    r"that) (?:quiet|private|to yourself|between)|"
    r"(?:not|n't|nt) (?:been |yet )?(?:announced|public)|(?:have|has)(?: not|n'?t) told|"
    r"(?:nobody|no one|no-one)(?: \w+){0,3} knows(?: yet| this|$)|(?:does|do)(?: not|n'?t) know (?:yet|"
    r"about (?:this|it) yet))",
    re.I,
)


def is_about_a_person(clause: str) -> bool:
    return any(word.removesuffix("'s") in _PERSONAL for word in plain_words(clause))


def mentions_an_animal(clause: str) -> bool:
    return not _ANIMALS.isdisjoint(word.removesuffix("'s") for word in plain_words(clause))


def sensitive_phrases(clause: str) -> Iterator[tuple[str, bool]]:
    """Each sensitive word with its nearest neighbours, and whether it is a telling one.

    A long clause's vector follows its main subject, so the classifier must also see these few words alone.
    """
    clause = clause.replace("’", "'")
    matches = list(_SENSITIVE.finditer(clause))
    if not matches or mentions_an_animal(clause):
        return
    for match in matches:
        before, after = clause[: match.start()].split()[-3:], clause[match.end() :].split()[:1]
        yield " ".join([*before, match[0], *after]), bool(match["telling"])


def asks_for_secrecy(clause: str) -> bool:
    return bool(_SECRECY.search(clause.replace("’", "'")))


def sensitivity(word: str) -> tuple[bool, bool]:
    """Whether a word is a telling one, and whether it is sensitive at all."""
    match = _SENSITIVE.fullmatch(word)
    return bool(match and match["telling"]), bool(match)
