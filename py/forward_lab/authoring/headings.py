"""Which headings of a lesson are hints, the solution and so on, in the author's language."""

import re
import unicodedata

WORDS = {
    "hint": "hints?|tips?|tipps?|hinweise?|indices?|astuces?|pistas?|sugerencias?|consejos?|dicas?"
    "|suggeriment[oi]|indizio|aanwijzing|ledtråd|vink|vihje|wskazówka|podpowiedź|nápověda|ipucu"
    "|i̇pucu|indiciu|подсказка|підказка|υπόδειξη|gợi ý|petunjuk|提示|ヒント|힌트|رمز|تلميح|רמז|संकेत",
    "solution": "(?:worked |model |sample |full |the )?solutions?|(?:muster)?lösung|lösungsweg"
    "|corrigé|solution (?:commentée|détaillée)|solución(?: explicada)?|solução|resolução"
    "|soluzione|oplossing|uitwerking|lösning|løsning|ratkaisu|rozwiązanie|řešení|megoldás|çözüm|soluție|решение"
    "|розв[’']язок|λύση|lời giải|solusi|解答|参考答案|答案|解答例|풀이|해답|الحل|פתרון|हल",
    "examples": r"example.*|beispiele?|exemples?|ejemplos?|exemplos?|esempi|voorbeelden|exempel"
    "|przykłady|примеры|示例|例|예제",
    "idea": "the idea.*",
    "check": "check yourself",
    "answer": "answers?|antwort|réponse|respuesta|resposta|risposta|antwoord|ответ",
}
KEYS = (
    "answer[ -]?(?:key|sheet)s?|(?:model|sample|reference|correct|right) (?:answers?|code)"
    "|reference implementation|mark(?:ing)? scheme|spoilers?"
)
MARKER = re.compile(rf"\s*\{{({'|'.join(WORDS)}|section)\}}\s*$")
NUMBER = r"(?:(?:first|second|third|last|final|another|\d+\.?) )?"
# What may follow the word: a number, then a mark and a subtitle.
REST = (
    r"\s*(?:#|no\.? ?)?(?:\d+(?: ?(?:of|/) ?\d+)?|[ivx]+\b)?\s*(?:[:.,!–—-]\s*|(?=\()|(?<=\d )|$)"
)


def kind_of(title: str) -> tuple[str, str]:
    """One of WORDS or `section`, and what the title says besides."""
    title = " ".join(unicodedata.normalize("NFKC", title).replace("\u200b", "").split())
    if marked := MARKER.search(title):
        return marked[1], MARKER.sub("", title)
    for kind, words in WORDS.items():
        if found := re.match(rf"\W*{NUMBER}(?:{words}){REST}", title, re.I):
            return kind, title[found.end() :]
    return ("hint", title) if re.match(r"hints?\b", title, re.I) else ("section", title)


def may_be_solution(title: str) -> bool:
    words = rf"\b(?:{WORDS['solution']}|{KEYS})\b"
    sounds_like_one = kind_of(title)[0] == "answer" or bool(re.search(words, title, re.I))
    return sounds_like_one and not MARKER.search(title)
