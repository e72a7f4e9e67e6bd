local rig = require("rig")

local MARKS = { { 0, "a" }, { 0.5, "b" }, { 0.999, "c" } }

for _, ticks in ipairs{ 600, 6, 1 } do
  sinew.test("ten loops in " .. ticks .. " ticks give ten of each event, in order", function(t)
    local player = rig.character{ loop = rig.clip(1, 0, 1, MARKS) }
    local heard = rig.listen(player)
    player:play("loop", { speed = 9.9995 * 60 / ticks })
    t:step(ticks)
    t:equal(table.concat(heard), ("abc"):rep(10))
  end)

  sinew.test("ten loops backwards in " .. ticks .. " ticks give them in reverse", function(t)
    local player = rig.character{ loop = rig.clip(1, 0, 1, MARKS) }
    local heard = rig.listen(player)
    player:play("loop", { speed = -10.0005 * 60 / ticks })
    t:step(ticks)
    t:equal(table.concat(heard), ("cba"):rep(10))
  end)
end

sinew.test("events at both ends of a one-shot fire once, and none from a state that is fading out", function(t)
  local player = rig.character({
    shot = rig.clip(1, 0, 1, { { 0, "start" }, { 1, "end" } }),
    idle = rig.clip(1, 0, 0, { { 0.3, "idle" } }),
  }, {
    start = "idle", states = { idle = { clip = "idle" }, shot = { clip = "shot" } },
    transitions = {
      { from = "idle", to = "shot", trigger = "fire", fade = 0.5 },
      { from = "shot", to = "idle", at_end = true },
    },
  })
  local heard = rig.listen(player)
  t:step(10)
  player:trigger("fire")
  t:step(60)
  t:equal(heard, { "start", "end" })
  t:step(30)
  t:equal(heard, { "start", "end", "idle" })
end)

sinew.test("a held end, a stopped clock and a single pose repeat nothing", function(t)
  local player = rig.character{ once = rig.clip(0.5, 0, 1, { { 0, "start" }, { 0.5, "end" } }),
                                pose = { duration = 0, tracks = {}, events = { { 0, "pose" } } } }
  local heard = rig.listen(player)
  player:play("once", { loop = false, speed = -1 })
  t:step(60)
  player:play("once")
  t:step()
  player.animation_speed = 0
  t:step(10)
  player.animation_speed = 1
  player:play("pose")
  t:step(10)
  t:equal(heard, { "end", "start", "start", "pose" })
end)

local function blender(walk_events, run_events)
  return rig.character({ walk = rig.clip(1, 0, 0, walk_events), run = rig.clip(1, 1, 1, run_events) }, {
    params = { pace = 0 }, states = { move = { blend = { by = "pace", { 0, "walk" }, { 1, "run" } } } } })
end

sinew.test("a blend's events come from its heaviest clip", function(t)
  local player = blender({ { 0.5, "walk" } }, { { 0.5, "run" } })
  local heard = rig.listen(player)
  for _, pace in ipairs{ 0, 0.4, 0.5, 0.6, 1 } do
    player.params.pace = pace
    t:step(60)
  end
  t:equal(heard, { "walk", "walk", "walk", "run", "run" })
end)

sinew.test("each footfall sounds once however the lead changes between clips that mark it apart", function(t)
  local player = blender({ { 0.2, "l" }, { 0.78, "r" } }, { { 0.27, "l" }, { 0.7, "r" } })
  local heard = rig.listen(player)
  for _ = 1, 60 * 50 do
    player.params.pace = math.random()
    t:step()
  end
  t:equal(table.concat(heard), ("lr"):rep(50))
end)
