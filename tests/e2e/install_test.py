"""What is installed or packaged works outside the checkout, and libsinew builds into a program of its own."""

import re
import shutil
from pathlib import Path

from support import SINEW, SOURCE, SinewTest, main

BUILD = Path(SINEW).parent
EMBEDDING = (SOURCE / "docs/embedding.md").read_text()
PROGRAM = re.search(r"```c\n(// main\.c\n.*?)```", EMBEDDING, re.DOTALL)[1]
FIND_PACKAGE, FETCH_CONTENT = re.findall(r"```cmake\n(.*?)```", EMBEDDING, re.DOTALL)
PROJECT = "cmake_minimum_required(VERSION 3.22)\nproject(Game C)\nadd_executable(game main.c)\n"
OUTPUT = "after a second: 5.1 m\nrewound: 10.0 m\n"  # 10 - 9.81 / 2

READS_A_MODEL = """
    #include <stdio.h>
    int main(void)
    {
        sn_error error;
        return sn_model_load("missing.glb", NULL, &error) || puts(error.message) < 0;
    }
"""


class Install(SinewTest):
    def setUp(self):
        super().setUp()
        if re.search(r"^SINEW_SANITIZE:STRING=\w", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE):
            self.skipTest("a build with sanitizers is not for installing")
        self.write("game/main.c", PROGRAM)

    def install(self):
        """Installs, and then moves the result, which must not matter."""
        self.run_command("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "prefix")

    def check_command(self, prefix):
        for path in ("share/man/man1/sinew.1", "share/bash-completion/completions/sinew", "share/doc/sinew/LICENSE"):
            self.assertTrue((prefix / path).exists(), path)
        return prefix / "bin/sinew"

    def build_with_cmake(self, recipe, *options):
        self.write("game/CMakeLists.txt", PROJECT + recipe)
        self.run_command("cmake", "-S", "game", "-B", "out", *options)
        self.run_command("cmake", "--build", "out", "-j", 2, "--target", "game", timeout=500)
        self.assertEqual(self.run_command(self.folder / "out/game").stdout, OUTPUT)

    def test_the_installed_command_runs_every_demo(self):
        command = self.check_command(self.install())
        demos = [line.split()[0] for line in self.run_command(command, "demo").stdout.splitlines()]
        self.assertIn("playground", demos)
        for demo in demos:
            self.assertEqual(self.run_command(command, "demo", demo, "--headless", "--ticks", 4, "--fps", 30).stderr, "")

    def test_the_packages_hold_a_command_that_runs(self):
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        [tarball] = self.folder.glob("packages/*.tar.gz")
        self.run_command("tar", "xf", tarball)
        prefixes = list(self.folder.glob("sinew-*"))
        if shutil.which("dpkg-shlibdeps"):
            [deb] = self.folder.glob("packages/*.deb")
            self.assertIn("libsdl2", self.run_command("dpkg-deb", "--field", deb, "Depends").stdout)
            self.run_command("dpkg-deb", "--extract", deb, "root")
            prefixes.append(self.folder / "root/usr")
        self.assertTrue(prefixes)
        for prefix in prefixes:
            self.run_command(self.check_command(prefix), "demo", "playground", "--headless", "--ticks", 4)

    def test_find_package(self):
        self.build_with_cmake(FIND_PACKAGE, f"-DCMAKE_PREFIX_PATH={self.install()}")

    def test_pkg_config_and_every_public_header(self):
        prefix = self.install()
        self.environment["PKG_CONFIG_PATH"] = str(next(prefix.rglob("sinew.pc")).parent)
        flags = self.run_command("pkg-config", "--cflags", "--libs", "sinew").stdout.split()
        strict = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror"]
        self.run_command(*strict, "game/main.c", *flags, "-o", "falling")
        self.assertEqual(self.run_command("./falling").stdout, OUTPUT)

        headers = sorted((prefix / "include").rglob("*.h"))
        includes = [f"#include <{header.relative_to(prefix / 'include')}>\n" for header in headers]
        alone = [self.write(f"alone/{number}.c", include) for number, include in enumerate(includes)]
        self.run_command(*strict, "-fsyntax-only", f"-I{prefix}/include", *alone)
        self.run_command(*strict, self.write("all.c", "".join(includes) + READS_A_MODEL), *flags, "-o", "reading")
        self.assertIn("no such file", self.run_command("./reading").stdout)

    def test_fetch_content(self):
        repository = self.folder / "repository"
        for folder in ("cmake", "runtime"):
            shutil.copytree(SOURCE / folder, repository / folder)
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        self.run_command(*git, "init", "--initial-branch=main")
        self.run_command(*git, "add", ".")
        self.run_command(*git, "commit", "--no-gpg-sign", "-m", "Sinew")
        self.build_with_cmake(FETCH_CONTENT, f"-DSINEW_REPOSITORY={repository.as_uri()}")


if __name__ == "__main__":
    main()
