"""The console and the tuning panel in a real window under Xvfb, with real keys and a real mouse."""

import time

from support import PATIENCE, SinewTest, main

WIDTH, HEIGHT = 640, 360

GAME = f"""
local input = sinew.input
sinew.config{{ width = {WIDTH}, height = {HEIGHT}, title = "under test" }}
sinew.gfx.environment{{ shadows = false }}
local speed = sinew.tune("speed", 2, 0, 10)
local flies = sinew.tune("flies", false)
local tint = sinew.tune("tint", "#000000")
local crate = sinew.physics.body{{ name = "crate", shape = sinew.physics.box(1, 1, 1), gravity_scale = 0 }}
local typed, presses, clicks = "", 0, 0
function sinew.update()
  crate.velocity = {{ speed, 0, 0 }}
  typed = typed .. input.text()
  for _, key in ipairs{{ "w", "return", "escape", "tab" }} do presses = presses + (input.pressed(key) and 1 or 0) end
  clicks = clicks + (input.pressed("mouse:left") and 1 or 0)
end
"""

# The panel's first slider, and the distance between its rows.
SLIDER_LEFT, SLIDER_WIDTH, FIRST_ROW, ROW = WIDTH - 271, 160, 62, 24


class WindowConsole(SinewTest):
    def open_window(self, script=GAME, *options):
        self.use_display(f"{WIDTH}x{HEIGHT}")
        self.write("main.lua", script)
        self.game = self.start("run", ".", "--console", *options)
        self.wait_for("sinew.tick() > 0")
        window = self.xdotool("search", "--name", "under test")
        self.xdotool("windowfocus", "--sync", window, "mousemove", 5, HEIGHT - 5)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while self.game.evaluate(condition) != "true":
            self.assertLess(time.monotonic(), deadline, f"never true: {condition}")

    def enter(self, *parts):
        """Types texts and presses the keys in lists, and then Return."""
        for part in (*parts, ["Return"]):
            self.xdotool(*(("key", *part) if isinstance(part, list) else ("type", "--", part)))

    def test_the_game_sees_no_key_while_the_console_is_open(self):
        self.open_window()
        self.xdotool("keydown", "w")
        self.wait_for("input.down('w')")
        self.xdotool("key", "grave")
        self.wait_for("not input.down('w')")
        self.xdotool("keyup", "w", "key", "ctrl+u", "click", 1)
        self.enter('typed, was = "", 1 ~= 2')
        self.xdotool("key", "Escape", "key", "x", "grave", "grave", "y")
        self.wait_for("typed:sub(-1) == 'y'")
        self.assertEqual(self.game.evaluate("typed, was, presses, clicks"), "xy\ttrue\t1\t0")

    def test_lines_are_edited_recalled_and_completed(self):
        self.open_window()
        self.xdotool("key", "grave")
        self.enter('x = "ab" junk', ["ctrl+w", "Home", "Delete"], "first", ["End", "Left", "Left", "BackSpace"], "c")
        self.enter("second = cra", ["Tab"], ".na", ["Tab"])
        self.enter("draft", ["Up", "Up", "Down", "ctrl+a", "ctrl+Delete"], "third")
        self.enter("dr", ["Up", "Down"], "aft = sinew.phy", ["Tab"], ".sph", ["Tab"])
        self.enter(":tu", ["Tab"], " spe", ["Tab"], " 7")
        self.wait_for("speed == 7")
        self.assertEqual(self.game.evaluate("first, second, third, draft == sinew.physics.sphere"),
                         "ac\tcrate\tcrate\ttrue")

    def test_the_panel_changes_values_that_replay_and_enter_writes_them(self):
        self.open_window(GAME, "--record", "run.rec")
        self.xdotool("key", "F12")
        since = self.game.evaluate("sinew.tick()")
        self.wait_for(f"sinew.tick() > {since} + 20")
        self.xdotool("mousemove", SLIDER_LEFT + SLIDER_WIDTH // 2, FIRST_ROW, "mousedown", 1)
        self.wait_for("speed == 5")
        self.xdotool("mousemove", WIDTH - 1, 200, "mouseup", 1)
        self.wait_for("speed == 10")
        self.xdotool("mousemove", SLIDER_LEFT, FIRST_ROW, "key", "Left", "Left", "Left")
        self.wait_for("speed == 9.7")
        self.xdotool("mousemove", SLIDER_LEFT, FIRST_ROW + ROW, "click", 1)
        self.wait_for("flies")
        self.xdotool("click", 3)
        self.wait_for("not flies")
        self.xdotool("mousemove", SLIDER_LEFT + SLIDER_WIDTH + 2, FIRST_ROW + 2 * ROW, "click", 1)
        self.wait_for("tint == '#0000ff'")
        self.xdotool("key", "Return")
        self.game.expect("wrote tint")
        self.assertEqual(self.game.evaluate("presses, clicks"), "0\t0")
        self.assertEqual((self.folder / "main.lua").read_text(),
                         GAME.lstrip().replace('"speed", 2', '"speed", 9.7').replace("#000000", "#0000ff"))
        self.game.send(":quit")
        self.game.finish()
        self.write("main.lua", GAME)
        self.assertIn("the replay matches", self.sinew(".", "--headless", "--replay", "run.rec").stderr)

    def test_a_game_that_reads_the_consoles_key_keeps_it(self):
        self.open_window(GAME.replace('"tab"', '"`", "f12"'))
        self.xdotool("key", "grave", "F12", "ctrl+grave")
        self.enter("entered = true")
        self.wait_for("entered")
        self.assertEqual(self.game.evaluate("typed, presses"), "`\t2")


if __name__ == "__main__":
    main()
