"""Words that make a clause worth the classifier's time, and words that count against it."""

import re

from network.disclosure.words import RELATIONS, plain_words, word_set

_PERSONAL = RELATIONS | word_set(
    "i i'm im i've ive i'd i'll me my myself we we're we've our us he he's his him she she's her"
)

_HEALTH = r"""
    diagnos\w+ cancer\w* chemo\w* radiotherapy oncolog\w+ tumou?rs? biopsy leuka?emia lymphoma melanoma remission
    depress(?:ion|ed|ive) antidepress\w+ anxiety panic.attacks? bipolar schizo\w+ psych(?:iatr|osis|otic|olog|other)\w*
    ptsd ocd adhd autis\w+ asperger\w* dyslexi\w+ suicid\w+ self.harm\w* overdose anorexi\w+ bulimi\w+ disorder
    therapist therapy counsell?(?:ing|or) mental.health breakdown burn(?:t|ed)?.?out signed.off off.sick sick.leave
    medical.leave pregnan\w+ miscarr\w+ ivf fertility infertil\w+ abortion stillbirth post(?:natal|partum)
    \w*menopaus\w+ endometriosis pcos hrt hiv sti std herpes chlamydia hepatitis diabet\w+ insulin epilep\w+ seizures?
    dementia alzheimer\w* parkinson\w* sclerosis ms crohn\w* colitis ibs stoma incontinen\w+ lupus fibromyalgia
    dialysis transplant stroke heart.(?:attack|condition|failure) pacemaker surgery operation op hospice terminal(?:ly)
    \w{3,}ectomy \w{3,}oscopy \w{3,}itis mri meds medication prescription rehab sober sobriety alcoholi\w+ aa
    addict(?:ion)? relaps\w+ drinking gambl\w+ methadone lithium prozac xanax valium adderall ritalin ozempic wegovy
    viagra \w{2,}(?:oxetine|aline|opram|azepam|azolam|apine|faxine|triptyline|statin|formin|glutide|mab|olol|pril|codone|trigine|pentin|phenidate)
    chronic disabilit\w+ illness syndrome long.covid blood.pressure lump migraines? insomnia asthma eczema psoriasis
    coeliac celiac apno?ea hernia (?:hip|knee).replacement in.hospital cardiolog\w+ neurolog\w+
"""
_MONEY = r"""
    debts? arrears overdra(?:ft|wn) bankrupt\w* insolven\w+ bailiffs? payday evict\w+ reposs\w+ foreclos\w+ homeless
    skint broke(?!\s(?:the|my|it|a|our|down|on|in|after|when)\b) universal.credit on.benefits food.(?:bank|stamps)
    credit.(?:score|rating) maxed owe[sd]? loans? iva ccj salary earns? earning pay.(?:cut|rise) bonus inherit(?:ed|ance)
    severance savings behind.(?:on|with) can'?t.afford money.is.tight
"""
_RELATIONSHIPS = r"""
    divorc\w+ separat(?:ed|ing|ion) custody affair cheat(?:ed|ing) break.?up broke.up split(?:ting)?.up ex dumped
    left.me walked.out moved.out leav(?:e|ing).(?:him|her) estranged abus\w+ violen\w+ refuge restraining stalk\w+
    marriage fall(?:en|ing).out fell.out not.speaking gay lesbian bisexual trans transition(?:ing)? com(?:e|ing).out
    widow\w* bereave\w+ griev(?:ing|e) grief funeral passed.away died
"""
_WORK = r"""
    pip (?:performance|improvement).(?:plan|review) written.warning final.warning disciplinary grievance tribunal fired
    sacked dismiss\w+ redundan\w+ laid.off lay.?offs? let.go lost.my.job unemployed suspended probation demot\w+
    passed.over managed.out bull(?:y|ied|ying) harass\w+ resign\w* quit(?:ting)? (?:my|in|gave|giving).notice
    interview(?:ing|s)? job.hunt\w* recruiters? hr complaint investigation whistle\w+ reorg restructur\w+ acquisition
    acquired merger toxic micromanag\w+ underpaid
"""
_LEGAL = r"""
    arrest\w* convict\w+ criminal prison jail parole bail court.(?:date|case|hearing) dui drink.driving driving.ban
    sued charged.with deport\w+ asylum undocumented overstay\w* immigration assault\w* raped? cocaine heroin
"""
_SENSITIVE = re.compile(rf"\b(?:{'|'.join((_HEALTH + _MONEY + _RELATIONSHIPS + _WORK + _LEGAL).split())})\b", re.I)

_SECRECY = re.compile(
    r"\b(?:between (?:us|you and me|ourselves)(?! we)|in confidence|off the record|confidentially|"
    r"(?:still|strictly|is|it's|that's|all) (?:confidential|secret|under wraps|hush)|under (?:nda|embargo)|unannounced|"
    r"(?:don'?t|do not|please don'?t) (?:tell|repeat|spread|mention|share (?:this|that))|keep (?:this|it|that) (?:quiet|private|to yourself|between)|"
    r"(?:not|n't|nt) (?:been |yet )?(?:announced|public)|(?:have|has)(?: not|n'?t) told|"
    r"(?:nobody|no one|no-one)(?: \w+){0,3} knows(?: yet| this|$)|(?:does|do)(?: not|n'?t) know (?:yet|about (?:this|it) yet))",
    re.I,
)


def is_about_a_person(clause: str) -> bool:
    return any(word.removesuffix("'s") in _PERSONAL for word in plain_words(clause))


def has_sensitive_word(clause: str) -> bool:
    return bool(_SENSITIVE.search(clause.replace("’", "'")))


def asks_for_secrecy(clause: str) -> bool:
    return bool(_SECRECY.search(clause.replace("’", "'")))
