-- Every joint, plain and with each of its limits, motors, springs, friction and breaking.
local checkpoints = require("checkpoints")
local physics, saw = sinew.physics, checkpoints.saw

local motor, spring = { speed = 1.5, max_force = 400 }, { hertz = 2, damping = 0.3, target = 0.2 }
local KINDS = {
  { type = "ball" }, { type = "ball", spring = { hertz = 2 } }, { type = "ball", friction = 5 },
  { type = "hinge" }, { type = "hinge", limits = { -0.4, 0.6 } }, { type = "hinge", motor = motor },
  { type = "hinge", spring = spring }, { type = "hinge", damping = 2 },
  { type = "slider", limits = { -0.3, 0.5 } }, { type = "slider", motor = motor, limits = { -1, 1 } },
  { type = "slider", spring = spring }, { type = "slider", friction = 30, limits = { -1, 1 } },
  { type = "fixed" }, { type = "fixed", spring = { hertz = 3 } }, { type = "fixed", break_force = 50 },
  { type = "distance" }, { type = "distance", limits = { -0.2, 0.3 } }, { type = "distance", spring = spring },
  { type = "distance", motor = motor, limits = { -0.2, 0.5 } },
  { type = "cone", swing = 0.5, twist = { -0.2, 0.3 } }, { type = "cone", spring = { hertz = 2 }, collide = true },
}

physics.body{ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } }

local joints, ends = {}, {}
for row, kind in ipairs(KINDS) do
  local previous
  for link = 1, 3 do
    local body = physics.body{ shape = physics.box(0.8, 0.2, 0.3), mass = 2 * link, position = { link, 2.5, row * 4 },
                               angular_velocity = { link, 0, 0 } }
    local options = { a = body, b = previous, anchor = { link - 0.45, 2.5, row * 4 },
                      axis = kind.type == "hinge" and { 0, 0.2, 1 } or { 1, -0.3, 0 } }
    if kind.type == "distance" then options.axis, options.anchor_b = nil, { link - 0.9, 2.5, row * 4 } end
    for key, value in pairs(kind) do options[key] = value end
    joints[#joints + 1] = physics.joint(options)
    joints[#joints]:on("break", function() saw("break") end)
    previous = body
  end
  ends[row] = previous
end

checkpoints.run(240, { "break" }, function(tick)
  if tick == 100 then
    for _, body in ipairs(ends) do body:apply_impulse({ 5, 12, 8 }, body:to_world{ 0.3, 0.1, 0 }) end
  end
  for _, joint in ipairs(joints) do
    if joint.alive and tick % 10 == 0 then checkpoints.note(joint.force:length(), joint.torque:length()) end
    if joint.alive and tick == 150 and joint.motor then joint.motor.speed = -2 end
  end
end)
