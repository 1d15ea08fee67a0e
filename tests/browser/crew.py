"""A script for a supervisor and its specialists, who ask in no fixed order."""

from tests.support.providers import Call


def task(name, goal, *after, agent="clerk"):
    return {"id": name, "agent": agent, "goal": goal, "after": list(after)}


def plan(*tasks):
    return Call("delegate", {"tasks": list(tasks)})


def crew(turns):
    """`turns` maps words of a request, goal or instruction to the answers that follow it, in order."""

    def answer(request):
        messages = request["messages"]
        place = max(index for index, message in enumerate(messages) if message["role"] == "user")
        said = str(messages[place]["content"])
        words = min((words for words in turns if words in said), key=said.index)
        return turns[words][sum(message["role"] == "assistant" for message in messages[place:])]

    return answer
