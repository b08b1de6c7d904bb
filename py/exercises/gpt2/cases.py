from forward_lab.tutor import Case


def merged(name, pieces, pair):
    return Case(name, {"pieces": pieces.split(), "pair": tuple(pair.split())}, "merge")


def ranked(pairs):
    return {tuple(pair.split()): rank for rank, pair in enumerate(pairs.split(","))}


def word(name, text, pairs):
    return Case(name, {"word": text, "ranks": ranked(pairs)})


EXAMPLES = [
    merged("Three of a kind", "a a a", "a a"),
    word("Three merges", "lower", "e r, l o, lo w, w e"),
]

TESTS = [
    merged("A pair in the middle", "s t o p", "t o"),
    merged("A pair at the start", "t o p", "t o"),
    merged("A pair at the end", "i n t o", "t o"),
    merged("A pair that occurs twice", "b a n a n a", "a n"),
    merged("A pair that does not occur", "c a t", "t a"),
    merged("The pair's first half comes last", "t o t", "t o"),
    merged("The first half, twice", "t t o o", "t o"),
    merged("Four of a kind", "a a a a", "a a"),
    merged("Longer pieces", "un believ able believ", "believ able"),
    merged("The same letters, cut elsewhere", "ab c a bc abc", "a bc"),
    merged("A piece that only ends like the pair's", "ca t a to", "a t"),
    merged("One piece", "a", "a a"),
    word("One character", "a", "a a"),
    word("No pair has a rank", "dog", "c a, a t"),
    word("The lowest rank is on the right", "abc", "b c, a b"),
    word("The lowest rank is on the left", "abc", "a b, b c"),
    word("Not in the order of the alphabet", "zyx", "z y, y x"),
    word("The whole word becomes one piece", "the", "t h, th e"),
    word("Two merged pieces meet", "tower", "e r, t o, to w, tow er"),
    word("A new pair goes ahead of an old one", "abcd", "a b, ab c, c d"),
    word("A pair that comes back", "banana", "a n, an an, b anan, n a"),
    word("A run of one letter", "aaaaaaa", "a a, aa aa, aa a"),
    word("The same letters, ranked apart", "abc", "b c, a b, ab c"),
    word("Capitals and accents", "ĠÉté.t", "t é, Ġ É, é t"),
    Case(
        "Ranks in no order, and far apart",
        {"word": "abcde", "ranks": {("b", "c"): 49000, ("c", "d"): 70, ("a", "b"): 52000}},
    ),
    word("A long word", "abcd" * 30 + "a", "c d, a b, ab cd, abcd abcd"),
]
