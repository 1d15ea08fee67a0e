#!/usr/bin/env bash
# Talks to `agui-server demo` with curl and jq: streams an answer, approves one payment and declines another.
#
#   clients/curl/approve.sh [URL]
set -euo pipefail

url=${1:-http://127.0.0.1:8000}
thread="${url%/}/threads/curl-$(date +%s)-$$"

# Post JSON to a route of the thread, and print the run's events, one a line.
run() {
    curl --silent --show-error --fail --no-buffer "$thread/$1" \
        --header 'Content-Type: application/json' --data-binary "$2" |
        jq --raw-input --compact-output --unbuffered 'select(startswith("data:")) | .[5:] | fromjson'
}

# Print events for a person, as they arrive. A run that failed or was cut short fails the script.
show() {
    jq --null-input --join-output --unbuffered '
        foreach (inputs, null) as $event ({}; {last: .event, event: $event};
            if $event == null then
                if .last.type == "RUN_FINISHED" then "" else error("The stream ended early.") end
            else $event |
                if .type == "TEXT_MESSAGE_CONTENT" then .delta
                elif .type == "TEXT_MESSAGE_END" then "\n"
                elif .type == "TOOL_CALL_START" then "[calls \(.toolCallName)]\n"
                elif .type == "TOOL_CALL_RESULT" then
                    "[\(if .metadata.uncertain then "may have run" else .metadata.status end)]\n"
                elif .activityType == "notification" then "[notice: \(.content.message)]\n"
                elif .type == "RUN_FINISHED" then .outcome.interrupts[]? | "[waits: \(.message)]\n"
                elif .type == "RUN_ERROR" then error(.message)
                else empty end
            end)'
}

say() {
    printf '\n> %s\n' "$1"
    run messages "$(jq --null-input --arg content "$1" '{agent: "bank", content: $content}')" | show
}

# An answer names its interrupt, so sending it twice can never approve a later call.
answer() {
    local body
    printf '\n> %s\n' "$1"
    body=$(curl --silent --show-error --fail "$thread" | jq --argjson answer "$1" '
        {interruptId: (.interrupts[0].id // error("Nothing waits for an answer."))} + $answer')
    run resume "$body" | show
}

say 'What is my balance?'

say 'Pay $25 to City Power'
answer '{"approved": true}'

say 'Pay $900 to Fibernet'
answer '{"approved": false, "reason": "That is too much."}'

say 'What is my balance?'
