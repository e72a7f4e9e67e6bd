-- Four solvers reach for one ball; a hand finds a ledge by ray cast; a tail swings on springs.
local physics, input, gfx, camera, vec3 = sinew.physics, sinew.input, sinew.gfx, sinew.camera, sinew.vec3
local mannequin = require("sinew.mannequin")

sinew.config{ title = "Inverse kinematics" }

local WEIGHT = 1 -- edit me: 0 is the animation alone
local LINKS, LINK = 9, 0.27
local SEGMENT, BALL = physics.capsule(0.06, LINK + 0.12), physics.sphere(0.08)

local ball, steered = vec3(0, 1.4, 0.4), false
local goals, ropes = {}, {} ---@type sinew.Goal[], sinew.Character[]
local walker, hand, tail ---@type sinew.Character, sinew.Goal, sinew.Character

physics.body{ name = "ground", type = "static", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 } }
for i, height in ipairs{ 1.0, 1.15, 1.05 } do
  physics.body{ name = "ledge " .. i, type = "static", shape = physics.box(1.4, height, 0.4),
                position = { 1.4 * (i - 2), height / 2, -2.4 }, color = "#c9b18c" }
end

---A line of joints named "1", "2" and so on, which `draw` gives a body.
---@param position sinew.Vec3Like
---@param step sinew.Vec3Like from each joint to the next
---@param count integer
local function rope(name, position, step, count, color)
  local joints = { { name = "1" } }
  for i = 2, count do joints[i] = { name = tostring(i), parent = tostring(i - 1), position = step } end
  ropes[#ropes + 1] = sinew.character{ name = name, model = sinew.model{ joints = joints }, position = position,
                                       controller = false, visible = false, color = color }
  return ropes[#ropes]
end

function sinew.load()
  camera.orbit({ 0, 1.1, 0 }, { distance = 4.8, yaw = math.pi, pitch = -0.3 })
  local reacher = sinew.character{ name = "two_bone + look_at", model = mannequin, position = { 0.15, 0, 0 } }
  reacher:play("idle")
  local up = { 0, LINK, 0 }
  goals = {
    reacher:ik{ type = "two_bone", root = "upper_arm_r", tip = "hand_r", pole = { -1, 0, -0.5 }, softness = 0.03 },
    reacher:ik{ type = "look_at", root = "neck", tip = "head", max_angle = 1.2 },
    rope("fabrik", { -1.5, 0, 0.6 }, up, LINKS + 1, "#5aa9e8"):ik{ type = "fabrik", root = "1", tip = "10" },
    rope("ccd", { 1.5, 0, 0.6 }, up, LINKS + 1, "#7cc576"):ik{ type = "ccd", root = "1", tip = "10" },
  }
  walker = sinew.character{ name = "ray cast", model = mannequin, position = { -3, 0, -1.85 }, yaw = math.pi / 2,
                            feet = true, root_motion = true, color = "#e8c85a" }
  walker:play("walk")
  hand = walker:ik{ type = "two_bone", tip = "hand_l", weight = 0, softness = 0.05 }
  tail = rope("springs", { 3, 2.6, 0 }, { 0, -LINK, 0 }, 7, "#b58ae0")
  tail:spring{ root = "1", hertz = 1, gravity = 1 }
end

-- The hand on the wall's side rests on whatever a ray finds there, and lets go when it finds nothing.
local function feel_for_ledge(dt)
  if math.abs(walker.position.x) > 3 then walker:face({ -walker.position.x, 0, 0 }, 12) end
  local side = walker.yaw > 0 and "hand_l" or "hand_r"
  local above = walker.position + walker.rotation * vec3(0, 1.5, 0.22) - vec3(0, 0, 0.43)
  local hit = physics.raycast(above, { 0, -1, 0 }, 0.7, { except = { walker } })
  if hand.tip ~= side then
    hand:destroy()
    hand = walker:ik{ type = "two_bone", tip = side, weight = 0, softness = 0.05 }
  end
  if hit then above = vec3(above.x, hand.target.y + (hit.point.y + 0.09 - hand.target.y) * 20 * dt, above.z) end
  hand.target = vec3(above.x, hit and above.y or hand.target.y, above.z)
  hand.weight = math.max(0, math.min(WEIGHT, hand.weight + (hit and 4 or -4) * dt))
end

function sinew.update(dt)
  local time = sinew.time()
  local right, up = input.vector("wasd")
  steered = (steered or right ~= 0 or up ~= 0) and not input.pressed("space")
  local tour = vec3(0.3 * math.sin(1.1 * time), 1.4 + 0.25 * math.sin(1.7 * time), 0.36)
  ball = steered and ball + vec3(right, up, 0) * 1.5 * dt or ball:lerp(tour, 8 * dt)
  for _, goal in ipairs(goals) do goal.target, goal.weight = ball, WEIGHT end
  feel_for_ledge(dt)
  tail:move({ 0, 0, 2 * math.cos(2.5 * time) })
end

function sinew.draw()
  gfx.shape(BALL, ball, nil, { color = "#e44" })
  for _, each in ipairs(ropes) do
    for i = 2, #each.model.joints do
      local from, rotation = each:joint(tostring(i - 1))
      gfx.shape(SEGMENT, from:lerp(each:joint(tostring(i)), 0.5), rotation, { color = each.color })
    end
  end
  for _, character in ipairs(sinew.characters()) do
    local x, y = camera.to_screen(character.position + vec3(0, character == walker and 2.1 or 0, 0))
    if x and y then gfx.text(character.name, x, y + 8, { align = "center" }) end
  end
  gfx.text("W, A, S and D move the ball; Space lets it wander. Drag to look around", 16, 16)
end
