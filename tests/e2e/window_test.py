"""A real window under Xvfb, with real keys and a real mouse."""

import array
import ctypes
import math
import time
import wave

from support import PATIENCE, SinewTest, main

WIDTH, HEIGHT = 640, 360

GAME = f"""
local physics, input, camera = sinew.physics, sinew.input, sinew.camera
sinew.config{{ width = {WIDTH}, height = {HEIGHT}, title = "under test" }}
sinew.gfx.environment{{ shadows = false }}
local SPEED = 2
presses, releases, typed, notches, turned = 0, 0, "", 0, 0
physics.body{{ type = "static", shape = physics.box(200, 1, 200), position = {{ 0, -0.5, 0 }} }}
function sinew.load()
  hero = sinew.character{{ model = require("sinew.mannequin"), position = {{ 2, 0, 0 }} }}
  crate = physics.body{{ shape = physics.box(1, 1, 1), position = {{ 0, 0.5, 0 }} }}
  camera.position, camera.target = {{ 0, 2, 6 }}, {{ 0, 1, 0 }}
end
function sinew.update()
  hero:move(camera.on_ground(input.vector("wasd")) * SPEED)
  if input.pressed("space") then presses = presses + 1 end
  if input.released("space") then releases = releases + 1 end
  typed, notches, turned = typed .. input.text(), notches + input.wheel(), turned + input.mouse_delta()
end
"""


