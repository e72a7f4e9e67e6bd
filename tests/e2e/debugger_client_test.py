"""`sinew debug` with the client that VS Code's own debuggers are tested with."""

import shutil
from pathlib import Path

from support import SINEW, SinewTest, main


class RealClient(SinewTest):
    def test_with_the_client_from_vs_code(self):
        probe = "require('@vscode/debugadapter-testsupport')"
        if not shutil.which("node") or self.run_command("node", "-e", probe, code=None).returncode:
            self.skipTest("needs node, and @vscode/debugadapter-testsupport from npm, in NODE_PATH")
        self.write("game/main.lua", """
            local total, stride = 0, nil
            function sinew.load(args) stride = tonumber(args[1]) end
            function sinew.update()
              total = total + stride
              print(assert(total < 16 and total))
            end
        """)
        script = Path(__file__).with_name("debugger_client.js")
        self.assertEqual(self.run_command("node", script, SINEW, self.folder / "game").stdout, "done\n")


if __name__ == "__main__":
    main()
