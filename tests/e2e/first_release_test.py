"""Games and C programs that were written against the first release work on today's build.

The release's files come from the git history, so these tests are skipped in a shallow clone or a tarball.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import SINEW, SOURCE, SinewTest, main

sys.path.append(str(SOURCE / "tests/reference"))
from definitions import Alias, Class, Function, read_all  # noqa: E402

RELEASE = "2b6fe46"
BUILD = Path(SINEW).parent
TICKS = 600


def lua_names(folder):
    """Functions, fields (inherited ones too) and the strings that an alias, field or parameter allows."""
    items = [item for items in read_all(folder).values() for item in items]
    classes = [item for item in items if isinstance(item, Class)]

    def choices(kind):
        aliases = (item for item in items if isinstance(item, Alias) and item.name in re.findall(r"[\w.]+", kind))
        return set(re.findall(r'"[^"]*"', kind)).union(
            *(choices(text) for item in aliases for text in [item.type, *(choice.type for choice in item.choices)]))

    def members(owner):
        found = {(item.name, " ".join(value.type for value in item.parameters))
                 for item in items if isinstance(item, Function) and item.owner == owner}
        for item in classes:
            if item.name == owner:
                found = found.union(((value.name.rstrip("?"), value.type) for value in item.fields), *map(members, item.parents))
        return found

    owners = {item.name for item in classes} | {item.owner for item in items if isinstance(item, Function)}
    return {f"{owner}.{name} {choice}".strip()
            for owner in owners for name, kind in members(owner) for choice in ["", *choices(kind)]}


class FirstRelease(SinewTest):
    def extract(self, *paths):
        git = ["git", "-C", SOURCE]
        if not shutil.which("git") or subprocess.run([*git, "cat-file", "-e", RELEASE], capture_output=True).returncode:
            self.skipTest(f"needs commit {RELEASE} in the git history")
        self.run_command(*git, "archive", "-o", self.folder / "release.tar", RELEASE, *paths)
        self.run_command("tar", "xf", "release.tar")

    def build(self, source):
        """Builds a program against today's installed headers and library."""
        if re.search(r"^SINEW_SANITIZE:STRING=\w", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE):
            self.skipTest("a build with sanitizers is not for installing")
        self.run_command("cmake", "--install", BUILD, "--prefix", "prefix")
        self.environment["PKG_CONFIG_PATH"] = str(next(self.folder.glob("prefix/**/sinew.pc")).parent)
        flags = self.run_command("pkg-config", "--cflags", "--libs", "sinew").stdout.split()
        self.run_command("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", self.write("main.c", source), *flags, "-o", "program")
        return self.folder / "program"

    def test_its_demos_run_without_an_error_or_a_warning(self):
        self.extract("demos")
        demos = sorted((self.folder / "demos").iterdir())
        self.assertEqual(len(demos), 12)
        for demo in demos:
            with self.subTest(demo=demo.name):
                self.assertEqual(self.sinew("run", demo, "--headless", "--ticks", TICKS, "--fps", 10).stderr, "")

    def test_its_embedding_example_builds_and_runs(self):
        self.extract("docs/embedding.md")
        source = re.search(r"```c\n(.*?)```", (self.folder / "docs/embedding.md").read_text(), re.DOTALL)[1]
        self.assertEqual(self.run_command(self.build(source)).stdout, "after a second: 5.1 m\nrewound: 10.0 m\n")

    def test_its_c_functions_keep_their_headers_and_signatures(self):
        """Repeats each released prototype after today's headers, where a change is a conflict, and links to each."""
        self.extract("runtime/include")
        folder = self.folder / "runtime/include"
        headers = sorted(folder.rglob("*.h"))
        code = re.sub(r"//.*", "", "".join(header.read_text() for header in headers))
        prototypes = re.findall(r"^(?!static|typedef)(\w[\w *]*?\b(sn_\w+)\([^;{]*;)", code, re.MULTILINE)
        inline = re.findall(r"^static inline [\w *]*?\b(sn_\w+)\(", code, re.MULTILINE)
        self.assertIn("sn_world_step", [name for _, name in prototypes])
        self.assertIn("sn_v3", inline)
        self.build("\n".join([
            *(f"#include <{header.relative_to(folder)}>" for header in headers),
            "void (*functions[])(void) = {",
            *(f"(void (*)(void)){name}," for name in inline + [name for _, name in prototypes]),
            "};",
            *(prototype for prototype, _ in prototypes),
            "int main(void) { return 0; }\n"]))

    def test_its_lua_names_are_still_defined(self):
        """reference_test.py checks that today's definitions agree with the bindings."""
        self.extract("scripts/types")
        released = lua_names(self.folder / "scripts/types")
        self.assertLessEqual({"sinew.Body.apply_impulse", 'sinew.JointOptions.type "cone"'}, released)
        self.assertEqual(released - lua_names(SOURCE / "scripts/types"), set())


if __name__ == "__main__":
    main()
