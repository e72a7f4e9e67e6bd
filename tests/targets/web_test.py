"""The runtime for browsers, in headless Chromium. SINEW is the usual command, which packs, and SINEW_DEMOS is the
folder that `./dev web` leaves."""

import json
import os
import shutil
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "e2e"), str(TESTS / "golden")]

from browser import Browser, Server  # noqa: E402
from golden import Hashes  # noqa: E402
from pictures import Picture  # noqa: E402
from scenes import BUSY_ALOUD, FILE_GAME, PICTURED  # noqa: E402
from sounds import media_game  # noqa: E402
from support import SinewTest, main  # noqa: E402

DEMOS = Path(os.environ["SINEW_DEMOS"])
WIDTH, HEIGHT = 160, 90
NOTICE = "document.querySelector('#notice:not([hidden]) p')?.textContent"

PLAYED = """
    sinew.config{ title = "under test", identity = "quête" }
    local input = sinew.input
    local ball = sinew.physics.body{ shape = sinew.physics.sphere(1), gravity_scale = 0 }
    local typed = ""
    input.capture_mouse(true)
    function sinew.update()
      typed = typed .. input.text()
      if sinew.tick() == 1 then print("up") end
      if input.pressed("w") then ball:apply_impulse{ 0, 0, -900 } end
      if input.pressed("mouse:left") then print("clicked") end
      if input.pressed("f2") then print("typed", typed, ball.velocity.z < 0) end
      if input.mouse_delta() == 17 then print("turned") end
      if input.pressed("pad:a") then print("pad", input.vector("pad:left_stick")) end
      if input.pressed("pad:a") then input.rumble(1, { high = 0, pad = 1 }) end
      if input.pressed("f4") then sinew.quit(11) end
    end
"""

PICTURED_ALOUD = PICTURED + """
    local draw, frames = sinew.draw, 0
    function sinew.draw()
      draw()
      frames = frames + 1
      if frames == 3 then print("drawn") end
    end
"""


