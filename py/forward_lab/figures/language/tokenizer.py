"""GPT-2's tokenizer, all but the merging within a word, which is the learner's."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from forward_lab.tutor.values import NoPictureError
from forward_lab.tutor.words import say

MAX_BYTES = 20 * 2**20
# GPT-2's rule for words. `re` knows no Unicode categories, so it reads a text of their stand-ins.
WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[a-z]+| ?0+| ?['.]+|\s+(?!\S)|\s+")
# Each byte is spelt as a letter that can be printed. The others borrow those from 256 up.
PRINTED = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
UNPRINTED = [byte for byte in range(256) if byte not in PRINTED]
LETTER_OF = {b: chr(b) for b in PRINTED} | {b: chr(256 + n) for n, b in enumerate(UNPRINTED)}
BYTE_OF = {letter: byte for byte, letter in LETTER_OF.items()}


def _stand_in(letter: str) -> str:
    if letter in " '" or "a" <= letter <= "z":
        return letter
    if letter.isspace() and letter not in "\x1c\x1d\x1e\x1f":  # Python alone counts these
        return "\n"
    return {"L": "a", "N": "0"}.get(unicodedata.category(letter)[0], ".")


def words_in(text: str) -> Iterator[str]:
    for found in WORD.finditer("".join(map(_stand_in, text))):
        word = text[found.start() : found.end()].encode(errors="replace")
        yield "".join(LETTER_OF[byte] for byte in word)


class Tokenizer:
    def __init__(self, file: Path) -> None:
        try:
            if file.stat().st_size > MAX_BYTES:
                raise ValueError
            described = json.loads(file.read_bytes())
            model, splitting = described["model"], described["pre_tokenizer"]
            if splitting["type"] != "ByteLevel" or splitting["add_prefix_space"]:
                raise ValueError
            self._merges: dict[str, dict[tuple[str, str], int]] = {}  # by the piece that they make
            for rank, merge in enumerate(model["merges"]):
                left, right = merge.split(" ") if isinstance(merge, str) else merge
                self._merges.setdefault(left + right, {})[left, right] = rank
            self._longest = max(map(len, self._merges), default=0)
            self.special = {each["content"]: each["id"] for each in described["added_tokens"]}
            self.ids: dict[str, int] = model["vocab"] | self.special
            self.pieces = {id: piece for piece, id in self.ids.items()}
            if described.get("normalizer") or self.pieces.keys() != set(range(len(self.ids))):
                raise ValueError
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            why = "“{name}” is damaged or cut short. Download it again."
            raise NoPictureError(say(why, name=file.name)) from error
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            why = "“{name}” is not GPT-2's tokenizer. Open its tokenizer.json."
            raise NoPictureError(say(why, name=file.name)) from error

    def _ranks_within(self, word: str) -> dict[tuple[str, str], int]:
        """No others can matter, and an answer that goes through all 50,000 would be slow."""
        spans = ((at, at + n) for at in range(len(word)) for n in range(2, self._longest + 1))
        parts = (word[start:end] for start, end in spans if end <= len(word))
        return {pair: rank for part in parts for pair, rank in self._merges.get(part, {}).items()}

    def encode(self, text: str, split_word: Callable[[str, Any], Any]) -> list[int]:
        ids = []
        for part in re.split(f"({'|'.join(map(re.escape, self.special)) or '(?!)'})", text):
            if part in self.special:
                ids.append(self.special[part])
                continue
            for word in words_in(part):
                pieces = split_word(word, self._ranks_within(word))
                is_listed = isinstance(pieces, list | tuple)
                if not is_listed or not all(type(p) is str and p in self.ids for p in pieces):
                    why = "Your split_word does not give a list of GPT-2's pieces for “{word}”."
                    raise NoPictureError(say(why, word=word))
                ids += [self.ids[piece] for piece in pieces]
        return ids

    def decode(self, ids: Any, errors: str = "replace") -> str:
        """A token may hold only a part of a letter's bytes."""
        spelt = "".join(self.pieces[id] for id in ids)
        return bytes(BYTE_OF.get(letter, ord("?")) for letter in spelt).decode(errors=errors)
