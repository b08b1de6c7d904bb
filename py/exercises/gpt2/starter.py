def merge(pieces, pair):
    # pieces is a list of strings, and pair is a tuple of two.
    # Return a new list, in which each occurrence of the pair is joined. Work from the left.
    raise NotImplementedError


def split_word(word, ranks):
    # ranks maps pairs to numbers. Start from the word's characters.
    # Merge the neighbouring pair of lowest rank, until no pair has a rank.
    # Return the list of pieces.
    raise NotImplementedError
