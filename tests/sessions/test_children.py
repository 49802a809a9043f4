"""A subagent's failure shows on its parent, with the child's own cause."""

from tests.support.stories import (
    DONE,
    GREEN,
    RED,
    create,
    do,
    each,
    edit,
    play,
    read,
    reply,
    story,
    subagent,
)

NO_KEY = do.next_step(), do.fail("AUTH", status=401)
FAILED = "failed before it finished"


def in_each_format(title, *steps, **expected):
    return [story(f"{title} v{v}", *steps, version=v, **expected) for v in (0, 3, 4)]


def heard_in_the_next_turn(log):
    child = play(log.delegate("Run the tests"), [RED, DONE])
    play(log, DONE).turn().hear_from(child)


def never_heard_from(log):
    play(log.delegate("Run the tests"), [RED, DONE])


def mended_on_request(log):
    child = play(log.delegate("Run the tests"), [RED, DONE])
    log.hear_from(child).call("send_message", {"agent_id": child.id, "message": "Fix them"})
    child.time = log.time
    log.hear_from(play(child.turn("Fix them"), [edit("a.py"), GREEN, DONE]))


def fails_only_later(log):
    child = play(log.delegate("Run the tests"), [GREEN, DONE])
    play(log.hear_from(child), DONE)
    child.time = log.time + 60_000
    play(child.turn("Again"), [RED, DONE])


def siblings(log):
    first = play(log.delegate("Port the parser"), NO_KEY)
    second = play(log.delegate("Write the manual"), [create("manual.md"), DONE])
    log.hear_from(first, FAILED).reply("Waiting for the other.").hear_from(second)


STORIES = [
    *in_each_format("child succeeds", subagent(GREEN, DONE)),
    *in_each_format("child's provider fails", subagent(NO_KEY, how=FAILED), causes="provider-auth"),
    *in_each_format("child completes with a failure", subagent(RED, DONE), causes="test-failure"),
    *in_each_format(
        "child's log is gone", subagent(NO_KEY, how=FAILED, lost=True), causes="subagent-failed"
    ),
    *in_each_format(
        "grandchild fails", subagent(subagent(NO_KEY, how=FAILED), DONE), causes="provider-auth"
    ),
    *in_each_format(
        "child mends the parent's tests",
        RED,
        subagent(edit("a.py"), GREEN, DONE),
        recovered="test-failure",
    ),
    *in_each_format(
        "parent mends the child's tests",
        subagent(RED, DONE),
        edit("a.py"),
        GREEN,
        recovered="test-failure",
    ),
    *in_each_format(
        "second try of a task",
        subagent(NO_KEY, how=FAILED),
        subagent(GREEN, DONE),
        recovered="provider-auth",
    ),
    *in_each_format(
        "one of two tasks fails",
        subagent(RED, DONE, prompt="Test"),
        subagent(read("a.py"), DONE, prompt="Review"),
        causes="test-failure",
    ),
    story("child recovers by itself", subagent(RED, edit("a.py"), GREEN, DONE)),
    story(
        "child makes the parent's edit",
        edit("a.py", "FS_EDIT_NOT_FOUND"),
        subagent(edit("a.py"), DONE),
        recovered="edit-no-match",
    ),
    story(
        "child only says that it is fixed",
        RED,
        subagent(reply("All tests pass."), do.end()),
        causes="test-failure",
    ),
    story("finished child's log is gone", subagent(DONE, lost=True)),
    story(
        "child ran out of room",
        subagent(reply("So"), do.end("max-tokens"), how="ran out of room"),
        causes="max-tokens",
    ),
    story("child stopped by its parent", subagent(do.cancel("parent"), how="was stopped")),
    story("child's stray look", subagent(read("x.md", "FS_NOT_FOUND"), read("a.py"), DONE)),
    story(
        "parent claims what the child failed",
        subagent(RED, DONE),
        reply("All tests pass."),
        end=[do.end()],
        causes="test-failure unsupported-claim",
    ),
    story("heard of in the next turn", heard_in_the_next_turn, causes="test-failure"),
    story("not blamed on the launch", never_heard_from),
    story("child mends it on request", mended_on_request, recovered="test-failure"),
    story("child fails after it was heard from", fails_only_later, end=[]),
    story("a sibling's success is no recovery", siblings, causes="provider-auth"),
    story(
        "parent does the task itself",
        subagent(NO_KEY, how=FAILED),
        edit("a.py"),
        recovered="provider-auth",
    ),
]


@each(STORIES)
def test_story(told, tmp_path):
    told.check(tmp_path)
