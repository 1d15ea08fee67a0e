"""A provider's prompt cache. A prompt is a list of JSON values, in the order in which the model reads them."""

import json
from itertools import takewhile


def tokens(prompt):
    return sum(len(json.dumps(part)) // 4 for part in prompt)


class PromptCache:
    def __init__(self, least):
        self.least, self.prompts = least, []

    def write(self, prompt):
        self.prompts.append(prompt)

    def read(self, prompt, *, whole=False):
        """The tokens of the longest start that it shares with an earlier prompt, or with a `whole` earlier one."""
        longest = 0
        for earlier in self.prompts:
            pairs = zip(earlier, prompt, strict=False)
            shared = len(list(takewhile(lambda pair: json.dumps(pair[0]) == json.dumps(pair[1]), pairs)))
            if shared == len(earlier) or not whole:
                longest = max(longest, shared)
        return found if (found := tokens(prompt[:longest])) >= self.least else 0
