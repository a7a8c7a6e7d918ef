"""The settings of the text pass, and the stop words and stems that follow from them."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import Stemmer

from fasttopic.errors import InputError, check_choice
from fasttopic.text import language as languages
from fasttopic.text.tokens import tokenize


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """How text becomes sentences and terms.

    Attributes:
        language: "auto", or a code or name such as "fr" or "French".
        splitter: "auto" (nupunkt for English, else sentencex), or NLTK's "punkt".
        stemmer: "snowball", NLTK's "porter", or "none".
        stop_words: Words to use in place of the language's list.
        tokenizer: A function from text to tokens, in place of the built-in one.
    """

    language: str = "auto"
    splitter: str = "auto"
    stemmer: str = "snowball"
    stop_words: Collection[str] | None = None
    tokenizer: Callable[[str], Iterable[str]] | None = None

    def __post_init__(self) -> None:
        automatic = self.language in ("auto", None)
        code = "auto" if automatic else languages.language_code(self.language)
        object.__setattr__(self, "language", code)
        check_choice("splitter", self.splitter, ("auto", "punkt"))
        check_choice("stemmer", self.stemmer, ("snowball", "porter", "none"))
        if self.tokenizer is not None and not callable(self.tokenizer):
            raise InputError(f"tokenizer must be a function, not {self.tokenizer!r}")
        if self.stop_words is not None:
            listed = isinstance(self.stop_words, Iterable) and not isinstance(self.stop_words, str)
            words = list(self.stop_words) if listed else [None]
            if not all(isinstance(word, str) for word in words):
                raise InputError(f"stop_words must be a list of words, not {self.stop_words!r}")
            object.__setattr__(self, "stop_words", tuple(sorted(map(str, set(words)))))

    def resolved_for(self, texts: Sequence[str]) -> "TextOptions":
        """These options, with "auto" replaced by the language of `texts`."""
        if self.language != "auto":
            return self
        return dataclasses.replace(self, language=languages.detect_language(texts))

    def split(self, texts: Iterable[str]) -> list[list[str]]:
        """The tokens of each text."""
        if self.tokenizer is None:
            return [tokenize(text) for text in texts]
        return [list(self.tokenizer(text)) for text in texts]

    def stop_words_among(self, words: Collection[str]) -> set[str]:
        """Those of `words` that are stop words."""
        if self.stop_words is None:
            listed = languages.stop_words_of(self.language)
            found = languages.unlisted_stop_words(words, self.language)
        else:
            listed, found = languages.as_tokens(self.stop_words).union(self.stop_words), set()
        if self.tokenizer is not None:  # which may have kept the case
            found.update(word for word in words if word.casefold() in listed)
        return found.union(listed.intersection(words))

    def stem(self, words: list[str]) -> list[str]:
        """The stem of each word; the word itself in a language without a stemmer."""
        if self.stemmer == "porter":
            from nltk.stem.porter import PorterStemmer

            return list(map(PorterStemmer().stem, words))
        algorithm = languages.LANGUAGES[self.language]
        if self.stemmer == "none" or algorithm not in Stemmer.algorithms():
            return words
        # A new stemmer each time, since one is not thread-safe; no cache, since words are distinct.
        return Stemmer.Stemmer(algorithm, 0).stemWords(words)

    def terms_of(self, text: str | None) -> set[str]:
        """The stems of a text's words, stop words aside."""
        [words] = self.split([text or ""])
        return set(self.stem(list(set(words) - self.stop_words_among(words))))

    def to_json(self) -> dict[str, Any]:
        """These options as JSON values. A tokenizer can only be named."""
        tokenizer = self.tokenizer
        return {
            **vars(self),
            "stop_words": None if self.stop_words is None else list(self.stop_words),
            "tokenizer": tokenizer and getattr(tokenizer, "__qualname__", type(tokenizer).__name__),
        }
