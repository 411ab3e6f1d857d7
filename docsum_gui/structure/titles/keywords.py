"""The spelled words by which titles are known, in the languages of western Europe."""

import re

from rapidfuzz.distance import Levenshtein

from docsum_gui.structure.layout.page_numbers import roman_value


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


CARDINALS = re.findall(
    r"\w+",
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty",
)
ORDINALS = re.findall(r"\w+", "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")
KEY_WORDS = ("chapter", "preface", "foreword", "contents", "appendix", "introduction", "bibliography")
OTHER_WORDS = ("charter", "content", "contests", "contexts", "consents", "comments", "forward", "reproduction")
ROMAN_LOOK_ALIKES = str.maketrans("l1", "II")
CHAPTER = _pattern(
    r"\W*(?:chapter|chap\.|lecture|lesson|letter|essay|sermon|canto|stave|chapitre|kapitel|cap[ií]tulo|capitolo|capo|caput"
    r"|hoofdstuk|rozdzia[lł]|глава|κεφ[αά]λαιον?) ?(?:the )?(?P<number>\w+(?:-\w+)?)\W*(?: (?P<rest>.*))?"
)
CHAPTER_TITLE = _pattern(r"\S+ (?!the )\S+ \w\w")  # a line that has the title beside the number
GERMAN_CHAPTER = _pattern(r"\w+tes kapitel\W*")
# A line over a title that only numbers it. Some designs give "Chapter" and "One" a line each.
PART_LABEL = _pattern(
    rf"\W*(?:\d{{1,3}}|[IVXL]{{1,7}}|chapter|(?:appendix|annex|anhang) \w{{1,4}}|{'|'.join(CARDINALS)})\W*"
)
SECTION_NUMBER = re.compile(r"\d{1,2}\.[1-9]\d?\b")
# What a book holds beside its chapters.
APPARATUS = _pattern(
    r"\W*(?:(?:the |an? )?(?:author|editor|translator|publisher)\W?s\W? )?(?:table of |list of |general |selected? )?"
    r"(?:preface|foreword|prefatory|notes?\W*$|endnotes|contents|illustrations|figures\W*$|tables\W*$|plates\W*$|dedication"
    r"|acknowledge?ments?|index|bibliography|references|works cited|glossary|appendi(?:x|ces)|annex|errata|colophon"
    r"|copyright|licen[cs]e|advertisements?|about the author"
    r"|report documentation|abbreviations|contributor|pr[ée]face|avant-propos"
    r"|table des mati|vorwort|vorrede|inhalt|register\W*$|anhang|pref[aá]cio|pr[óo]logo|prefazione|[ií]ndice|sum[aá]rio"
    r"|предисловіе|предисловие|оглавление|содержание)"
)
LISTS = _pattern(r"\W*(?:list of |(?:table of )?contents\W*$|(?:general )?index\W*$|[ií]ndice\W*$|inhalt)")
INTRODUCTION = _pattern(r"\W*(?:introdu|prologue|einleitung|введеніе|введение)")
DIVISION = _pattern(
    r"(?:article|art\.|section|part|title|chapter|appendix|annex|schedule) (?:\d{1,3}|[IVXLl1]{1,6}|[A-Z])\W*"
)
MERE_PLACE = _pattern(
    r"(?:page|p\.|scan|image|img)?[\W\d_]*|\S+\.(?:pdf|tiff?|jpe?g|png|djvu)"
)  # a bookmark that names nothing
SALUTATION = _pattern(r"(?:my )?dear |(?:gentlemen|sirs?|madam)[:,]|to whom it|sehr geehrte|(?:monsieur|madame),")
SUBJECT = _pattern(r"(?:re|subj(?:ect)?|objet|betreff|betr|asunto|assunto|oggetto)\.? ?:")
# What stands before a title or a name, and is none of it.
LABEL = _pattern(
    r"^(?:[\[(]\d\d?[\])]? )?(?:(?:\w+ed |written |thesis )?(?:by|par|por):?(?: |$)|(?-i:von|di) |/s/|\(signed\)"
    r"|(?:re|ref|subj(?:ect)?|title|objet|betreff|betr|asunto|from|authors?|inventors?)\.? ?[:;])"
    r"|^\W?[\[(]\d\d?(?:[\])]|(?= ))"
)
JOURNAL = _pattern(r"(?:\w+ ){0,2}journal of (?!an? )")  # but not the "Journal of a Voyage"
VERSUS = _pattern(r"[-–— ]*(?:v|vs|versus|against)[-–— .,:]*|[-–—] ?and ?[-–—]")
MAY_BE_CAPTION = _pattern(r"\b(?:v|vs|versus|against|in re|in the matter|ex parte)\b|^[-–—] ?and")
IN_THE_MATTER = _pattern(r"(?:in re|in the matter of|ex parte)\b")
COURT = _pattern(r"\b(?:courts?|tribunal|circuit|district of|division|term|house of lords)\b")
DOCKET = _pattern(
    r"^\W*(?:(?:case|civil|criminal|docket|appeal|claim|index)\b.*)?\bnos?\b|certiorari|^(?:on )?appeal from|^between"
)
AMONG_INITIALS = re.compile(r"\b[A-Z]\. V\.|[a-z]{2},? V\. ")  # "C. V. Reed" and "Ada V. Reed" name no case
REPORTER = _pattern(r"\d [A-Z][\w. ]{1,12} \d")  # "412 U. S. 17": a case that is cited
STANDING = _pattern(
    r"\W*\b(?:plaintiff|defendant|petitioner|respondent|appell(?:ant|ee)|debtor|claimant|applicant)s?\b[^\w.]*"
)
LEGAL_PAPER = _pattern(
    r"\b(?:motion|objection|brief|complaint|petition|order|opinion|memorandum|judge?ment|syllabus|dissenting|concurring"
    r"|affidavit|declaration|reply|response|opposition|answer|notice of|stipulation|indictment|per curiam"
    r"|application)\b"
)
NO_PARTY = _pattern(
    rf"(?:{STANDING.pattern})+\W*|[\d\W]{{4,}}|[)(:|]|G\.R\.|Nos?\."
)  # words beside the names: a standing, a docket, a border
DELIVERED = _pattern(
    r"\bdelivered the|\bwith whom\b|\bjoins?,|^(?:chief )?justice .*\.$"
)  # the first sentence of an opinion, and no title
SEPARATE_OPINION = _pattern(r".*\b(?:justice|judge|J\.).*[,(] ?(?:specially )?(?:dissenting|concurring)[\w ]*\)?[.:]")
ISSUE = _pattern(
    r"\b(?:vol(?:ume)?\b.*\b(?:no|number|issue)|newsletter|bulletin|gazette|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
MONTH = (
    r"(?:jan(?:uary|vier|uar)?|feb(?:ruary?)?|f[ée]vrier|mar(?:ch|s)?|märz|apr(?:il)?|avril|ma[iy]|ju[nl][eyi]?|juin|juillet"
    r"|aug(?:ust)?|août|sept?(?:emb[er]{2})?|o[ck]t(?:ob[er]{2})?|nov(?:emb[er]{2})?|d[eé][cz](?:emb[er]{2})?)\.?"
)
YEAR = r"(?:1[5-9]|20)\d\d"
# As worn figures are spelled too.
YEAR_IN_TEXT = re.compile(r"(?<![\d.])(?:[1lI][5-9]|2[0Oo])[\dOolI]{2}(?![\da-z])")
LAST_YEAR = re.compile(rf"{YEAR_IN_TEXT.pattern}(?!.*{YEAR})")
WORN_DATE = _pattern(rf"^(?:\S+ )?{MONTH}(?: \S+)? \S*\d\S*\d\S*$")
DATE = _pattern(
    rf"\b(?P<date>(?:\d\d?(?:st|nd|rd|th|\.)? )?{MONTH},?(?: \d\d?(?:st|nd|rd|th)?,?)? {YEAR}"
    rf"|{YEAR}-\d\d-\d\d|\d\d?[./]\d\d?[./]{YEAR})\b"
)
DATELINE = _pattern(rf"{ISSUE.pattern}|\bvol(?:ume)?\b|{MONTH},? (?:\d\d?, )?{YEAR}")


def corrected(text: str) -> str:
    """The text, with a first word that is a letter or two off one of the key words spelled as that word."""
    first, space, rest = text.partition(" ")
    word = first.lower().rstrip(".:")
    if len(word) < 6 or word in KEY_WORDS + OTHER_WORDS or not word.isascii():
        return text
    near = (key for key in KEY_WORDS if Levenshtein.distance(word, key) <= len(key) // 4 and len(word) <= len(key))
    key = next(near, None)
    return text if key is None else (key.upper() if first[:2].isupper() else key.title()) + space + rest


def chapter_number(text: str) -> int | None:
    """The number in a line such as "Chapter IV" or "Lecture Two": 0 if it is illegible, None for another line."""
    if len(text) < 6:
        return None
    if GERMAN_CHAPTER.fullmatch(text):
        return 0
    match = CHAPTER.fullmatch(corrected(text))
    if not match:
        return None
    number = match["number"].lower()
    for names in (CARDINALS, ORDINALS):
        if number in names:
            return names.index(number) + 1
    value = int(number) if number.isdecimal() else roman_value(match["number"].translate(ROMAN_LOOK_ALIKES))
    value = value if value is not None else roman_value(number)
    return 0 if value is None and not match["rest"] and match[0][:4].lower() in ("chap", "capi", "lect") else value


def case_name(name: str) -> str:
    """The first letters of the parties in a legal paper's name, by which two papers are of one case; else empty."""
    legal = IN_THE_MATTER.match(name) or re.search(r"\w\W* (?:vs?[.,]?|V\.) \w", name)
    return "".join(filter(str.isalpha, name.lower()))[:5] if legal else ""


def long_words(text: str) -> list[str]:
    """The words of four letters or more, in small letters."""
    return re.findall(r"[^\W\d_]{4,}", text.lower())
