"""Patterns of file names, and which names are out of reach."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from unicodedata import normalize

import bracex

from agui_server.core.base.errors import InvalidArguments

_SECRETS = """
    .env .env[-._]* *.env .envrc .dev.vars .netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials
    .ssh .gnupg .aws .azure .kube .docker kubeconfig .s3cfg .boto .vault-token .*_history wp-config.php
    credentials credentials.{json,toml} client_secret*.json secrets .secrets secrets.{json,toml,yaml,yml}
    *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate *.tfvars *.tfvars.json
    id_rsa* id_dsa* id_ecdsa* id_ed25519* .git .hg .svn agents.toml
"""
_TEMPLATES = (".env.example", ".env.sample", ".env.template")
_DATABASE_SUFFIXES = ("", "-wal", "-shm", "-journal", ".lock")
_COPY = re.compile(r"^#|[~#]$|[-._](bak|backup|old|orig|save)\b.*|( -)? copy( \d+)?| \(\d+\)")
"""Matches what is added to a file's name when it is copied, as in `.env~` or `tls.key.bak`."""
_MOST_EXPANSIONS = 1_000


def fold(text: str) -> str:
    """The text with case and accents normalised, since some file systems ignore those differences in names."""
    return normalize("NFC", text).casefold()


class Patterns:
    """Shell patterns, such as *.{js,css}, drafts/ or src/**/old. A `*` matches slashes too.

    The rules of .gitignore would be unsafe here: under them, hiding private/*.txt leaves its subfolders open,
    and revealing a folder reveals every key inside it.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        plain = [
            each.removeprefix("./").strip("/") for given in patterns for each in _expand_braces(fold(given))
        ]
        forms = {form for each in plain for form in (each, each.replace("**/", ""))}
        self._match = re.compile("|".join(map(fnmatch.translate, forms)) or "(?!)").match

    def match(self, *folded: str) -> bool:
        """Whether any of these names or paths matches. Pass each through `fold` first."""
        return any(map(self._match, folded))


def _expand_braces(pattern: str) -> list[str]:
    try:
        return bracex.expand(pattern, keep_escapes=True, limit=_MOST_EXPANSIONS)
    except (bracex.ExpansionLimitException, RecursionError):
        problem = f"A pattern may stand for {_MOST_EXPANSIONS:,} others at most. Use fewer braces."
        raise InvalidArguments(problem) from None


class HiddenFiles:
    """Decides which paths the model may not use: secrets, the server's own files, and what `hide` names."""

    def __init__(self, root: Path, hide: Sequence[str], reveal: Sequence[str], own: Sequence[Path]) -> None:
        self._hide, self._reveal = Patterns(hide), Patterns([*reveal, *_TEMPLATES])
        self._secrets = Patterns(_SECRETS.split())
        inside = (os.path.relpath(fold(os.path.realpath(file)), fold(str(root))) for file in own)
        self._own = {path + end for path in inside for end in _DATABASE_SUFFIXES}

    def hides(self, path: PurePath) -> bool:
        return any(self.hides_last(str(step)) for step in (path, *path.parents)[:-1])

    def hides_last(self, path: str) -> bool:
        """Like `hides`, but looks only at the last name. The caller has checked the folders above it."""
        folder, slash, name = (path := fold(path)).rpartition("/")
        original = _COPY.sub("", name)
        if self._hide.match(name, path) or path in self._own:
            return True
        secret = self._secrets.match(name, original) or folder + slash + original in self._own
        return secret and not self.reveals(path)

    def reveals(self, path: str) -> bool:
        return self._reveal.match(path := fold(path), path.rpartition("/")[2])
