-- Controllers on stairs, slopes and a platform, with planted feet, spring bones, attachments and hitboxes.
local checkpoints = require("checkpoints")
local mannequin = require("sinew.mannequin")
local physics, quat, saw = sinew.physics, sinew.quat, checkpoints.saw

local function block(shape, position, rotation)
  return physics.body{ type = "static", shape = shape, position = position, rotation = rotation }
end
local function walker(x, y, options)
  options.model, options.position = mannequin, { x, y, 0 }
  local character = sinew.character(options)
  character:play("walk")
  return character
end

block(physics.box(200, 1, 200), { 0, -0.5, 0 })
for step = 1, 6 do block(physics.box(2, 0.17 * step, 0.35), { 0, 0.085 * step, 1 + 0.35 * step }) end
block(physics.box(2, 0.2, 8), { 5, 0, 2 }, quat.euler(0, -0.35, 0))
block(physics.box(2, 0.2, 8), { 10, 0, 2 }, quat.euler(0, -1.1, 0))
block(physics.box(6, 3, 0.2), { 15, 1.5, 3 }, quat.euler(0.6, 0, 0))
local crate = physics.body{ shape = physics.box(0.8, 0.8, 0.8), mass = 20, position = { 20, 0.4, 1.5 } }
local platform = physics.body{ type = "kinematic", shape = physics.box(4, 0.2, 4), position = { 30, 0.5, 0 },
                               velocity = { 0.3, 0.1, 0 }, angular_velocity = { 0, 0.5, 0 } }

local climber = walker(0, 0, { feet = true, root_motion = true })
local walkers = { walker(5, 0, { feet = true }), walker(10, 0, {}), walker(15, 0, { feet = { lock = false } }),
                  walker(20, 0, { hitboxes = true }) }
local rider = walker(31, 0.6, { feet = true, scale = 0.7 })
rider:play("idle")
climber:on("land", function(_, speed) saw("land", speed) end)
walkers[4]:on("contact", function(_, other) if other == crate then saw("push") end end)

walkers[1]:spring{ root = "upper_arm_l", gravity = 1, drag = 0.5, max_distance = 1000 }
local sword = physics.body{ shape = physics.box(0.05, 0.8, 0.05), mass = 2 }
local grip = walkers[1]:attach(sword, "hand_r", { position = { 0, -0.3, 0 }, rotation = quat.euler(0, 1, 0) })

checkpoints.run(300, { "land", "push", "stairs", "ride", "hitbox" }, function(tick)
  for _, character in ipairs(walkers) do character:move{ 0, 0, 1.4 } end
  walkers[3]:face({ 1, 0, 1 }, 1)
  if tick == 60 then walkers[2]:jump(4) end
  if tick == 150 then walkers[3]:apply_impulse{ -150, 0, -200 } end
  if tick == 200 then grip:destroy() end
  if climber.position.y > 0.9 then saw("stairs") end
  if rider.ground == platform then saw("ride") end
  local hit = physics.raycast(walkers[4]:joint("chest") + sinew.vec3(2, 0, 0), { -1, 0, 0 }, 3)
  if hit and hit.body.kind == "body" and hit.body.bone then saw("hitbox", hit.body.bone, hit.distance) end
  checkpoints.note(climber:joint("foot_l"):unpack())
  checkpoints.note(walkers[1]:joint("hand_l"):unpack())
end)
