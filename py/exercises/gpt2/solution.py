def merge(pieces, pair):
    merged, at = [], 0
    while at < len(pieces):
        if tuple(pieces[at : at + 2]) == pair:
            merged.append(pair[0] + pair[1])
            at += 2
        else:
            merged.append(pieces[at])
            at += 1
    return merged


def split_word(word, ranks):
    pieces = list(word)
    while True:
        pairs = [(pieces[at], pieces[at + 1]) for at in range(len(pieces) - 1)]
        known = [pair for pair in pairs if pair in ranks]
        if not known:
            return pieces
        pieces = merge(pieces, min(known, key=ranks.get))
