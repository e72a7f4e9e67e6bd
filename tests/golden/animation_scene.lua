-- Every feature of animation, on characters that have no bodies, so that no change to physics shows here.
local checkpoints = require("checkpoints")
local mannequin = require("sinew.mannequin")
local quat, vec3, saw = sinew.quat, sinew.vec3, checkpoints.saw

mannequin:add_event("walk", 0.2, "step")

local moves = sinew.state_machine("moves", {
  params = { speed = 0, x = 0, z = 0, rate = 1, strafing = false },
  start = "move",
  states = {
    move = { blend = { by = "speed", smoothing = 0.2, { 0, "idle" }, { 1.4, "walk" }, { 4.5, "run" } } },
    strafe = { blend = { by = { "x", "z" }, { { 0, 0 }, "idle" }, { { 0, 1.4 }, "walk" }, { { 0, -1 }, "walk_back" },
                         { { 1.1, 0 }, "strafe_left" }, { { -1.1, 0 }, "strafe_right" } } },
    grid = { blend = { by = { "x", "z" }, { { -1, -1 }, "idle" }, { { -1, 1 }, "walk" }, { { 1, -1 }, "walk_back" },
                       { { 1, 1 }, "run" } }, speed = -0.8 },
    kick = { clip = "kick", speed = "rate", root_motion = false, on_exit = function() saw("exit") end },
  },
  transitions = {
    { from = "*", to = "kick", trigger = "kick", fade = 0.2, mode = "inertial" },
    { from = "kick", to = "grid", at_end = true, fade = 0.3 },
    { from = "grid", to = "move", window = { 0.2, 1 }, fade = 0.4 },
    { from = "move", to = "strafe", when = { "strafing", "==", true }, fade = 0.5 },
    { from = "strafe", to = "move", when = function(self) return not self.params.strafing end },
  },
  layers = {
    { name = "arms", mask = "spine", start = "free", weight = 0.8, states = { free = {}, punch = { clip = "punch" } },
      transitions = { { from = "free", to = "punch", trigger = "punch" },
                      { from = "punch", to = "free", at_end = true } } },
    { name = "flinch", additive = true, weight = 0.5, states = { hit = { clip = "hit" } } },
  },
})

local function character(options)
  options.model, options.controller = options.model or mannequin, false
  return sinew.character(options)
end

local hero = character{ machine = moves, root_motion = true }
hero:on("state", function(_, state) saw(state) end)
hero:on("event", function(_, name) saw(name) end)
hero:on("pose", function(_, pose)
  pose:rotate("spine", quat.axis_angle({ 0, 0, 1 }, 0.2), "model")
  pose:set("neck", pose:get("neck") * 1.1)
end)

-- A taller figure with other names for its joints, which borrows the mannequin's clips.
local joints, rest = {}, mannequin:sample()
local function add(name, parent, like, parents_like)
  local position = (rest[like].position - (parent and rest[parents_like].position or vec3())) * 1.2
  joints[#joints + 1] = { name = name, parent = parent, position = position }
end
local function chain(parent, parents_like, ...)
  for _, link in ipairs{ ... } do
    add(link[1], parent, link[2], parents_like)
    parent, parents_like = link[1], link[2]
  end
end
chain(nil, nil, { "Hips", "hips" }, { "Spine", "spine" }, { "Spine1", "chest" }, { "Neck", "neck" }, { "Head", "head" })
for side, end_of_name in pairs{ Left = "_l", Right = "_r" } do
  local function link(name, like) return { side .. name, like .. end_of_name } end
  chain("Spine1", "chest", link("Arm", "upper_arm"), link("ForeArm", "forearm"), link("Hand", "hand"))
  chain("Hips", "hips", link("UpLeg", "thigh"), link("Leg", "shin"), link("Foot", "foot"))
end
local retargeted = character{ model = sinew.model(sinew.model{ joints = joints }, { clips = { mannequin } }),
                              root_motion = true, scale = 0.9 }
retargeted:play("run")

local keyed = character{ root_motion = true, model = sinew.model{
  joints = { { name = "root" }, { name = "tip", parent = "root", position = { 0, 1, 0 } } },
  clips = { turn = { tracks = {
    root = { times = { 0, 1 }, positions = { { 0, 0, 0 }, { 1, 0, 2 } }, rotations = { quat(), quat.euler(1, 0, 0) } },
    tip = { times = { 0, 0.3, 1 }, scales = { { 1, 1, 1 }, { 2, 1, 0.5 }, { 1, 1, 1 } }, curve = "step" },
  } } } } }
keyed:play("turn", { speed = 1.3, time = 0.2 })

local reacher = character{}
reacher:play("idle")
local goals = {
  reacher:ik{ type = "two_bone", tip = "hand_r", pole = { -1, 1, -1 }, softness = 0.05, max_bend = 2.4 },
  reacher:ik{ type = "fabrik", root = "shoulder_l", tip = "fingers_l", limits = { hand_l = { swing = 0.5 } } },
  reacher:ik{ type = "ccd", root = "thigh_l", tip = "toe_l", weight = 0.7,
              limits = { shin_l = { axis = { 1, 0, 0 }, hinge = { 0, 2.4 } } } },
  reacher:ik{ type = "look_at", root = "neck", tip = "head", max_angle = 1 },
}

checkpoints.run(400, { "move", "strafe", "grid", "kick", "exit", "step" }, function(tick)
  local params = hero.params
  params.speed, params.rate, params.strafing = tick % 200 / 40, 1.5, tick > 90 and tick < 170
  params.x, params.z = math.sin(tick / 20), math.cos(tick / 30)
  hero.animation_speed = tick > 350 and 0.5 or 1
  if tick == 175 then hero:trigger("kick") end
  if tick % 130 == 20 then hero:trigger("punch", 0.2) end
  if tick == 200 then retargeted:play("walk", { fade = 0.5 }) end
  for index, goal in ipairs(goals) do
    goal.target = vec3(math.sin(tick / 25 + index) * 0.5, 1 + math.cos(tick / 35) * 0.5, 0.4)
    checkpoints.note(goal.miss)
  end
  checkpoints.note(hero:joint("hand_r"):unpack())
  checkpoints.note(retargeted:joint("LeftFoot"):unpack())
  checkpoints.note(keyed:joint("tip"):unpack())
end)
