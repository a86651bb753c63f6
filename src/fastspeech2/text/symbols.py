"""The model's alphabet: ARPAbet phonemes, and the gaps between words."""

VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()
CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split()
PHONEMES = (*CONSONANTS, *(vowel + stress for vowel in VOWELS for stress in "012"))
BRITISH_VOWELS = ["OH", "IA", "EA", "UA"]  # as in lot, near, square and cure
BRITISH_PHONEMES = tuple(vowel + stress for vowel in BRITISH_VOWELS for stress in "012")

# One gap stands before the first word and one after each word. A gap is the only symbol that may
# last no time at all, and it is a pause when it does last. Punctuation chooses its kind.
START = "^"
SPACE = "_"
ENDINGS = (".", "?", "!")
GAPS = (START, SPACE, ",", ";", ":", "—", "…", *ENDINGS)

SYMBOLS = (*GAPS, *PHONEMES, *BRITISH_PHONEMES)

STRESSES = {"ˈ": "1", "'": "1", "ˌ": "2"}  # IPA's stress marks, and the digits that end a vowel
MAX_GIVEN_PHONEMES = 100  # in one pronunciation that the user gives


def is_vowel(symbol: str) -> bool:
    return symbol[-1].isdigit()
