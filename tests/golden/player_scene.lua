-- A player's character that reverses, climbs and crouches, one in a trough, and one that is crushed and goes limp.
local checkpoints, locomotion = require("checkpoints"), require("sinew.locomotion")
local physics, vec3, mannequin, saw = sinew.physics, sinew.vec3, require("sinew.mannequin"), checkpoints.saw

local function block(size, position, rotation, type)
  return physics.body{ type = type or "static", shape = physics.box(table.unpack(size)), position = position,
                       rotation = rotation }
end

block({ 60, 1, 60 }, { 0, -0.5, 0 })
block({ 4, 1.6, 9 }, { 0, 0.8, -5.5 })
local hero = sinew.character{ model = mannequin, machine = locomotion.machine("hero"), feet = true }
local legs = locomotion.new(hero)
hero:on("state", function(_, state) saw(state) end)

for side = -1, 1, 2 do
  local tilt = sinew.quat.axis_angle({ 0, 0, 1 }, 1.1 * side)
  block({ 6, 1, 20 }, tilt * vec3(0, -0.5, 0) + vec3(10, 1, 0), tilt)
end
local wedged = sinew.character{ model = mannequin, position = { 10.2, 2.5, 0 } }

block({ 4, 3, 0.05 }, { -10, 1.5, 0.5 })
local ram = block({ 4, 3, 0.5 }, { -10, 1.5, -1 }, nil, "kinematic")
local victim = sinew.character{ model = mannequin, position = { -10, 0, 0 } }
victim:on("crush", function() saw("crush") end)

checkpoints.run(300, { "plant_left", "mantle", "crouch", "wedge", "crush" }, function(tick)
  legs:update(1 / 60, { velocity = tick < 30 and vec3(0, 0, 4.5) or vec3(0.2, 0, -4.5), jump = tick > 95,
                        crouch = tick > 240 })
  wedged:move{ 0.5, 0, 1 }
  if wedged.grounded and wedged.position.y > 1 then saw("wedge") end
  ram:move_to{ -10, 1.5, -math.abs(tick - 60) / 60 }
  if tick == 120 then victim:play("punch") end
  if tick == 138 then victim:ragdoll() end
end)
