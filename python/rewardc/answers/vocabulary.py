"""The English that answers are written with: units, numbers in words, and names of functions."""

import re

from .javascript import js_regex


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def synonym_table(lines: str) -> dict[str, str]:
    """Maps each word of a line to the line's first word."""
    return {word: words[0] for words in map(str.split, lines.splitlines()) for word in words}


# The known units, each mapped to its canonical name. Any other word after a value is ignored.
UNIT_WORDS = synonym_table("""
    mm millimeter millimeters millimetre millimetres
    cm centimeter centimeters centimetre centimetres
    m meter meters metre metres
    km kilometer kilometers kilometre kilometres kph
    in inch inches
    ft foot feet
    yd yard yards yds
    mi mile miles mph
    mg milligram milligrams
    g gram grams
    kg kilogram kilograms
    oz ounce ounces
    lb pound pounds lbs gbp
    ml milliliter milliliters millilitre millilitres
    l liter liters litre litres
    gal gallon gallons
    s second seconds sec secs
    min minute minutes mins
    h hour hours hr hrs
    day days
    week weeks
    month months
    yr year years yrs
    deg degree degrees
    rad radian radians
    usd dollar dollars bucks
    cent cents penny pennies pence
    nickel nickels
    dime dimes
    quarters
    eur euro euros
    yen yuan jpy cny rmb
    inr rupee rupees
    peso pesos
    franc francs
    am
    pm
""")

SMALL_NUMBER_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
"""

TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety"

# Words that stand for notation, with the notation.
NOTATION_WORDS = {
    **{word: str(value) for value, word in enumerate(SMALL_NUMBER_WORDS.split())},
    **{word: f"{tens}0" for tens, word in enumerate(TENS_WORDS.split(), start=2)},
    "pi": "π",
    "inf": "∞",
    "infty": "∞",
    "infinity": "∞",
    "minus": "-",
    "negative": "-",
    "plus": "+",
    "percent": "%",
    "percentage": "%",
    "pct": "%",
}

# Words that multiply the value before them.
SCALE_WORDS = synonym_table("""
    *12 dozen
    *100 hundred
    *1e3 thousand thousands
    *1e6 million millions
    *1e9 billion billions
    *1e12 trillion trillions
    /2 half halves
    /3 third thirds
    /4 quarter fourth fourths
    /5 fifth fifths
    /6 sixths
    /7 sevenths
    /8 eighths
    /9 ninths
    /10 tenth tenths
    /100 hundredth hundredths
    /1000 thousandth thousandths
    ^2 squared
    ^3 cubed
    ! factorial
""")

# Words that qualify or retract the value before them, and so must not be ignored as a unit is.
QUALIFIER_WORDS = word_set("""
    not no never except unless but if maybe perhaps possibly wrong incorrect
    least most onwards upwards
""")

# Function words, which are never the label of a number.
GRAMMAR_WORDS = word_set("""
    an the and or but so if then than as because since when while which that who
    of to in on at by for from with per each more less fewer times
    is are was were be has have had gets will would it we he she they
""")

FUNCTION_WORDS = word_set("""
    sqrt cbrt abs floor ceil exp ln log cis
    sin cos tan cot sec csc sinh cosh tanh
    arcsin arccos arctan
""")

ANY_DIGIT = js_regex(r"\d")
VOWEL_SOUND = js_regex(r"[aeiou]|[^xz]y", re.IGNORECASE)
USUAL_PRODUCT = js_regex(r"ab?c?d?x?y?z?|b?c?x?y?z?")


def looks_like_word(letters: str) -> bool:
    """Tells `cats` from a product such as `abc` or `mgh`, and from a figure such as `ACE`."""
    if len(letters) < 3 or letters == letters.upper():
        return False
    return bool(VOWEL_SOUND.search(letters)) and not USUAL_PRODUCT.fullmatch(letters)