class Web(SinewTest):
    """The tests share a browser. Each has its own server, and so its own local storage."""

    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.server = Server(self.folder / "site")
        self.addCleanup(self.server.close)
        self.addCleanup(self.browser.open, "about:blank")
        self.browser.resize(WIDTH, HEIGHT)
        self.browser.faults.clear()

    def tearDown(self):
        self.assertEqual(self.browser.faults, [])

    def pack(self, script=None, game="quest"):
        if script is not None:
            self.write(f"{game}/main.lua", script)
        return self.sinew("pack", game, "--target", "web", "-o", "site")

    def visit(self, page=""):
        self.browser.open(f"{self.server.address}/{page}")

    def start_with(self, *arguments, files=(), **settings):
        """Plays the packed game from a page of our own, which prints its exit code."""
        settings.update(arguments=[str(word) for word in arguments], files=["game.pack", *files])
        self.write("site/own.html", f"""
            <!doctype html><meta charset="utf-8"><body><script src="sinew.js"></script><script src="page.js"></script>
            <script>playSinew({json.dumps(settings)}).then((code) => console.log("exit code", code))</script>
        """)
        self.visit("own.html")

    def output_of(self, *arguments, code=0, **settings):
        """The lines that a run without a window prints, but for Sinew's own reports."""
        self.start_with("--headless", *arguments, **settings)
        self.assertEqual(self.browser.expect("exit code"), str(code), self.browser.lines[-5:])
        return [line for line in self.browser.lines[:-1] if not line.startswith("sinew: ")]

    def test_the_golden_hashes_hold(self):
        scenes = sorted((TESTS / "golden").glob("*_scene.lua"))
        self.assertTrue(scenes)
        for scene in scenes:
            with self.subTest(scene.name):
                self.pack(game=scene)
                pinned = Hashes.read(scene.with_name(scene.name.replace("_scene.lua", ".hashes")))
                self.assertEqual(self.output_of("--ticks", 9999), pinned.checkpoints)

    def test_a_native_recording_replays_on_both_paths(self):
        self.pack(BUSY_ALOUD)
        made = self.sinew("quest", "--headless", "--ticks", 240, "--seed", 7, "--record", "site/run.rec")
        for options in ([], ["--simd", "scalar"]):
            self.assertEqual(self.output_of("--replay", "run.rec", *options, files=["run.rec"]), made.stdout.splitlines())
            self.assertIn("all its 240 ticks", "\n".join(self.browser.lines))

    def test_files_sounds_fonts_and_numbers_read_alike(self):
        for name, content in FILE_GAME.items():
            self.write(f"files/{name}", content)
        for name, content in media_game().items():
            self.write(f"media/{name}", content)
        self.write("numbers/main.lua", """
            print({}, coroutine.create(print), ("%p"):format({}), 2 ^ 0.5, 7.5 % -2, 1e300 // 3, math.mininteger)
            for _ = 1, 200 do
              local x = (math.random() - 0.5) * 10 ^ math.random(-30, 30)
              print(x, ("%.17g %.3f %e %q"):format(x, x, x, x), tonumber(("%.20e"):format(x)) == x, math.fmod(x, 0.3))
            end
            local function deep() return tostring(setmetatable({}, { __tostring = function() return deep() end })) end
            print((pcall(deep)))
        """)
        for game in ("files", "media", "numbers"):
            self.pack(game=game)
            native = self.sinew(game, "--headless", "--ticks", 0).stdout
            self.assertEqual(self.output_of("--ticks", 0), native.splitlines())

    def test_keys_the_mouse_and_a_controller_play_and_the_recording_replays_natively(self):
        self.pack(PLAYED)
        browser = self.browser
        self.start_with("--record", "run.rec")
        browser.expect("up")
        self.assertEqual(browser.evaluate("document.title"), "under test")
        browser.key("KeyW", "w")
        browser.key("KeyA", "é")
        browser.key("F2")
        self.assertEqual(browser.expect("typed"), "wé\ttrue")

        browser.click(20, 20)
        browser.expect("clicked")
        browser.wait_for("document.pointerLockElement?.id == 'canvas'")
        browser.evaluate("canvas.dispatchEvent(new MouseEvent('mousemove', { movementX: 17 }))")
        browser.expect("turned")

        # No protocol plugs a controller in, so this one stands in for it at the browser's own interface.
        browser.evaluate("""
            window.pad = { id: "Test pad", index: 0, connected: true, mapping: "standard", timestamp: 1, axes: [0, 0, 0, 0],
                           buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
            pad.vibrationActuator = { playEffect: async (_, effect) => console.log("motors", effect.strongMagnitude, effect.weakMagnitude) };
            navigator.getGamepads = () => [pad];
            dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad: pad }));
            (async () => {
              const push = (x) => () => (pad.axes[0] = x), press = () => (pad.buttons[0] = { pressed: true, value: 1 });
              for (const change of [push(0.1), push(0.5), push(1), press]) {
                await new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame));
                change();
                pad.timestamp++;
              }
            })()
        """)
        self.assertEqual([float(word) for word in browser.expect("pad").split()], [1, 0])
        browser.expect("motors 0 0")
        self.assertEqual([line for line in browser.lines if line.startswith("motors")], ["motors 1 0", "motors 0 0"])

        browser.key("F4")
        self.assertEqual(browser.expect("exit code"), "11")
        self.assertIn("has ended", browser.evaluate(NOTICE))
        self.write("run.rec", bytes(browser.evaluate("Array.from(playSinew.runtime.FS.readFile('run.rec'))")))
        self.assertIn("matches", self.sinew("quest", "--headless", "--replay", "run.rec", code=11).stderr)

    def test_saves_survive_a_reload_even_if_made_as_the_page_closes(self):
        self.pack("""
            local storage = sinew.storage
            local saved, bytes = storage.load("slot") or { runs = 0 }, "\\0\\128\\255é"
            print("found", saved.runs, saved.bytes == bytes, storage.load("once") ~= nil)
            if saved.runs == 0 then storage.save("once", {}) else storage.delete("once") end
            function sinew.update() if sinew.tick() == 1 then print("up") end end
            function sinew.quitting() storage.save("slot", { runs = saved.runs + 1, bytes = bytes }) end
        """)
        self.visit()
        for expected in ("0 false false", "1 true true", "2 true false"):
            self.browser.expect("up")
            self.assertEqual(self.browser.expect("found").split(), expected.split())
            self.browser.lines.clear()
            self.browser.send("Page.reload")

    def test_a_save_that_does_not_fit_says_so_and_keeps_the_one_before(self):
        self.pack("""
            print(sinew.storage.load("slot") and sinew.storage.load("slot").text)
            sinew.storage.save("slot", { text = "small" })
            print(select(2, pcall(sinew.storage.save, "slot", { text = ("é"):rep(3 << 20) })))
        """)
        self.assertIn("No space left", self.output_of("--ticks", 0)[1])
        self.assertEqual(self.output_of("--ticks", 0)[0], "small")

    def test_the_page_shows_the_picture_that_opengl_draws(self):
        self.pack(PICTURED_ALOUD)
        self.sinew("quest", "--headless", "--ticks", 2, "--screenshot", "native.png")
        self.start_with("--quality", "high")
        self.browser.expect("drawn")
        page, native = Picture(self.browser.screenshot(self.folder / "page.png")), Picture(self.folder / "native.png")
        points = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
        self.assertGreater(len({native[point] for point in points}), 100)
        # Two rasterisers put their samples in different places, so edges differ.
        unlike = [point for point in points if max(abs(a - b) for a, b in zip(page[point], native[point])) > 16]
        self.assertLess(len(unlike), 0.02 * len(points))

    def test_an_ogg_file_is_heard_after_the_first_click(self):
        self.write("quest/tone.ogg", (TESTS / "fuzz/corpus/sound/tone.ogg").read_bytes())
        self.pack("sinew.audio.play('tone.ogg', { loop = true })")
        self.visit()
        self.browser.wait_for("!!window.playSinew?.runtime?.SDL2?.audio?.scriptProcessorNode")
        self.browser.click(20, 20)
        self.browser.evaluate("""
            window.ear = playSinew.runtime.SDL2.audioContext.createAnalyser();
            playSinew.runtime.SDL2.audio.scriptProcessorNode.connect(ear);
            window.heard = new Float32Array(ear.fftSize)
        """)
        self.browser.wait_for("ear.getFloatTimeDomainData(heard), Math.max(...heard) > 0.01")

    def test_the_bar_follows_the_download(self):
        self.write("quest/filler.bin", bytes(4 << 20))
        self.pack("function sinew.update() end")
        self.server.gate.clear()
        self.visit()
        wasm, game = (os.path.getsize(self.folder / "site" / name) for name in ("sinew.wasm", "game.pack"))
        self.browser.wait_for(f"Math.abs(document.querySelector('progress')?.value - {(wasm + game / 2) / (wasm + game)}) < 0.02")
        self.assertEqual(self.browser.evaluate(NOTICE), "Loading")
        self.server.gate.set()
        self.browser.wait_for("notice.hidden")

    def test_the_page_says_why_it_cannot_play(self):
        def expect_notice(text):
            self.browser.wait_for(f"{NOTICE}?.includes({text!r})")

        self.pack("")
        self.browser.open((self.folder / "site/index.html").as_uri())
        expect_notice("only from a web server")
        os.truncate(self.folder / "site/game.pack", 30)
        self.visit()
        expect_notice("damaged or cut short")
        os.remove(self.folder / "site/game.pack")
        self.visit()
        expect_notice("game.pack could not be downloaded (404)")

    def test_memory_stays_near_the_limit_and_passing_it_is_an_error_of_the_script(self):
        self.pack("local all = {} while true do all[#all + 1] = ('x'):rep(100000) .. #all end")
        self.output_of(code=1, memoryMiB=32)
        self.assertIn("32 MiB", self.browser.evaluate(NOTICE))
        self.assertLess(self.browser.evaluate("playSinew.runtime.HEAP8.length"), 3 * 32 << 20)

    def test_the_folder_is_small_has_the_licences_and_keeps_what_is_the_developers(self):
        self.pack("")
        site = self.folder / "site"
        self.assertLess(sum(path.stat().st_size for path in site.iterdir()), 6e6)
        for name in ("Sinew", "Lua", "SDL", "Emscripten", "FreeType", "HarfBuzz", "Ogg", "Vorbis", "cJSON", "stb", "DejaVu fonts"):
            self.assertIn(f"==== {name} ====", (site / "licences.txt").read_text())
        self.write("site/index.html", "my own")
        shutil.copytree(site, self.folder / "quest/earlier")
        self.assertIn("Packed 1 file ", self.pack().stdout)
        self.assertEqual((site / "index.html").read_text(), "my own")
        self.assertIn("choose another name", self.sinew("pack", "quest", "--target", "web", "-o", "quest", code=1).stderr)

    def test_the_page_of_demos_lists_them_all_and_plays_one(self):
        shutil.copytree(DEMOS, self.folder / "site")
        self.visit()
        listed = self.browser.wait_for("document.querySelector('dt') && [...document.querySelectorAll('dt')].map((name) => name.textContent)")
        self.assertEqual(listed, sorted(path.parent.name for path in (TESTS.parent / "demos").glob("*/main.lua")))
        self.browser.evaluate("document.querySelector('a[href$=playground]').click()")
        self.browser.wait_for("window.notice?.hidden")
        self.browser.evaluate("new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))")
        picture = Picture(self.browser.screenshot(self.folder / "page.png"))
        self.assertGreater(len({picture[x, y] for x in range(WIDTH) for y in range(HEIGHT)}), 100)
        self.assertEqual(list(self.browser.lines), [])


if __name__ == "__main__":
    main()