class WindowTest(SinewTest):
    def open_window(self, script=GAME):
        self.use_display(f"{WIDTH}x{HEIGHT}")
        self.write("main.lua", script)
        self.game = self.start("run", ".", "--console")
        self.wait_for("sinew.tick() > 0")
        self.window = self.xdotool("search", "--name", "under test")
        self.xdotool("windowfocus", "--sync", self.window, "mousemove", 5, 5)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while self.game.evaluate(condition) != "true":
            self.assertLess(time.monotonic(), deadline, f"never true: {condition}")

    def settled_tick(self):
        """The tick at which the game has come to stand still."""
        ticks = []
        while len(ticks) < 4 or len(set(ticks[-4:])) > 1:
            self.assertLess(len(ticks), 1000, "the game never paused")
            time.sleep(0.03)
            ticks.append(int(self.game.evaluate("sinew.tick()")))
        return ticks[-1]

    def test_keys_move_the_hero_and_a_saved_script_changes_its_speed(self):
        self.open_window()
        self.xdotool("key", "space", "space", "keydown", "w")
        self.wait_for("math.abs(hero.velocity.z + 2) < 0.01 and presses == 2")
        self.write("main.lua", GAME.replace("SPEED = 2", "SPEED = 5"))
        self.wait_for("math.abs(hero.velocity.z + 5) < 0.01")
        self.assertEqual(self.game.evaluate("presses"), "2")

        self.write("main.lua", GAME.replace("hero:move(", "hero:mvoe("))
        self.game.expect('did you mean "move"')
        self.settled_tick()
        self.write("main.lua", GAME.replace("SPEED = 2", "SPEED = 3"))
        self.wait_for("math.abs(hero.velocity.z + 3) < 0.01")
        self.xdotool("keyup", "w")
        self.wait_for("hero.velocity:length() < 0.01")

    def test_taps_text_the_wheel_the_size_and_the_focus_reach_the_game(self):
        self.open_window()
        self.xdotool("key", "--delay", 4, *["space"] * 100)
        self.xdotool("type", "Hi%")
        self.wait_for("typed:sub(-3) == 'Hi%' and releases >= 100")
        self.assertEqual(self.game.evaluate("presses, releases"), "100\t100")

        self.xdotool("mousemove", 123, 45, "click", 4, "click", 4, "click", 4, "click", 5)
        self.wait_for("notches == 2 and sinew.input.mouse() == 123 and select(2, sinew.input.mouse()) == 45")
        self.xdotool("windowsize", self.window, 500, 300)
        self.wait_for("sinew.gfx.size() == 500")

        self.xdotool("keydown", "w")
        self.wait_for("sinew.input.down('w')")
        self.xdotool("windowunmap", self.window)
        self.wait_for("not sinew.input.down('w')")

    def test_every_key_that_sdl_names_is_known(self):
        name_of = ctypes.CDLL("libSDL2-2.0.so.0").SDL_GetScancodeName
        name_of.restype = ctypes.c_char_p
        names = [name_of(code).decode().lower().replace(" ", "_") for code in range(512)]
        self.write("main.lua", "".join(f"sinew.input.down[=[{name}]=]\n" for name in names if name))
        self.sinew(".", "--headless", "--ticks", 0)

    def test_a_captured_mouse_turns_further_than_the_screen_is_wide(self):
        self.open_window()
        self.game.send("sinew.input.capture_mouse(true); since = sinew.tick()")
        self.wait_for("sinew.tick() > since + 10")
        self.game.send("turned = 0")
        for step in range(1, 6):
            self.xdotool("mousemove_relative", 200, 0)
            self.wait_for(f"turned >= {200 * step - 100}")

    def test_r_in_the_timeline_reruns_the_game(self):
        self.open_window()
        self.wait_for("sinew.tick() > 3")
        self.xdotool("key", "F11", "p")
        last = self.settled_tick()
        self.game.send("stray = true")
        self.wait_for("stray")
        self.xdotool("key", "r")
        self.wait_for(f"stray == nil and sinew.tick() >= {last}")

    def test_the_timeline_pauses_steps_and_is_dragged_through_history(self):
        self.open_window()
        self.xdotool("keydown", "w")
        self.wait_for("hero.position.z < -2")
        self.xdotool("keyup", "w", "key", "F11", "p")
        last = self.settled_tick()
        end = self.game.evaluate("sinew.hash()")
        self.xdotool("key", "comma", "comma", "comma", "period")
        self.wait_for(f"sinew.tick() == {last - 2}")

        slider = HEIGHT - 30
        self.xdotool("mousemove", WIDTH - 30, slider, "mousedown", 1, "mousemove", WIDTH // 2, slider)
        self.wait_for(f"math.abs(sinew.tick() - {last / 2}) <= 1")
        self.xdotool("mousemove", 0, slider - 100)
        self.wait_for("sinew.tick() == 0 and hero.position.z == 0")
        self.xdotool("mousemove", WIDTH - 1, slider, "mouseup", 1)
        self.wait_for(f"sinew.tick() == {last}")
        self.assertEqual(self.game.evaluate("sinew.hash()"), end)

        self.xdotool("key", "F11")
        self.wait_for(f"sinew.tick() > {last + 5}")

    def test_dragging_lifts_a_body_and_the_game_sees_no_click(self):
        self.open_window()
        x, y = (round(float(part)) for part in self.game.evaluate("sinew.camera.to_screen(crate.position)").split())
        self.xdotool("key", "F11", "mousemove", x, y, "mousedown", 1, "mousemove", x, 60)
        self.wait_for("crate.position.y > 1.5")
        self.assertEqual(self.game.evaluate("sinew.input.down('mouse:left')"), "false")
        self.xdotool("mouseup", 1)
        self.wait_for("crate.position.y < 0.8")

    def write_tone(self):
        with wave.open(str(self.folder / "tone.wav"), "wb") as file:
            file.setparams((1, 2, 48000, 0, "NONE", ""))
            file.writeframes(array.array("h", (round(16384 * math.sin(i * math.tau / 96)) for i in range(9600))))

    def test_a_sound_on_the_right_reaches_the_device_once(self):
        self.write_tone()
        self.environment.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(self.folder / "heard.raw"))
        self.open_window()
        self.game.send("sinew.audio.play('tone.wav', { bus = sinew.audio.bus{ paused = true } })")
        self.game.send("sinew.audio.play('tone.wav', { position = { 3, 2, 6 }, volume = 2, bus = sinew.audio.bus{ volume = 0.25 } })")
        deadline = time.monotonic() + PATIENCE
        while not (self.folder / "heard.raw").exists() or (self.folder / "heard.raw").stat().st_size < 8 * 48000:
            self.assertLess(time.monotonic(), deadline)
            self.game.evaluate("1")
        self.game.send(":quit")
        self.game.finish()
        samples = array.array("f", (self.folder / "heard.raw").read_bytes())
        left, right = (sum(sample * sample for sample in samples[side::2]) for side in (0, 1))
        self.assertAlmostEqual(left + right, 2 * 9600 * 0.25**2 / 2, delta=1)
        self.assertGreater(right, 4 * left)

    def test_a_rewind_brings_back_a_voice_that_was_stopped(self):
        self.write_tone()
        self.write("main.lua", """
            voice = sinew.audio.play("tone.wav", { loop = true })
            function sinew.update() if sinew.tick() == 20 then voice:stop() end end
        """)
        game = self.start("run", ".", "--headless", "--console")
        game.send(":step 30")
        self.assertEqual(game.evaluate("voice.playing"), "false")
        game.send(":rewind 15")
        self.assertAlmostEqual(float(game.evaluate("voice.time")), 15 / 60 % 0.2)

    def test_without_a_sound_device_it_says_so_once(self):
        self.write_tone()
        self.environment["SDL_AUDIODRIVER"] = "none"
        self.use_display()
        self.write("main.lua", "sinew.config{ width = 64, height = 64 }\n"
                               "function sinew.update() sinew.audio.play('tone.wav') end")
        result = self.sinew("run", ".", "--ticks", 20)
        self.assertEqual(result.stderr.count("no sound device"), 1, result.stderr)


if __name__ == "__main__":
    main()
