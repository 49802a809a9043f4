"""DSH logs of shapes that ordinary work does not have. Each takes a scale, of which 10 is full."""

from tests.benchmarks.logs.material import Material
from tests.support.dsh import TESTS_FAIL, DshLog

_HAN = [chr(code) for code in range(0x4E00, 0x5A00)]


def tiny_frames(scale):
    log = DshLog(version=0).turn().next_step()
    for number in range(10_000 * scale):
        log.in_step("assistant/chunk", chunk={"type": "text-delta", "text": f"word{number}"})
    return log.reply("Done.").end()


def failing_calls(scale):
    chance, log = Material(0), DshLog().turn()
    for number in range(1000 * scale):
        log.bash(
            f"pytest tests/test_{chance.name()}_{number}.py", chance.about(300) + TESTS_FAIL, 1
        )
        log.read(chance.path(), "FS_NOT_FOUND")
    return log.end()


def many_turns(scale):
    chance, log = Material(0), DshLog()
    for _ in range(500 * scale):
        log.turn(chance.about(100)).bash(*chance.shell(300, looks=0.5))
        log.reply(chance.about(200)).end()
    return log


def long_line(scale):
    chance = Material(0)
    output = "".join(chance.text(10_000) for _ in range(195 * scale))
    return DshLog().turn().bash("pytest", output + TESTS_FAIL, 1).reply("Done.").end()


def mostly_cjk(scale):
    chance, log = Material(0), DshLog()

    def prose(lines):
        return "\n".join("".join(chance.choices(_HAN, k=30)) + "。" for _ in range(lines))

    for _ in range(10 * scale):
        log.turn(prose(2))
        for _ in range(20):
            line, _, exit_code = chance.shell(100, looks=0.5)
            log.think(prose(10)).bash(line, prose(chance.randrange(200)), exit_code)
        log.reply(prose(10)).end()
    return log


def wordy_calls(scale):
    """The same 2,000 calls at every scale. Only their text grows."""
    chance, log = Material(0), DshLog()
    for _ in range(50):
        log.turn(chance.text(300 * scale))
        for _ in range(20):
            log.create(chance.path(), content=chance.text(1000 * scale))
            script = f"python - <<'EOF'\n{chance.text(500 * scale)}\nEOF"
            log.bash(script, chance.text(3000 * scale))
        log.reply(chance.text(500 * scale)).end()
    return log


SHAPES = {
    "100,000 tiny frames": tiny_frames,
    "one turn of 20,000 failing calls": failing_calls,
    "5,000 turns": many_turns,
    "one line of 20 MB": long_line,
    "mostly CJK": mostly_cjk,
}
