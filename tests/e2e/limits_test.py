"""One step past each limit in docs/robustness.md and docs/models.md, the refusal names it and takes little memory."""

import os
import subprocess

from support import SINEW, SinewTest, main

MIB = 1 << 20

PRELUDE = """
local physics, ball = sinew.physics, sinew.physics.sphere(1)
local function list(count, item) local items = {} for i = 1, count do items[i] = item(i) end return items end
local function copies(count, item) return list(count, function() return item end) end
local function named(count, item) local items = {} for i = 1, count do items["n" .. i] = item end return items end
local function machine(def) def.start, def.states = "n1", def.states or named(1, {}) sinew.state_machine("m", def) end
"""

CALLS = {
    "physics.body{ shape = ball, position = { 100001, 0, 0 } }": "at most 100000",
    "physics.body{ shape = ball, velocity = { 10001, 0, 0 } }": "at most 10000 ",
    "physics.body{ shape = ball, angular_velocity = { 10001, 0, 0 } }": "at most 10000 ",
    "physics.body{ shape = ball, mass = 1.1e12 }": "from 1e-12 to 1e+12",
    "physics.box(100001, 1, 1)": "from 0.0001 to 100000 m",
    "physics.box(0.00009, 1, 1)": "from 0.0001 to 100000 m",
    "physics.heightfield{ heights = copies(60000, copies(60000, 0)) }": "4097",
    "physics.compound(copies(4097, { shape = ball }))": "4096",
    "physics.prism(list(1025, function(i) return { i, i * i / 1000 } end), 1)": "1024",
    "list(65, function(i) physics.body{ shape = ball, category = 'c' .. i } end)": "the limit is 64",
    "sinew.model{ joints = list(1025, function(i) return { name = 'j' .. i } end) }": "1024",
    "machine{ states = named(1025, {}) }": "1024",
    "machine{ params = named(257, 0) }": "256",
    "machine{ transitions = copies(4097, { from = 'n1', to = 'n1', trigger = 't' }) }": "4096",
    "machine{ layers = list(16, function(i) return { name = 'l' .. i, start = 'n1', states = named(1, {}) } end) }": "15",
    "local nest = {} for _ = 1, 1000 do nest = { nest } end sinew.storage.save('slot', nest)": "nested too deeply",
}

FILES = {
    "huge.glb": ("sinew.model('huge.glb')", 512),
    "huge.obj": ("sinew.model('huge.obj')", 512),
    "huge.png": ("function sinew.draw() sinew.gfx.image('huge.png', 0, 0) end", 256),
    "huge.wav": ("sinew.audio.play('huge.wav')", 256),
    "huge.lua": ("require('huge')", 64),
}


class Limits(SinewTest):
    def measure(self, script):
        """The exit code, all that was printed, and the most bytes of memory in use."""
        self.write("main.lua", PRELUDE + script)
        with subprocess.Popen([SINEW, ".", "--headless", "--ticks", "1", "--fps", "60"], cwd=self.folder, text=True,
                              env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        return os.waitstatus_to_exitcode(status), output, usage.ru_maxrss * 1024

    def setUp(self):
        super().setUp()
        self.memory_of_nothing = self.measure("")[2]

    def assert_refused(self, script, words, mebibytes=32):
        code, output, memory = self.measure(script)
        self.assertEqual(code, 1, output)
        self.assertIn(words, output)
        self.assertLess(memory - self.memory_of_nothing, mebibytes * MIB)

    def test_a_call_past_a_limit_names_it(self):
        for script, words in CALLS.items():
            with self.subTest(script):
                self.assert_refused(script, words)

    def test_too_many_triangles_take_no_more_memory_than_their_table(self):
        self.assert_refused("physics.mesh(copies(3, { 0, 0, 0 }), copies(4194305, { 1, 2, 3 }))", "4194304", 300)

    def test_a_file_that_is_too_large_is_not_read(self):
        for name, (script, limit) in FILES.items():
            with self.subTest(name):
                os.truncate(self.write(name, b""), (limit + 1) * MIB)
                self.assert_refused(script, f"the limit is {limit}.0 MiB")

    def test_a_small_file_that_claims_a_huge_size_allocates_nothing(self):
        self.write("a.gltf", """{ "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [{ "componentType": 5126, "count": 100000000, "type": "VEC3" }] }""")
        self.assert_refused("sinew.model('a.gltf')", "memory")
        self.write("a.glb", b"glTF\2\0\0\0\xff\xff\xff\xff")
        self.assert_refused("sinew.model('a.glb')", "cut short")
        self.write("a.tga", bytes([0, 0, 2, *[0] * 9, 0, 0x20, 0, 0x20, 32, 0]))
        self.assert_refused("function sinew.draw() sinew.gfx.image('a.tga', 0, 0) end", "cannot hold 8192 by 8192")

    def test_under_a_cap_on_address_space_the_limit_on_memory_shrinks_to_fit(self):
        if self.run_command("sh", "-c", 'ulimit -v 2000000; "$0" --version', SINEW, code=None).returncode != 0:
            self.skipTest("a sanitizer needs more address space")
        self.write("main.lua", "print('up') local all = {} for i = 1, 1e9 do all[i] = ('x'):rep(1 << 20) end")
        result = self.run_command("sh", "-c", 'ulimit -v 2000000; "$0" . --headless --threads 16', SINEW, code=1)
        self.assertEqual(result.stdout, "up\n")
        self.assertIn("not enough memory", result.stderr)
        result = self.run_command("sh", "-c", 'ulimit -v 400000; ulimit -s 8192; "$0" . --headless --threads 64', SINEW, code=1)
        self.assertRegex(result.stderr, "64 threads.*`ulimit -v` allows 390 MiB")

    def test_lua_cannot_take_more_than_its_memory(self):
        self.assert_refused("local text = ('x'):rep((2 << 30) - 1)", "is 2048 MiB")


if __name__ == "__main__":
    main()
