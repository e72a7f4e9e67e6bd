-- Balancing characters that sway, step, run on, trip, brace and get up.
local checkpoints = require("checkpoints")
local mannequin = require("sinew.mannequin")
local physics, vec3, saw = sinew.physics, sinew.vec3, checkpoints.saw

physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }
physics.body{ type = "static", shape = physics.box(3, 0.1, 0.1), position = { 40, 0.3, 6 } }

local CAST = {
  { clip = "idle", speed = 0, blow = vec3(30, 0, 0) },
  { clip = "idle", speed = 0, blow = vec3(-90, 0, -70) },
  { clip = "walk", speed = 1.4, blow = vec3(100, 0, 20) },
  { clip = "idle", speed = 0, blow = vec3(0, 0, 400) },
  { clip = "run", speed = 4.5, blow = vec3(0, 0, -20) },
}

local heroes = {}
for index, part in ipairs(CAST) do
  local hero = sinew.character{ model = mannequin, feet = true, balance = true, position = { 8 * index, 0, 0 } }
  hero:play(part.clip)
  hero:on("settle", function(self) self:recover{ clip = self.face_up and "get_up_back" or "get_up_front" } end)
  heroes[index] = hero
end

checkpoints.run(300, { "steady", "staggering", "falling", "down", "rising" }, function(tick)
  for index, hero in ipairs(heroes) do
    if tick < 120 then hero:move(vec3(0, 0, CAST[index].speed)) end
    if tick == 20 then hero:apply_impulse(CAST[index].blow, (hero:joint("chest"))) end
    saw(hero.stance)
  end
end)
