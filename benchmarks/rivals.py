"""sumy's summarizers, run under the same rules as ours."""

import functools
import pkgutil
import random

from nltk.tokenize import NLTKWordTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

from fasttopic.text.options import TextOptions
from fasttopic.text.splitting import split_sentences

#: sumy's counterpart of each of our methods.
SUMY = {
    "textrank": "text_rank:TextRankSummarizer",
    "lexrank": "lex_rank:LexRankSummarizer",
    "sumbasic": "sum_basic:SumBasicSummarizer",
    "klsum": "kl:KLSummarizer",
    "lsi": "lsa:LsaSummarizer",
    "random": "random:RandomSummarizer",
}


class OfflineTokenizer(Tokenizer):
    """sumy's tokenizer without NLTK's downloaded data.

    Sentences come from Punkt with our list of abbreviations and without datelines, and words from
    the tokenizer that `nltk.word_tokenize` applies to each sentence.
    """

    def _get_sentence_tokenizer(self, language):
        return TextOptions(language=language, splitter="punkt")

    def _get_word_tokenizer(self, language):
        return NLTKWordTokenizer()

    def to_sentences(self, paragraph):
        spans = split_sentences(paragraph, self._sentence_tokenizer)
        return tuple(paragraph[start:end] for start, end, _ in spans)


def summarize_with_sumy(name, cluster, words=250):
    """A summary, one sentence a line, by sumy's counterpart of our method `name`.

    It has sumy's stemmer and stop words, and fills the budget as our `skip` rule does.
    """

    def within_budget(ranked):
        chosen, room = [], words
        for info in ranked:
            if (length := len(str(info.sentence).split())) <= room:
                chosen.append(info)
                room -= length
        return chosen

    random.seed(0)  # sumy draws from Python's global generator
    summarizer, tokenizer = _load_sumy(name)
    text = "\n\n".join(document.text for document in cluster.documents)
    document = PlaintextParser.from_string(text, tokenizer).document
    return "\n".join(map(str, summarizer(document, within_budget)))


@functools.cache
def _load_sumy(name):
    summarizer = pkgutil.resolve_name(f"sumy.summarizers.{SUMY[name]}")(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return summarizer, OfflineTokenizer("english")
