"""What ordered tables cost: the instructions that each case of tables.lua takes, over those of stock Lua."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).with_name("tables.lua")
ROUNDS = 20


def instructions(command, case, rounds):
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    report = subprocess.run([*counter, *command, case, str(rounds)], capture_output=True, text=True, check=True).stderr
    return int(re.search(r"I +refs: +([\d,]+)", report)[1].replace(",", ""))


def main(build):
    if not shutil.which("valgrind"):
        print("skipped: it needs valgrind")
        return
    stock = ["lua5.4", CASES]
    sinew = [build / "sinew", "run", CASES, "--headless", "--ticks", "0", "--threads", "1", "--"]
    for case in subprocess.run(stock, capture_output=True, text=True, check=True).stdout.splitlines():
        ours, theirs = (instructions(lua, case, ROUNDS) - instructions(lua, case, 0) for lua in (sinew, stock))
        print(f"{case:46} {ours / theirs:5.1f} times", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
