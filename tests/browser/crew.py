"""A script for a supervisor and its specialists, who ask in no fixed order."""

import re

from tests.support.providers import Call

BRIEFING = re.compile(r"\[From the server, not from the user.*\n.*\n*")


def task(name, goal, *after, agent="clerk"):
    return {"id": name, "agent": agent, "goal": goal, "after": list(after)}


def plan(*tasks):
    return Call("delegate", {"tasks": list(tasks)})


def crew(turns):
    """`turns` maps words of a request, goal or instruction to the answers that follow it, in order."""

    def answer(request):
        messages = request["messages"]
        # The server's briefings, and the pictures that a tool returns, come as user messages too.
        texts = [
            BRIEFING.sub("", str(each["content"])) if each["role"] == "user" else "" for each in messages
        ]
        place = max(index for index, text in enumerate(texts) if any(words in text for words in turns))
        said = texts[place]
        words = min((words for words in turns if words in said), key=said.index)
        return turns[words][sum(message["role"] == "assistant" for message in messages[place:])]

    return answer
