"""Runs every linter: run.py BUILD_FOLDER [FILES]. With no files, on all of the project's."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import circles
import layers

ROOT = Path(__file__).resolve().parents[2]


def project_files(paths):
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths]
    listed = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


def passes(*command):
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, end="", flush=True)
    return result.returncode == 0


def check_format(files, _build):
    files = [name for name in files if name.endswith((".c", ".h", ".cpp"))]
    return not files or passes("clang-format", "--dry-run", "--Werror", *files)


def check_includes(files, _build):
    problems = [problem for name in files for problem in layers.problems_in(ROOT, name)]
    for problem in problems:
        print(problem)
    return not problems


def check_calls(files, build):
    files = [name for name in files if name.startswith(circles.FOLDERS)]
    if not files:
        return True
    if not passes("cmake", "--build", build, "-j", str(os.cpu_count()), "--target", "sinew_command"):
        return False
    problems = circles.problems_in(circles.objects_of(ROOT, build), files)
    for problem in problems:
        print(problem)
    return not problems


def check_tidy(files, build):
    # A peer's harness has no compile command unless that peer is installed.
    compiled = {entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())}
    files = [name for name in files if str(ROOT / name) in compiled]

    def tidy(name):
        return passes("clang-tidy", "--quiet", "-p", build, "--extra-arg=-Wno-unknown-warning-option", name)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(tidy, files)))


def check_lua(files, _build):
    files = [name for name in files if name.endswith(".lua")]
    return not files or passes("luacheck", "--quiet", "--no-color", *files)


def check_lua_types(files, _build):
    if not any(name.endswith(".lua") and not name.startswith("tests/") for name in files):
        return True
    if not shutil.which("lua-language-server"):
        print("lua-language-server is not on the PATH; conda-forge has it")
        return False
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        subprocess.run(
            ["lua-language-server", f"--check={ROOT}", "--checklevel=Warning", "--check_format=json",
             f"--check_out_path={report}", f"--logpath={scratch}/log", f"--metapath={scratch}/meta"],
            stdout=subprocess.DEVNULL)
        found = json.loads(report.read_text()) or {}
    problems = [
        f"{name}:{problem['range']['start']['line'] + 1}: {problem['message']} [{problem['code']}]"
        for name in files for problem in found.get((ROOT / name).as_uri(), [])]
    for problem in problems:
        print(problem)
    return not problems


CHECKS = {
    "clang-format": check_format,
    "includes": check_includes,
    "calls": check_calls,
    "luacheck": check_lua,
    "Lua types": check_lua_types,
    "clang-tidy": check_tidy,
}


def main():
    build, files = Path(sys.argv[1]).resolve(), project_files(sys.argv[2:])
    failed = [name for name, check in CHECKS.items() if not check(files, build)]
    print(f"lint: {', '.join(failed)} failed" if failed else f"lint: {len(files)} files are clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
