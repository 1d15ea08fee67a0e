"""Patterns of file names, and which names are out of reach."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from pathlib import Path, PurePath
from unicodedata import normalize

from agui_server.core.base.errors import InvalidArguments

_SECRETS = """
    .env .env[-._]* *.env .envrc .dev.vars .netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials
    .ssh .gnupg .aws .azure .kube .docker kubeconfig .s3cfg .boto .vault-token .*_history wp-config.php
    credentials credentials.{json,toml} client_secret*.json secrets .secrets secrets.{json,toml,yaml,yml}
    *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate *.tfvars *.tfvars.json
    id_rsa* id_dsa* id_ecdsa* id_ed25519* .git .hg .svn agents.toml
"""
_TEMPLATES = (".env.example", ".env.sample", ".env.template")
_BESIDE_A_DATABASE = ("", "-wal", "-shm", "-journal", ".lock")
_COPY = re.compile(r"^#|[~#]$|[-._](bak|backup|old|orig|save)\b.*|( -)? copy( \d+)?| \(\d+\)")
"""What editors, file managers and people add to the name of a copy."""
_MOST_CHOICES = 1_000


def fold(text: str) -> str:
    """Some file systems take every spelling of case and accents for the same name."""
    return normalize("NFC", text).casefold()


class Patterns:
    """As people write them for a shell or in .gitignore: *.{js,css}, drafts/, /drafts or src/**/old."""

    def __init__(self, patterns: Iterable[str]) -> None:
        plain = [each.removeprefix("./").strip("/") for given in patterns for each in _choices(fold(given))]
        forms = {form for each in plain for form in (each, each.replace("**/", ""))}
        self._match = re.compile("|".join(map(fnmatch.translate, forms)) or "(?!)").match

    def match(self, *folded: str) -> bool:
        return any(map(self._match, folded))


def _choices(pattern: str) -> Iterable[str]:
    pieces = re.split(r"{([^{},]*,[^{}]*)}", pattern)
    options = [piece.split(",") if at % 2 else [piece] for at, piece in enumerate(pieces)]
    if prod(map(len, options)) > _MOST_CHOICES:
        raise InvalidArguments(f"A pattern may stand for {_MOST_CHOICES:,} others at most. Use fewer braces.")
    return map("".join, product(*options))


class Reach:
    """Judges paths that are relative to the root."""

    def __init__(self, root: Path, hide: Sequence[str], reveal: Sequence[str], own: Sequence[Path]) -> None:
        self._hide, self._reveal = Patterns(hide), Patterns([*reveal, *_TEMPLATES])
        self._secrets = Patterns(_SECRETS.split())
        inside = (os.path.relpath(fold(os.path.realpath(file)), fold(str(root))) for file in own)
        self._own = {path + end for path in inside for end in _BESIDE_A_DATABASE}

    def hides(self, path: PurePath) -> bool:
        return any(self.hides_last(str(step)) for step in (path, *path.parents)[:-1])

    def hides_last(self, path: str) -> bool:
        """For a path whose folder is within reach."""
        folder, slash, name = (path := fold(path)).rpartition("/")
        original = _COPY.sub("", name)
        if self._hide.match(name, path) or path in self._own:
            return True
        secret = self._secrets.match(name, original) or folder + slash + original in self._own
        return secret and not self.reveals(path)

    def reveals(self, path: str) -> bool:
        return self._reveal.match(path := fold(path), path.rpartition("/")[2])
