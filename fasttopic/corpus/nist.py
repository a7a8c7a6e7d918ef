"""Finding the documents, topics, references and peers of a DUC or TAC release."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fasttopic.corpus import sgml
from fasttopic.corpus.decoding import naming, open_bytes, peek, read_text
from fasttopic.corpus.folders import ignore_skipped, list_folder, natural_order, walk
from fasttopic.errors import InputError

#: DUC 2002's kinds of reference, by NIST's file names: extracts, then abstracts of so many words.
REFERENCE_KINDS = ("200e", "400e", "10", "50", "100", "200")

# D0601A, d30001t and D1101A-A hold documents; d061jb holds what assessor b wrote for d061j.
_FOLDER = re.compile(r"d(?P<number>\d{3,5})[a-z]{0,2}(?P<part>-[a-c])?", re.I)
_SUMMARY = re.compile(
    r"d(?P<number>\d{3,5})(?P<part>-[a-c])?\.m\.(?P<size>\d+)\.(?P<selector>[a-z])\.(?P<author>\w+)",
    re.I,
)
_TOPICS = re.compile(r".*topics.*\.(sgml?|xml)(\.txt)?", re.I)

Key = tuple[str, str]


@dataclass
class Release:
    """Where the parts of a release are. Clusters and summaries pair up by number and part."""

    folders: list[Path] = field(default_factory=list)
    topics: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: Reference files by kind, then cluster, then author.
    references: dict[str, dict[Key, dict[str, Path]]] = field(default_factory=dict)

    def pick_kind(self, kind: str | None) -> str | None:
        """Check the kind of reference asked for. The default is extracts, else the longest."""
        if kind is None:
            sizes = sorted(self.references, key=natural_order)
            return "200e" if "200e" in sizes else sizes[-1] if sizes else None
        if kind not in self.references:
            kinds = ", ".join(sorted(self.references, key=natural_order)) or "none"
            raise InputError(f"references must be one that the release has ({kinds}), not {kind!r}")
        return kind

    def describe(self, folder: Path, kind: str | None) -> dict[str, Any]:
        """The title, query and references of the cluster in `folder`."""
        files = self.references.get(kind or "", {}).get(_key(folder.name), {})
        texts = [_read_summary(files[author]) for author in sorted(files)]
        return {**_topic(self.topics, folder.name), "references": texts}


def find_release(top: Path) -> Release | None:
    """Look for a release below `top`, by the names of its parts wherever they were unpacked."""
    release = Release()
    folders: dict[Key, list[Path]] = defaultdict(list)
    summaries: list[tuple[str, Key, str, Path]] = []
    for folder, files in walk(top, ignore_skipped):
        if _FOLDER.fullmatch(folder.name) and folder != top:
            if any(_holds_sgml(folder / name) for name in files[:3]):
                folders[_key(folder.name)].append(folder)
            for kind in set(files).intersection(REFERENCE_KINDS):
                summaries.append((kind, _key(folder.name), folder.name, folder / kind))
        is_peers = any("peer" in part.lower() for part in folder.relative_to(top).parts)
        for name in files:
            if _TOPICS.fullmatch(name):
                release.topics |= _read_topics(folder / name)
            elif not is_peers and (match := _SUMMARY.fullmatch(name)) and match["author"].isalpha():
                summaries.append(
                    (match["size"], _key(name), match["author"].upper(), folder / name)
                )

    # Releases repeat the references for other scorers, in other forms; ROUGE's copy is plain text.
    for kind, key, author, path in sorted(summaries, key=lambda row: "ROUGE" not in row[3].parts):
        release.references.setdefault(kind, {}).setdefault(key, {}).setdefault(author, path)
    for key in sorted(folders):
        raw = [path for path in folders[key] if "sentence" not in path.parent.name] or folders[key]
        if len(raw) > 1:
            raise InputError(f"two clusters have the id {raw[0].name!r}: {raw[0]} and {raw[1]}")
        release.folders += raw

    nested = all(folder.parent != top for folder in release.folders)
    return release if release.folders and (nested or release.topics or summaries) else None


def find_topic(folder: Path) -> dict[str, str]:
    """The title and query of a cluster's folder, if it lies in a release that has topics."""
    folder = folder.resolve()
    if _FOLDER.fullmatch(folder.name):
        for parent in folder.parents[:3]:
            names = list_folder(parent)[1] if os.access(parent, os.R_OK) else []
            for name in filter(_TOPICS.fullmatch, names):
                if topic := _topic(_read_topics(parent / name), folder.name):
                    return topic
    return {}


def read_peers(folder: str | os.PathLike[str]) -> dict[str, dict[str, str]]:
    """Read summaries named like D0601.M.250.A.24, as `{system: {cluster id: text}}`.

    Line breaks are kept. NIST files its human summarizers among the peers, under letters.
    """
    peers: dict[str, dict[str, str]] = defaultdict(dict)
    for name in list_folder(Path(folder))[1]:
        if match := _SUMMARY.fullmatch(name):
            cluster = f"D{match['number']}{match['selector']}{match['part'] or ''}"
            # NIST's document folders are in capitals from 2006 on, when numbers have four digits.
            cluster = cluster.upper() if len(match["number"]) == 4 else cluster.lower()
            texts = peers[match["author"].upper()]
            if cluster in texts:
                raise InputError(
                    f"{folder}: system {match['author']} has two summaries of {cluster}"
                )
            texts[cluster] = _read_summary(Path(folder, name))
    if not peers:
        raise InputError(f"{folder}: holds no summaries named like D0601.M.250.A.24")
    return {system: peers[system] for system in sorted(peers, key=natural_order)}


def _key(name: str) -> Key:
    match = _FOLDER.match(name)
    return (match["number"], (match["part"] or "").upper()) if match else (name, "")


def _topic(topics: dict[str, tuple[str, str]], name: str) -> dict[str, str]:
    return dict(zip(("title", "query"), topics.get(_key(name)[0], ()), strict=False))


def _read_topics(path: Path) -> dict[str, tuple[str, str]]:
    return {_key(name)[0]: topic for name, topic in sgml.parse_topics(read_text(path)).items()}


def _read_summary(path: Path) -> str:
    text = read_text(path).strip()
    return sgml.parse_summary(text) if text[:4].upper() == "<SUM" else text


def _holds_sgml(path: Path) -> bool:
    if not path.is_file():
        return False
    with naming(path), open_bytes(path) as stream:
        return sgml.is_sgml(peek(stream))
