-- Agents cross a yard of pillars and a ramp, pass a gate, jump a link and meet each other.
local checkpoints = require("checkpoints")
local physics, quat, saw = sinew.physics, sinew.quat, checkpoints.saw

local ground = {}
local function block(shape, position, rotation)
  ground[#ground + 1] = physics.body{ type = "static", shape = shape, position = position, rotation = rotation }
end

block(physics.box(16, 1, 16), { 0, -0.5, 0 })
for i = 1, 9 do block(physics.box(0.7, 3, 0.9), { i % 3 * 2.3 - 5, 1, i // 3 * 2.1 - 4 }, quat.euler(i, 0, 0)) end
block(physics.box(2, 0.2, 5), { 5, 0.6, -1 }, quat.euler(0, -0.3, 0))
local gate = physics.body{ type = "kinematic", shape = physics.box(2, 2, 0.1), position = { 2, 1, 0 } }
local map = sinew.navmesh{ from = ground, doors = { gate }, links = { { from = { 5, 1.3, 1 }, to = { 5, 0, 3 } } } }

for i = 1, 8 do
  local side = i % 2 * 2 - 1
  local walker = sinew.character{ model = require("sinew.mannequin"), position = { i * 1.3 - 7, 0, 6 * side } }
  map:agent(walker, { goal = { 3 - i, 0, -6.5 * side } }):on("arrive", function() saw("arrive", i) end)
end
local jumper = sinew.character{ model = require("sinew.mannequin"), position = { 5, 1, -1 } }
map:agent(jumper, { goal = { 5, 0, 6 } }):on("jump", function() saw("jump") end)

checkpoints.run(300, { "arrive", "jump" }, function(tick)
  if tick == 60 then gate.velocity = { 0, 2, 0 } end
  for _, corner in ipairs(map:path({ -7, 0, tick / 25 - 6 }, { 3, 0, 6 - tick / 25 })) do
    checkpoints.note(corner:unpack())
  end
end)
