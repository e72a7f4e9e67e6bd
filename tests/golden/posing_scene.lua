-- Mirroring, root motion by part, warps, chained clips, goals that follow, scaled IK, look-at and spring chains.
local checkpoints = require("checkpoints")
local mannequin = require("sinew.mannequin")
local quat, vec3, saw = sinew.quat, sinew.vec3, checkpoints.saw

local function character(options)
  options.model, options.controller = options.model or mannequin, false
  return sinew.character(options)
end

local dancer = character{ root_motion = { turn = "pose", lift = true }, machine = sinew.state_machine("dance", {
  start = "walk",
  params = { back = 0.3 },
  states = {
    walk = { clip = "walk", mirror = true },
    run = { clip = "run", root_motion = { travel = "pose", lift = false } },
    mix = { blend = { by = "back", { 0, "strafe_left", mirror = true }, { 1, "walk_back" } } },
  },
  transitions = {
    { from = "walk", to = "run", at_end = true },
    { from = "run", to = "mix", at_end = true, fade = 0.3 },
    { from = "mix", to = "walk", window = { 1, 2 } },
  },
}) }
dancer:on("state", function(_, state) saw(state) end)

local lunger = character{ position = { 1, 0, 0 }, root_motion = true }
local ball = sinew.physics.body{ type = "kinematic", shape = sinew.physics.sphere(0.1), position = { 0.5, 1, 0 },
                                 velocity = { 0, 0.2, 0.1 }, angular_velocity = { 1, 2, 0 } }

local joints = { { name = "base", position = { 0, 1, 0 }, scale = { 1.2, 0.8, 1 } },
                 { name = "arm", parent = "base", position = { 0.3, 0, 0 }, scale = { 1, 1.3, 0.9 } },
                 { name = "elbow", parent = "arm", position = { 0.4, 0, 0.1 } },
                 { name = "claw", parent = "elbow", position = { 0.4, 0, -0.1 } },
                 { name = "0", parent = "base", position = { 0, 0.3, -0.2 } } }
for link = 1, 6 do
  joints[#joints + 1] = { name = tostring(link), parent = tostring(link - 1), position = { 0, 0, -0.1 } }
end
local crane = character{ model = sinew.model{ joints = joints } }
crane:spring{ root = "0", gravity = 0.5, max_angle = 0.4, max_distance = 1000 }
dancer:spring{ root = "upper_arm_l", hertz = 1, gravity = 1, max_distance = 1000 }

local look = lunger:ik{ type = "look_at", root = "chest", tip = "head", max_angle = 1.2, weight = 0.8 }
local goals = {
  look,
  crane:ik{ tip = "claw", target = { ball, { 0, 0.1, 0 } }, rotation = quat.euler(0.3, 0, 1) },
  lunger:ik{ type = "fabrik", root = "shoulder_r", tip = "hand_r", target = { dancer, "hand_r" }, rotation = quat() },
}

checkpoints.run(300, { "walk", "run", "mix", "warp" }, function(tick)
  if tick % 100 == 10 then
    lunger:play("walk", { loop = false, mirror = tick > 100 })
    lunger:warp{ position = dancer.position + vec3(0, 0.9, 0.5), yaw = tick / 90, joint = "hand_l", by = 0.8 }
  end
  if lunger.warping then saw("warp") end
  crane:move{ math.cos(tick / 10), 0, 0 }
  if tick == 150 then crane.yaw, crane.scale = 1, 1.5 end
  look.target = lunger.position + vec3(math.sin(tick / 20), 2, math.cos(tick / 20))
  for _, goal in ipairs(goals) do checkpoints.note(goal.miss) end
  checkpoints.note(crane:joint("6"):unpack())
  checkpoints.note(dancer:joint("hand_l"):unpack())
  checkpoints.note(lunger:joint("fingers_r"):unpack())
end)
