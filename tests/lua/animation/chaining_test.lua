local rig = require("rig")

local function chain(clips, state, fade, mode)
  return rig.character(clips, { start = "a",
    states = { a = { clip = "a", speed = state.speed, loop = state.loop }, b = { clip = "b", speed = state.speed } },
    transitions = { { from = "a", to = "b", at_end = true, fade = fade, mode = mode },
                    { from = "b", to = "a", at_end = true, fade = fade, mode = mode } } }, true)
end

for _, rate in ipairs{ 24, 60, 144 } do
  sinew.test("clips chained by at_end keep their speed on every tick at " .. rate .. " Hz", function(t)
    sinew.config{ tick_rate = rate }
    math.randomseed(rate)
    for trial = 1, 12 do
      local a, b, speed = 0.2 + math.random(), 0.2 + math.random(), ({ 1, -1, 1.7 })[trial % 3 + 1]
      local walker = chain({ a = rig.travel(a, 2 * a), b = rig.travel(b, 2 * b) }, { speed = speed, loop = trial > 9 },
                           trial % 4 * 0.1, trial % 2 == 0 and "crossfade" or "inertial")
      for _ = 1, 3 * rate do
        local before = walker.position.z
        t:step()
        t:near((walker.position.z - before) * rate, 2 * speed, 0.01)
      end
      walker:destroy()
    end
  end)
end

sinew.test("the next clip gets the time that is left over, and no event is lost", function(t)
  local walker = chain({ a = rig.clip(0.41, 0, 0.41, { { 0.41, "end" } }),
                         b = rig.clip(0.27, 0, 0.27, { { 0, "start" } }) }, {}, 0)
  local heard = rig.listen(walker)
  t:step(30)
  t:near({ rig.dial(walker), walker.state_time }, { 0.09, 0.09 }, 1e-5)
  t:equal(heard, { "end", "start" })
end)

sinew.test("a clip that fades into standing still goes no further than authored", function(t)
  local dodger = rig.character({ dodge = rig.travel(0.41, 2, 1), idle = rig.clip(1, 0) }, {
    start = "dodge", states = { dodge = { clip = "dodge" }, idle = { clip = "idle" } },
    transitions = { { from = "dodge", to = "idle", at_end = true, fade = 0.3 } } }, true)
  t:step(90)
  t:near(dodger.position, { 0, 0, 2 }, 1e-3)
  t:near(dodger.yaw, 1, 1e-3)
end)

sinew.test("a run that follows a clip on the spot gathers speed with the fade", function(t)
  local runner = rig.character({ swing = rig.clip(0.5, 0), run = rig.travel(1, 4) }, {
    start = "swing", states = { swing = { clip = "swing" }, run = { clip = "run" } },
    transitions = { { from = "swing", to = "run", at_end = true, fade = 0.5 } } }, true)
  t:step(60)
  t:near(runner.position.z, 4 * 0.5 / 2, 1e-3)
end)

sinew.test("a clip played over a state hands back without a stall", function(t)
  local runner = rig.character({ run = rig.travel(1, 4), vault = rig.travel(0.41, 1.64) },
                               { states = { run = { clip = "run" } } }, true)
  t:step(30)
  runner:play("vault", { loop = false })
  t:step(90)
  t:near(runner.position.z, 8, 1e-3)
end)
