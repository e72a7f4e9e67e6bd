-- A car on wheel joints that drives over a bridge, a whipping chain of rods, and a wall too large for a machine.
local checkpoints = require("checkpoints")
local physics = sinew.physics

physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 }, friction = 1 }

local plank
for i = 0, 5 do
  local previous = plank
  plank = physics.body{ shape = physics.box(3, 0.05, 0.9), position = { 0, 0.1, 4.5 + i }, mass = 20 }
  physics.joint{ type = "hinge", a = plank, b = previous, anchor = { 0, 0.1, 4 + i }, axis = { 1, 0, 0 } }
end
physics.joint{ type = "hinge", a = plank, anchor = { 0, 0.1, 10 }, axis = { 1, 0, 0 } }

local chassis, wheels = physics.body{ shape = physics.box(1.4, 0.3, 3), position = { 0, 0.7, 0 }, mass = 800 }, {}
for i, place in ipairs{ { -0.9, 0.35, 1 }, { 0.9, 0.35, 1 }, { -0.9, 0.35, -1 }, { 0.9, 0.35, -1 } } do
  local tyre = physics.body{ shape = physics.sphere(0.35), position = place, mass = 5, friction = 1 }
  wheels[i] = physics.joint{ type = "wheel", a = tyre, b = chassis, limits = { -0.2, 0.2 },
                             spring = { stiffness = 20000, damping = 0.5 }, motor = { speed = 20, max_force = 400 } }
end

local link
for i = 1, 4 do
  local previous = link
  link = physics.body{ shape = physics.box(0.5, 0.1, 0.1), position = { 10 + i, 6, 0 }, mass = i % 2 * 50 + 1 }
  physics.joint{ type = "distance", a = link, b = previous, anchor = { 9.75 + i, 6, 0 }, anchor_b = { 9.25 + i, 6, 0 } }
end

local SIZE, bricks = 16, {}
for i = 0, SIZE * SIZE - 1 do
  bricks[i] = physics.body{ shape = physics.box(0.4, 0.2, 0.2), group = 1, mass = 4,
                            position = { -20 + i % SIZE * 0.4, 0.1 + i // SIZE * 0.2, 0 } }
  if i % SIZE > 0 then physics.joint{ type = "fixed", a = bricks[i], b = bricks[i - 1] } end
  if i >= SIZE then physics.joint{ type = "fixed", a = bricks[i], b = bricks[i - SIZE] } end
end

checkpoints.run(240, {}, function(tick)
  if tick == 170 then wheels[1].steer, wheels[2].steer = 0.3, 0.3 end
  if tick % 10 == 0 then checkpoints.note(wheels[1].offset, wheels[1].speed) end
end)
