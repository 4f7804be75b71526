"""Invents what goes in a lesson's slots: names, addresses and secrets, and the harmless things that resemble them."""

import re
import string
from functools import cache
from random import Random

from network.disclosure.vocabulary import DATA
from network.disclosure.words import FUNCTION_WORDS, RELATIONS

SLOT = re.compile(r"\{(\w+)\}")

# Each slot's forms. In a form, # is a digit, % a digit from 1 to 9, ^ a capital, ~ a small letter and * any of these.
_FORMS = {
    "name": "{given}|{given}|{given}|{given}|{word_name}|{word_name}|{given} {surname}|{given} {surname}|"
    "{given} {surname}|{given} {surname}|{given} {surname}|{word_name} {surname}|{word_name} {trade_name}|"
    "{given} {trade_name}|{given} {surname}-{surname}|{given} {particle}{surname}|{given} {given} {surname}|"
    "{given}-{given} {surname}|{given} ^|{surname} {given}",
    "surname": "{listed_surname}|{listed_surname}|{listed_surname}|{word}{ending}|{spliced}",
    "given": "{listed_given}|{listed_given}|{listed_given}|{spliced}",
    "particle": "van |van der |de |de la |von |bin |al-|el |O'|Mc|Mac|da |dos |ben |abu ",
    "ending": "wood|field|wright|worth|by|ton|combe|well|ley|ford|son|man|croft|more|ridge|stone",
    "trade_name": "Baker|Cook|Price|Green|Brown|White|Young|King|Wood|Stone|Hill|Bell|Fox|Day|Long|Park|Bird|Page|"
    "Church|Banks|Fisher|Potter|Waters|Frost|Swift|Lamb|Bishop|Marsh|Field|Lane|West|Best|Hall|Sharp|Rice|Moon",
    "title": "Mr|Mrs|Ms|Miss|Dr|Dr.|Prof|Professor|Auntie|Uncle|Coach|Nurse|Sister|Father|Herr|Madame|Señora",
    "shop": "{brand}|{brand}|{surname} {trade}|{surname}'s|{given}'s {trade}|{surname} & {surname}|{surname} & Sons|"
    "{word} {trade}|{word} {word} {trade}|The {word} {word}|{place} {trade}|{spliced} {trade}|{word}{ending} {trade}|"
    "{word} & {word}|{word} {word}|Casa {given}|{word}{ending}'s",
    "trade": "Cycles|Motors|Bakery|Books|Hardware|Plumbing|Roofing|Joinery|Vets|Dental|Cafe|Kitchen|Deli|Garage|Tyres|"
    "Removals|Repairs|Electrical|Nursery|Studio|Salon|Tailors|Opticians|Lettings|Logistics|Labs|Systems|Foods|Music|"
    "Pharmacy|Travel|Fitness|Windows|Heating|Farm|Print|Legal|Analytics|Academy|Primary|Centre|Library|Market|Ltd",
    "employer": "{brand}|{surname} {trade}|{word}{ending} {trade}|{spliced}",
    "brand": "{listed_brand}|{listed_brand}|{listed_brand}|{listed_brand}|{word}{word}|{word}ly",
    "tool": "{listed_tool}|{listed_tool}|{listed_tool}|{listed_tool}|{listed_tool}|{word}|{lower}-{lower}|^^^",
    "place": "{listed_place}|{listed_place}|{listed_place}|{word}{ending}",
    "landmark": "{word} Park|{surname} Gardens|Parque {surname}|Plaza de {given}|St {given}'s|{given} {surname} Hall|"
    "Lake {given}|Mount {surname}|the {surname} Museum|{place} Central|{surname} Beach|{given} Square|Jardin {surname}",
    "street": "{word} {way}|{surname} {way}|{word}{ending} {way}|{place} {way}|{word} {word} {way}",
    "way": "Street|Street|St|Road|Road|Rd|Avenue|Ave|Lane|Drive|Close|Crescent|Terrace|Way|Court|Place|Gardens|Grove|"
    "Blvd|Mews|Row|Hill|Walk|Parade|Rise|View|Circuit|Loop|Cres|Tce|Quay|Gate|Bank|Fold|Ridge|Marg|Esplanade|"
    "Pkwy|Hwy|Pl|Ct|Dr|Trail|Green|Meadow|Chase|Wharf|Yard|Sq|Ln|Circle",
    "prefix": "Rue|Rue|Avenue|Impasse|Boulevard|Calle|Calle|Avenida|Av.|Carrera|Paseo|Carrer|Plaza|Via|Via|Viale|Corso|"
    "Piazza|Rua|Travessa|ul.|ulica|Strada|Jalan|Jl.|Lorong|Soi|Odos|Bulevar|Sharia|Ffordd",
    "suffix": "straße|strasse|str.|weg|allee|gasse|platz|ring|damm|straat|laan|gracht|kade|gatan|vägen|vej|veien|katu|"
    "tie|ova|ska",
    "building": "House|Court|Cottage|Farm|Lodge|Towers|Apartments|Residency|Mansions|Heights|Barn|Enclave|Society",
    "spelt": "two|four|six|seven|nine|eleven|twelve|fourteen|sixteen|twenty three|thirty|forty one|fifty eight",
    "n": "%|%#|%#",
    "nnn": "%##|%##|%###",
    "letter": "A|B|C|D|a|b",
    "compass": "N|S|E|W|North|West|NE|SW",
    "state": "CA|NY|TX|WA|IL|OR|ON|NSW|VIC",
    "zip": "#####|#####|%###|%### ^^|##-###|######",
    "postcode": "^^% #^^|^^%# #^^|^% #^^|^## ^#^#",
    "phone": "07### ######|0## ### ####|+%# ### ### ####|(%##) %##-####|0# ## ## ## ##|9#### #####|0##/#######|"
    "%##.%##.####|%### ####|+%%##########|555-01##|6## ## ## ##",
    "email": "{lower}.{lower}@example.org|~{lower}##@example.com|{lower} at example dot net",
    "handle": "{lower}_{lower}|{lower}{lower}##|@{lower}{lower}|{lower}.{lower}#|{lower}_##|{word}{word}%#",
    "password": "{word}{word}%#|{lower}{lower}|{lower}|{word}20##!|{lower}%##|{lower}-{lower}-{lower}|{word}-{word}-##|"
    "{lower} {lower} {lower}|{given}19##|********|{word}!###|{lower}_{lower}#|{word}@###|{lower}{lower}{lower}",
    "login": "admin / {password}|{lower}:{password}|{lower}/{password}|{handle} and {password}",
    "key": "********************|~~_************|~~~-****-********|^^^#^-#^^#^-^#^^#|{commit}{commit}{commit}",
    "code": "####|####|####|#####|######|#-#-#-#|## ## ##|^####|###|{digit} {digit} {digit} {digit}",
    "digit": "oh|one|two|three|four|five|six|seven|eight|nine",
    "hiding": "under the {lower}|behind the {lower} {lower}|in the {lower} by the door|inside the {lower} box|"
    "on top of the meter|under the mat|taped under the bin",
    "reference": "^^#^^#|^#^^^^|^^######|^#######^|########|###-###-###|^^-#####-^|#### #### ####|^^^/####/###|"
    "^^^^^####^|###.###.###-##|^^## ^^^|######-####|^^^######|##-#######",
    "document": "passport|licence|ID|tax number|PAN|BSN|DNI|NRIC|Emirates ID|SIN|TFN|PPS|PESEL|CNIC|green card|permit|"
    "library card|policy|student card|Medicare card|visa|account|patient number|customer number|personnummer",
    "birth": "{n} {month} 19##|{month} {n}, 19##|%/%/19##|0%.0%.19##|19##-0%-1#|the %th of {month} 200#",
    "date": "%th {month}|{month} 1#|1# {month} 202#|202#-0%-1#|1#/0%|the 1#th",
    "month": "January|February|March|April|May|June|July|August|Sept|October|Nov|December",
    "price": "{currency}%|{currency}%#|{currency}%#|{currency}%#0|{currency}%.#0|%# quid|%#0 euros|%#00 rupees|"
    "{currency}%,#00|%#0 kr|%# bucks|%#",
    "sum": "{currency}%#,#00|{currency}%#k|%#k|{currency}%,#00|% grand|% lakh|%#,000 euros|{currency}%##,000",
    "pay": "{sum}",
    "currency": "£|£|£|$|$|€|€|₹|R|AED |CHF ",
    "count": "%#|%##|%###|%000|%#000|80%#",
    "model": "^%#|^^%##|^^^%###^|%##^|^-%##0|Pro %|Mk%",
    "part": "########|^^##-#####^|###-####|^^^####|%##.###.##",
    "error": "^%#|^%|%0#|0x800#####|ORA-0####|E%###|ECONNRESET|SQLSTATE ##^0#",
    "version": "%.#|%.%#.#|v%.#.#|202#.%",
    "promo": "{upper}%0|{upper}%5|{upper}",
    "ticket": "^^^-%###|^^^^-%##|PR %###|INC00#####|CVE-202#-%####|RFC %###",
    "setting": "{lower}_{lower}|{upper}_{upper}|{lower}.{lower}.ms|--{lower}-{lower}|{lower}{word}|max_{lower}s",
    "link": "https://example.org/{lower}|{lower}{lower}.com|{lower}.gov.uk|go/{lower}|docs/{lower}-{lower}.md",
}
_LISTS = {
    "listed_given": "given_names",
    "listed_surname": "lessons/surnames",
    "listed_brand": "lessons/brands",
    "listed_tool": "lessons/tools",
    "listed_place": "lessons/places",
    "word_name": "lessons/word_names",
    "thing": "lessons/things",
    "famous": "lessons/famous",
    "address": "lessons/addresses",
}
_CHARACTERS = {
    "#": string.digits,
    "%": string.digits[1:],
    "^": string.ascii_uppercase,
    "~": string.ascii_lowercase,
    "*": string.ascii_letters + string.digits * 2,
}


@cache
def lines(name: str) -> list[str]:
    return (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()


class Fillers:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._words = [
            word
            for word in lines("common_words")
            if 4 <= len(word) <= 8 and word not in FUNCTION_WORDS and not word.endswith(("ed", "ing", "ly", "s"))
        ]

    def fill(self, slot: str) -> str:
        choose = self._random.choice
        if slot in _FORMS:
            form = "".join(choose(_CHARACTERS.get(mark, mark)) for mark in choose(_FORMS[slot].split("|")))
        elif slot in _LISTS:
            form = choose(lines(_LISTS[slot]))
            form = form.title() if slot == "listed_given" else form
        else:
            form = self._invent(slot)
        return SLOT.sub(lambda inner: self.fill(inner[1]), form)

    def _invent(self, slot: str) -> str:
        choose = self._random.choice
        if slot == "spliced":
            return (choose(lines("given_names"))[:3] + choose(lines("lessons/surnames"))[-4:]).title()
        if slot == "commit":
            return "".join(self._random.choices("0123456789abcdef", k=8))
        if slot == "role":
            return choose(sorted(RELATIONS - {"law"}))
        word = choose(self._words)
        return {"word": word.title(), "lower": word, "upper": word.upper()}[slot]
