"""One server on the loopback Discord, whose GM waits for each whole answer."""

import time

from tests.wire.rig import Room, until


def stat_block(name, rolls, every="1h", start="No Effect", worst="No Effect", more=""):
    return (
        f"Name: {name}\nImmediate Effect: {start}\nResist Penalty: 0\nActive Resists: {rolls}\n"
        f"Duration: {every}\nMax Effect: {worst}\n{more}\n"
    )


class Server(Room):
    async def run(self, name, /, **options):
        return await self._finished(self.command(self.gm, name, **options))

    async def click(self, message, label):
        return await self._finished(self.press(self.gm, message, label))

    async def _finished(self, use):
        """Its `seconds` run until the whole answer is there, after any defer."""
        answer = await use
        if not answer.markdown:
            await until(lambda: answer.markdown, 120)
            answer.seconds = time.perf_counter() - answer.started
        assert not answer.refused, answer
        return answer

    async def import_poisons(self, blocks):
        """Returns the seconds that it took."""
        preview = await self.run("homebrew import", file=("p.txt", "\n".join(blocks).encode()))
        return preview.seconds + (await self.click(preview, "Import")).seconds

    async def create_npcs(self, count):
        """Returns the groups by which a command can name them, at most 50 in each."""
        groups = []
        for name, first in zip(("Ape", "Bat", "Cat", "Dog"), range(0, count, 50), strict=False):
            await self.run("character create", name=name, count=min(50, count - first))
            groups.append(f"{name}*")
        return groups
